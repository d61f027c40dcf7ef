import { FENCED_CODE, MARKDOWN_CODE, withoutHtmlCode } from '../../debugger/markers.ts';
import type { Signs } from '../../debugger/row.ts';

/** However it was quoted. Without the colon, it may be a reply that speaks of the error. */
export const PARSE_ERROR = /can\\*['’]t[ \xa0]parse[ \xa0]entities(?: in message text)?:[ \xa0]/i;
/** Fields as Node or Python prints them, and not in a span of code. */
const PRINTED_CHAT = /\bchat_id'?[:=](?<!^[^`\n]{0,200}`[^`\n]{0,200})/m;
const PRINTED_TEXT = /\btext'?(?:: |=)['"`]/;
/** A title that names the mode of the text below. */
const MODE_LINE =
  /^\s*(?:parse_?mode\W{1,9}[\w.]+\W?|(?:\w+ ){0,2}markdown_?v2(?: \w+){0,2}:)\r?\n/i;

const CLAUDE_MARKDOWN = /\*\*[^\s*>][^*\n]*\*\*|^#{1,6} |^\|.*\|\r?$/m;
const TELEGRAM_ELEMENT =
  /^\s*<(?:[bius]|pre|code|blockquote)>|<\/(?:[biusa]|strong|em|pre|code|blockquote|tg-\w+)>/;
const ESCAPED_SENTENCE_END = /[\p{L}\d)*_]\\[.!](?:\s|$)/u;

export function isPlainlyHtml(text: string): boolean {
  const html = withoutHtmlCode(text);
  const hasMarkdown = CLAUDE_MARKDOWN.test(html) || /^ {0,8}(?:```|~~~)/m.test(html);
  return !hasMarkdown && TELEGRAM_ELEMENT.test(html.replace(MARKDOWN_CODE, ''));
}

export function isPlainlyMarkdownV2(text: string): boolean {
  const prose = text.replace(MARKDOWN_CODE, '');
  return ESCAPED_SENTENCE_END.test(prose) && !CLAUDE_MARKDOWN.test(prose);
}

export const TELEGRAM_SIGNS: Signs = {
  request: [/"(?:chat_id|parse_mode)\\?"\s*:/, /"(?:text|caption|rich_message)\\?"\s*:/],
  content: /"(?:blocks"\s*:\s*\[|(?:markdown|html)"\s*:\s*"|rich_message")/,
  errors: [
    PARSE_ERROR,
    /\b(?:GrammyError|TelegramError|ApiTelegramException|ETELEGRAM): /,
    /\b(?:telegram\.error|aiogram\.exceptions)\.\w+: /,
    /"error_code\\?": ?\d{3}\b/,
  ],
  printsRequest(text) {
    const unfenced = withoutHtmlCode(text).replace(FENCED_CODE, '');
    return (PRINTED_CHAT.test(unfenced) && PRINTED_TEXT.test(unfenced)) || MODE_LINE.test(text);
  },
  faintError:
    /\b(?:Bad Request|Forbidden|Too Many Requests): |Flood control exceeded|\bRICH_MESSAGE_[A-Z]|(?:^|: )(?:message is too long|chat not found)/i,
  mayPrintRequest: (text) =>
    (/\b(?:chat_id|parse_mode)'?[:=]/.test(text) && PRINTED_TEXT.test(text)) ||
    /^\W{0,9}parse_?mode\b/im.test(text),
};
