import { clamp } from '../../core/clamp.ts';
import { MESSAGE_CAPS } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import type { Reading } from '../markup/reading.ts';
import { moveEntities } from '../markup/telegram/clean.ts';
import { readPlain } from '../markup/telegram/explicit-entities.ts';
import { deliver, hasMarkup, receive } from '../markup/telegram/receive.ts';
import { attempt, MarkupFault, Refusal } from '../markup/telegram/refusal.ts';
import { dialectOf, type Dialect } from './dialects.ts';
import { applyEdits, rangeBefore } from './edits.ts';
import { mend } from './mend.ts';
import {
  MAX_REPAIRED_LENGTH,
  type Examination,
  type Note,
  type TelegramPayload,
} from './payload.ts';
import { split } from './split.ts';
import { lostToLimit, telegramDamage } from './telegram-damage.ts';
import { explainRefusal, isSoundEntity, lineEndsRemark } from './telegram-refusals.ts';

type Result = Examination<TelegramPayload>;

const ENTITIES_IGNORED: Note = {
  kind: 'entities_ignored',
  why: 'With a parse_mode, Telegram ignores entities.',
  field: ['entities'],
};

export function examineTelegram(payload: TelegramPayload): Result {
  const received = attempt(() => receive(payload));
  const { errors, warnings, repaired } =
    payload.text.length > MAX_REPAIRED_LENGTH
      ? { errors: [], warnings: [], repaired: [] }
      : inspect(payload);
  if (!(received instanceof Refusal)) {
    const isChanged = repaired.length > 1 || repaired[0]?.payload.text !== payload.text;
    const outcome = { status: 'accepted', shown: received.message } as const;
    return { outcome, errors, warnings, repaired: isChanged ? repaired : [] };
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

/** Looks past the first error: mends the text, sees what is then left to go wrong, and repairs that. */
function inspect(given: TelegramPayload): Omit<Result, 'outcome'> {
  const dialect = hasMarkup(given.parseMode) ? dialectOf(given.parseMode) : undefined;
  const whole = given.text.replace(/\p{Surrogate}/gu, '\ufffd');
  const { text, faults, edits } = dialect
    ? mend(whole, dialect)
    : { text: whole, faults: [], edits: [] };
  const entities = Array.isArray(given.entities) ? given.entities : [];
  const payload = dialect
    ? { ...given, text, parseMode: dialect.parseMode }
    : { ...given, text, entities: entities.filter((entity) => isSoundEntity(text, entity)) };

  const reading = dialect ? dialect.read(text) : readPlain(text, payload.entities);
  const delivery = deliver(reading);
  const damage = telegramDamage(reading, delivery, dialect);
  const next = attempt(() => receive(payload));
  const errors = next instanceof Refusal ? [explainRefusal(next, payload)] : [];
  // How many entities fit is of no interest in a text that has to be split anyway.
  const warnings = [...(errors.length > 0 ? [] : lostToLimit(delivery)), ...damage];
  const inGivenText = (note: Note): Note => ({
    ...note,
    range: edits && note.range && rangeBefore(edits, note.range),
  });

  const fixes = damage.flatMap((note) => note.edits ?? []);
  const best = dialect ? dialect.read(mend(applyEdits(text, fixes), dialect).text) : reading;
  return {
    errors: [...faults, ...errors.map(inGivenText)],
    warnings: [
      ...(dialect && entities.length > 0 ? [ENTITIES_IGNORED] : []),
      ...warnings.map(inGivenText),
    ],
    repaired: messagesOf(best, payload, dialect),
  };
}

function messagesOf(
  reading: Reading,
  payload: TelegramPayload,
  dialect?: Dialect,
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
  return split(reading, MESSAGE_CAPS.telegram, (text, part) =>
    accept(
      dialect
        ? { ...payload, text: mend(text, dialect).text }
        : { ...payload, text, entities: entitiesIn(part) },
    ),
  );
}
