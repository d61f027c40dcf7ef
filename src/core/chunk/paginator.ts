/**
 * The heart of the chunker: it cuts a growing document into pages, one for each message.
 *
 * A page is filled by writing lines in the platform's own markup until one overruns a budget, so
 * every size is measured and none is estimated. `chooseCut` then takes the best kind of boundary
 * that leaves the page at least half full. Each page records its `horizon`, the furthest position
 * that this choice looked at.
 *
 * The invariant: a page depends on nothing past its horizon. So when the document changes, the
 * pages whose horizons lie before the change are kept, and the result is that of cutting it afresh.
 *
 * For example, with a `chunk_size` of 200 and three paragraphs of 120 characters, the second
 * paragraph overruns page 1. The break before it leaves the page 60% full, so the cut falls there,
 * and the horizon is the end of the second paragraph. Text that is added to the third never touches
 * page 1 again. Had the first two paragraphs been 60 and 180 characters long, that break would have
 * left the page 30% full, and the cut would have fallen at a sentence end in the second.
 */

import { isSameBlock, textOf, type Line, type Position } from '../format/document.ts';
import { chooseCut, type Choice } from './choose-cut.ts';
import { EMPTY_MESSAGE, rewind, writeAll, type Limit, type PartialMessage } from './dialect.ts';
import { advance, excerptOf, isBefore, lineStart, skipBlank } from './position.ts';
import type { Room } from './room.ts';

export class Paginator {
  private readonly room: Room;
  private readonly most: number;
  private pages: Page[] = [];
  private opening = EMPTY_MESSAGE;
  /** The earliest change since `pages` was made. With no change, it lies past every horizon. */
  private changed = lineStart(0);

  constructor(room: Room, mostPages: number) {
    this.room = room;
    this.most = mostPages;
  }

  noteChange(position: Position): void {
    if (isBefore(position, this.changed)) this.changed = position;
  }

  /** Returns at least one page. If the last has an `end`, the rest is past `max_chunks`. */
  paginate(lines: readonly Line[], opening: PartialMessage): readonly Page[] {
    if (opening !== this.opening) this.pages = [];
    this.opening = opening;
    const { pages, changed } = this;
    const stale = pages.splice(
      pages.findLastIndex(({ horizon }) => isBefore(horizon, changed)) + 1,
    );
    while (pages.length < this.most) {
      const previous = pages.at(-1);
      const start = previous ? previous.end?.next : skipBlank(lines, lineStart(0));
      if (!start) break;
      const page = this.fill(lines, start, previous ? undefined : opening, stale.shift());
      // A page starts where the one before ends, so it depends on all that one does.
      if (previous && isBefore(page.horizon, previous.horizon)) page.horizon = previous.horizon;
      pages.push(page);
    }
    this.changed = lineStart(lines.length + 1);
    return pages;
  }

  /** Fills a page. If `old` started at the same position, its unchanged lines are not written again. */
  private fill(
    lines: readonly Line[],
    start: Position,
    opening?: PartialMessage,
    old?: Page,
  ): Page {
    const unchanged = this.changed.line - start.line;
    if (old && unchanged > 0 && !isBefore(old.start, start) && !isBefore(start, old.start)) {
      const known = rewind(old.filled, old.head.lineCount + unchanged);
      return fillPage(lines, start, this.room, old.head, known);
    }
    return fillPage(lines, start, this.room, opening ?? repeatedHeader(lines, start, this.room));
  }
}

/** How many characters past the size are read, to tell where the last grapheme ends. */
const LOOKAHEAD = 32;
const FIRST_TRY = 1000;

export interface PageEnd {
  next: Position;
  limit: Limit;
  choice: Choice;
  /** The rest would have fitted, but for the footer or a note. */
  makesRoom?: boolean;
}

/** One message's worth of a document. */
export interface Page {
  start: Position;
  /** What stands before the document's own lines: the thought, or a table's header. */
  head: PartialMessage;
  /** The message with every whole line that fitted. The cut may leave some of them out of `message`. */
  filled: PartialMessage;
  message: PartialMessage;
  /** Absent where the page reaches the document's end. */
  end?: PageEnd;
  /** No change to the document after this position can change the page. */
  horizon: Position;
}

/** A table that was cut starts again with its header, if a row still fits under it. */
export function repeatedHeader(
  lines: readonly Line[],
  start: Position,
  room: Room,
): PartialMessage {
  const line = lines[start.line];
  const header = line?.code?.header ?? [];
  const isPastHeader = isSameBlock(line?.code, lines[start.line - header.length]?.code);
  if (!line || header.length === 0 || !isPastHeader) return EMPTY_MESSAGE;
  const framed = header.map((each) => ({ ...each, quote: line.quote, path: line.path }));
  const message = writeAll(room.dialect, EMPTY_MESSAGE, framed);
  const fits = (head: PartialMessage, from: Position, length: number): boolean =>
    room.fits(room.dialect.write(head, excerptOf(line, from, length)));
  if (fits(message, line.cells ? start : lineStart(start.line), room.size + 1)) return message;
  // A row that has to be cut in any case gets the header, if that leaves half of the room.
  const isCut = line.cells && !fits(EMPTY_MESSAGE, start, room.size + 1);
  return isCut && fits(message, start, Math.ceil(room.size / 2)) ? message : EMPTY_MESSAGE;
}

/**
 * Writes as much of a line as could fit. A long one is first tried in part, since dense styles use
 * up Telegram's entities long before the length.
 */
function tryLine(
  line: Line,
  at: Position,
  filled: PartialMessage,
  room: Room,
  length = line.code ? room.size + 1 : Math.min(FIRST_TRY, room.size + 1),
): { length: number; message: PartialMessage; limit: Limit | undefined } {
  const excerpt = excerptOf(line, at, length);
  const message = room.dialect.write(filled, excerpt);
  const limit = room.overrun(message);
  const isSettled = limit || excerpt === line || length > room.size;
  return isSettled ? { length, message, limit } : tryLine(line, at, filled, room, room.size + 1);
}

/** How many characters of the line that took `filled` to `over` should fit, if all cost the same. */
function guessFit(filled: PartialMessage, over: PartialMessage, { limit, used }: Limit): number {
  const share = (limit - used(filled)) / (used(over) - used(filled) || 1);
  return Math.floor(textOf(over.line?.spans ?? []).length * share);
}

/** Fills a page from `start`. `known` is `head` with lines that an earlier call wrote already. */
export function fillPage(
  lines: readonly Line[],
  start: Position,
  room: Room,
  head: PartialMessage,
  known = head,
): Page {
  let filled = known;
  let index = start.line + known.lineCount - head.lineCount;
  for (let line; (line = lines[index]); index++) {
    const at = index === start.line ? start : lineStart(index);
    const { length, message, limit } = tryLine(line, at, filled, room);
    if (!limit) {
      filled = message;
      continue;
    }
    const excerpt = excerptOf(line, at, length + LOOKAHEAD);
    const guess = guessFit(filled, message, limit);
    const choice = chooseCut({ lines, room, start, head, filled, excerpt, at, guess });
    const next = skipBlank(lines, choice.next);
    const seen = [advance(line, at, length + LOOKAHEAD), choice.horizon ?? next, next];
    const horizon = seen.reduce((a, b) => (isBefore(a, b) ? b : a));
    const end =
      next.line < lines.length ? { next, limit: choice.limit ?? limit, choice } : undefined;
    return { start, head, filled, message: choice.message, end, horizon };
  }
  return { start, head, filled, message: filled, horizon: lineStart(lines.length) };
}
