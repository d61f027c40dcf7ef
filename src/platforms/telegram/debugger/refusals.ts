import { countOf } from '../../../core/units.ts';
import { utf8Length } from '../../../core/text.ts';
import { CAPTION_CAP, MESSAGE_CAP } from '../mock/limits.ts';
import { MAX_LINK_BYTES } from '../mock/markup/entity-limits.ts';
import { readEntities } from '../mock/markup/explicit-entities.ts';
import { MAX_TEXT_BYTES, type TelegramText } from '../mock/markup/receive.ts';
import { attempt, Refusal } from '../mock/markup/refusal.ts';
import type { Note } from '../../debugger/payload.ts';

export interface TelegramPayload extends TelegramText {
  platform: 'telegram';
  /** What the text of a rich message is: its markup, or its JSON, given alone or in a request's field. */
  rich?: 'markdown' | 'html' | 'json' | 'rich_message';
}

/** The field of a request that holds the entities of its text. */
export function entitiesField({ isCaption }: TelegramText): string {
  return isCaption ? 'caption_entities' : 'entities';
}

/** The cause of a refusal that is not about the markup. */
export function explainRefusal({ kind, range, message }: Refusal, payload: TelegramPayload): Note {
  const note = (why: string, field?: Note['field']): Note => ({ kind, why, range, field });
  switch (kind) {
    case 'too_many_bytes':
      return note(
        `The text is ${countOf(utf8Length(payload.text), 'byte')} with its markup. Telegram reads at most ${countOf(MAX_TEXT_BYTES, 'byte')}, which end here.`,
      );
    case 'too_long':
      return note(
        payload.isCaption
          ? `A caption holds ${countOf(CAPTION_CAP, 'character')}, not counting markup. Send a longer text as a message of its own.`
          : `A message holds ${countOf(MESSAGE_CAP, 'character')}, not counting markup, and they end here.`,
      );
    case 'entities_too_long':
      return note(
        `The links are too long in all. Telegram does not publish this limit; reports put it near ${countOf(MAX_LINK_BYTES, 'byte')}, which this link passes.`,
      );
    case 'bad_encoding':
      return note(
        'This is half of a surrogate pair: the text was cut in the middle of a character.',
      );
    case 'bad_parse_mode':
      return note('parse_mode must be HTML, MarkdownV2 or Markdown.', ['parse_mode']);
    case 'bad_entity': {
      const given = Array.isArray(payload.entities) ? payload.entities : [];
      const index = given.findIndex((entity) => !isSoundEntity(payload.text, entity));
      const why = /offset|length/.test(message)
        ? 'This entity does not fit the text. Offsets and lengths count UTF-16 units: an emoji is two, and bytes do not count.'
        : 'This entity has a type or a value that Telegram cannot use.';
      return note(why, [entitiesField(payload), index]);
    }
    default:
      return note('Nothing visible is left once the markup and the white space are taken away.');
  }
}

export function isSoundEntity(text: string, entity: unknown): boolean {
  return !(attempt(() => readEntities(text, [entity])) instanceof Refusal);
}

/** A file saved with CRLF gives other offsets than the text that the bot sent with LF. */
export function lineEndsRemark(text: string, { message, range }: Refusal): string {
  const offset = /at byte offset (\d+)/.exec(message)?.[1];
  const count = text.slice(0, range?.start).split('\r\n').length - 1;
  if (offset === undefined || count === 0) return '';
  return ` The offset counts this text’s CRLF line ends; with LF it would be ${Number(offset) - count}.`;
}
