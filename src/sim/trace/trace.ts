import type { Cut } from '../../core/chunk/chunk.ts';
import { groupBy } from '../../core/group.ts';
import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import type { RecordedReply, RecordingOrigin } from '../../core/recording/recording.ts';
import type {
  PlatformSettingName,
  Settings,
  SimulationSettings,
} from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import type { Decision, Phase, Undelivered } from '../../core/stream/events.ts';
import type { CallKind, MessageId } from '../../core/stream/transport.ts';
import type { RichText } from '../rich-text.ts';
import type { WireRequest, WireResponse } from '../world/wire.ts';

/** A reply as it was fed to the bot, and what the bot said of it. */
export interface PlayedReply extends RecordedReply {
  /** Where the finished reply was cut. Empty for a bot that does not say. */
  cuts: Cut[];
  /** What the bot reported as lost. */
  undelivered: Undelivered[];
  /** When the bot had finished with it. Absent while it runs, or if the bot does not say. */
  doneAt?: number;
  /** Only the bot's calls were seen, so the words in the chat have nothing to be compared with. */
  sourceUnknown?: true;
}

export interface TraceReply extends PlayedReply {
  /** The model's own Markdown, without thinking or tool activity. */
  answer: string;
  /** Its messages as left in the chat, in order. */
  messageIds: MessageId[];
}

export interface TraceCall {
  at: number;
  /** When the bot had the response, or stopped waiting for it. */
  doneAt: number;
  kind: CallKind;
  /** Like every `reply` in a trace, an index into `replies`. */
  reply: number;
  /** A send that was applied has one even if the bot never heard it. */
  messageId?: MessageId;
  /** The text as sent. Empty for typing and deletes. */
  payload: string;
  /** The field of the request that `payload` is the JSON of, where that is no plain text. */
  jsonField?: string;
  /** 0: no response. */
  status: number;
  /** Seconds. */
  retryAfter?: number;
  /** The platform's words for a refusal. */
  error?: string;
  /** The refusal was of the text itself: empty, too long or unparsable. */
  invalidPayload?: true;
  /** Still in flight in an open run, so `doneAt` and `status` are not final. */
  pending?: true;
  /** The part of the call's time that the platform spent sitting out a short flood wait. */
  stalled?: Range;
  /** Which flood limit refused or stalled the call: a sentence with the numbers. */
  limitHit?: string;
  /** That limit is one that weighs a call by how much text it adds. */
  heavy?: true;
  /** Flood control does not apply to it, as to the acknowledgement of an interaction. */
  unmetered?: true;
  /** The fault that was injected. */
  fault?: Fault['do'];
  /** Its number among the calls of its kind, from 1: the `nth` of a fault aimed at it. */
  nth: number;
  /** Without the text, which is `payload`. */
  request: WireRequest;
  /** Without the message's text and entities, which are in `changes`. */
  response?: WireResponse;
  /** The bot's reason for the call: an index into `decisions`. */
  decision?: number;
}

interface TraceDecision extends Decision {
  reply: number;
}

interface PhaseChange {
  at: number;
  reply: number;
  phase: Phase;
}

/** What a message holds, as the platform counts and shows it. */
export interface MessageContent extends RichText {
  payload: string;
  /** What counts against the platform's cap. */
  length: number;
  /** Present where this kind of message has another cap than the platform's usual one. */
  cap?: number;
  /** Rows of button labels. */
  buttons?: string[][];
  /** Attached files, which a reader would have to open. Their contents do not count as shown. */
  documents?: { name: string; bytes: number }[];
}

/** Something that the mock applied to the chat. `call` is an index into `calls`. */
export type ChatChange = { at: number; reply: number; call: number } & (
  | { kind: 'send'; messageId: MessageId; content: MessageContent }
  | { kind: 'edit'; messageId: MessageId; content: MessageContent }
  | { kind: 'delete'; messageId: MessageId; byUser?: true }
  /** Typing and a draft each show until `until`, or until the bot next sends a message. */
  | { kind: 'typing'; until: number }
  | { kind: 'draft'; until: number; content: MessageContent }
);

interface TraceMessage {
  id: MessageId;
  reply: number;
  payload: string;
  /** What a reader sees. */
  text: string;
}

/** A level that holds from `at` until the next point. */
export interface Point {
  at: number;
  value: number;
}

export const CONFIDENCES = ['documented', 'observed', 'inferred', 'assumed'] as const;

/** One flood limit of the mock, and how much of it was in use over time. */
export interface BudgetTrack {
  /** Such as `5 sends and edits in any 5 s`. */
  label: string;
  confidence: (typeof CONFIDENCES)[number];
  /** Where the figure comes from, in a sentence. */
  source: string;
  capacity: number;
  used: Point[];
}

/**
 * `throttle` is the bot's own pace, `flood` a wait that the platform asked for, and `network` slow or
 * failed calls. `unknown` is a pause in a watched bot's calls, whose model is not seen.
 */
export const FREEZE_CAUSES = ['model', 'throttle', 'flood', 'network', 'bot', 'unknown'] as const;
export type FreezeCause = (typeof FREEZE_CAUSES)[number];

/** A stretch of time, in the course of a reply, in which its text did not change. */
export interface Freeze extends Range {
  reply: number;
  cause: FreezeCause;
  /** The cause in a few words. Like the fields after `why`, the first release did not save it. */
  title?: string;
  why: string;
  /** The setting that would shorten it, if any would. */
  setting?: PlatformSettingName | keyof SimulationSettings;
  /** For how much of it the bot had text that the reader had not seen. */
  waitingMs?: number;
  /** The rest of the reply never came, so `end` is only where the run stops. */
  unended?: true;
}

/** The worst first. */
export const PROBLEM_KINDS = [
  'missing',
  'altered',
  'duplicate',
  'out_of_order',
  'invalid_payload',
  'leftover',
  'early_retry',
  // Only where the caller has set a longest freeze.
  'freeze',
  // `audit` planted a secret, and the chat showed it.
  'leak',
  // The only problem of a run in which `check` could not give the bot its answer.
  'unjudged',
] as const;
export type ProblemKind = (typeof PROBLEM_KINDS)[number];

/** The worst first. */
export const WARNING_KINDS = [
  'source_error',
  'truncated',
  'raw_markup',
  'plain_fallback',
  'freeze',
  'flood',
] as const;
export type WarningKind = (typeof WARNING_KINDS)[number];

/** Findings of one kind past this many tell a reader nothing new. */
export const MOST_OF_A_KIND = 200;

/** A few words around a change, as the source has them without markup and as the chat shows them. */
export interface Diff {
  source: string;
  chat: string;
}

/** One cause. Its time, call and ranges are those of the first place where it shows. */
export interface Finding<Kind> {
  kind: Kind;
  at: number;
  why: string;
  reply?: number;
  /** An index into `calls`. */
  call?: number;
  /** The words concerned, in the reply's last content. */
  source?: Range;
  /** The words concerned, in the text of a message left in the chat. */
  shown?: Range & { messageId: MessageId };
  /** How many places or calls have this cause, if more than one. */
  count?: number;
  /** Of `altered`: the first few places. */
  diffs?: Diff[];
}

export type Problem = Finding<ProblemKind>;
export type Warning = Finding<WarningKind>;

export interface Verdict {
  ok: boolean;
  /** The worst kind first, and each kind in order of time. So are the warnings. */
  problems: Problem[];
  warnings: Warning[];
}

/** Times are null where no text was ever shown. Of several replies, `firstTextMs` and `finishMs` are the worst. */
export interface Metrics {
  calls: Record<CallKind, number>;
  /** Responses of 429. */
  floods: number;
  /** Calls that the platform slowed down in place of a 429. Null for a log that cannot tell. */
  stalls: number | null;
  firstTextMs: number | null;
  lagMedianMs: number | null;
  lagP95Ms: number | null;
  longestFreezeMs: number;
  /** From the last token until the chat was complete. */
  finishMs: number | null;
  /**
   * How many replies never got their end, if any. The lags and `finishMs` are then null, and the
   * longest freeze is only a lower bound.
   */
  unfinished?: number;
}

/** What is written down during a run. Every list is in order of `at`. */
export interface RunLog {
  platform: Platform;
  settings: Settings;
  origin: RecordingOrigin;
  replies: PlayedReply[];
  calls: TraceCall[];
  decisions: TraceDecision[];
  phases: PhaseChange[];
  changes: ChatChange[];
  budgets: BudgetTrack[];
  /** Set while the run goes on: it is known up to this time, and unfinished replies are not judged. */
  openUntil?: number;
}

/** What a bot's log shows, in sentences and figures. */
export interface LogExplanation {
  /** What happened, the most telling first. */
  findings: string[];
  /** What to change. */
  advice: string[];
  /** What the log cannot tell. */
  unknowns: string[];
  /** The settings that the advice comes to. Absent where the log shows no need for them. */
  cure?: { edit_rate_limit: number; chunk_size: number };
  /** The longest time between two accepted writes of a reply. Null where the log cannot tell. */
  longestGapMs: number | null;
  /** How the flood model fares on the logged calls. Null where they cannot be played. */
  floodModel: { floods: number; predicted: number; falseAlarms: number } | null;
  /** Every chat in the log, the worst first. The trace holds the one that `isShown`. */
  chats: { id: string; name: string; calls: number; floods: number; isShown: boolean }[];
}

/** All that happened in a run, and what follows from it. Plain JSON; times are ms from the start. */
export interface Trace extends RunLog {
  version: 1;
  durationMs: number;
  replies: TraceReply[];
  /** The bot's messages as left in the chat, in order. */
  messages: TraceMessage[];
  /** Characters that had arrived and were not yet shown. */
  backlog: Point[];
  freezes: Freeze[];
  verdict: Verdict;
  metrics: Metrics;
  /** Only in a trace that was read from a bot's log. */
  explanation?: LogExplanation;
}

/** Findings with the same cause, together, in the order of the first of each. */
export function groupByCause<Finding extends { why: string }>(
  findings: readonly Finding[],
): [Finding, ...Finding[]][] {
  return [...groupBy(findings, ({ why }) => why).values()];
}

export function isAccepted({ status }: { status: number }): boolean {
  return status >= 200 && status < 300;
}

/** The items of each reply, at the reply's index. One that has none is a hole. */
export function byReply<Item extends { reply?: number }>(items: readonly Item[]): Item[][] {
  const lists: Item[][] = [];
  for (const item of items) if (item.reply !== undefined) (lists[item.reply] ??= []).push(item);
  return lists;
}
