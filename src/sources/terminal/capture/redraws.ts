import type { Range } from '../../../core/range.ts';

/** A redraw begins by saying so, by going home, or by going up. */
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
