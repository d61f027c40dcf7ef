import * as v from 'valibot';
import {
  buttonSetsOf,
  networkFailure,
  randomReplyKey,
  STOP_LABEL,
  type Call,
  type CallFailure,
  type Failure,
  type MessageBody,
  type Transport,
  type TransportOptions,
} from '../../core/stream/transport.ts';

export interface DiscordRequest {
  method: string;
  fullRoute: `/${string}`;
  body?: unknown;
  signal?: AbortSignal;
}

export interface DiscordResponse {
  headers: { get(name: string): string | null };
  json(): Promise<unknown>;
}

/** The part of discord.js's `REST` that is used. Unlike `post`, it gives the rate-limit headers. */
export interface DiscordRest {
  queueRequest(request: DiscordRequest): Promise<DiscordResponse>;
}

/** `keyboard` is the message's `components`: a list of action rows. */
export type DiscordOptions = TransportOptions<readonly object[]>;

const SUPPRESS_EMBEDS = 4;
const SUPPRESS_NOTIFICATIONS = 4096;
const ACTION_ROW = 1;
const BUTTON = 2;
const SECONDARY_STYLE = 2;

/** By Discord's JSON error code: an unknown message, and another author's. */
const KNOWN_CODES: Partial<Record<string, Failure>> = { 10008: 'gone', 50005: 'locked' };

/** discord.js's `RateLimitError`, thrown only with `rejectOnRateLimit`. Its times are in ms. */
const rateLimitError = v.object({ retryAfter: v.number() });
/** Its `DiscordAPIError` and `HTTPError`. */
const responseError = v.object({
  status: v.number(),
  message: v.string(),
  code: v.optional(v.union([v.number(), v.string()])),
});
/** Thrown before any request, by a `REST` that has no token or has dropped it after a 401. */
const tokenError = v.object({ message: v.pipe(v.string(), v.startsWith('Expected token')) });
const sentMessage = v.object({ id: v.string() });

function toFailure(error: unknown): CallFailure {
  if (v.is(rateLimitError, error)) {
    const description = 'You are being rate limited.';
    return {
      ok: false,
      failure: 'flood',
      status: 429,
      description,
      retryAfterMs: error.retryAfter,
    };
  }
  if (v.is(tokenError, error)) {
    return { ok: false, failure: 'refused', status: 401, description: 'the client has no token' };
  }
  if (!v.is(responseError, error)) return networkFailure(error);
  const { status, message, code = '' } = error;
  const failure = status >= 500 ? 'transient' : (KNOWN_CODES[code] ?? 'refused');
  return { ok: false, failure, status, description: message };
}

function exhaustedForMs({ headers }: DiscordResponse): number | undefined {
  if (headers.get('x-ratelimit-remaining') !== '0') return undefined;
  return Number(headers.get('x-ratelimit-reset-after')) * 1000;
}

/** Carries one reply to one Discord channel through a discord.js `REST`. */
export function discordTransport(
  rest: DiscordRest,
  channelId: string,
  options: DiscordOptions = {},
): Transport {
  const { replyTo, stopButton, stopLabel = STOP_LABEL, replyKey = randomReplyKey() } = options;
  // A thread is a channel of its own.
  const channel = `/channels/${encodeURIComponent(options.threadId ?? channelId)}` as const;
  const stop = { type: BUTTON, style: SECONDARY_STYLE, label: stopLabel, custom_id: stopButton };
  const components = {
    streaming: [{ type: ACTION_ROW, components: [stop] }],
    get finished() {
      return options.keyboard;
    },
  };
  const embedFlag = options.linkPreviews ? 0 : SUPPRESS_EMBEDS;

  function fieldsOf({ payload, buttons }: MessageBody): object {
    // An edit keeps the components that it does not name, and forgets `allowed_mentions`.
    const noButtons = buttonSetsOf(options).length > 0 ? [] : undefined;
    return {
      content: payload,
      allowed_mentions: { parse: [] },
      components: buttons ? components[buttons] : noButtons,
    };
  }

  function sendFieldsOf({ body, chunk, key }: Extract<Call, { kind: 'send' }>): object {
    const isAnswer = chunk === 0 && replyTo !== undefined;
    return {
      ...fieldsOf(body),
      nonce: `${replyKey}-${key}`,
      enforce_nonce: true,
      flags: embedFlag | (chunk > 0 && options.silentFollowUps ? SUPPRESS_NOTIFICATIONS : 0),
      message_reference: isAnswer
        ? { message_id: String(replyTo), fail_if_not_exists: false }
        : undefined,
    };
  }

  function requestFor(call: Exclude<Call, { kind: 'draft' }>): DiscordRequest {
    if (call.kind === 'typing') return { method: 'POST', fullRoute: `${channel}/typing` };
    if (call.kind === 'send') {
      return { method: 'POST', fullRoute: `${channel}/messages`, body: sendFieldsOf(call) };
    }
    const fullRoute = `${channel}/messages/${call.messageId}` as const;
    return call.kind === 'edit'
      ? { method: 'PATCH', fullRoute, body: fieldsOf(call.body) }
      : { method: 'DELETE', fullRoute };
  }

  return {
    platform: 'discord',
    get buttonSets() {
      return buttonSetsOf(options);
    },
    async perform(call, signal) {
      if (call.kind === 'draft') {
        return { ok: false, failure: 'refused', status: 404, description: 'Discord has no drafts' };
      }
      try {
        const response = await rest.queueRequest({ ...requestFor(call), signal });
        // An unread body would keep its connection from being used again.
        const body = 'body' in call ? await response.json() : undefined;
        const messageId = call.kind === 'send' ? v.parse(sentMessage, body).id : undefined;
        return { ok: true, messageId, exhaustedForMs: exhaustedForMs(response) };
      } catch (error) {
        return toFailure(error);
      }
    },
  };
}
