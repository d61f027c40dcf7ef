import { setTimeout } from 'node:timers/promises';
import type { Arrival, RecordedReply, Recording } from '../../core/recording/recording.ts';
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

/** A recording's first reply, at the pace at which it plays, from time 0. */
export function firstReplyOf({ replies: [first] }: Recording, speed: number): RecordedReply {
  const arrivals = first ? retimed(first.arrivals, first.startAt, speed) : [];
  return { prompt: first?.prompt ?? '', startAt: 0, arrivals };
}

/** Yields each item at its time, on a clock that starts at `from`. Once `signal` fires, it ends. */
export async function* atTheirTimes<Item extends { at: number }>(
  items: Iterable<Item>,
  signal?: AbortSignal,
  from = 0,
): AsyncGenerator<Item> {
  const start = systemClock.now() - from;
  for (const item of items) {
    const waitMs = start + item.at - systemClock.now();
    if (waitMs > 0) await setTimeout(waitMs, undefined, { signal }).catch(() => undefined);
    if (signal?.aborted) return;
    yield item;
  }
}
