import { clamp, shift, type Range } from '../../../core/range.ts';
import type { Reading } from '../../../sim/markup/reading.ts';
import { MESSAGE_CAP } from '../mock/limits.ts';
import { moveEntities } from '../mock/markup/clean.ts';
import { readPlain } from '../mock/markup/explicit-entities.ts';
import { deliver, hasMarkup, receive } from '../mock/markup/receive.ts';
import { attempt, MarkupFault, Refusal, type MarkupFaultKind } from '../mock/markup/refusal.ts';
import { applyEdits, rangeBefore, offsetAfter, type Edit } from '../../debugger/edits.ts';
import type { Meaning } from './meaning.ts';
import {
  MAX_REPAIRED_LENGTH,
  withEdits,
  type Note,
  type Examination,
} from '../../debugger/payload.ts';
import { checkedRepair, differences } from '../../debugger/repair.ts';
import { split } from '../../debugger/split.ts';
import { lostToLimit, telegramDamage } from './damage.ts';
import { dialectOf, type ParseMode } from './parse-modes.ts';
import {
  entitiesField,
  explainRefusal,
  isSoundEntity,
  lineEndsRemark,
  type TelegramPayload,
} from './refusals.ts';

interface Mended {
  text: string;
  /** In the order in which Telegram would report them, placed in the original text. */
  faults: Note[];
  /** From the original text to this one. Missing if every marker had to be escaped. */
  edits?: Edit[];
}

/** Past this much reading, all markup is escaped instead. A fault counts as 100 characters more. */
const MAX_WORK = 1_000_000;
const WORK_OF_A_FAULT = 100;
const MAX_FAULTS_NOTED = 200;

/** The faults that come by the hundred. What lies before one and its open markers is sound. */
const LOCAL_FAULTS: MarkupFaultKind[] = ['reserved_character', 'unsupported_tag'];

/**
 * Puts right the fault that Telegram reports, again and again, until it reports none. To keep that
 * linear, the text is held as `sound + rest`, and only `rest` is read again. In MarkdownV2, the first
 * round turns `a. b. c` into `a` + `\. b. c`.
 */
function mend(source: string, dialect: ParseMode): Mended {
  const faults: Note[] = [];
  const edits: Edit[] = [];
  let sound = '';
  let rest = source;
  for (let work = 0; work < MAX_WORK;) {
    const fault = attempt(() => dialect.read(rest));
    if (!(fault instanceof MarkupFault)) {
      if (sound === '') return { text: rest, faults, edits };
      // A line read from its middle may have been misread, so the whole is read once more.
      [sound, rest] = ['', sound + rest];
      work += rest.length;
      continue;
    }
    const { why, edit, culprit = fault.range } = dialect.diagnose(rest, fault);
    if (faults.length < MAX_FAULTS_NOTED) {
      faults.push({
        kind: fault.kind,
        why,
        range: rangeBefore(edits, shift(culprit, sound.length)),
      });
    }
    edits.push({ ...edit, ...shift(edit, sound.length) });

    const isLocal = LOCAL_FAULTS.includes(fault.kind);
    const settled = isLocal ? Math.min(edit.start, fault.open[0]?.start ?? Infinity) : 0;
    work += WORK_OF_A_FAULT + (isLocal ? fault.range.end : rest.length);
    sound += rest.slice(0, settled);
    rest = applyEdits(rest, [edit]).slice(settled);
  }
  return { text: dialect.escape(source), faults };
}

type Result = Examination<TelegramPayload>;

const ENTITIES_IGNORED: Note = {
  kind: 'entities_ignored',
  why: 'With a parse_mode, Telegram ignores entities.',
};

const ENTITY_LEFT_OUT: Note = {
  kind: 'not_kept',
  why: 'The repair leaves this entity out, so its formatting or its link is lost.',
};
/** Placing a note takes a step for each fault that was mended. */
const MOST_PLACED = 2000;

export function examineTelegram(payload: TelegramPayload): Result {
  const received = attempt(() => receive(payload));
  const { errors, warnings, repaired } =
    payload.text.length > MAX_REPAIRED_LENGTH
      ? { errors: [], warnings: [], repaired: [] }
      : inspect(payload);
  if (!(received instanceof Refusal)) {
    const outcome = { status: 'accepted', shown: received.message } as const;
    const isChanged = repaired.length > 1 || repaired[0]?.payload.text !== payload.text;
    if (isChanged) return { outcome, errors, warnings, repaired };
    const damage = warnings.filter(({ kind }) => kind !== 'not_kept');
    return { outcome, errors, warnings: damage, repaired: [] };
  }
  // A fault in the markup is the first that mending met. Any other comes before all of those.
  const mended = received instanceof MarkupFault ? errors[0] : undefined;
  const first = mended ?? explainRefusal(received, payload);
  const rest = mended ? errors.slice(1) : errors.filter(({ kind }) => kind !== received.kind);
  const reported = { ...first, why: first.why + lineEndsRemark(payload.text, received) };
  return {
    outcome: { status: 'refused', error: received.message },
    errors: [reported, ...rest],
    warnings,
    repaired,
  };
}

/** Looks past the first error: mends the text, and sees what is then left to go wrong. */
function inspect(given: TelegramPayload): Omit<Result, 'outcome'> {
  const whole = given.text.replace(/\p{Surrogate}/gu, '\ufffd');
  const entities = Array.isArray(given.entities) ? given.entities : [];
  if (!hasMarkup(given.parseMode)) return inspectPlain({ ...given, text: whole }, entities);

  const dialect = dialectOf(given.parseMode);
  const mended = mend(whole, dialect);
  const payload = { ...given, text: mended.text, parseMode: dialect.parseMode };
  const reading = dialect.read(mended.text);
  const inGivenText = (note: Note): Note => ({
    ...note,
    range: mended.edits && note.range && rangeBefore(mended.edits, note.range),
  });
  const { errors, damage } = troublesOf(reading, payload, dialect);

  const meaning = dialect.meaningOf(whole);
  const known = [...damage.slice(0, MOST_PLACED).map(inGivenText), ...meaning.notes];
  const warnings = [...known, ...eatenLiterals(meaning, mended, reading, known)];
  // No check names every way in which Telegram can misread a text, so the comparison has the last word.
  if (mended.faults.length + errors.length === 0 && warnings.every(isHarmless)) {
    warnings.push(...differences(meaning, [deliver(reading).message]).map(asChange));
  }
  const needsRepair =
    mended.faults.length + errors.length + warnings.length > 0 || !isAccepted(given);
  const messages = (markup: string): Result['repaired'] =>
    messagesOf(dialect.read(mend(markup, dialect).text), payload, dialect);
  const { repaired, notes } = needsRepair
    ? checkedRepair(meaning, messages(withFileNamesInCode(meaning.markup, dialect)), (text) =>
        messages(dialect.escape(text)),
      )
    : { repaired: [], notes: [] };
  const ignored =
    entities.length > 0 ? [{ ...ENTITIES_IGNORED, field: [entitiesField(given)] }] : [];
  return {
    errors: [...mended.faults, ...errors.map(inGivenText)],
    warnings: [...ignored, ...warnings, ...notes],
    repaired,
  };
}

function inspectPlain(given: TelegramPayload, entities: unknown[]): Omit<Result, 'outcome'> {
  const isSound = entities.map((entity) => isSoundEntity(given.text, entity));
  const payload = { ...given, entities: entities.filter((_, index) => isSound[index]) };
  const reading = readPlain(given.text, payload.entities);
  const { errors, damage } = troublesOf(reading, payload);
  const leftOut = isSound.flatMap((isKept, index) =>
    isKept ? [] : [{ ...ENTITY_LEFT_OUT, field: [entitiesField(given), index] }],
  );
  const { repaired, notes } = checkedRepair(reading, messagesOf(reading, payload), (text) =>
    messagesOf(readPlain(text, []), { ...payload, entities: [] }),
  );
  return { errors, warnings: [...damage, ...leftOut, ...notes], repaired };
}

/** What still goes wrong with a text whose markup is sound. */
function troublesOf(
  reading: Reading,
  payload: TelegramPayload,
  dialect?: ParseMode,
): { errors: Note[]; damage: Note[] } {
  const delivery = deliver(reading);
  const damage = telegramDamage(reading, delivery, dialect);
  const next = attempt(() => receive(payload));
  // How many entities fit is of no interest in a text that has to be split anyway.
  return next instanceof Refusal
    ? { errors: [explainRefusal(next, payload)], damage }
    : { errors: [], damage: [...lostToLimit(delivery), ...damage] };
}

/** The markers that were meant as text and vanish, unless an error or a bad link has their place. */
function eatenLiterals(
  { literals }: Meaning,
  { edits, faults }: Mended,
  reading: Reading,
  known: Note[],
): Note[] {
  const noted = new Set(
    [...faults, ...known.filter(({ kind }) => kind.endsWith('_link'))].map(
      ({ range }) => range?.start,
    ),
  );
  return literals.slice(0, MOST_PLACED).filter(({ range: { start } }) => {
    const at = edits && !noted.has(start) ? offsetAfter(edits, start) : undefined;
    return at !== undefined && reading.textOffset(at) === reading.textOffset(at + 1);
  });
}

function isHarmless({ kind }: Note): boolean {
  return kind === 'mention' || kind === 'file_name_linked';
}

function isAccepted(payload: TelegramPayload): boolean {
  return !(attempt(() => receive(payload)) instanceof Refusal);
}

function asChange({ why, range }: { why: string; range: Range }): Note {
  return {
    kind: 'text_changed',
    why: `Telegram does not show this as it was written. ${why}`,
    range,
  };
}

function withFileNamesInCode(markup: string, dialect: ParseMode): string {
  const reading = dialect.read(mend(markup, dialect).text);
  return withEdits(reading.source, telegramDamage(reading, deliver(reading), dialect));
}

function messagesOf(
  reading: Reading,
  payload: TelegramPayload,
  dialect?: ParseMode,
): Result['repaired'] {
  const accept = (message: TelegramPayload): Result['repaired'][number] | undefined => {
    const received = attempt(() => receive(message));
    if (received instanceof Refusal || received.lost.length > 0) return undefined;
    return { payload: message, shown: received.message };
  };
  const entitiesIn = ({ start, end }: Range): unknown =>
    moveEntities(
      reading.spans.map(({ entity }) => entity),
      (at) => clamp(at, start, end) - start,
    );
  const whole = accept({ ...payload, text: reading.source });
  if (whole) return [whole];
  if (payload.isCaption) return [];
  return split(reading, MESSAGE_CAP, (text, part) =>
    accept(
      dialect
        ? { ...payload, text: mend(text, dialect).text }
        : { ...payload, text, entities: entitiesIn(part) },
    ),
  );
}
