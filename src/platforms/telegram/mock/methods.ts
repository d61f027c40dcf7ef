import { numberOf, objectOf } from '../../../core/json.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import type { MessageContent } from '../../../sim/trace/trace.ts';
import { DRAFT_MS, lengthOf, type StoredMessage } from '../../../sim/world/chat.ts';
import { effect, type Answer, type MockParts, type Plan } from '../../../sim/world/mock.ts';
import { Upload, type WireRequest } from '../../../sim/world/wire.ts';
import { badRequest, DONE, failure, messageResult, NOT_MODIFIED, success } from './answers.ts';
import { TYPING_MS } from './limits.ts';
import type { receiveTelegramText } from './markup/receive.ts';
import { readText, type ReplyMarkup, type TelegramParameters } from './parameters.ts';
import type { receiveRichMessage } from './rich/receive.ts';

// What each of the Bot API's methods checks, and what it does to one chat.

const CHAT_ACTION =
  /^(typing|choose_sticker|find_location|upload_(photo|document)|(upload|record)_(video|voice|video_note))$/i;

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
  isCaption?: true;
  body: WireRequest['body'];
};

interface Method {
  kind: CallKind;
  check(state: TelegramState, request: Request): Plan | Answer;
}

/** A text that Telegram accepts. `rich` is the `rich_message` that it returns for it, if any. */
interface Accepted {
  content: MessageContent;
  rich?: unknown;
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
  plan: (accepted: Accepted) => Plan | Answer,
): Plan | Answer {
  const { text: payload, parse_mode: parseMode, entities, isCaption } = request;
  if (request.isRich) {
    const { faults, message, returned } = receiveRich({
      json: payload,
      isDraft: method === 'draft',
    });
    if (faults[0]) return { ...failure(400, faults[0].error), invalidPayload: true };
    return plan({ content: message, rich: returned });
  }
  const received = receiveText({ text: payload, parseMode, entities, method, isCaption });
  if (!received.ok) return { ...failure(400, received.description), invalidPayload: true };
  const { text } = received;
  return plan({ content: { payload, text, entities: received.entities, length: lengthOf(text) } });
}

function confirm(
  state: TelegramState,
  message: StoredMessage,
  request: Request,
  rich: unknown,
): Answer {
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

function send(state: TelegramState, request: Request, { content, rich }: Accepted): Plan | Answer {
  return (
    checkPlace(state, request) ?? {
      growth: content.length,
      carryOut(cause) {
        const shown = withButtons(content, request);
        const message = state.chat.send(cause, state.nextMessageId++, shown);
        const markup = request.reply_markup ?? {};
        if ('keyboard' in markup || 'force_reply' in markup) message.locked = true;
        return confirm(state, message, request, rich);
      },
    }
  );
}

function sendMessage(state: TelegramState, request: Request): Plan | Answer {
  return withText(state, request, 'send', (accepted) => send(state, request, accepted));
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
  const caption: Request = { ...request, text: readText(body.caption), entities, isCaption: true };
  const documents = [{ name: file.name, bytes: file.bytes }];
  return withText(state, caption, 'send', ({ content }) =>
    send(state, request, { content: { ...content, documents } }),
  );
}

/** A topic has the id of the service message that opens it. */
export function createTopic(state: TelegramState, { name }: WireRequest['body']): Answer {
  if (readText(name).trim() === '') return badRequest('title must be non-empty');
  const id = state.nextMessageId++;
  state.topicIds.add(id);
  return success({ message_thread_id: id, name: readText(name), icon_color: TOPIC_BLUE });
}

/** Without `accepted`, the text stays. An edit that names no keyboard removes it. */
function edit(state: TelegramState, request: Request, accepted?: Accepted): Plan | Answer {
  const message = state.chat.find(request.message_id);
  // A business account's messages are not in the bot's own chat with that user.
  const account = readText(message?.wire?.business_connection_id);
  if (!message || account !== readText(request.body.business_connection_id)) {
    return badRequest('message to edit not found');
  }
  if (message.locked) return badRequest("message can't be edited");
  const before = message.content;
  if (accepted && before.documents) return badRequest('there is no text in the message to edit');
  const { content: after, rich } = accepted ?? {
    content: before,
    rich: message.wire?.rich_message,
  };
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
      return confirm(state, message, request, rich);
    },
  };
}

function editMessageText(state: TelegramState, request: Request): Plan | Answer {
  return withText(state, request, 'edit', (accepted) => edit(state, request, accepted));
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
  return withText(state, request, 'draft', ({ content }) =>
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
