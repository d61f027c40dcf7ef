import { numberOf, objectOf } from '../../../core/json.ts';
import { CALL_KINDS } from '../../../core/settings/world.ts';
import { isFleeting, type CallKind } from '../../../core/stream/transport.ts';
import type { MessageContent } from '../../../sim/trace/trace.ts';
import { DRAFT_MS, lengthOf, type StoredMessage } from '../../../sim/world/chat.ts';
import {
  effect,
  isAnswer,
  type Answer,
  type MockParts,
  type Plan,
  type MockCall,
  type Mock,
  type MockRow,
} from '../../../sim/world/mock.ts';
import { asSent, Upload, type WireRequest, type Wire } from '../../../sim/world/wire.ts';
import { telegramApiOver } from '../bot-clients.ts';
import { telegramTransport, type TelegramApi } from '../transport.ts';
import {
  badRequest,
  DONE,
  failure,
  messageResult,
  NOT_MODIFIED,
  success,
  tooManyRequests,
} from './answers.ts';
import { FAULT_ANSWERS, supergroupIdOf } from './faults.ts';
import { BOT_LIMIT, TYPING_MS, GROUP_LIMITS, PRIVATE_LIMITS } from './limits.ts';
import { receiveTelegramText, hasMarkup, receive } from './markup/receive.ts';
import {
  readParameters,
  readText,
  type TelegramParameters,
  type ReplyMarkup,
} from './parameters.ts';
import { readRich, receiveRichMessage, richPayloadOf } from './rich/receive.ts';

const CHAT_ACTION =
  /^(typing|choose_sticker|find_location|upload_(photo|document)|(upload|record)_(video|voice|video_note))$/i;

const CAPTION_CAP = 1024;
const TOPIC_BLUE = 0x6fb9f0;
/** The ids of channels' direct messages chats go down from here. */
const LAST_DIRECT_MESSAGES_ID = -2_002_147_483_649;

export interface TelegramState extends MockParts {
  receiveText: typeof receiveTelegramText;
  receiveRich: typeof receiveRichMessage;
  nextMessageId: number;
  /** The user's messages, which the bot may answer or delete. */
  userMessageIds: Set<number>;
  /** The topics that the bot has created. */
  topicIds: Set<number>;
}

/** `text` is the JSON of the `rich_message`, if the request has that in its place. */
type Request = TelegramParameters & {
  chat_id: number;
  text: string;
  isRich: boolean;
  body: WireRequest['body'];
};

interface Method {
  kind: CallKind;
  check(state: TelegramState, request: Request): Plan | Answer;
}

function keyboardOf({ reply_markup }: Request): ReplyMarkup['inline_keyboard'] {
  const rows = reply_markup?.inline_keyboard?.filter((row) => row.length > 0);
  return rows?.length ? rows : undefined;
}

function withButtons(content: MessageContent, request: Request): MessageContent {
  const { buttons: _, ...rest } = content;
  const buttons = keyboardOf(request)?.map((row) => row.map((button) => button.text));
  return { ...rest, ...(buttons && { buttons }) };
}

function withText(
  { receiveText, receiveRich }: TelegramState,
  request: Request,
  method: 'send' | 'edit' | 'draft',
  plan: (content: MessageContent) => Plan | Answer,
): Plan | Answer {
  const { text: payload, parse_mode: parseMode, entities } = request;
  if (request.isRich) {
    const { faults, message } = receiveRich({ json: payload, isDraft: method === 'draft' });
    if (faults[0]) return { ...failure(400, faults[0].error), invalidPayload: true };
    return plan(message);
  }
  const received = receiveText({ text: payload, parseMode, entities, method });
  if (!received.ok) return { ...failure(400, received.description), invalidPayload: true };
  const { text } = received;
  return plan({ payload, text, entities: received.entities, length: lengthOf(text) });
}

function confirm(state: TelegramState, message: StoredMessage, request: Request): Answer {
  const { chat_id: chatId } = request;
  const topic = message.wire ? numberOf(message.wire.message_thread_id) : topicOf(request);
  const inline_keyboard = keyboardOf(request);
  const [file] = message.content.documents ?? [];
  const ids = { file_id: `file-${message.id}`, file_unique_id: `${message.id}` };
  const { business_connection_id } = request.body;
  const fields = {
    ...(!!business_connection_id && { business_connection_id }),
    ...(topic && { message_thread_id: topic, is_topic_message: true }),
    ...(inline_keyboard && { reply_markup: { inline_keyboard } }),
    ...(file && { document: { ...ids, file_name: file.name, file_size: file.bytes } }),
  };
  const { blocks, payload: json } = message.content;
  const rich = blocks && state.receiveRich({ json, isDraft: false }).returned;
  return messageResult(message, { chatId, epochMs: state.epochMs, fields, rich });
}

function topicOf({ message_thread_id: id = 0 }: Request): number | undefined {
  return id > 0 ? id : undefined;
}

/** Refuses a message for a topic, or in reply to a message, that does not exist. */
function checkPlace(state: TelegramState, request: Request): Answer | undefined {
  if (request.chat_id <= LAST_DIRECT_MESSAGES_ID && !request.body.direct_messages_topic_id) {
    return badRequest('channel direct messages topic must be specified');
  }
  const topic = topicOf(request);
  if (topic && !state.topicIds.has(topic)) return badRequest('message thread not found');
  const { reply_to_message_id, allow_sending_without_reply, body } = request;
  const reply = request.reply_parameters ?? {
    message_id: reply_to_message_id,
    chat_id: undefined,
    allow_sending_without_reply,
  };
  const { message_id: id = 0, chat_id: inChat = body.chat_id } = reply;
  // A mock is one chat, so it cannot check a reply to a message in another.
  const isChecked = id > 0 && readText(inChat) === readText(body.chat_id);
  const exists = state.chat.find(id) || state.userMessageIds.has(id) || state.topicIds.has(id);
  if (!isChecked || exists || reply.allow_sending_without_reply) return undefined;
  return badRequest('message to be replied not found');
}

function send(state: TelegramState, request: Request, content: MessageContent): Plan | Answer {
  return (
    checkPlace(state, request) ?? {
      growth: content.length,
      carryOut(cause) {
        const shown = withButtons(content, request);
        const message = state.chat.send(cause, state.nextMessageId++, shown);
        const markup = request.reply_markup ?? {};
        if ('keyboard' in markup || 'force_reply' in markup) message.locked = true;
        return confirm(state, message, request);
      },
    }
  );
}

function sendMessage(state: TelegramState, request: Request): Plan | Answer {
  return withText(state, request, 'send', (content) => send(state, request, content));
}

/** A file is uploaded under the field's own name or under one that it gives, or else named by an id or a URL. */
function documentOf(body: Request['body']): Upload | undefined {
  const { document } = body;
  if (typeof document !== 'string') return document instanceof Upload ? document : undefined;
  if (!document.startsWith('attach://')) return document ? new Upload('document', 0) : undefined;
  const attached = body[document.slice('attach://'.length)];
  return attached instanceof Upload ? attached : undefined;
}

function sendDocument(state: TelegramState, request: Request): Plan | Answer {
  const { body, caption_entities: entities } = request;
  const file = documentOf(body);
  if (!file) return badRequest('there is no document in the request');
  if (file.bytes === 0 && Object.values(body).includes(file)) {
    return badRequest('file must be non-empty');
  }
  // A caption may be empty, as a draft may.
  const caption = { ...request, text: readText(body.caption), entities };
  const tooLong: Answer = { ...badRequest('message caption is too long'), invalidPayload: true };
  const documents = [{ name: file.name, bytes: file.bytes }];
  const result = withText(state, caption, 'draft', (content) =>
    content.length > CAPTION_CAP ? tooLong : send(state, request, { ...content, documents }),
  );
  return isAnswer(result) && result.error?.endsWith('MESSAGE_TOO_LONG') ? tooLong : result;
}

/** A topic has the id of the service message that opens it. */
function createTopic(state: TelegramState, { name }: WireRequest['body']): Answer {
  if (readText(name).trim() === '') return badRequest('title must be non-empty');
  const id = state.nextMessageId++;
  state.topicIds.add(id);
  return success({ message_thread_id: id, name: readText(name), icon_color: TOPIC_BLUE });
}

/** Without `content`, the text stays. An edit that names no keyboard removes it. */
function edit(state: TelegramState, request: Request, content?: MessageContent): Plan | Answer {
  const message = state.chat.find(request.message_id);
  // A business account's messages are not in the bot's own chat with that user.
  const account = readText(message?.wire?.business_connection_id);
  if (!message || account !== readText(request.body.business_connection_id)) {
    return badRequest('message to edit not found');
  }
  if (message.locked) return badRequest("message can't be edited");
  const before = message.content;
  if (content && before.documents) return badRequest('there is no text in the message to edit');
  const after = content ?? before;
  const isSame =
    after.text === before.text &&
    JSON.stringify([after.entities, after.blocks, after.isRtl, keyboardOf(request)]) ===
      JSON.stringify([
        before.entities,
        before.blocks,
        before.isRtl,
        objectOf(message.wire?.reply_markup).inline_keyboard,
      ]);
  if (isSame) return badRequest(NOT_MODIFIED);
  return {
    growth: after.length - before.length,
    carryOut(cause) {
      state.chat.edit(cause, message, withButtons(after, request));
      return confirm(state, message, request);
    },
  };
}

function editMessageText(state: TelegramState, request: Request): Plan | Answer {
  return withText(state, request, 'edit', (content) => edit(state, request, content));
}

function deleteMessage(state: TelegramState, { message_id: id = 0 }: Request): Plan | Answer {
  const { chat, userMessageIds } = state;
  if (userMessageIds.has(id)) return effect(DONE, () => userMessageIds.delete(id));
  const message = chat.find(id);
  if (!message) return badRequest('message to delete not found');
  return effect(DONE, (cause) => chat.delete(cause, message));
}

function sendChatAction({ chat }: TelegramState, { action = '' }: Request): Plan | Answer {
  if (!CHAT_ACTION.test(action)) return badRequest('wrong parameter action in request');
  return effect(DONE, (cause) => chat.showTyping(cause, TYPING_MS));
}

function sendMessageDraft(state: TelegramState, request: Request): Plan | Answer {
  if (request.chat_id < 0) return badRequest('TEXTDRAFT_PEER_INVALID');
  // The id must not be zero; the words of this refusal are a guess.
  if (!request.draft_id) return badRequest('RANDOM_ID_INVALID');
  const stop = request.can_stop && { buttons: [['Stop']] };
  return withText(state, request, 'draft', (content) =>
    effect(DONE, (cause) => state.chat.showDraft(cause, DRAFT_MS, { ...content, ...stop })),
  );
}

/** By path in lower case: the server ignores the case of a method's name. */
export const METHODS = new Map<string, Method>([
  ['/sendmessage', { kind: 'send', check: sendMessage }],
  ['/senddocument', { kind: 'send', check: sendDocument }],
  ['/editmessagetext', { kind: 'edit', check: editMessageText }],
  ['/editmessagereplymarkup', { kind: 'edit', check: edit }],
  ['/deletemessage', { kind: 'delete', check: deleteMessage }],
  ['/sendchataction', { kind: 'typing', check: sendChatAction }],
  ['/sendmessagedraft', { kind: 'draft', check: sendMessageDraft }],
  ['/sendrichmessage', { kind: 'send', check: sendMessage }],
  ['/sendrichmessagedraft', { kind: 'draft', check: sendMessageDraft }],
]);

/** The mock answers it at once, and it is no call in the trace. */
export const CREATE_TOPIC = '/createforumtopic';

const FIRST_MESSAGE_ID = 101;
const MARKUP_REFUSAL = badRequest("can't parse entities: Unclosed start tag at byte offset 0");
const RICH_REFUSAL = badRequest('RICH_MESSAGE_TOO_LARGE');

function createMock(parts: MockParts): Mock {
  const receiveText = parts.remember(
    receiveTelegramText,
    ({ text, ...how }) => JSON.stringify(how) + text,
  );
  const state: TelegramState = {
    nextMessageId: FIRST_MESSAGE_ID,
    userMessageIds: new Set(),
    topicIds: new Set(),
    receiveText,
    receiveRich: parts.remember(receiveRichMessage, ({ json, isDraft }) => isDraft + json),
    ...parts,
  };
  /** The first chat that a call names is the only one there is. */
  let chatId: number | undefined;

  function read(request: WireRequest): MockCall | Answer {
    if (request.path.toLowerCase() === CREATE_TOPIC) return createTopic(state, request.body);
    const method = METHODS.get(request.path.toLowerCase());
    if (!method) return failure(404, 'Not Found: method not found');
    const { text, rich_message, ...body } = request.body;
    const { kind } = method;
    const isRich = /rich/i.test(request.path) || (kind === 'edit' && !!rich_message);
    const payload = isRich ? richPayloadOf(rich_message) : readText(text);
    const rest = { ...request, body };
    const given = readParameters(body);
    if (typeof given === 'string') return { kind, payload, rest, check: () => badRequest(given) };

    const { chat_id, message_id, parse_mode, entities } = given;
    const needsMessage = kind === 'edit' || kind === 'delete';
    chatId ??= chat_id;
    const check = (): Plan | Answer => {
      if (chat_id === undefined) return badRequest('chat_id is empty');
      const isKnown = chat_id === chatId || chat_id === supergroupIdOf(chatId);
      if (!isKnown || chat_id === 0) return badRequest('chat not found');
      return method.check(state, { text: payload, ...given, chat_id, isRich, body });
    };
    const isMarkedUp = payload !== '' && (hasMarkup(parse_mode) || !!entities?.length);
    return {
      kind,
      payload,
      rest,
      check,
      messageId: needsMessage ? message_id : undefined,
      jsonField: isRich ? 'rich_message' : undefined,
      markupRefusal: isRich ? RICH_REFUSAL : isMarkedUp ? MARKUP_REFUSAL : undefined,
    };
  }

  return {
    read,
    observe: ({ message }) => state.userMessageIds.add(Number(objectOf(message).message_id)),
    measuredLimits: () => (chatId !== undefined && chatId < 0 ? GROUP_LIMITS : PRIVATE_LIMITS),
    // Telegram subtracts whole-second timestamps, so a wait can be up to a second too short.
    waitFor: (budget, now) =>
      Math.max(
        Math.floor(budget.refillsAt(now) / 1000) - Math.floor(now / 1000),
        budget.limit.shortestWaitSeconds ?? 1,
      ),
    patienceSeconds: (kind) => (kind === 'typing' || kind === 'draft' ? 2 : 8),
    flood: tooManyRequests,
    serverError: () => failure(502, 'Bad Gateway'),
    limitHeaders: () => ({}),
  };
}

/** A stand-in for grammY: it turns calls into wire requests, and refusals into grammY's errors. */
function telegramClient(wire: Wire): TelegramApi {
  return telegramApiOver(async (method, body, signal) => {
    const response = await wire({ method: 'POST', path: `/${method}`, body: asSent(body) }, signal);
    if (response.status === 200) return objectOf(response.body).result;
    throw Object.assign(new Error(`Call to '${method}' failed`), response.body);
  });
}

/** What most bots do first, faults included. */
function naiveHtml(markdown: string): string {
  return markdown
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/```\w*\n([^]*?)```/g, '<pre>$1</pre>')
    .replace(/`([^`\n]+)`/g, '<code>$1</code>')
    .replace(/\*\*([^*\n]+)\*\*/g, '<b>$1</b>')
    .replace(/^#{1,6} (.+)$/gm, '<b>$1</b>')
    .replace(/\[([^[\]\n]+)\]\(([^\s()]+)\)/g, '<a href="$2">$1</a>');
}

export const TELEGRAM_MOCK: MockRow = {
  create: createMock,
  connect: (wire, chatId, replyKey, options) =>
    telegramTransport(telegramClient(wire), chatId, { ...options, replyKey }),
  measuredLimits: (chat) => (chat === 'group' ? GROUP_LIMITS : PRIVATE_LIMITS),
  botLimit: BOT_LIMIT,
  faults: FAULT_ANSWERS,
  heldBy: (kind) => (isFleeting(kind) ? CALL_KINDS.filter(isFleeting) : CALL_KINDS),
  hasLimitHeaders: false,
  typingMs: TYPING_MS,
  read: (text, dialect) =>
    dialect ? readRich(text) : receive({ text, parseMode: 'HTML', method: 'send' }),
  contentOf({ payload, plain, dialect }) {
    if (dialect) return receiveRichMessage({ json: payload, isDraft: true }).message;
    const parseMode = plain ? undefined : 'HTML';
    const received = receiveTelegramText({ text: payload, parseMode, method: 'draft' });
    const { text, entities } = received.ok ? received : { text: payload, entities: [] };
    return { text, entities, payload, length: lengthOf(text) };
  },
  acceptsAnyMarkup: false,
  foldsToolOutput: false,
  naiveMarkup: naiveHtml,
};
