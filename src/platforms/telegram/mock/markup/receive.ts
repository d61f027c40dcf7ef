import type { Range } from '../../../../core/range.ts';
import type { Reading } from '../../../../sim/markup/reading.ts';
import { offsetPastBytes, offsetPastCodePoints } from '../../../../sim/markup/scan.ts';
import { rangeOf, type Entity, type RichText } from '../../../../sim/rich-text.ts';
import { CAPTION_CAP, MESSAGE_CAP } from '../limits.ts';
import { findAutolinks } from './autolinks.ts';
import { clean, isBlank } from './clean.ts';
import { linkPastBudget, rationEntities } from './entity-limits.ts';
import { readPlain } from './explicit-entities.ts';
import { repairNesting } from './nesting.ts';
import { readMarkup } from './parse.ts';
import { answer, attempt, Refusal, type Answer } from './refusal.ts';

export const MAX_TEXT_BYTES = 32_768;

export interface TelegramText {
  text: string;
  parseMode?: string | undefined;
  /** As they came over the wire. A parse mode overrides them. */
  entities?: unknown;
  method: 'send' | 'edit' | 'draft';
  isCaption?: boolean | undefined;
}

/** A message as readers get it, and what became of the request's text on the way. */
export interface Delivery {
  message: RichText;
  /** The entities past the limit of their number. */
  lost: Entity[];
  /** The part of the request's text that gave a part of the message. */
  sourceRange: (range: Range) => Range;
}

/** Everything that Telegram does to a text: the message that readers get, or the error. */
export function receiveTelegramText(request: TelegramText): Answer<RichText> {
  return answer(() => receive(request).message);
}

/** What readers see of a text that the real Telegram took. If the mock would refuse it, it shows as typed. */
export function shownIfAccepted(text: string, parseMode: string | undefined): RichText {
  const delivery = attempt(() => receive({ text, parseMode, method: 'draft' }));
  return delivery instanceof Refusal ? { text, entities: [] } : delivery.message;
}

/** Throws a `Refusal`. */
export function receive(request: TelegramText): Delivery {
  const { text, parseMode, entities } = request;
  if (text === '' && !mayBeEmpty(request)) throw new Refusal('empty', 'message text is empty');
  const surplus = offsetPastBytes(text, MAX_TEXT_BYTES);
  if (surplus !== undefined) {
    throw new Refusal('too_many_bytes', 'text is too long', { start: surplus, end: text.length });
  }
  const isMarkup = text !== '' && hasMarkup(parseMode);
  const reading = isMarkup ? readMarkup(text, parseMode) : readPlain(text, entities);
  const delivery = deliver(reading);
  checkMessage(delivery, request);
  return delivery;
}

export function hasMarkup(parseMode: string | undefined): parseMode is string {
  return Boolean(parseMode) && parseMode?.toLowerCase() !== 'none';
}

/** The silent steps between the markup and the reader. */
export function deliver(reading: Reading): Delivery {
  const asked = repairNesting(reading.spans.map(({ entity }) => entity));
  const { text, entities, offsetBefore } = clean({ text: reading.text, entities: asked });
  const { kept, lost } = rationEntities(entities);
  return {
    message: { text, entities: repairNesting(kept, findAutolinks(text)) },
    lost,
    sourceRange: ({ start, end }) =>
      reading.sourceRange({ start: offsetBefore(start), end: offsetBefore(end - 1) + 1 }),
  };
}

function mayBeEmpty({ method, isCaption = false }: TelegramText): boolean {
  return isCaption || method === 'draft';
}

/** Only a send is measured by TDLib; an edit gets the server's code. For a draft it is a guess. */
function wordsForTooLong({ method, isCaption }: TelegramText): string {
  if (isCaption)
    return method === 'edit' ? 'MEDIA_CAPTION_TOO_LONG' : 'message caption is too long';
  return method === 'send' ? 'message is too long' : 'MESSAGE_TOO_LONG';
}

function checkMessage({ message, sourceRange }: Delivery, request: TelegramText): void {
  const { text, entities } = message;
  if (isBlank(text) && !mayBeEmpty(request)) throw new Refusal('blank', 'text must be non-empty');
  const start = offsetPastCodePoints(text, request.isCaption ? CAPTION_CAP : MESSAGE_CAP);
  if (start !== undefined) {
    throw new Refusal(
      'too_long',
      wordsForTooLong(request),
      sourceRange({ start, end: text.length }),
    );
  }
  const link = linkPastBudget(entities);
  if (link) throw new Refusal('entities_too_long', 'ENTITIES_TOO_LONG', sourceRange(rangeOf(link)));
}
