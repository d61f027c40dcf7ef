import { spanMsOf, type Scale } from './view.ts';

const MIN_GAP_PX = 72;
const SECOND_MS = 1000;
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [SECOND_MS, MINUTE_MS].flatMap((unitMs) => [1, 2, 5, 10, 15, 30].map((count) => count * unitMs)),
);

/** A position on the axis, to a fixed number of decimals: `8.2 s`, or `2:05.0` in a long run. */
export function formatPosition(atMs: number, decimals: number, longestMs: number): string {
  const seconds = Number((atMs / SECOND_MS).toFixed(decimals));
  if (longestMs < 2 * MINUTE_MS) return `${seconds.toFixed(decimals)} s`;
  const rest = seconds % 60;
  return `${Math.floor(seconds / 60)}:${rest < 10 ? '0' : ''}${rest.toFixed(decimals)}`;
}

/** Round times in view, far enough apart to label. */
export function ticksOf(scale: Scale, durationMs: number): { atMs: number; label: string }[] {
  const leastMs = (spanMsOf(scale) * MIN_GAP_PX) / scale.widthPx;
  const stepMs = STEPS_MS.find((each) => each >= leastMs) ?? Math.ceil(leastMs / HOUR_MS) * HOUR_MS;
  const decimals = Math.max(0, Math.ceil(Math.log10(SECOND_MS / stepMs)));
  const first = Math.ceil(scale.startMs / stepMs);
  const length = Math.floor(scale.endMs / stepMs) - first + 1;
  return Array.from({ length }, (_, index) => {
    const atMs = (first + index) * stepMs;
    return { atMs, label: formatPosition(atMs, decimals, durationMs) };
  });
}
