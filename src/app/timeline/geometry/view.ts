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
