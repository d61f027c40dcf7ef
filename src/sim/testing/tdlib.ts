import { getTdjson } from 'prebuilt-tdlib';
import tdl from 'tdl';
import type { Entity, RichText } from '../rich-text.ts';

// Telegram's own library, run offline, with its answers put in the Bot API's shape.
tdl.configure({ tdjson: getTdjson(), verbosityLevel: 0 });

type TdlibResult = ({ ok: true } & RichText) | { ok: false; description: string };

const PARSE_MODES = {
  HTML: { _: 'textParseModeHTML' },
  MarkdownV2: { _: 'textParseModeMarkdown', version: 2 },
  Markdown: { _: 'textParseModeMarkdown', version: 1 },
};

const TYPES: Record<string, string> = {
  Bold: 'bold',
  Italic: 'italic',
  Underline: 'underline',
  Strikethrough: 'strikethrough',
  Spoiler: 'spoiler',
  Code: 'code',
  Pre: 'pre',
  PreCode: 'pre',
  TextUrl: 'text_link',
  MentionName: 'text_mention',
  BlockQuote: 'blockquote',
  ExpandableBlockQuote: 'expandable_blockquote',
  CustomEmoji: 'custom_emoji',
  DateTime: 'date_time',
  Url: 'url',
  EmailAddress: 'email',
  Mention: 'mention',
};

/** The markup step alone. */
export function tdlibParse(text: string, mode: keyof typeof PARSE_MODES = 'HTML'): TdlibResult {
  return toResult(execute({ _: 'parseTextEntities', text, parse_mode: PARSE_MODES[mode] }));
}

/** What Telegram marks by itself in plain text. Hashtags and the like keep TDLib's type names. */
export function tdlibAutolinks(text: string): Entity[] {
  return execute({ _: 'getTextEntities', text }).entities.map(toEntity);
}

/**
 * Repairs nesting and removes control characters, without trimming. TDLib offers that offline only
 * as part of reading a user's Markdown, so the text must hold none.
 */
export function tdlibRepair({ text, entities }: RichText): TdlibResult {
  const input = entities.map(({ type, offset, length, url }) => {
    const name = Object.keys(TYPES).find((key) => TYPES[key] === type);
    return { offset, length, type: { _: `textEntityType${name}`, url } };
  });
  return toResult(execute({ _: 'parseMarkdown', text: { text, entities: input } }));
}

function execute(request) {
  return tdl.execute(request);
}

function toResult(answer): TdlibResult {
  if (answer._ !== 'error') {
    return { ok: true, text: answer.text, entities: answer.entities.map(toEntity) };
  }
  const words = answer.message.replace(/^./, (initial) => initial.toLowerCase());
  return { ok: false, description: `Bad Request: ${words}` };
}

function toEntity({ offset, length, type }): Entity {
  const name = type._.replace('textEntityType', '');
  return {
    type: TYPES[name] ?? name,
    offset,
    length,
    ...(type.url && { url: type.url }),
    ...(type.language && { language: type.language }),
    ...(type.user_id && { user: { id: type.user_id } }),
    ...(type.custom_emoji_id && { custom_emoji_id: type.custom_emoji_id }),
    ...(type.unix_time && { unix_time: type.unix_time, date_time_format: timeFormat(type) }),
  };
}

function timeFormat({ formatting_type: format }) {
  if (!format) return '';
  if (format._ === 'dateTimeFormattingTypeRelative') return 'r';
  const letter = ({ _: precision }, short) =>
    ({ Short: short, Long: short.toUpperCase(), None: '' })[precision.match(/[A-Z][a-z]+$/)[0]];
  const weekday = format.show_day_of_week ? 'w' : '';
  return weekday + letter(format.date_precision, 'd') + letter(format.time_precision, 't');
}
