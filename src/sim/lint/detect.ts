export const PAYLOAD_KINDS = {
  'telegram-html': 'Telegram HTML',
  'telegram-markdownv2': 'Telegram MarkdownV2',
  'telegram-markdown': 'Telegram legacy Markdown',
  'discord-markdown': 'Discord Markdown',
  'request-json': 'Request body (JSON)',
} as const;

export type PayloadKind = keyof typeof PAYLOAD_KINDS;

/** A payload shows what it is well within this, and a recording may be far longer. */
const SAMPLE_LENGTH = 40_000;

const RECORDING =
  // oxlint-disable-next-line no-control-regex -- An escape character marks a terminal's output.
  /"(?:role|session_?id|uuid|phase|delta|replies|width|term)"\s*:|^(?:event|data): |\x1b\[|⎿/im;
const STARTS_AS_JSON = /^\s*(?:\{\s*"|\[\s*[{"\d])/;
/** An object that is the whole input, or follows a command or the head of a log line. */
const OPENS_BODY = /^\s*(?:(?:\$ )?curl [^{]*|[^\n{`]*)\{\s*\\?"/;
const TELEGRAM_FIELDS = [/"(?:chat_id|parse_mode)\\?"\s*:/, /"text\\?"\s*:/];
const DISCORD_FIELDS = [
  /"content\\?"\s*:\s*\\?"/,
  /^\s*\{\s*"content"|"(?:allowed_mentions|embeds|tts|flags)\\?"|discord\.com\/api/,
];

const MARKDOWN_CODE = /^ {0,8}(```|~~~)[^]*?(?:^ {0,8}\1|$(?![^]))|`[^`\n]*`|^(?: {4}|\t).*/gm;
const HTML_CODE = /(<(pre|code)\b[^<>]*>)[^<]*/g;
const CLAUDE_MARKDOWN = /\*\*[^\s*>][^*\n]*\*\*|^#{1,6} |^\|.*\|\r?$/m;
const TELEGRAM_ELEMENT =
  /^\s*<(?:[bius]|pre|code|blockquote)>|<\/(?:[biusa]|strong|em|pre|code|blockquote|tg-\w+)>/;
const ESCAPED_SENTENCE_END = /[\p{L}\d)*_]\\[.!](?:\s|$)/u;
const DISCORD_TOKEN = /<(?:@[!&]?|#|a?:\w+:)\d{17,21}>|<t:\d+(?::\w)?>|^-# /m;

/**
 * The kind of payload that a text plainly is. Claude's own Markdown and recordings are none, even
 * when they quote a payload; nor is legacy Markdown, which has no mark of its own.
 */
export function guessPayloadKind(input: string): PayloadKind | undefined {
  const text = input.slice(0, SAMPLE_LENGTH);
  if (RECORDING.test(text)) return undefined;
  const hasFields = [TELEGRAM_FIELDS, DISCORD_FIELDS].some((all) =>
    all.every((it) => it.test(text)),
  );
  if (hasFields && OPENS_BODY.test(text)) return 'request-json';
  if (STARTS_AS_JSON.test(text)) return undefined;

  const prose = text.replace(MARKDOWN_CODE, '');
  if (DISCORD_TOKEN.test(prose)) return 'discord-markdown';
  const html = text.replace(HTML_CODE, '$1');
  const hasMarkdown = CLAUDE_MARKDOWN.test(html) || /^ {0,8}(?:```|~~~)/m.test(html);
  if (!hasMarkdown && TELEGRAM_ELEMENT.test(html.replace(MARKDOWN_CODE, '')))
    return 'telegram-html';
  const isEscaped = ESCAPED_SENTENCE_END.test(prose) && !CLAUDE_MARKDOWN.test(prose);
  return isEscaped ? 'telegram-markdownv2' : undefined;
}
