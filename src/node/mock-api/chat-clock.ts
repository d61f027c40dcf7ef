import type { Cancel, Clock } from '../../core/clock.ts';
import { systemClock } from '../../library/system-clock.ts';

/** The real clock, in whole milliseconds from its own start. It knows when it has nothing left to do. */
export class ChatClock implements Clock {
  readonly #origin = systemClock.now();
  readonly #timers = new Set<Cancel>();
  #lastTimerAt = 0;

  /** Infinite while a timer is set. */
  get idleSince(): number {
    return this.#timers.size > 0 ? Infinity : this.#lastTimerAt;
  }

  now(): number {
    return Math.ceil(systemClock.now() - this.#origin);
  }

  at(time: number, task: () => void): Cancel {
    const end = (): void => {
      if (this.#timers.delete(cancel)) this.#lastTimerAt = this.now();
      cancel();
    };
    const cancel = systemClock.at(this.#origin + time, () => {
      end();
      task();
    });
    this.#timers.add(cancel);
    return end;
  }
}
