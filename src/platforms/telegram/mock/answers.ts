import type { StoredMessage } from '../../../sim/world/chat.ts';
import { draw } from '../../../sim/world/faults.ts';
import type { Answer } from '../../../sim/world/mock.ts';

export const BOT = { id: 1_000_001, is_bot: true, first_name: 'Mock bot', username: 'mock_bot' };

export const NOT_MODIFIED =
  'message is not modified: specified new message content and reply markup are exactly the same as a current content and reply markup of the message';

export function success(result: unknown = true): Answer {
  return { response: { status: 200, headers: {}, body: { ok: true, result } } };
}

export const DONE = success();

export function failure(status: number, description: string): Answer {
  const body = { ok: false, error_code: status, description };
  return { error: description, response: { status, headers: {}, body } };
}

export function badRequest(reason: string): Answer {
  return failure(400, `Bad Request: ${reason}`);
}

export function tooManyRequests(seconds: number): Answer {
  const retryAfter = Math.max(1, Math.ceil(seconds));
  const description = `Too Many Requests: retry after ${retryAfter}`;
  const body = { ok: false, error_code: 429, description, parameters: { retry_after: retryAfter } };
  const headers = { 'retry-after': String(retryAfter) };
  return { retryAfter, error: description, response: { status: 429, headers, body } };
}

/** The mock gives each `@username` an id from here down. */
const CHANNEL_IDS_FROM = -1_009_000_000_000;
const CHANNEL_IDS = 1_000_000_000;

/** The id of the public channel with this name, in any letter case. */
export function channelIdOf(username: string): number {
  return CHANNEL_IDS_FROM - Math.floor(draw(0, username.toLowerCase(), 0) * CHANNEL_IDS);
}

/** Every group has topics switched on, and the user writes in its General topic. */
export function chatOf(id: number): object {
  if (id > 0) return { id, type: 'private', first_name: 'User' };
  const isChannel = id <= CHANNEL_IDS_FROM && id > CHANNEL_IDS_FROM - CHANNEL_IDS;
  return isChannel
    ? { id, type: 'channel', title: 'Mock channel' }
    : { id, type: 'supergroup', title: 'Mock group', is_forum: true };
}

/** `fields` are those of a Message that do not follow from its content. The message keeps the result. */
export function messageResult(
  message: StoredMessage,
  {
    chatId,
    epochMs,
    fields,
    rich,
  }: { chatId: number; epochMs: number; fields: object; rich: unknown },
): Answer {
  const { id, content, sentAt, editedAt } = message;
  const date = (at: number): number => Math.floor((epochMs + at) / 1000);
  const brief = {
    message_id: id,
    from: BOT,
    chat: chatOf(chatId),
    date: date(sentAt),
    ...(editedAt !== undefined && { edit_date: date(editedAt) }),
    ...fields,
  };
  const { text, entities } = content;
  const [textField, entitiesField] = content.documents
    ? ['caption', 'caption_entities']
    : ['text', 'entities'];
  const result = rich
    ? { ...brief, rich_message: rich }
    : {
        ...brief,
        ...(text !== '' && { [textField]: text }),
        ...(entities.length > 0 && { [entitiesField]: entities }),
      };
  message.wire = result;
  return {
    messageId: id,
    response: { status: 200, headers: {}, body: { ok: true, result } },
    briefBody: { ok: true, result: brief },
  };
}
