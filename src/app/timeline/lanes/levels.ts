import { countOf } from '../../../core/units.ts';
import type { Point, Trace } from '../../../sim/trace/trace.ts';
import { lacksSource } from '../../state/linked.ts';

/** A quantity over time, drawn as a stepped area. */
export interface Level {
  points: readonly Point[];
  /** The value at the top of the lane. */
  top: number;
  /** Whether `top` is a limit, so that reaching it matters. */
  isLimit: boolean;
  /** Written under the lane's title, to give the scale. */
  caption?: string;
  describe(value: number): string;
}

export function budgetLevels({ budgets }: Trace): Level[] {
  return budgets
    .filter(({ used }) => used.length > 0)
    .map(({ used, capacity, label, confidence }) => ({
      points: used,
      top: capacity,
      isLimit: true,
      describe: (value) => `${Math.round((100 * value) / capacity)}% of ${label} (${confidence})`,
    }));
}

export function peakBacklog({ backlog }: Trace): number {
  return backlog.reduce((peak, { value }) => Math.max(peak, value), 0);
}

/** `top` is shared by the runs on show, so that their heights compare. */
export function backlogLevel(trace: Trace, top: number): Level {
  const isKnown = !lacksSource(trace);
  return {
    points: trace.backlog,
    top: Math.max(1, top),
    caption: isKnown ? `max ${countOf(top, 'char')}` : 'unknown',
    isLimit: false,
    describe: (value) =>
      isKnown
        ? `${countOf(value, 'character')} written and not yet shown`
        : 'The lag is not known, since this run does not hold what the model wrote',
  };
}

export function valueAt(points: readonly Point[], atMs: number): number {
  return points.findLast(({ at }) => at <= atMs)?.value ?? 0;
}
