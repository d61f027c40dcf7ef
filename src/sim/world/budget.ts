import { levelsOf, type Load } from '../trace/levels.ts';
import type { BudgetTrack } from '../trace/trace.ts';
import { HEAVY_GROWTH, type Limit } from './limit-models.ts';

/** One flood limit, and the accepted calls that count against it. */
export class Budget {
  readonly limit: Limit;
  readonly #loads: Load[] = [];
  /** The first load that is still in the window. */
  #oldest = 0;
  #used = 0;

  constructor(limit: Limit) {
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
