import type { Cancel, Clock } from '../core/clock.ts';
import { partitionPoint } from '../core/range.ts';

interface Timer {
  time: number;
  task: () => void;
}

/**
 * Promise chains that a timer starts get this many turns to run out before time moves on. Waiting
 * for the event loop would be surer and many times slower; a test holds the two to the same trace.
 */
const SETTLING_TURNS = 24;

async function settlePromises(): Promise<void> {
  const settled = Promise.resolve();
  for (let turn = 0; turn < SETTLING_TURNS; turn++) await settled;
}

export interface VirtualClock extends Clock {
  /** Fires timers in order, each at its own time, while there are any and `goOn` allows the next. */
  run(goOn?: (nextTime: number) => boolean): Promise<void>;
}

export function createVirtualClock(settle: () => Promise<void> = settlePromises): VirtualClock {
  let now = 0;
  /** Latest first, so that the next one pops off the end. Ties fire in the order they were set. */
  const timers: Timer[] = [];

  function at(time: number, task: () => void): Cancel {
    const timer: Timer = { time: Math.max(time, now), task };
    const later = partitionPoint(timers, (other) => other.time > timer.time);
    timers.splice(later, 0, timer);
    return () => {
      const index = timers.lastIndexOf(timer);
      if (index >= 0) timers.splice(index, 1);
    };
  }

  async function run(goOn = (_nextTime: number): boolean => true): Promise<void> {
    await settle();
    for (let next = timers.at(-1); next && goOn(next.time); next = timers.at(-1)) {
      timers.pop();
      now = next.time;
      next.task();
      await settle();
    }
  }

  return { now: () => now, at, run };
}
