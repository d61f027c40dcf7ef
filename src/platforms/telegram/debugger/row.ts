import { objectOf, parseIfJson, type JsonObject } from '../../../core/json.ts';
import { countOf } from '../../../core/units.ts';
import type { Fault } from '../../debugger/payload.ts';
import { FLOOD, NOT_THE_TEXT, textIn } from '../../debugger/row.ts';
import type { Debugger, ErrorWords, KnownError } from '../../debugger/row.ts';
import { CAPTION_CAP, MESSAGE_CAP } from '../mock/limits.ts';
import { hasMarkup, MAX_TEXT_BYTES, receive } from '../mock/markup/receive.ts';
import { attempt, MarkupFault, Refusal } from '../mock/markup/refusal.ts';
import { readParameters } from '../mock/parameters.ts';
import { CONTENT_FIELDS, richPayloadOf } from '../mock/rich/receive.ts';
import { examineTelegram } from './examine.ts';
import { TELEGRAM_LOG_LINES } from './log-lines.ts';
import { dialectOf } from './parse-modes.ts';
import { entitiesField, type TelegramPayload } from './refusals.ts';
import { RICH_ERRORS } from './rich-damage.ts';
import { examineRich, receiveRichPayload } from './rich.ts';
import { isPlainlyHtml, isPlainlyMarkdownV2, PARSE_ERROR, TELEGRAM_SIGNS } from './signs.ts';
import { TELEGRAM_SNIPPETS } from './snippets.ts';

const MODELLED = 'modelled on published observations';
const characters = (count: number): string => countOf(count, 'character');

const ERRORS: KnownError[] = [
  ...RICH_ERRORS,
  ['markup', new RegExp(`${PARSE_ERROR.source}.{0,200}`), ''],
  [
    'too_long',
    /message caption is too long|MEDIA_CAPTION_TOO_LONG/,
    `A caption holds ${characters(CAPTION_CAP)}, not counting markup.`,
  ],
  [
    'too_long',
    /message is too long|MESSAGE_TOO_LONG/,
    `A message holds ${characters(MESSAGE_CAP)}, not counting markup, so a longer text must be split.`,
  ],
  [
    'too_many_bytes',
    /(?<=Request: )text is too long/,
    `Telegram reads ${countOf(MAX_TEXT_BYTES, 'byte')} of a text with its markup, and a message holds ${characters(MESSAGE_CAP)}.`,
  ],
  ['entities_too_long', /ENTITIES_TOO_LONG/, 'The links of one message are too long in all.'],
  ['empty', /message text is empty/, 'The text was empty.'],
  ['blank', /text must be non-empty/, 'The text had nothing but markup and white space.'],
  ['bad_parse_mode', /unsupported parse_mode/, 'parse_mode must be HTML, MarkdownV2 or Markdown.'],
  ['bad_encoding', /must be encoded in UTF-8/, 'The text was cut in the middle of a character.'],
  [
    'bad_keyboard',
    /BUTTON_DATA_INVALID/,
    `A button’s callback_data holds 64 bytes. ${NOT_THE_TEXT}`,
  ],
  [
    'not_modified',
    /message is not modified/,
    'The edit would change nothing; white space at the end does not count. Skip such edits, or take this error for a success.',
  ],
  [
    'no_chat',
    /chat not found|message thread not found|chat_id is empty/,
    `The id is wrong, the bot is not in that chat, or the user has never started the bot. ${NOT_THE_TEXT}`,
  ],
  [
    'no_message',
    /message to (?:edit|delete|be replied) not found|message can\\*['’]t be (?:edited|deleted)/,
    `The message is gone, or is not one that the bot may change. ${NOT_THE_TEXT}`,
  ],
  [
    'forbidden',
    /bot was (?:blocked by the user|kicked from the \w+ chat)|user is deactivated|not enough rights to [\w ]+/,
    `The bot may not write to this chat. ${NOT_THE_TEXT}`,
  ],
  [
    'bad_token',
    /\b401\W{1,4}(?:description\W{1,4})?Unauthorized(?!\W+(?:code|error code))/,
    `The bot’s token is wrong or was revoked. ${NOT_THE_TEXT}`,
  ],
  [
    'flood',
    /Flood control exceeded(?:\. Retry in \d+ seconds)?|Hit rate limit, will retry .{1,60} seconds/,
    FLOOD,
  ],
  ['flood', TELEGRAM_LOG_LINES.flood, FLOOD],
];

/** Where each of the parser's errors ends, once backslashes are taken out. */
const PARSE_ERROR_WORDS =
  /^.*?(?:found "[^"]*"|offset \d+(?!\d|, expected)|preceding ''|corresponding to start tag "[^"]*"|(?=['"][,}]|$))/;

function readParseError(logged: string): ErrorWords {
  const words = (PARSE_ERROR_WORDS.exec(logged)?.[0] ?? logged).replace(/''$/, "'\\'");
  const detail = (words.split(PARSE_ERROR)[1] ?? '').toLowerCase().replace(/[\\"']/g, '');
  if (/: can't find end of the entity/i.test(words)) return { words, detail, mode: 'Markdown' };
  const isV2 = /: (?:character|can't find end of|invalid tg:|the entity)/i.test(words);
  return { words, detail, mode: isV2 ? 'MarkdownV2' : 'HTML' };
}

function sent(text: string, parseMode: string | undefined): TelegramPayload {
  return { platform: 'telegram', text, parseMode, method: 'send' };
}

function sentRich(text: string, rich: TelegramPayload['rich']): TelegramPayload {
  return { ...sent(text, undefined), rich };
}

function keyboardFaults({ reply_markup }: JsonObject): Fault[] {
  const words = readParameters({ reply_markup });
  if (typeof words !== 'string') return [];
  return [
    {
      kind: 'bad_keyboard',
      error: `Bad Request: ${words}`,
      why: 'An inline keyboard is a list of rows, and each button needs a text and an action. Its callback_data holds 64 bytes.',
      field: ['reply_markup'],
    },
  ];
}

type TelegramDialect =
  `telegram-${'html' | 'markdownv2' | 'markdown' | 'rich-markdown' | 'rich-html'}`;

export const TELEGRAM_DEBUGGER: Debugger<TelegramPayload, TelegramDialect> = {
  dialects: [
    [
      'telegram-html',
      {
        label: 'Telegram HTML',
        payloadOf: (text) => sent(text, 'HTML'),
        isPlain: isPlainlyHtml,
        faintSign: /<\/?[a-z][^<>]*>|&[a-z]+;/i,
      },
    ],
    [
      'telegram-markdownv2',
      {
        label: 'Telegram MarkdownV2',
        payloadOf: (text) => sent(text, 'MarkdownV2'),
        isPlain: isPlainlyMarkdownV2,
        faintSign: /\\[.!()#-]/,
      },
    ],
    [
      'telegram-markdown',
      { label: 'Telegram legacy Markdown', payloadOf: (text) => sent(text, 'Markdown') },
    ],
    [
      'telegram-rich-markdown',
      {
        label: 'Telegram rich Markdown',
        payloadOf: (text) => sentRich(text, 'markdown'),
        basis: MODELLED,
      },
    ],
    [
      'telegram-rich-html',
      { label: 'Telegram rich HTML', payloadOf: (text) => sentRich(text, 'html'), basis: MODELLED },
    ],
  ],
  signs: TELEGRAM_SIGNS,
  examine: (payload) => (payload.rich ? examineRich(payload) : examineTelegram(payload)),
  refusalOf(payload) {
    if (payload.rich) {
      const [fault] = receiveRichPayload(payload).faults;
      return fault && { kind: `rich_${fault.kind}`, error: fault.error };
    }
    const refusal = attempt(() => receive(payload));
    if (!(refusal instanceof Refusal)) return undefined;
    return {
      kind: refusal instanceof MarkupFault ? 'markup' : refusal.kind,
      error: refusal.message,
    };
  },
  textFields: ['rich_message', 'text', 'caption', ...CONTENT_FIELDS],
  checkedFields: ['parse_mode', 'entities', 'caption_entities', 'is_rtl', 'skip_entity_detection'],
  routingFields:
    /^(?:method|(?:chat|message|inline_message|message_thread|draft|business_connection|reply_to_message)_id|disable_\w+|protect_content|link_preview_options)$/,
  firstMessageFields: ['message_id'],
  lastMessageFields: ['reply_markup'],
  readBody(body, key) {
    const mode = typeof body.parse_mode === 'string' ? body.parse_mode : undefined;
    const isEdit = 'message_id' in body || 'inline_message_id' in body;
    const method = 'draft_id' in body ? 'draft' : isEdit ? 'edit' : 'send';
    if (key !== 'text' && key !== 'caption') {
      const rich = key === 'rich_message' ? key : 'json';
      const given = rich === 'json' ? body : body[key];
      return {
        payload: { ...sentRich(richPayloadOf(given), rich), method },
        readAs: `Telegram rich message, ${MODELLED}`,
        faults: keyboardFaults(body),
        unchecked: objectOf(body.rich_message).media ? ['rich_message.media'] : [],
      };
    }
    const payload = {
      ...sent(textIn(body, key), mode),
      method,
      isCaption: key === 'caption',
    } as const;
    // Some clients send the list as JSON text, and the server reads that too.
    const entities = parseIfJson(body[entitiesField(payload)]);
    const readAs = `Telegram request, ${hasMarkup(mode) ? mode : 'no parse_mode'}`;
    return { payload: { ...payload, entities }, readAs, faults: keyboardFaults(body) };
  },
  sendRequest(chat_id, payload, kind) {
    const { rich, parseMode } =
      this.dialects.find(([own]) => own === kind)?.[1].payloadOf('') ?? {};
    const isText = typeof payload === 'string';
    const given = isText ? { [rich ?? 'text']: payload } : payload;
    const isRich = CONTENT_FIELDS.some((field) => field in given);
    const mode = 'entities' in given ? undefined : parseMode;
    const body = isRich ? { rich_message: given } : { ...(mode && { parse_mode: mode }), ...given };
    const path = 'rich_message' in body ? '/sendRichMessage' : '/sendMessage';
    return { method: 'POST', path, body: { ...body, chat_id } };
  },
  changedFields(body, key, payload) {
    const { text, parseMode, entities, rich } = payload;
    return {
      [key]: rich === 'json' ? objectOf(parseIfJson(text))[key] : rich ? parseIfJson(text) : text,
      ...(parseMode && { parse_mode: parseMode }),
      ...(entitiesField(payload) in body && { [entitiesField(payload)]: entities }),
    };
  },
  readPrinted(text, fields, mode) {
    const [field] = fields;
    if (field === 'markdown' || field === 'html')
      return { payload: sentRich(text, field), readAs: `Telegram rich message, ${MODELLED}` };
    const method = fields.includes('message_id') ? 'edit' : 'send';
    return {
      payload: { ...sent(text, mode), method, isCaption: field === 'caption' },
      readAs: `Telegram ${mode ?? 'text with no parse_mode'}`,
    };
  },
  howToLog:
    'Log the request too: error.payload in grammY, error.on in Telegraf, error.method in aiogram, or the DEBUG level in python-telegram-bot. Or add the text below the log, after “text:”.',
  logLines: TELEGRAM_LOG_LINES,
  snippets: TELEGRAM_SNIPPETS,
  unparsedDialect(body, error) {
    const mode = String(body.parse_mode).toLowerCase();
    const isKnown = mode === 'html' || mode === 'markdown' || mode === 'markdownv2';
    return isKnown && error.includes("can't parse entities") ? `telegram-${mode}` : undefined;
  },
  errors: ERRORS,
  otherError:
    /(?:\b(?:Bad Request|Forbidden|Conflict): |(?<=telegram\.error\.(?:BadRequest|Forbidden|Conflict): ))\w(?:[^\n"'\\)]|'(?=\w)){0,200}/g,
  readError: (kind, logged) =>
    kind === 'markup'
      ? readParseError(logged)
      : { words: kind === 'bad_token' ? 'Unauthorized' : logged },
  modeNamed: (name) => dialectOf(name).parseMode,
};
