/** The clients that a Telegram bot may have, each in the shape of grammY's `Api`. */

import { InputError } from '../../core/input-error.ts';
import { objectOf, tryParseJson } from '../../core/json.ts';
import { isBotToken, readBotToken, type BotToken } from '../bot-token.ts';
import type { TelegramApi } from './transport.ts';

/** The part of Telegraf's `Telegram` that is used. Its own types name only the methods of its day. */
export interface TelegrafClient {
  callApi(method: never, payload: never, options?: never): Promise<unknown>;
}

export type TelegramClient = TelegramApi | TelegrafClient | BotToken;

/** Resolves to the response's `result`, and rejects with the Bot API's error body. */
type CallApi = (method: string, payload: object, signal?: AbortSignal) => Promise<unknown>;

export function telegramApiOver(call: CallApi): TelegramApi {
  async function send(...request: Parameters<CallApi>): Promise<{ message_id: number }> {
    const { message_id: id } = objectOf(await call(...request));
    if (typeof id !== 'number') throw new Error('The response holds no message.');
    return { message_id: id };
  }

  return {
    sendMessage: (chat_id, text, other, signal?: AbortSignal) =>
      send('sendMessage', { chat_id, text, ...other }, signal),
    sendRichMessage: (chat_id, rich_message, other, signal?: AbortSignal) =>
      send('sendRichMessage', { chat_id, rich_message, ...other }, signal),
    editMessageText(chat_id, message_id, text, other, signal?: AbortSignal) {
      const content = typeof text === 'string' ? { text } : { rich_message: text };
      return call('editMessageText', { chat_id, message_id, ...content, ...other }, signal);
    },
    deleteMessage: (chat_id, message_id, signal?: AbortSignal) =>
      call('deleteMessage', { chat_id, message_id }, signal),
    deleteBusinessMessages: (
      business_connection_id: string,
      message_ids: number[],
      signal?: AbortSignal,
    ) => call('deleteBusinessMessages', { business_connection_id, message_ids }, signal),
    sendChatAction: (chat_id, action, other, signal?: AbortSignal) =>
      call('sendChatAction', { chat_id, action, ...other }, signal),
    sendMessageDraft: (chat_id, draft_id, text, other, signal?: AbortSignal) =>
      call('sendMessageDraft', { chat_id, draft_id, text, ...other }, signal),
    sendRichMessageDraft: (chat_id, draft_id, rich_message, other, signal?: AbortSignal) =>
      call('sendRichMessageDraft', { chat_id, draft_id, rich_message, ...other }, signal),
  };
}

function throughTelegraf(client: TelegrafClient): CallApi {
  return async (method, payload, signal) => {
    try {
      return await client.callApi(method as never, payload as never, { signal } as never);
    } catch (error) {
      // A `TelegramError` keeps the error body in `response`.
      throw objectOf(error).response ?? error;
    }
  };
}

function throughFetch(bot: BotToken): CallApi {
  const { token, root } = readBotToken(bot, 'https://api.telegram.org');
  return async (method, payload, signal) => {
    const response = await fetch(`${root}/bot${token}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(payload),
      signal,
    });
    const body = objectOf(tryParseJson(await response.text()));
    if (body.ok === true) return body.result;
    // A proxy's error page has only a status.
    throw { error_code: response.status, description: `HTTP ${response.status}`, ...body };
  };
}

/** Every call to a wrong client would look like an outage, and be retried for minutes. */
export function telegramApiOf(client: TelegramClient): TelegramApi {
  const { callApi, sendMessage, startPolling } = Object(client);
  if (typeof callApi === 'function')
    return telegramApiOver(throughTelegraf(client as TelegrafClient));
  // node-telegram-bot-api has methods of the same names, with other arguments.
  if (typeof sendMessage === 'function' && !startPolling) return client as TelegramApi;
  if (isBotToken(client)) return telegramApiOver(throughFetch(client));
  throw new InputError(
    "The first argument is not a Telegram client. It must be grammY's ctx.api or bot.api, Telegraf's ctx.telegram, or {token}.",
  );
}
