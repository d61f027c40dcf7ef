import type { Platform } from '../platform.ts';

/** A number on Telegram, a string on Discord. */
export type MessageId = number | string;

/** The buttons under a reply's last message: one set while it streams, another once it is done. */
export type ButtonSet = 'streaming' | 'finished';

export interface MessageBody {
  payload: string;
  /** The payload holds no markup. */
  plain: boolean;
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

export type Failure =
  /** A 429. */
  | 'flood'
  /** Certainly not carried out, and worth another try: a 5xx, or no connection. */
  | 'transient'
  /** No response: it may or may not have been carried out. */
  | 'unknown'
  | 'bad_markup'
  | 'not_modified'
  /** The message exists but cannot be changed. */
  | 'locked'
  | 'gone'
  /** Refused for a reason that trying again will not change. */
  | 'refused';

interface CallSuccess {
  ok: true;
  /** Of a sent message. */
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
}

export type CallOutcome = CallSuccess | CallFailure;

/** Carries the calls of one reply to one chat. */
export interface Transport {
  readonly platform: Platform;
  /** The button sets that this reply has. A change of buttons costs an edit. */
  readonly buttonSets?: readonly ButtonSet[];
  /** Never rejects: every failure is an outcome. `signal` fires when the caller stops waiting. */
  perform(call: Call, signal: AbortSignal): Promise<CallOutcome>;
}
