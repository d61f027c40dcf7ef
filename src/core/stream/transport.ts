import * as v from 'valibot';
import type { Platform } from '../platform.ts';

/** A number on Telegram, a string on Discord. */
export type MessageId = number | string;

/** The buttons under a reply's last message: one set while it streams, another once it is done. */
export type ButtonSet = 'streaming' | 'finished';

export interface MessageBody {
  payload: string;
  /** The payload holds no markup. */
  plain: boolean;
  /** As on the chunk: absent for the platform's usual dialect. */
  dialect?: string;
  buttons?: ButtonSet;
}

export type Call =
  | { kind: 'typing' }
  | {
      kind: 'send';
      body: MessageBody;
      /** Which of the reply's messages, from 0. */
      chunk: number;
      /** The same for every attempt at one send, so that a platform can drop a repeat. */
      key: number;
    }
  | { kind: 'edit'; messageId: MessageId; body: MessageBody; chunk: number }
  | { kind: 'delete'; messageId: MessageId }
  | { kind: 'draft'; body: MessageBody };

export type CallKind = Call['kind'];

/** Calls that store no message. They have flood limits of their own, so their 429 holds up no other. */
export function isFleeting(kind: CallKind): boolean {
  return kind === 'typing' || kind === 'draft';
}

export type Failure =
  /** A 429. */
  | 'flood'
  /** The client library kept the call back by its own count of the limits. Nothing was sent. */
  | 'held'
  /** Certainly not carried out, and worth another try: there was no connection. */
  | 'transient'
  /** No response, or a 5xx: it may or may not have been carried out. */
  | 'unknown'
  | 'bad_markup'
  /** The body's `dialect` cannot be used here, but its fallback may. */
  | 'unsupported'
  | 'bad_buttons'
  /** It may not answer `replyTo`. The transport leaves that out from now on. */
  | 'bad_reply'
  /** The chat has the id `movedTo` now. The transport calls that from now on. */
  | 'moved'
  /** The bot may not write in this chat at all. */
  | 'unreachable'
  | 'not_modified'
  /** The message exists but cannot be changed. */
  | 'locked'
  | 'gone'
  /** Refused for a reason that trying again will not change. */
  | 'refused';

interface CallSuccess {
  ok: true;
  /** The id of the message that a send made. */
  messageId?: MessageId;
  /** The platform's headers say that no call of this kind is left for so long. */
  exhaustedForMs?: number;
}

export interface CallFailure {
  ok: false;
  failure: Failure;
  /** The HTTP status, or 0 where there was no response. */
  status: number;
  description: string;
  retryAfterMs?: number;
  /** The 429 is for all the bot's chats. */
  isGlobal?: boolean;
  movedTo?: number;
}

export type CallOutcome = CallSuccess | CallFailure;

/** Carries the calls of one reply to one chat. */
export interface Transport {
  readonly platform: Platform;
  /** The button sets that this reply has. A change of buttons costs an edit. */
  readonly buttonSets?: readonly ButtonSet[];
  /** Overrides the platform's row, for a route that has no nonce. */
  readonly dropsRepeatedSends?: boolean;
  /** Never rejects: every failure is an outcome. `signal` fires when the caller stops waiting. */
  perform(call: Call, signal: AbortSignal): Promise<CallOutcome>;
}

/** How a reply's messages are posted, on either platform. `Buttons` is that platform's own shape. */
export interface TransportOptions<Buttons> {
  /** The message that the reply's first message answers. */
  replyTo?: MessageId;
  /** The Telegram topic or Discord thread that every chunk stays in. */
  threadId?: number | string;
  /** Off by default: a preview comes and goes as a link streams in. */
  linkPreviews?: boolean;
  /** Only the first message notifies. */
  silentFollowUps?: boolean;
  /** Goes under the last message of the finished reply. It is read anew for each call. */
  keyboard?: Buttons;
  /**
   * Puts a Stop button with this callback data (Discord: custom id) under the newest message while
   * it streams. The bot's own handler for it fires the reply's `AbortSignal`.
   */
  stopButton?: string;
  /** The Stop button's label. */
  stopLabel?: string;
  /** Tells this reply's drafts and nonces from those of others. Random by default. */
  replyKey?: number;
}

export function buttonSetsOf({ keyboard, stopButton }: TransportOptions<unknown>): ButtonSet[] {
  return [
    ...(stopButton ? (['streaming'] as const) : []),
    ...(keyboard ? (['finished'] as const) : []),
  ];
}

export function randomReplyKey(): number {
  return 1 + Math.floor(Math.random() * (2 ** 31 - 2));
}

/** Node's codes for a connection that was never made, so that the call is certain not to have landed. */
const NEVER_CONNECTED = new Set([
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_CONNECT_TIMEOUT',
]);

const coded = v.object({ code: v.string() });

/** grammY keeps the cause in `error`, and `fetch` in `cause`. */
function codeOf(error: unknown): string | undefined {
  if (v.is(coded, error)) return error.code;
  if (v.is(v.object({ error: coded }), error)) return error.error.code;
  return v.is(v.object({ cause: coded }), error) ? error.cause.code : undefined;
}

/** Gives the error's code and never its message, which may hold the URL and so the bot's token. */
export function networkFailure(error: unknown): CallFailure {
  const code = codeOf(error);
  return {
    ok: false,
    failure: code && NEVER_CONNECTED.has(code) ? 'transient' : 'unknown',
    status: 0,
    description: code ? `network error ${code}` : 'no response',
  };
}
