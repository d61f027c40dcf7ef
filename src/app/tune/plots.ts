import { clamp } from '../../core/range.ts';
import { formatDuration } from '../../core/units.ts';
import type { Outcome, SweepPoint } from '../../library/sweep/sweep.ts';

export interface Series {
  name: string;
  figure: Exclude<keyof Outcome, 'truncated' | 'note'>;
  color: string;
}

export interface PlotSpec {
  series: Series[];
  format: (value: number) => string;
}

export const PLOTS: PlotSpec[] = [
  {
    series: [{ name: 'Lag p95', figure: 'lagP95Ms', color: 'var(--model)' }],
    format: formatDuration,
  },
  {
    series: [{ name: 'Longest freeze', figure: 'longestFreezeMs', color: 'var(--thinking)' }],
    format: formatDuration,
  },
  { series: [{ name: 'Calls', figure: 'calls', color: 'var(--network)' }], format: String },
  {
    series: [
      { name: 'Slowed', figure: 'slowed', color: 'var(--throttle)' },
      { name: '429s', figure: 'floods', color: 'var(--flood)' },
    ],
    format: String,
  },
];

/** A figure over the seeds. */
export function spreadOf(
  { outcomes }: Pick<SweepPoint, 'outcomes'>,
  { figure }: Pick<Series, 'figure'>,
): Record<'low' | 'median' | 'high', number> {
  const sorted = outcomes.map((outcome) => outcome[figure]).sort((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) ?? 0;
  return { low: at(0), median: at(Math.floor(sorted.length / 2)), high: at(-1) };
}

/** Such as `1.1 s`, or `1.05 s – 1.2 s` where the seeds differ. */
export function readingOf(point: SweepPoint, series: Series, { format }: PlotSpec): string {
  const { low, high } = spreadOf(point, series);
  return [...new Set([format(low), format(high)])].join(' – ');
}

/** Places a value on a logarithmic axis, in percent of its width. */
export type Axis = (value: number) => number;

const AXIS_INSET = 4;

export function axisOf(points: SweepPoint[]): Axis {
  const logs = points.map(({ value }) => Math.log(value));
  const [first, last] = [Math.min(...logs), Math.max(...logs)];
  return (value) => {
    const percent =
      AXIS_INSET + ((100 - 2 * AXIS_INSET) * (Math.log(value) - first)) / (last - first);
    return clamp(percent, 0, 100);
  };
}

/** The stretch of the axis that is nearer to this point than to its neighbours. */
export function columnOf(
  points: SweepPoint[],
  index: number,
  axis: Axis,
): Record<'left' | 'right', string> {
  const boundary = (after: number): number | undefined => {
    const [a, b] = [points[after], points[after + 1]];
    return a && b && axis(Math.sqrt(a.value * b.value));
  };
  return { left: `${boundary(index - 1) ?? 0}%`, right: `${100 - (boundary(index) ?? 100)}%` };
}
