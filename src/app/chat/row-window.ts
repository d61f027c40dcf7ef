import type { Range } from '../../core/range.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { sizeOfText } from './chat-rows.ts';

/** Up to this size a chat is drawn whole, so the browser's search finds all of it. */
const WHOLE_CHAT_SIZE = 60_000;
/** More than fills a tall pane, yet is drawn anew within a frame. */
const REACH = 6000;

/** How much of a run's chat is drawn on either side of the row in view. */
export function reachOf({ messages, replies }: Trace): number {
  const texts = [...messages.map(({ text }) => text), ...replies.map(({ prompt }) => prompt)];
  const size = texts.reduce((sum, text) => sum + sizeOfText(text), 0);
  return size <= WHOLE_CHAT_SIZE ? Infinity : REACH;
}

/** The rows to draw: the one at `centre`, and on each side enough to cover `reach`. */
export function windowAround<Item>(
  rows: readonly Item[],
  centre: number,
  reach: number,
  sizeOf: (row: Item) => number,
): Range {
  function countFrom(step: 1 | -1): number {
    let count = 0;
    for (let size = 0; size < reach; count += 1) {
      const row = rows[centre + step * (count + 1)];
      if (row === undefined) break;
      size += sizeOf(row);
    }
    return count;
  }
  if (rows.length === 0) return { start: 0, end: 0 };
  return { start: centre - countFrom(-1), end: centre + 1 + countFrom(1) };
}
