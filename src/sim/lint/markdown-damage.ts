import type { Range } from '../../core/range.ts';
import { outerRange, type Reading, type Span } from '../markup/reading.ts';
import { quoted } from '../quoted.ts';
import { escapeMarker, insert, replace, textAt } from './edits.ts';
import { notesAt, type Note } from './payload.ts';

const WORD_CHARACTER = /^[a-zA-Z\d]$/;
const PYTHON_SPECIAL_NAME = /^__(?:init|main|name|all|file|str|repr|dict|pycache|tests|proto)__$/;

export function isInsideWord(source: string, { start, end }: Range): boolean {
  return WORD_CHARACTER.test(source.charAt(start - 1)) && WORD_CHARACTER.test(source.charAt(end));
}

/** `snake_case_name`, `2*3*4` and `__init__` lose their markers to a style that nobody meant. */
export function markersEaten({ source, spans }: Reading): Note[] {
  const isEaten = ({ open, close }: Span): boolean =>
    /^(?:\*|__?)$/.test(textAt(source, open)) &&
    (isInsideWord(source, open) || PYTHON_SPECIAL_NAME.test(source.slice(open.start, close.end)));
  return spans.filter(isEaten).map(({ entity, open, close }) => ({
    kind: 'markers_eaten',
    why: `This ${quoted(textAt(source, open))} and the next one vanish, and the text between them turns ${entity.type.replace(/line$/, 'lined')}. If they are text, escape them.`,
    range: outerRange({ open, close }),
    edits: [escapeMarker(source, open), escapeMarker(source, close)],
  }));
}

/** To Telegram, `**a**` is two empty pieces of bold around a plain `a`. */
export function doubledAsterisks(reading: Reading): Note[] {
  const isMarkup = (at: number): boolean => reading.textOffset(at) === reading.textOffset(at + 2);
  const closers = new Set(reading.spans.map(({ close }) => close.start));
  return notesAt(/(?<![*\\])\*\*[^*\n>]+(?<!\\)\*\*(?!\*)/g, reading.source, ({ start, end }) => {
    if (closers.has(start) || !isMarkup(start) || !isMarkup(end - 2)) return undefined;
    return {
      kind: 'doubled_asterisks',
      why: 'Telegram’s bold is *one asterisk*. Two of them vanish and leave the text plain.',
      edits: [start, end - 1].map((at) => replace({ start: at, end: at + 1 }, '')),
    };
  });
}

/** MarkdownV2 lets a backslash escape a letter too, even in code: `C:\temp` shows as `C:temp`. */
export function backslashesLost({ source }: Reading): Note[] {
  return notesAt(/\\[\\a-zA-Z\d]/g, source, ({ start }, [escape]) => {
    if (escape === '\\\\') return undefined;
    return {
      kind: 'backslash_lost',
      why: `The backslash of ${quoted(escape)} vanishes, even in code. Write it twice to keep it.`,
      edits: [insert(start, '\\')],
    };
  });
}
