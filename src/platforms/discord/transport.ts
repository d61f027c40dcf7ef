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
  /** `offset` is how many milliseconds it adds to every wait. */
  readonly options?: { offset?: unknown };
}

/** `keyboard` is the message's `components`: a list of action rows. */
export type DiscordOptions = TransportOptions<readonly object[]>;

const SUPPRESS_EMBEDS = 4;
const SUPPRESS_NOTIFICATIONS = 4096;
const ACTION_ROW = 1;
const BUTTON = 2;
const SECONDARY_STYLE = 2;

/** By Discord's JSON error code. */
const KNOWN_CODES: Partial<Record<string, Failure>> = {
  // An unknown channel, and an unknown message.
  10003: 'unreachable',
  10008: 'gone',
  // Another author's message.
  50005: 'locked',
  // A reply needs the right to read the channel's history.
  160002: 'bad_reply',
  // AutoMod has blocked this text, and may pass the next.
  200000: 'refused',
};

/** discord.js's `RateLimitError`, thrown only with `rejectOnRateLimit`. Its times are in ms. */
const rateLimitError = v.object({
  retryAfter: v.number(),
  timeToReset: v.optional(v.number()),
  global: v.optional(v.boolean()),
});
/** Its `DiscordAPIError` and `HTTPError`. */
const responseError = v.object({
  status: v.number(),
  message: v.string(),
  code: v.optional(v.union([v.number(), v.string()])),
  /** The response's body. Its `errors` has a key for each field that is refused. */
  rawError: v.fallback(v.object({ errors: v.record(v.string(), v.unknown()) }), { errors: {} }),
});
/** Thrown before any request, by a `REST` that has no token or has dropped it after a 401. */
const tokenError = v.object({ message: v.pipe(v.string(), v.startsWith('Expected token')) });
const sentMessage = v.object({ id: v.string() });

/**
 * discord.js throws the same error for a 429 as for a call that it keeps back by itself. It works
 * out the two times of a 429 from different headers, adding its offset twice to one of them, and
 * gives one time for both of its own. Without an offset, the two cases cannot be told apart.
 */
function toWait(
  { retryAfter, timeToReset, global }: v.InferOutput<typeof rateLimitError>,
  { options }: DiscordRest,
): CallFailure {
  const wait = { ok: false, retryAfterMs: retryAfter } as const;
  return retryAfter === timeToReset && options?.offset !== 0
    ? { ...wait, failure: 'held', status: 0, description: 'the client is waiting for a limit' }
    : {
        ...wait,
        failure: 'flood',
        status: 429,
        description: 'You are being rate limited.',
        isGlobal: global,
      };
}

function failureOf({ status, code = '', rawError }: v.InferOutput<typeof responseError>): Failure {
  if (status >= 500) return 'unknown';
  if ('components' in rawError.errors) return 'bad_buttons';
  if ('message_reference' in rawError.errors) return 'bad_reply';
  return KNOWN_CODES[code] ?? (status === 401 || status === 403 ? 'unreachable' : 'refused');
}

function toFailure(error: unknown, rest: DiscordRest): CallFailure {
  if (v.is(rateLimitError, error)) return toWait(error, rest);
  if (v.is(tokenError, error)) {
    return {
      ok: false,
      failure: 'unreachable',
      status: 401,
      description: 'the client has no token',
    };
  }
  const { success, output } = v.safeParse(responseError, error);
  if (!success) return networkFailure(error);
  return {
    ok: false,
    failure: failureOf(output),
    status: output.status,
    description: output.message,
  };
}

/** A client that waits longer than the headers say would refuse a call made on time. */
function exhaustedForMs(
  { headers }: DiscordResponse,
  { options }: DiscordRest,
): number | undefined {
  if (headers.get('x-ratelimit-remaining') !== '0') return undefined;
  const offsetMs = typeof options?.offset === 'number' ? options.offset : 0;
  return Number(headers.get('x-ratelimit-reset-after')) * 1000 + offsetMs;
}

/** Carries one reply to one Discord channel through a discord.js `REST`. */
export function discordTransport(
  rest: DiscordRest,
  channelId: string,
  options: DiscordOptions = {},
): Transport {
  let { replyTo } = options;
  const { stopButton, stopLabel = ENGLISH.stop_button, replyKey = randomReplyKey() } = options;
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
        return { ok: true, messageId, exhaustedForMs: exhaustedForMs(response, rest) };
      } catch (error) {
        const outcome = toFailure(error, rest);
        // Typing needs the right to send, and a bot without it can still edit its messages.
        if (call.kind === 'typing' && outcome.status === 403)
          return { ...outcome, failure: 'refused' };
        if (outcome.failure !== 'bad_reply') return outcome;
        if (replyTo === undefined) return { ...outcome, failure: 'refused' };
        replyTo = undefined;
        return outcome;
      }
    },
  };
}
