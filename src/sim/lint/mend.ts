import type { Range } from '../../core/range.ts';
import { attempt, MarkupFault } from '../markup/telegram/refusal.ts';
import type { Dialect } from './dialects.ts';
import { applyEdits, rangeBefore, type Edit } from './edits.ts';
import type { Note } from './payload.ts';

export interface Diagnosis {
  why: string;
  edit: Edit;
  /** Where the cause is, if that is not where Telegram points. */
  culprit?: Range;
}

export interface Mended {
  text: string;
  /** In the order in which Telegram would report them, placed in the original text. */
  faults: Note[];
  /** From the original text to this one. Missing if every marker had to be escaped. */
  edits?: Edit[];
}

// Each fault costs one more reading of the text. Past these limits, all markup is escaped instead.
const MAX_CHARACTERS_READ = 20_000_000;
const MAX_FAULTS = 2000;
const MAX_GROWTH = 8;

/** Puts right the fault that Telegram reports, again and again, until it reports none. */
export function mend(source: string, dialect: Dialect): Mended {
  const rounds = Math.min(MAX_FAULTS, MAX_CHARACTERS_READ / source.length);
  const faults: Note[] = [];
  const edits: Edit[] = [];
  let text = source;
  while (edits.length < rounds && text.length <= MAX_GROWTH * source.length) {
    const fault = attempt(() => dialect.read(text));
    if (!(fault instanceof MarkupFault)) return { text, faults, edits };
    const { why, edit, culprit = fault.range } = dialect.diagnose(text, fault);
    faults.push({ kind: fault.kind, why, range: rangeBefore(edits, culprit) });
    edits.push(edit);
    text = applyEdits(text, [edit]);
  }
  return { text: dialect.escape(source), faults };
}
