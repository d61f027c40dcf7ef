import type { CallKind } from '../transport.ts';

/** Calls that are paced together. */
export type Lane = 'messages' | 'drafts';

/** What the replies to one chat share. */
export interface ChatBudget {
  /** One of them has a call in flight. */
  busy: boolean;
  lastCallAt: Readonly<Partial<Record<Lane | 'typing', number>>>;
  /** From the platform's rate-limit headers. */
  exhaustedUntil: Readonly<Partial<Record<CallKind, number>>>;
  /** The latest wait that a 429 asked for. */
  flood?: { from: number; until: number };
  /** All flood waits so far, added up. */
  floodedMs: number;
  /** The pace is divided by this for a while after a 429. */
  slowdown: number;
}

export const UNUSED_BUDGET: ChatBudget = {
  busy: false,
  lastCallAt: {},
  exhaustedUntil: {},
  floodedMs: 0,
  slowdown: 1,
};
