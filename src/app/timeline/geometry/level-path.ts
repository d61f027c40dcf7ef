import type { Point } from '../../../sim/trace/trace.ts';
import { toPx, type Scale } from './view.ts';

/** The highest value in each pixel column, so that no peak is lost however far the view is out. */
export function columnPeaks(points: readonly Point[], scale: Scale): number[] {
  const peaks = Array.from({ length: Math.ceil(scale.widthPx) }, () => 0);
  points.forEach(({ at, value }, index) => {
    const fromPx = Math.max(0, Math.floor(toPx(scale, at)));
    const untilPx = Math.min(peaks.length, toPx(scale, points[index + 1]?.at ?? Infinity));
    for (let xPx = fromPx; xPx < untilPx; xPx++) peaks[xPx] = Math.max(peaks[xPx] ?? 0, value);
  });
  return peaks;
}

/** A stepped SVG outline of shares from 0 to 1, a unit wide each, with 1 at y = 0 and 0 at y = 1. */
export function stepPath(shares: readonly number[]): string {
  const steps = shares.map((share, xPx) =>
    share === shares[xPx - 1] ? '' : `H${xPx}V${(1 - Math.min(1, share)).toFixed(3)}`,
  );
  return `M0 1${steps.join('')}H${shares.length}V1`;
}
