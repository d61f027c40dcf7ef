import type { Composer } from '../../chunk/composer-contract.ts';
import type { Platform } from '../../platform.ts';
import type { PlatformSettings } from '../../settings/schema.ts';
import type { Decision, Phase, StreamEvent } from '../events.ts';
import type { ButtonSet, Call } from '../transport.ts';
import type { ChatBudget } from './chat-budget.ts';
import type { ReplyState } from './state.ts';

/** What stays the same for the whole of a reply. */
export interface MachineContext {
  platform: Platform;
  settings: PlatformSettings;
  composer: Composer;
  buttonSets: readonly ButtonSet[];
}

export type Effect =
  | { type: 'call'; call: Call; timeoutMs: number }
  | { type: 'wake'; at: number }
  | { type: 'event'; event: StreamEvent };

/**
 * One step's working copy of the state. The machine's parts assign to the fields of `reply` and
 * `chat`, and never change anything inside those fields, so the caller's state stays as it was.
 */
export interface Turn extends MachineContext {
  readonly now: number;
  readonly reply: ReplyState;
  readonly chat: ChatBudget;
  readonly effects: Effect[];
}

export function emit(turn: Turn, event: StreamEvent): void {
  turn.effects.push({ type: 'event', event });
}

export function decide(turn: Turn, decision: Omit<Decision, 'at'>): void {
  emit(turn, { type: 'decision', at: turn.now, ...decision });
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
