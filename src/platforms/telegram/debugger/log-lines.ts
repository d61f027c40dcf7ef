import type { CallKind } from '../../../core/stream/transport.ts';
import type { CallName, ClientLine, LogLines } from '../../debugger/calls/sighting.ts';
import { shownIfAccepted } from '../mock/markup/receive.ts';
import { dialectOf } from './parse-modes.ts';

const KINDS: [RegExp, CallKind][] = [
  [/^send\w*Draft$/i, 'draft'],
  [/^sendChatAction$/i, 'typing'],
  [/^editMessage/i, 'edit'],
  [/^deleteMessages?$/i, 'delete'],
  [/^(?:send|(?:copy|forward)Message)/i, 'send'],
];

const USUAL_METHODS: Record<CallKind, string> = {
  send: 'sendMessage',
  edit: 'editMessageText',
  delete: 'deleteMessage',
  typing: 'sendChatAction',
  draft: 'sendMessageDraft',
};

/** Python's clients spell a method as `edit_message_text`, or as `EditMessageText`. */
function named(spelt = ''): CallName {
  const method = spelt
    .replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^\w/, (letter) => letter.toLowerCase());
  return { method, kind: KINDS.find(([pattern]) => pattern.test(method))?.[1] ?? 'other' };
}

const PTB = 'python-telegram-bot';
/** Finds a key of a printed Python dict. The same words inside a message's text do not match. */
const PARAMETER = (name: string): RegExp =>
  new RegExp(String.raw`[{ ]'${name}': '?(-?\d{1,20}|@\w+)`);
const [CHAT_PARAMETER, MESSAGE_PARAMETER] = [PARAMETER('chat_id'), PARAMETER('message_id')];

const CLIENT_LINES: ClientLine[] = [
  [
    /Calling Bot API endpoint `(?<method>\w+)` with parameters `(?<request>.*)/,
    ({ method, request = '' }) => ({
      stage: 'start',
      client: PTB,
      ...named(method),
      chat: CHAT_PARAMETER.exec(request)?.[1],
      messageId: MESSAGE_PARAMETER.exec(request)?.[1],
      request,
    }),
  ],
  [
    /Call to Bot API endpoint `(?<method>\w+)` finished with return value `(?<value>.*)/,
    ({ method, value = '' }) => ({
      stage: 'result',
      client: PTB,
      ...named(method),
      chat: /'chat': \{[^{}]{0,200}?'id': (-?\d+)/.exec(value)?.[1],
      messageId: MESSAGE_PARAMETER.exec(value)?.[1],
    }),
  ],
  [
    // httpx. The token may have been taken out in any way.
    /HTTP Request: [A-Z]+ \S{1,200}?\/bot[^/\n]{0,100}\/(?:test\/)?(?<method>\w+)\S* "HTTP\/[\d.]+ (?<status>\d{3})/,
    ({ method, status }) => ({
      stage: 'answer',
      client: PTB,
      ...named(method),
      status: Number(status),
    }),
  ],
  [
    /receive_response_headers\.complete(?: .{0,2000}?\(b'retry-after', b'(?<seconds>\d{1,9})'\))?/i,
    ({ seconds }) => (seconds ? { stage: 'header', retryAfter: Number(seconds) } : undefined),
  ],
  [
    /grammy:core:? Calling (?<method>\w+)/,
    ({ method }) => ({
      stage: 'start',
      client: 'grammY',
      ...named(method),
      isSilentOnSuccess: true,
    }),
  ],
  [
    /Hit rate limit, will retry '(?<method>\w+)' after (?<seconds>\d{1,9}) seconds/,
    ({ method, seconds }) => ({
      stage: 'answer',
      client: 'grammY',
      ...named(method),
      status: 429,
      retryAfter: Number(seconds),
    }),
  ],
  [
    /telegraf:client:? HTTP call (?<method>\w+)(?<request>[^]*)/,
    ({ method, request = '' }) => ({
      stage: 'start',
      client: 'Telegraf',
      ...idsIn(request),
      ...named(method),
      request,
      isSilentOnSuccess: true,
    }),
  ],
  // What a user wrote may be anything, an error included.
  [/Processing update Update\(/, () => undefined],
];

const NAMED_METHOD = /(?:Call to|request for|\bmethod\\?["']?:?) ?\\?["']([a-zA-Z]{5,40})\\?["']/;
/** In a Python traceback the innermost comes last. Shortcuts such as `edit_text` lead to these. */
const METHOD_IN_CODE =
  /\b(?:edit_?message_?(?:text|caption|reply_?markup)|delete_?message|send_?(?:chat_?action|(?:rich_?)?message(?:_?draft)?|photo|document))\b/gi;

const CHAT = /\bchat[ _]?(?:id)?\\?["']?[ :=(]{1,3}\\?["']?(-?\d{4,20})\b/i;
const GROUP_ID = /(?<![\w-])-100\d{8,13}\b/;

function idsIn(text: string): CallName {
  return {
    chat: (/\bchat_id\\?["']?[:=] ?\\?["']?(-?\d{1,20}|@\w+)/.exec(text) ?? CHAT.exec(text))?.[1],
    // A dump of the update, with the user's own message, may stand above the request.
    messageId: [...text.matchAll(/\bmessage_id\\?["']?[:=] ?(\d{1,20})/g)].at(-1)?.[1],
  };
}

export const TELEGRAM_LOG_LINES: LogLines = {
  clientLines: CLIENT_LINES,
  flood:
    /(?:Too Many Requests: retry after|Flood control exceeded[^\n.]{0,100}\. Retry in|Rate limit hit\. Retrying after) (?<seconds>\d{1,9}(?:\.\d+)?)/gi,
  timeout: /telegram\.error\.TimedOut\b|Network request for '\w+' failed/,
  clients: [
    [/GrammyError|node_modules\/grammy\b/, 'grammY'],
    [/node_modules\/telegraf\b|^TelegramError: \d{3}: /, 'Telegraf'],
    [/aiogram|exceeded on method/, 'aiogram'],
    [/telegram\.error\.|telegram\.ext\b|Flood control exceeded\. /, PTB],
  ],
  callIn(text) {
    const method = NAMED_METHOD.exec(text)?.[1] ?? text.match(METHOD_IN_CODE)?.at(-1);
    return { ...idsIn(text), ...(method && named(method)) };
  },
  callNamed: (method) => (/^[a-z]{3,}[A-Z_]\w{1,40}$/.test(method) ? named(method) : undefined),
  chatIn: (text) => CHAT.exec(text)?.[1] ?? GROUP_ID.exec(text)?.[0],
  requestOf: ({ kind, method = USUAL_METHODS[kind], chat, messageId, parseMode }) => ({
    method: 'POST',
    path: `/${method}`,
    body: {
      ...(chat && { chat_id: Number(chat) || chat }),
      ...(messageId && kind !== 'send' && { message_id: Number(messageId) }),
      ...(parseMode && { parse_mode: dialectOf(parseMode).parseMode }),
    },
  }),
  show: (text, mode) => shownIfAccepted(text, mode && dialectOf(mode).parseMode),
  howToLogCalls:
    'To see every call, set DEBUG=grammy* for grammY, DEBUG=telegraf:client for Telegraf, or the DEBUG level for python-telegram-bot.',
};
