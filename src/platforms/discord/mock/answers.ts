import type { JsonObject } from '../../../core/json.ts';
import type { StoredMessage } from '../../../sim/world/chat.ts';
import type { Budget } from '../../../sim/world/limits.ts';
import type { Answer } from '../../../sim/world/mock.ts';
import type { WireResponse } from '../../../sim/world/wire.ts';

export const BOT = {
  id: '1000000000000000001',
  username: 'Mock bot',
  discriminator: '0000',
  global_name: null,
  avatar: null,
  bot: true,
};
/** Sends and edits report the same bucket, although they are counted apart. */
const BUCKET = 'mock-channel-messages';

export const NO_CONTENT: Answer = { response: { status: 204, headers: {} } };

export function success(body: unknown, status = 200): Answer {
  return { response: { status, headers: {}, body } };
}

export function failure(status: number, code: number, message: string): Answer {
  return { error: message, response: { status, headers: {}, body: { message, code } } };
}

/** `field` is a path, such as `embeds.0.title`. Discord nests the error as deep as the field. */
export function invalidField(field: string, code: string, message: string): Answer {
  const errors = field
    .split('.')
    .reduceRight<object>((inner, key) => ({ [key]: inner }), { _errors: [{ code, message }] });
  const body = { message: 'Invalid Form Body', code: 50035, errors };
  return {
    error: `${body.message}: ${field}: ${message}`,
    response: { status: 400, headers: {}, body },
  };
}

export function rateLimited(seconds: number): Answer {
  const retryAfter = Math.ceil(Number((seconds * 1000).toFixed(3))) / 1000;
  const body = { message: 'You are being rate limited.', retry_after: retryAfter, global: false };
  const headers = {
    'retry-after': String(Math.ceil(retryAfter)),
    'x-ratelimit-scope': 'user',
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset-after': retryAfter.toFixed(3),
  };
  return { retryAfter, error: body.message, response: { status: 429, headers, body } };
}

/** Of several budgets, the headers describe the one with the least left. */
export function limitHeaders(
  budgets: readonly Budget[],
  now: number,
  epochMs: number,
): WireResponse['headers'] {
  const [budget] = budgets.toSorted(
    (a, b) => a.remaining(now) - b.remaining(now) || b.refillsAt(now) - a.refillsAt(now),
  );
  if (!budget) return {};
  const resetAfterMs = Math.ceil(budget.refillsAt(now) - now);
  return {
    'x-ratelimit-limit': String(budget.limit.capacity),
    'x-ratelimit-remaining': String(budget.remaining(now)),
    'x-ratelimit-reset': ((epochMs + now + resetAfterMs) / 1000).toFixed(3),
    'x-ratelimit-reset-after': (resetAfterMs / 1000).toFixed(3),
    'x-ratelimit-bucket': BUCKET,
  };
}

const DISCORD_EPOCH_MS = 1_420_070_400_000;

/** An id holds the time at which it was made, and clients read that. `serial` has 22 bits. */
export function snowflake(unixMs: number, serial: number): string {
  return String((BigInt(Math.floor(unixMs - DISCORD_EPOCH_MS)) << 22n) + BigInt(serial));
}

/** What every Message has, where nothing more is said of it. */
export const BLANK_MESSAGE = {
  type: 0,
  author: BOT,
  content: '',
  edited_timestamp: null,
  tts: false,
  pinned: false,
  flags: 0,
  mention_everyone: false,
  mentions: [],
  mention_roles: [],
  attachments: [],
  embeds: [],
  components: [],
};

/** `fields` are those of a Message besides its id and times. The message keeps the result. */
export function messageResult(
  message: StoredMessage,
  { epochMs, fields }: { epochMs: number; fields: JsonObject },
): Answer {
  const { id, sentAt, editedAt } = message;
  const timestamp = (at: number): string => new Date(epochMs + at).toISOString();
  message.wire = {
    ...BLANK_MESSAGE,
    ...fields,
    id,
    timestamp: timestamp(sentAt),
    edited_timestamp: editedAt === undefined ? null : timestamp(editedAt),
  };
  const { content: _content, embeds: _embeds, ...briefBody } = message.wire;
  return { response: success(message.wire).response, messageId: id, briefBody };
}
