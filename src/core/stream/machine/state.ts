/** The machine's state, and the working copy of it that one step changes. */

import type { Chunk, Composer, Layout, ReplyText } from '../../chunk/chunk.ts';
import type { PlatformRow } from '../../platform.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../../recording/snapshot.ts';
import type { PlatformSettings } from '../../settings/schema.ts';
import type { Words } from '../../words.ts';
import type { Ending } from '../ending-note.ts';
import type { Decision, Phase, ReplyWarning, StreamEvent } from '../events.ts';
import type { Arrangement, Strategy } from '../strategies.ts';
import type { ButtonSet, Call, CallKind, MessageBody, MessageId } from '../transport.ts';

/** Calls that are paced together. */
export type Lane = 'messages' | 'drafts';

/** A paced message that the platform has counted, or may have. */
export interface CountedCall {
  /** When its outcome came, which is the latest that the platform can have counted it. */
  at: number;
  isHeavy: boolean;
}

/** What the replies to one chat share. */
export interface ChatBudget {
  /** One of the replies has a call in flight. */
  busy: boolean;
  lastCallAt: Readonly<Partial<Record<Lane | 'typing', number>>>;
  /** For each kind of call, when the platform's rate-limit headers allow the next. */
  exhaustedUntil: Readonly<Partial<Record<CallKind, number>>>;
  /** The latest wait that a 429 asked for. */
  flood?: { from: number; until: number };
  /** The end of the latest wait that holds only typing and drafts. */
  fleetingFloodUntil?: number;
  /** All flood waits so far, added up. */
  floodedMs: number;
  /** After a 429 the fixed rate is divided by `factor` for a while. */
  slowdown?: { factor: number; until: number };
  /** The newest calls, oldest first: as many as the chat's largest flood window holds. */
  counted: readonly CountedCall[];
  /** What 429s have taught the adaptive pace: how many calls fit, by a window's seconds. */
  learned?: { calls: Readonly<Record<number, number>>; until: number };
}

/** The order in which the calls of a bot's chats go when it is at `calls_per_second`. */
export const RANKS = ['final', 'preview', 'typing'] as const;
export type Rank = (typeof RANKS)[number];

/** What one chat sees of the budget that it shares with the bot's other chats. */
export interface BotBudget {
  /** When a call of each rank can expect its turn. Absent where it may go at once. */
  turnAt: Readonly<Partial<Record<Rank, number>>>;
  /** The end of a wait that a 429 asked of the whole bot. */
  floodUntil?: number;
}

export const IDLE_BOT: BotBudget = { turnAt: {} };

export const UNUSED_BUDGET: ChatBudget = {
  busy: false,
  lastCallAt: {},
  exhaustedUntil: {},
  floodedMs: 0,
  counted: [],
};

/** What the reader should see, before it is formatted: cheap to make and to compare. */
export type ReplyView =
  | { show: 'placeholder' }
  | { show: 'thinking'; thinking: string }
  | { show: 'text'; text: ReplyText; as: Arrangement };

/** A view, formatted. */
export interface Plan extends Layout {
  view: ReplyView;
}

/** A call that brings the chat nearer to the plan, and the chunk that it carries. */
export interface PlannedCall {
  call: Call;
  chunk?: Chunk;
  /** The chunk is only the start of the plan's, so that the call is not a heavy one. */
  isPart?: boolean;
}

/** A planned call that has been made. */
export interface Attempt extends PlannedCall {
  at: number;
  /** The reply's content at that time. */
  content: string;
}

/** What is known of the message that holds one chunk. */
export interface Slot {
  /** Absent if the message was given up before the platform gave it an id. */
  id?: MessageId;
  /** What the platform confirmed. Absent when that is unknown. */
  body?: MessageBody;
  /** The source of the last text that the platform confirmed here, and its length in the chat. */
  confirmed?: { start: number; text: string; length: number };
  /** An edit that got no response, and until when it might still land on top of a later one. */
  strayEdit?: { body: MessageBody; until: number };
  /** Why the message was given up. */
  lost?: string;
}

/** An unbroken run of failed calls. */
interface Outage {
  failures: number;
  since: number;
  /** The chat's `floodedMs` when the outage began. */
  floodedMsBefore: number;
  retryAt: number;
}

export interface ReplyState {
  phase: Phase;
  startedAt: number;
  /** Starts as the setting, and becomes `rollover` if a draft is refused. */
  strategy: Strategy;

  snapshot: Snapshot;
  /** The thinking that heads the first message. It is fixed when the first content arrives. */
  thought?: ReplyText['thought'];
  ending?: Ending & { at: number };

  plan?: Plan;
  /** The first chunk that may differ from its message. The last always may, as its buttons change. */
  firstDirtyChunk: number;
  /** The next difference between the plan and the chat. */
  due?: PlannedCall;
  inFlight?: Attempt;

  slots: readonly Slot[];
  /** Messages that could not be edited. Each is deleted once its text stands elsewhere. */
  stale: readonly { id: MessageId; replaced: boolean }[];
  draft?: { body: MessageBody; at: number };
  /** By chunk: markup that the platform refused, and whether plain text has gone in its place yet. */
  refused: Readonly<Record<number, { payload: string; answered: boolean }>>;
  /** The finished reply has been cut again with its links' addresses as text. */
  linksAsText?: boolean;
  /** Its dialect was refused, so all of it is laid out by the composer's fallback. */
  fellBack?: boolean;
  /** A send to repeat unchanged, so that the platform can tell it from a new one. */
  unsettledSend?: PlannedCall;
  settledSends: number;
  lastSendAt?: number;
  outage?: Outage;
  refusedButtons: readonly ButtonSet[];
  isTypingRefused?: boolean;
  /** When the bot aborted the reply, which may be after its source ended. */
  abortedAt?: number;
  warnings: readonly ReplyWarning[];

  contentShown: boolean;
  /** What has been reported already, so that each is said once. */
  announced: { splits: number; waitUntil?: number; thinking?: boolean };
}

export function initialState(strategy: Strategy): ReplyState {
  return {
    phase: 'idle',
    startedAt: 0,
    strategy,
    snapshot: EMPTY_SNAPSHOT,
    firstDirtyChunk: 0,
    slots: [],
    stale: [],
    refused: {},
    settledSends: 0,
    refusedButtons: [],
    warnings: [],
    contentShown: false,
    announced: { splits: 0 },
  };
}

/** What stays the same for the whole of a reply. */
export interface MachineContext {
  platform: PlatformRow;
  settings: PlatformSettings;
  composer: Composer;
  words: Words;
  buttonSets: readonly ButtonSet[];
}

export type Effect =
  | { type: 'call'; call: Call; timeoutMs: number }
  | { type: 'wake'; at: number }
  /** Asks to be woken when it is this chat's turn among the bot's. */
  | { type: 'queue'; rank: Rank }
  | { type: 'pause_bot'; until: number }
  | { type: 'event'; event: StreamEvent };

/**
 * One step's working copy of the state. The machine's parts assign to the fields of `reply` and
 * `chat`, and never change anything inside those fields, so the caller's state stays as it was.
 */
export interface Turn extends MachineContext {
  readonly now: number;
  readonly reply: ReplyState;
  readonly chat: ChatBudget;
  readonly bot: BotBudget;
  readonly effects: Effect[];
}

export function emit(turn: Turn, event: StreamEvent): void {
  turn.effects.push({ type: 'event', event });
}

export function decide(turn: Turn, decision: Omit<Decision, 'at'>): void {
  emit(turn, { type: 'decision', at: turn.now, ...decision });
}

export function warnOfLeftMessage(turn: Turn, messageId: MessageId, cause: string): void {
  const why = `Message ${messageId} is out of date, but could not be deleted: ${cause}`;
  warn(turn, { kind: 'message_left', why, messageId });
}

export function warn({ reply }: Turn, warning: ReplyWarning): void {
  if (reply.warnings.every(({ why }) => why !== warning.why)) {
    reply.warnings = [...reply.warnings, warning];
  }
}

export function announce(turn: Turn, news: Partial<ReplyState['announced']>): void {
  turn.reply.announced = { ...turn.reply.announced, ...news };
}

export function enterPhase(turn: Turn, phase: Phase): void {
  turn.reply.phase = phase;
  emit(turn, { type: 'phase', at: turn.now, phase });
}

export function wakeAt(turn: Turn, at: number): void {
  turn.effects.push({ type: 'wake', at });
}

export function updateSlot({ reply }: Turn, index: number, change: Partial<Slot>): void {
  reply.slots = reply.slots.toSpliced(index, 1, { ...reply.slots[index], ...change });
  reply.firstDirtyChunk = Math.min(reply.firstDirtyChunk, index);
}

export function forgetMessage({ reply }: Turn, id: MessageId): void {
  reply.slots = reply.slots.filter((slot) => slot.id !== id);
  reply.stale = reply.stale.filter((message) => message.id !== id);
  reply.firstDirtyChunk = 0;
}

/** The send's outcome is known, or no longer sought: the next send is a new one. */
export function settleSend({ reply, now }: Turn): void {
  reply.unsettledSend = undefined;
  reply.settledSends += 1;
  reply.lastSendAt = now;
}
