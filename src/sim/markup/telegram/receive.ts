import { MESSAGE_CAPS } from '../../../core/platform.ts';
import type { Range } from '../../../core/range.ts';
import type { Entity, RichText } from '../../rich-text.ts';
import { Reading, rangeOf } from '../reading.ts';
import { offsetPastBytes, offsetPastCodePoints } from '../scan.ts';
import { findAutolinks } from './autolinks.ts';
import { clean, isBlank } from './clean.ts';
import { linkPastBudget, rationEntities } from './entity-limits.ts';
import { readEntities } from './explicit-entities.ts';
import { repairNesting } from './nesting.ts';
import { checkEncoding, readMarkup, richTextOf } from './parse.ts';
import { answer, Refusal, type Answer } from './refusal.ts';

export const MAX_TEXT_BYTES = 32_768;

export interface TelegramText {
  text: string;
  parseMode?: string | undefined;
  /** As they came over the wire. A parse mode overrides them. */
  entities?: unknown;
  method: 'send' | 'edit' | 'draft';
}

/** A text that Telegram accepted, and what became of it on the way. */
export interface Delivery {
  message: RichText;
  reading: Reading;
  /** The entities that the request asked for, on the text of `reading`. */
  asked: Entity[];
  /** Those past the limit of their number, on the text of `message`. */
  lost: Entity[];
  /** The part of the request's text that gave a part of the message. */
  sourceRange: (range: Range) => Range;
}

/** Everything that Telegram does to a text: the message that readers get, or the error. */
export function receiveTelegramText(request: TelegramText): Answer<RichText> {
  return answer(() => deliver(request).message);
}

/** Throws a `Refusal`. */
export function deliver(request: TelegramText): Delivery {
  const { reading, asked } = read(request);
  const { text, entities, offsetBefore } = clean({
    text: reading.text,
    entities: repairNesting(asked),
  });
  const sourceRange = ({ start, end }: Range): Range =>
    reading.sourceRange({ start: offsetBefore(start), end: offsetBefore(end - 1) + 1 });

  if (isBlank(text) && request.method !== 'draft') {
    throw new Refusal('blank', 'text must be non-empty');
  }
  const surplus = offsetPastCodePoints(text, MESSAGE_CAPS.telegram);
  if (surplus !== undefined) {
    // Only a send is measured by TDLib; an edit gets the server's code. For a draft it is a guess.
    const words = request.method === 'send' ? 'message is too long' : 'MESSAGE_TOO_LONG';
    throw new Refusal('too_long', words, sourceRange({ start: surplus, end: text.length }));
  }
  const { kept, lost } = rationEntities(entities);
  const link = linkPastBudget(kept);
  if (link) throw new Refusal('entities_too_long', 'ENTITIES_TOO_LONG', sourceRange(rangeOf(link)));

  const message = { text, entities: repairNesting(kept, findAutolinks(text)) };
  return { message, reading, asked, lost, sourceRange };
}

export function hasMarkup(parseMode: string | undefined): parseMode is string {
  return Boolean(parseMode) && parseMode?.toLowerCase() !== 'none';
}

function read({
  text,
  parseMode,
  entities,
  method,
}: TelegramText): Pick<Delivery, 'reading' | 'asked'> {
  if (text === '' && method !== 'draft') throw new Refusal('empty', 'message text is empty');
  const surplus = offsetPastBytes(text, MAX_TEXT_BYTES);
  if (surplus !== undefined) {
    throw new Refusal('too_many_bytes', 'text is too long', { start: surplus, end: text.length });
  }
  if (text !== '' && hasMarkup(parseMode)) {
    const reading = readMarkup(text, parseMode);
    return { reading, asked: richTextOf(reading).entities };
  }
  checkEncoding(text, 'strings must be encoded in UTF-8');
  const reading = new Reading(text);
  reading.copy(0, text.length);
  return { reading, asked: readEntities(text, entities) };
}
