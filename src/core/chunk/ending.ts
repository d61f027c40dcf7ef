/** Ends a reply's pages: adds the note and the footer, and applies `max_chunks`. */

import { countCodePoints } from '../format/characters.ts';
import type { Line } from '../format/document.ts';
import type { Words } from '../words.ts';
import { truncationNote } from './added-lines.ts';
import { blockStart, measureBlock } from './choose-cut.ts';
import type { Boundary } from './chunk.ts';
import { EMPTY_MESSAGE, writeAll, type PartialMessage, type Limit } from './dialect.ts';
import { fillPage, repeatedHeader, type Page } from './paginator.ts';
import { isLineStart, lineStart, sourceOffset } from './position.ts';
import { clipToMessage, type Room } from './room.ts';

/** What follows a reply's text, and the room for it. */
interface FinishOptions {
  room: Room;
  /** The note and the footer. */
  lines: readonly Line[];
  /** The most text in the message that carries these lines: `last_chunk_size`, if there is a footer. */
  textSize: number;
  mostPages: number;
  words: Words;
  /** The content's length. Room for the truncation note is reserved as if all of it were omitted. */
  contentLength: number;
  codePointsFrom: (offset: number) => number;
}

export interface Finished {
  pages: readonly Page[];
  /** Where the shown part of the content ends, and the code points after that. */
  shownEnd: number;
  omitted: number;
}

function withLines(page: Page, lines: readonly Line[], room: Room): Page {
  return lines.length > 0
    ? { ...page, message: writeAll(room.dialect, page.message, lines) }
    : page;
}

/** The last page that `max_chunks` allows, with its text cut back to make room for the note. */
function truncate(
  lines: readonly Line[],
  before: Page[],
  last: Page,
  options: FinishOptions,
): Finished {
  const { room } = options;
  const thought = last.head.line?.code ? EMPTY_MESSAGE : last.head;
  const reserved = clipToMessage(
    [truncationNote(options.contentLength, options.words), ...options.lines],
    room,
    thought,
  );
  const tight = room.reserving(reserved, options.textSize);
  const head = thought.line ? thought : repeatedHeader(lines, last.start, tight);
  const page = fillPage(lines, last.start, tight, head);
  const shownEnd = (page.end && sourceOffset(lines, page.end.next)) ?? options.contentLength;
  const omitted = options.codePointsFrom(shownEnd);
  const closing = [truncationNote(omitted, options.words), ...reserved.slice(1)];
  const pages = [...before, { ...withLines(page, closing, room), end: undefined }];
  return { pages, shownEnd, omitted };
}

/** Whether the page ends with a whole code block that would leave no room even on its own. */
function endsInTightBlock(lines: readonly Line[], { start }: Page, tight: Room): boolean {
  const last = lines.length - 1;
  if (!lines[last]?.code) return false;
  const earliest = start.line + (isLineStart(start) ? 0 : 1);
  const first = blockStart(lines, last, earliest);
  return first >= earliest && !measureBlock(lines, first, last, tight).fits;
}

/** Moves the note and the footer to a new page, with the end of the last page if that fits too. */
function makeRoom(lines: readonly Line[], page: Page, room: Room, tight: Room, limit: Limit): Page {
  const endingIsLarge = room.fill(writeAll(room.dialect, EMPTY_MESSAGE, tight.reserved)) > 1 / 2;
  const shorter =
    endingIsLarge || endsInTightBlock(lines, page, tight)
      ? page
      : fillPage(lines, page.start, room.reserving([], page.message.length - 1), page.head);
  const next = lineStart(lines.length);
  const boundary: Boundary = lines.at(-1)?.code ? 'block' : 'paragraph';
  const alone = {
    next,
    choice: { boundary, message: page.message, next, passedOver: [] },
  };
  return { ...shorter, end: { ...(shorter.end ?? alone), limit, makesRoom: true } };
}

/** Adds the note and the footer to the last page, and applies `max_chunks`. */
export function finishPages(
  lines: readonly Line[],
  pages: readonly Page[],
  options: FinishOptions,
): Finished {
  const { room } = options;
  const whole = { shownEnd: options.contentLength, omitted: 0 };
  let page = pages.at(-1);
  if (!page || (!page.end && options.lines.length === 0)) return { pages, ...whole };
  const done = pages.slice(0, -1);
  const closing = clipToMessage(options.lines, room);
  const tight = room.reserving(closing, options.textSize);
  for (;;) {
    const limit = page.end?.limit ?? tight.overrun(page.message);
    if (!limit) return { pages: [...done, withLines(page, closing, room)], ...whole };
    if (done.length + 1 >= options.mostPages) return truncate(lines, done, page, options);
    const full: Page = page.end ? page : makeRoom(lines, page, room, tight, limit);
    done.push(full);
    const start = full.end?.next ?? lineStart(lines.length);
    const head: PartialMessage = repeatedHeader(lines, start, room);
    page = fillPage(lines, start, room, head);
  }
}

const NOTHING_COUNTED = { start: 0, end: 0, codePoints: 0 };

/** Counts the code points that `max_chunks` leaves out, each only once as the reply grows. */
export class OmittedPart {
  private counted = NOTHING_COUNTED;

  /** The content is as it was up to `offset`. */
  noteChange(offset: number): void {
    if (offset < this.counted.end) this.counted = NOTHING_COUNTED;
  }

  count(content: string, start: number): number {
    const known = this.counted.start === start ? this.counted : { end: start, codePoints: 0 };
    // Counting from one unit back joins a surrogate pair that arrived in halves.
    const overlap = known.end > start ? 1 : 0;
    const added = countCodePoints(content.slice(known.end - overlap)) - overlap;
    this.counted = { start, end: content.length, codePoints: known.codePoints + added };
    return this.counted.codePoints;
  }
}
