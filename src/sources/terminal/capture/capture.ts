import type { Range } from '../../../core/range.ts';
import type { Size } from '../screen/emulator.ts';

/** When bytes were written, and where they stand in a file. */
export interface WritePlace {
  /** Milliseconds by the capture's clock. Without any, times are invented. */
  time?: number;
  /** Instead of `time` for a live feed, whose idle time is not shortened. */
  receivedAt?: number;
  input?: Range;
}

export type CaptureEvent = ({ data: string } & WritePlace) | { size: Size };

/** A file's account of what was written to a terminal. */
export interface Capture {
  size: Size;
  events: Iterable<CaptureEvent>;
  /** What was skipped or assumed. Complete once the events have been read. */
  notes: string[];
}

/** A redraw begins with synchronized output, or by moving the cursor home or up. */
// oxlint-disable-next-line no-control-regex -- these are escape sequences
const REDRAW = /\x1b\[\?2026h|\x1b\[H|(?:\x1b\[2K\x1b\[1A)+|\x1b\[\d*A/g;

/** Cuts output where a redraw may begin, so that the screen before it can be read whole. */
export function* redrawsOf(output: string): Generator<Range> {
  let start = 0;
  for (const { index } of output.matchAll(REDRAW)) {
    if (index > start) yield { start, end: index };
    start = index;
  }
  yield { start, end: output.length };
}
