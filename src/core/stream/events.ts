import type { Cut } from '../chunk/chunk.ts';
import type { Platform } from '../platform.ts';
import type { Range } from '../range.ts';
import type { PlatformSettingName, Settings } from '../settings/schema.ts';
import { CALL_KINDS } from '../settings/world.ts';
import type { Cutoff, StreamDelta } from './delta.ts';
import type { Call, CallOutcome, MessageId } from './transport.ts';

export const PHASES = ['idle', 'thinking', 'streaming', 'finalizing'] as const;
export type Phase = (typeof PHASES)[number];

export const DECISION_KINDS = [
  // The reason for the call of the same kind, made at the same time.
  ...CALL_KINDS,
  // Waits, each with `until`.
  'hold',
  'flood_wait',
  'back_off',
  // What the reader is shown.
  'skip',
  'split',
  'truncate',
  'thinking_shown',
  'thinking_skipped',
  // Answers to failures.
  'slow_down',
  'call_failed',
  'unknown_send',
  'plain_fallback',
  'format_fallback',
  'replace',
  'draft_fallback',
  'drop_extra',
  'migrate',
  'source_error',
  'give_up',
] as const;
export type DecisionKind = (typeof DECISION_KINDS)[number];

/** What can hold a call back. */
export const GATES = [
  /** The wait that a 429 asked for. */
  'flood',
  /** The pause after a failed call. */
  'back_off',
  /** The fixed pace. */
  'throttle',
  /** The adaptive pace. */
  'adaptive',
  /** The adaptive pace's limits on calls that add much text. */
  'heavy',
  /** The platform's rate-limit headers, or the client library's own count of them. */
  'headers',
  'send_delay',
  /** The queue that all the bot's chats share. */
  'bot',
] as const;
export type GateName = (typeof GATES)[number];

export interface Decision {
  at: number;
  kind: DecisionKind;
  /** A sentence with the numbers and the setting behind it. */
  why: string;
  setting?: PlatformSettingName;
  /** What holds the call, on a decision to wait. */
  gate?: GateName;
  /** When a wait ends. In the bot's queue this is an estimate. */
  until?: number;
  /** This hold is longer than usual, because of an earlier 429. */
  slowed?: true;
  /** Which of the reply's messages it concerns, from 0. */
  chunk?: number;
  /** The cut that a `split` decision made. */
  cut?: Cut;
}

/** Text that the platform never confirmed, or that `max_chunks` left out. */
export interface Undelivered {
  /** Which of the reply's messages, from 0. */
  chunk: number;
  /** Where it lies in the result's `text`. */
  source: Range;
  /** Safe to send another way: without hidden tool activity, and with secrets in the rest masked. */
  text: string;
  why: string;
}

/** Something that did not go as asked. Text that was lost is listed in `undelivered`. */
export interface ReplyWarning {
  kind:
    | 'hook_failed'
    | 'keyboard_dropped'
    | 'reply_dropped'
    | 'may_be_doubled'
    | 'message_left'
    | 'chat_migrated'
    | 'chat_unreachable';
  why: string;
  /** On `chat_migrated`: the chat's new id, which `messageIds` belong to. */
  chatId?: number;
  /** On `message_left`: the outdated message, which is not among `messageIds`. */
  messageId?: MessageId;
}

/** What a source says of itself, where its format has it. */
export interface SourceFacts {
  /** The model's own reason, such as `end_turn` or `max_tokens`. */
  stopReason?: string;
  /** Claude Code's session, for the Agent SDK's `resume`. */
  sessionId?: string;
}

/** A reply whose source has ended. */
export interface EndedReply extends SourceFacts {
  /** The whole unsplit text, with its tool activity. */
  text: string;
  /** The model's own words: the text without tool calls and results. */
  answer: string;
  /** How the source ended. `stopped`: it ended without a `final` or an `error`. */
  ending: 'final' | 'error' | 'aborted' | 'stopped';
  error?: string;
  /** Why the answer is not whole, where that is known. A refusal is a `final` with one. */
  cutoff?: Cutoff;
}

export interface ReplyResult extends EndedReply {
  /** Every message of the reply, in order, so that an answer to any of them can be routed. */
  messageIds: MessageId[];
  /** Empty when the chat holds the whole reply. */
  undelivered: Undelivered[];
  warnings: ReplyWarning[];
  /** Where the text was split into messages, and why. */
  cuts: Cut[];
  /** Code points at the end that `max_chunks` left out, as announced in the chat. */
  omitted: number;
}

/** All that happens to a reply, for a bot to log and for the app to draw. */
export type StreamEvent =
  | { type: 'start'; at: number; platform: Platform; settings: Settings }
  | { type: 'delta'; at: number; delta: StreamDelta }
  | { type: 'phase'; at: number; phase: Phase }
  | ({ type: 'decision' } & Decision)
  | { type: 'call'; at: number; doneAt: number; call: Call; outcome: CallOutcome }
  | { type: 'done'; at: number; result: ReplyResult };
