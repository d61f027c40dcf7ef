export const PAYLOAD_KINDS = {
  'telegram-html': 'Telegram HTML',
  'telegram-markdownv2': 'Telegram MarkdownV2',
  'telegram-markdown': 'Telegram legacy Markdown',
  'telegram-rich-markdown': 'Telegram rich Markdown',
  'telegram-rich-html': 'Telegram rich HTML',
  'discord-markdown': 'Discord Markdown',
  'request-json': 'Request body (JSON)',
  'bot-log': 'Log of a failed request',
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
/** The same below a title or other lines. */
const BODY_LINE = /\{\s*\\?"|^\{\r?$/m;
const TELEGRAM_FIELDS = [
  /"(?:chat_id|parse_mode)\\?"\s*:/,
  /"(?:text|caption|rich_message)\\?"\s*:/,
];
const DISCORD_FIELDS = [
  /"content\\?"\s*:\s*\\?"/,
  /^\s*\{\s*"content"|"(?:allowed_mentions|embeds|tts|flags)\\?"|discord\.com\/api/,
];

/** Embeds or a rich message, without the rest of a request. */
const CONTENT_ALONE =
  /^\s*\{\s*(?:"\w+"\s*:\s*(?:true|false),\s*){0,2}"(?:(?:embeds|blocks)"\s*:\s*\[|(?:markdown|html)"\s*:\s*"|rich_message")/;

/** However it was quoted. Without the colon, it may be a reply that speaks of the error. */
export const PARSE_ERROR = /can\\*['’]t[ \xa0]parse[ \xa0]entities(?: in message text)?:[ \xa0]/i;
/** A platform's error as a library or the API itself words it. */
const API_ERROR =
  /\b(?:GrammyError|TelegramError|ApiTelegramException|ETELEGRAM|DiscordAPIError(?:\[\d+\])?): |\b(?:telegram\.error|aiogram\.exceptions|discord\.errors)\.\w+: |\(error code: \d+\): |"error_code\\?": ?\d{3}\b/;
/** Lines that only a program's log has. */
const LOG_LINE =
  // oxlint-disable-next-line no-control-regex -- A colour begins with an escape character.
  /^(?:\x1b\[[\d;]*m)?\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d.{0,40}\b(?:DEBUG|INFO|WARN|ERROR|grammy:|\dm[A-Z]{4})|^Traceback \(most recent|^ {4}at .{1,300}:\d+:\d+\)?(?: \{)?\r?$/m;
const BARE_ERROR =
  /\b(?:Bad Request|Forbidden|Too Many Requests): |Invalid Form Body|Cannot send an empty message|Flood control exceeded|\bRICH_MESSAGE_[A-Z]|(?:^|: )(?:message is too long|chat not found)|"message": ?"[^"]+",\s*"code": ?\d+/i;
/** Fields as Node or Python prints them, and not in a span of code. */
const PRINTED_CHAT = /\bchat_id'?[:=](?<!^[^`\n]{0,200}`[^`\n]{0,200})/m;
const PRINTED_TEXT = /\btext'?(?:: |=)['"`]/;
/** A title that names the mode of the text below. */
const MODE_LINE =
  /^\s*(?:parse_?mode\W{1,9}[\w.]+\W?|(?:\w+ ){0,2}markdown_?v2(?: \w+){0,2}:)\r?\n/i;

const FENCED_CODE = /^ {0,8}(```|~~~)[^]*?(?:^ {0,8}\1|$(?![^]))/gm;
const MARKDOWN_CODE = new RegExp(`${FENCED_CODE.source}|\`[^\`\\n]*\`|^(?: {4}|\\t).*`, 'gm');
const MARKDOWN_QUOTE = /^> .*/gm;
const HTML_CODE = /(<(pre|code)\b[^<>]*>)[^<]*/g;
const CLAUDE_MARKDOWN = /\*\*[^\s*>][^*\n]*\*\*|^#{1,6} |^\|.*\|\r?$/m;
const TELEGRAM_ELEMENT =
  /^\s*<(?:[bius]|pre|code|blockquote)>|<\/(?:[biusa]|strong|em|pre|code|blockquote|tg-\w+)>/;
const ESCAPED_SENTENCE_END = /[\p{L}\d)*_]\\[.!](?:\s|$)/u;
const DISCORD_TOKEN = /<(?:@[!&]?|#|a?:\w+:)\d{17,21}>|<t:\d+(?::\w)?>|^-# /m;

function hasAll(signs: RegExp[], text: string): boolean {
  return signs.every((sign) => sign.test(text));
}

/** A log of a failed request, rather than an answer that speaks of one. */
function isLog(text: string, bareKind: PayloadKind | undefined): boolean {
  const html = text.replace(HTML_CODE, '$1');
  const prose = html.replace(MARKDOWN_CODE, '').replace(MARKDOWN_QUOTE, '');
  if (PARSE_ERROR.test(prose) || API_ERROR.test(prose)) return true;
  if (STARTS_AS_JSON.test(text) || bareKind === 'request-json') return false;
  const unfenced = html.replace(FENCED_CODE, '');
  return hasAll([PRINTED_CHAT, PRINTED_TEXT], unfenced) || MODE_LINE.test(text);
}

/** The kind of payload that a text plainly is, where it is no log. */
export function barePayloadKind(input: string): PayloadKind | undefined {
  const text = input.slice(0, SAMPLE_LENGTH);
  const prose = text.replace(MARKDOWN_CODE, '');
  const html = text.replace(HTML_CODE, '$1');
  const hasFields = hasAll(TELEGRAM_FIELDS, text) || hasAll(DISCORD_FIELDS, text);

  if (CONTENT_ALONE.test(text)) return 'request-json';
  if (hasFields && (OPENS_BODY.test(text) || BODY_LINE.test(prose))) return 'request-json';
  if (STARTS_AS_JSON.test(text)) return undefined;
  if (DISCORD_TOKEN.test(prose)) return 'discord-markdown';
  const hasMarkdown = CLAUDE_MARKDOWN.test(html) || /^ {0,8}(?:```|~~~)/m.test(html);
  if (!hasMarkdown && TELEGRAM_ELEMENT.test(html.replace(MARKDOWN_CODE, '')))
    return 'telegram-html';
  const isEscaped = ESCAPED_SENTENCE_END.test(prose) && !CLAUDE_MARKDOWN.test(prose);
  return isEscaped ? 'telegram-markdownv2' : undefined;
}

/**
 * The kind of payload that a text plainly is. Claude's own Markdown and recordings are none, even
 * when they quote a payload; nor is legacy Markdown, which has no mark of its own.
 */
export function guessPayloadKind(input: string): PayloadKind | undefined {
  const text = input.slice(0, SAMPLE_LENGTH);
  if (RECORDING.test(text)) return undefined;
  const bareKind = barePayloadKind(text);
  return isLog(text, bareKind) ? 'bot-log' : bareKind;
}

/** For a text that is known to be a payload or a log, a faint sign is enough. */
export function likeliestPayloadKind(text: string): PayloadKind | undefined {
  const kinds: [PayloadKind, ...RegExp[]][] = [
    ['bot-log', PARSE_ERROR],
    ['bot-log', API_ERROR],
    ['bot-log', LOG_LINE],
    ['bot-log', BARE_ERROR],
    ['request-json', /^\s*\{\s*"|"(?:text|content|rich_message|blocks|markdown)"\s*:/],
    ['bot-log', /\b(?:chat_id|parse_mode)'?[:=]/, PRINTED_TEXT],
    ['bot-log', /^\W{0,9}parse_?mode\b/im],
    ['telegram-html', /<\/?[a-z][^<>]*>|&[a-z]+;/i],
    ['telegram-markdownv2', /\\[.!()#-]/],
  ];
  return guessPayloadKind(text) ?? kinds.find(([, ...signs]) => hasAll(signs, text))?.[0];
}
