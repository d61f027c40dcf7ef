import { setTimeout } from 'node:timers/promises';
import type { Arrival } from '../../core/recording/recording.ts';
import { systemClock } from '../../library/system-clock.ts';
import { numberOption } from '../options.ts';

const SPEEDS = { least: 0.01, most: 10_000 };

export const SPEED_OPTION = {
  speed: { type: 'string', value: 'N', help: 'Play N times as fast as recorded' },
} as const;

export function speedOf({ speed }: { speed?: string }): number {
  return numberOption('speed', speed, SPEEDS) ?? 1;
}

/** The same arrivals, timed from `startAt` and played at `speed`. */
export function retimed(arrivals: readonly Arrival[], startAt: number, speed: number): Arrival[] {
  return arrivals.map((arrival) => ({
    ...arrival,
    at: Math.round((arrival.at - startAt) / speed),
  }));
}

/** Yields each item `at` ms after the start. Once `signal` fires, it ends. */
export async function* atTheirTimes<Item extends { at: number }>(
  items: Iterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  const start = systemClock.now();
  for (const item of items) {
    const waitMs = start + item.at - systemClock.now();
    if (waitMs > 0) await setTimeout(waitMs, undefined, { signal }).catch(() => undefined);
    if (signal?.aborted) return;
    yield item;
  }
}
