import { clamp } from '../../../core/range.ts';

/** The stretch of the run that is in sight. */
export interface TimeSpan {
  startMs: number;
  endMs: number;
}

/** A view laid over a width. `Px` is always CSS pixels from the left edge of the lanes. */
export interface Scale extends TimeSpan {
  widthPx: number;
}

const MIN_SPAN_MS = 20;

export function spanMsOf({ startMs, endMs }: TimeSpan): number {
  return endMs - startMs;
}

export function toPx(scale: Scale, atMs: number): number {
  return ((atMs - scale.startMs) / spanMsOf(scale)) * scale.widthPx;
}

export function toMs(scale: Scale, xPx: number): number {
  return scale.startMs + (xPx / scale.widthPx) * spanMsOf(scale);
}

export function wholeSpan(durationMs: number): TimeSpan {
  return { startMs: 0, endMs: Math.max(durationMs, MIN_SPAN_MS) };
}

/** Slides the view back inside the run, and shrinks it only if it is the longer. */
export function confine(view: TimeSpan, whole: TimeSpan): TimeSpan {
  const spanMs = Math.min(spanMsOf(view), spanMsOf(whole));
  const startMs = clamp(view.startMs, whole.startMs, whole.endMs - spanMs);
  return { startMs, endMs: startMs + spanMs };
}

/** A `factor` above 1 zooms in. `anchorMs` stays where it is on the screen. */
export function zoomed(view: TimeSpan, factor: number, anchorMs: number): TimeSpan {
  const spanMs = Math.max(MIN_SPAN_MS, spanMsOf(view) / factor);
  const startMs = anchorMs - ((anchorMs - view.startMs) / spanMsOf(view)) * spanMs;
  return { startMs, endMs: startMs + spanMs };
}

export function panned({ startMs, endMs }: TimeSpan, byMs: number): TimeSpan {
  return { startMs: startMs + byMs, endMs: endMs + byMs };
}

export function centred(view: TimeSpan, atMs: number): TimeSpan {
  return panned(view, atMs - (view.startMs + view.endMs) / 2);
}

/** A stretch with some of its surroundings. */
export function around(stretch: TimeSpan): TimeSpan {
  const marginMs = Math.max(spanMsOf(stretch) / 4, 10 * MIN_SPAN_MS);
  return { startMs: stretch.startMs - marginMs, endMs: stretch.endMs + marginMs };
}

export function overlaps(view: TimeSpan, startMs: number, endMs = startMs): boolean {
  return startMs <= view.endMs && endMs >= view.startMs;
}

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
