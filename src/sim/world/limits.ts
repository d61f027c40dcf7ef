import type { Clock } from '../../core/clock.ts';
import { CALL_KINDS, type Limits, type LimitWindow } from '../../core/settings/world.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import { levelsOf, type Load } from '../trace/levels.ts';
import type { BudgetTrack } from '../trace/trace.ts';

export interface FloodLimit extends Omit<BudgetTrack, 'used'> {
  on: readonly CallKind[];
  seconds: number;
  /** The first call opens the window and it empties all at once. Otherwise it slides. */
  fixed?: true;
  /** What a call uses of the capacity. 1 unless given. */
  cost?: { light: number; heavy: number };
  shortestWaitSeconds?: number;
}

/** A call that adds this many code points to the chat is heavy. */
export const HEAVY_GROWTH = 2110;

export const WRITES: readonly CallKind[] = ['send', 'edit'];

const OPTIMISTIC = slidingLimit(
  { calls: 5, seconds: 1 },
  { confidence: 'assumed', source: 'A common belief, for which no evidence was found.' },
);

export function slidingLimit(
  { calls, seconds, on }: LimitWindow,
  evidence: Pick<FloodLimit, 'confidence' | 'source'>,
): FloodLimit {
  const kinds = on ?? WRITES;
  const names = kinds.map((kind) => (kind === 'typing' ? 'typing actions' : `${kind}s`));
  const label = `${calls} ${names.join(' and ')} in any ${seconds} s`;
  return { ...evidence, label, capacity: calls, seconds, on: kinds };
}

/** The limits of a model. `measured` are the platform's own. */
export function limitsOf(model: Limits, measured: readonly FloodLimit[]): readonly FloodLimit[] {
  switch (model) {
    case 'none':
      return [];
    case 'optimistic':
      return [OPTIMISTIC];
    case 'measured':
      return measured;
    default:
      return model.map((window) =>
        slidingLimit(window, { confidence: 'assumed', source: 'Set in simulation.limits.' }),
      );
  }
}

/** One flood limit, and the accepted calls that count against it. */
export class Budget {
  readonly limit: FloodLimit;
  readonly #loads: Load[] = [];
  /** The first load that is still in the window. */
  #oldest = 0;
  #used = 0;

  constructor(limit: FloodLimit) {
    this.limit = limit;
  }

  /** Its levels are worked out when read, since each call also changes those still to come. */
  track(): BudgetTrack {
    const { label, confidence, source, capacity } = this.limit;
    const loads = this.#loads;
    return {
      label,
      confidence,
      source,
      capacity,
      get used() {
        return levelsOf(loads);
      },
    };
  }

  remaining(now: number): number {
    for (let load; (load = this.#loads[this.#oldest]) && load.end <= now; this.#oldest++) {
      this.#used -= load.amount;
    }
    return this.limit.capacity - this.#used;
  }

  /** When some capacity next comes back. */
  refillsAt(now: number): number {
    this.remaining(now);
    return this.#loads[this.#oldest]?.end ?? now;
  }

  /** `growth` is the code points that the call adds to the chat. */
  fits(growth: number, now: number): boolean {
    return this.#costOf(growth) <= this.remaining(now);
  }

  spend(growth: number, now: number): void {
    const amount = this.#costOf(growth);
    if (amount === 0) return;
    const openUntil = this.limit.fixed ? this.refillsAt(now) : now;
    const end = openUntil > now ? openUntil : now + this.limit.seconds * 1000;
    this.#loads.push({ start: now, end, amount });
    this.#used += amount;
  }

  #costOf(growth: number): number {
    return this.limit.cost?.[growth >= HEAVY_GROWTH ? 'heavy' : 'light'] ?? 1;
  }
}

/** The limit that all of one bot's chats share. It has its own clock, since each chat has one. */
export class BotLimit {
  readonly #budget: Budget;
  readonly #clock: Clock;

  constructor(limit: FloodLimit, clock: Clock) {
    this.#budget = new Budget(limit);
    this.#clock = clock;
  }

  get label(): string {
    return this.#budget.limit.label;
  }

  /** Counts a call and gives 0, or else gives the seconds until there is room for it. */
  admit(): number {
    const now = this.#clock.now();
    if (!this.#budget.fits(0, now)) return (this.#budget.refillsAt(now) - now) / 1000;
    this.#budget.spend(0, now);
    return 0;
  }
}

export function botLimit(
  calls: number,
  evidence: Pick<FloodLimit, 'confidence' | 'source'>,
): FloodLimit {
  const label = `${calls} calls a second over all the bot's chats`;
  return { ...evidence, label, capacity: calls, seconds: 1, on: CALL_KINDS };
}
