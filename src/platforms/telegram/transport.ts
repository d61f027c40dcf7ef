import * as v from 'valibot';
import {
  buttonSetsOf,
  networkFailure,
  randomReplyKey,
  type Call,
  type CallFailure,
  type Failure,
  type MessageBody,
  type Transport,
  type TransportOptions,
} from '../../core/stream/transport.ts';
import { ENGLISH } from '../../core/words.ts';
import type { RichMessage } from './rich-message.ts';

type Chat = number | string;
type Sent = { message_id: number };

/** The part of grammY's `Api` that is used. `signal` is untyped since grammY has its own type for it. */
export interface TelegramApi {
  sendMessage(chatId: Chat, text: string, other?: object, signal?: unknown): Promise<Sent>;
  editMessageText(
    chatId: Chat,
    messageId: number,
    text: string | object,
    other?: object,
    signal?: unknown,
  ): Promise<unknown>;
  deleteMessage(chatId: Chat, messageId: number, signal?: unknown): Promise<unknown>;
  deleteBusinessMessages?(
    connectionId: string,
    messageIds: number[],
    signal?: unknown,
  ): Promise<unknown>;
  sendChatAction(
    chatId: Chat,
    action: 'typing',
    other?: object,
    signal?: unknown,
  ): Promise<unknown>;
  /** Absent from grammY before Bot API 9.3; the reply then goes as `rollover`. */
  sendMessageDraft?(
    chatId: number,
    draftId: number,
    text: string,
    other?: object,
    signal?: unknown,
  ): Promise<unknown>;
  /** Absent from grammY before Bot API 10.1; a rich reply then goes as HTML. */
  sendRichMessage?(chatId: Chat, message: object, other?: object, signal?: unknown): Promise<Sent>;
  sendRichMessageDraft?(
    chatId: number,
    draftId: number,
    message: object,
    other?: object,
    signal?: unknown,
  ): Promise<unknown>;
}

/** Only an inline keyboard: a message sent with any other kind cannot be edited. */
export interface TelegramOptions extends TransportOptions<{
  inline_keyboard: readonly (readonly object[])[];
}> {
  /** Answers for a business account: the incoming message's `business_connection_id`. */
  businessConnectionId?: string;
  /** Answers in a channel's direct messages: the incoming message's `direct_messages_topic.topic_id`. */
  directMessagesTopicId?: number;
}

/** The Bot API's error body, which grammY's `GrammyError` repeats. */
const refusal = v.object({
  error_code: v.number(),
  description: v.string(),
  parameters: v.optional(
    v.object({ retry_after: v.optional(v.number()), migrate_to_chat_id: v.optional(v.number()) }),
  ),
});

/** Every 400 has the same code, so only its words tell the cases apart. */
const BAD_REQUESTS: [RegExp, Failure][] = [
  [/message is not modified/, 'not_modified'],
  [/can't parse entities|ENTITIES_TOO_LONG|entity URL|text is too long/, 'bad_markup'],
  [/RICH_MESSAGE_|can't parse InputRich|rich message must|list must be/, 'bad_markup'],
  [/message to (edit|delete) not found|MESSAGE_ID_INVALID/, 'gone'],
  [/message can't be (edited|deleted)/, 'locked'],
  [/keyboard|BUTTON_|reply.markup/i, 'bad_buttons'],
  [/message to be replied|REPLY_(TO|MESSAGE)_/, 'bad_reply'],
  [/chat not found|rights to send|need administrator rights|CHAT_WRITE_FORBIDDEN/, 'unreachable'],
  [/message thread not found|TOPIC_(CLOSED|DELETED)|topic must be specified/, 'unreachable'],
  [/business connection not found|BUSINESS_(PEER|CONNECTION)_/, 'unreachable'],
];

function toFailure(error: unknown): CallFailure {
  if (!v.is(refusal, error)) return networkFailure(error);
  const { error_code: status, description, parameters } = error;
  if (status === 429) {
    const retryAfterMs = (parameters?.retry_after ?? 1) * 1000;
    return { ok: false, failure: 'flood', status, description, retryAfterMs };
  }
  const movedTo = parameters?.migrate_to_chat_id;
  if (movedTo) return { ok: false, failure: 'moved', status, description, movedTo };
  return { ok: false, failure: failureOf(status, description), status, description };
}

function failureOf(status: number, description: string): Failure {
  // A server that restarts fails the calls in flight with a 500, also those that it has carried out.
  if (status >= 500) return 'unknown';
  if (status === 401 || status === 403) return 'unreachable';
  return BAD_REQUESTS.find(([words]) => words.test(description))?.[1] ?? 'refused';
}

/**
 * Not every refusal of rich content is known by name, and an older server takes a rich edit for one
 * without text. So HTML is tried after any other 400 too. A draft has its own way out: rollover.
 */
function refusesRich(call: Call, { failure, status }: CallFailure): boolean {
  if (!('body' in call) || !call.body.dialect || failure !== 'refused') return false;
  return status === 404 || status === 413 || (status === 400 && call.kind !== 'draft');
}

function richMessageOf({ dialect, payload }: MessageBody): RichMessage | undefined {
  return dialect ? (JSON.parse(payload) as RichMessage) : undefined;
}

function missing(method: string): Promise<never> {
  return Promise.reject({ error_code: 404, description: `the client has no ${method}` });
}

function impossible(description: string): Promise<never> {
  return Promise.reject({ error_code: 400, description });
}

/** Carries one reply to one Telegram chat through a grammY `Api`. */
export function telegramTransport(
  api: TelegramApi,
  givenChatId: Chat,
  options: TelegramOptions = {},
): Transport {
  const {
    threadId,
    businessConnectionId,
    directMessagesTopicId,
    stopButton,
    stopLabel = ENGLISH.stop_button,
    replyKey = randomReplyKey(),
  } = options;
  let chatId = givenChatId;
  let { replyTo } = options;
  const account = { business_connection_id: businessConnectionId };
  const topic = { message_thread_id: threadId === undefined ? undefined : Number(threadId) };
  const keyboards = {
    streaming: { inline_keyboard: [[{ text: stopLabel, callback_data: stopButton }]] },
    get finished() {
      return options.keyboard;
    },
  };

  function parseModeOf({ plain, dialect }: MessageBody): object {
    return { parse_mode: plain || dialect ? undefined : 'HTML' };
  }

  function lookOf(body: MessageBody): object {
    return {
      ...account,
      ...parseModeOf(body),
      link_preview_options: body.dialect ? undefined : { is_disabled: !options.linkPreviews },
      reply_markup: body.buttons && keyboards[body.buttons],
    };
  }

  function placeOf(chunk: number): object {
    const isAnswer = chunk === 0 && replyTo !== undefined;
    return {
      ...topic,
      direct_messages_topic_id: directMessagesTopicId,
      reply_parameters: isAnswer
        ? { message_id: Number(replyTo), allow_sending_without_reply: true }
        : undefined,
      disable_notification: chunk > 0 ? options.silentFollowUps : undefined,
    };
  }

  function request(call: Exclude<Call, { kind: 'send' }>, signal: AbortSignal): Promise<unknown> {
    switch (call.kind) {
      case 'typing':
        return directMessagesTopicId === undefined
          ? api.sendChatAction(chatId, 'typing', { ...account, ...topic }, signal)
          : impossible("a channel's direct messages have no typing action");
      case 'edit': {
        const { messageId, body } = call;
        const content = richMessageOf(body) ?? body.payload;
        return api.editMessageText(chatId, Number(messageId), content, lookOf(body), signal);
      }
      case 'delete': {
        const id = Number(call.messageId);
        if (businessConnectionId === undefined) return api.deleteMessage(chatId, id, signal);
        return (
          api.deleteBusinessMessages?.(businessConnectionId, [id], signal) ??
          missing('deleteBusinessMessages')
        );
      }
      case 'draft': {
        // A draft cannot name the account, so it would show in the user's own chat with the bot.
        if (businessConnectionId !== undefined) return impossible('a business chat has no drafts');
        const other = { ...topic, ...parseModeOf(call.body), can_stop: call.body.buttons && true };
        const rich = richMessageOf(call.body);
        const user = Number(chatId);
        return rich
          ? (api.sendRichMessageDraft?.(user, replyKey, rich, other, signal) ??
              missing('sendRichMessageDraft'))
          : (api.sendMessageDraft?.(user, replyKey, call.body.payload, other, signal) ??
              missing('sendMessageDraft'));
      }
    }
  }

  function send(body: MessageBody, other: object, signal: AbortSignal): Promise<Sent> {
    const rich = richMessageOf(body);
    if (!rich) return api.sendMessage(chatId, body.payload, other, signal);
    return api.sendRichMessage?.(chatId, rich, other, signal) ?? missing('sendRichMessage');
  }

  /** Each change of address is made once, so that the machine's next try cannot fail the same way. */
  function readdress(outcome: CallFailure): CallFailure {
    const { failure, movedTo } = outcome;
    if (failure !== 'moved' && failure !== 'bad_reply') return outcome;
    if (failure === 'moved' && (chatId !== givenChatId || movedTo === chatId))
      return { ...outcome, failure: 'unreachable' };
    if (failure === 'bad_reply' && replyTo === undefined) return { ...outcome, failure: 'refused' };
    chatId = movedTo ?? chatId;
    // In a new supergroup, the same number would be another message's.
    replyTo = undefined;
    return outcome;
  }

  return {
    platform: 'telegram',
    get buttonSets() {
      return buttonSetsOf(options);
    },
    async perform(call, signal) {
      try {
        if (call.kind !== 'send') {
          await request(call, signal);
          return { ok: true };
        }
        const other = { ...lookOf(call.body), ...placeOf(call.chunk) };
        const message = await send(call.body, other, signal);
        return { ok: true, messageId: message.message_id };
      } catch (error) {
        const outcome = readdress(toFailure(error));
        return refusesRich(call, outcome) ? { ...outcome, failure: 'unsupported' } : outcome;
      }
    },
  };
}
