import type { Point } from './trace.ts';

/** An amount that counts from `start` until `end`, which may be infinite. */
export interface Load {
  start: number;
  end: number;
  amount: number;
}

/** The sum of the loads over time, from 0 at time 0. */
export function levelsOf(loads: readonly Load[]): Point[] {
  const steps = new Map([[0, 0]]);
  for (const { start, end, amount } of loads) {
    steps.set(start, (steps.get(start) ?? 0) + amount);
    if (end < Infinity) steps.set(end, (steps.get(end) ?? 0) - amount);
  }
  let value = 0;
  return [...steps]
    .filter(([at, step]) => step !== 0 || at === 0)
    .sort(([a], [b]) => a - b)
    .map(([at, step]) => ({ at, value: (value += step) }));
}
