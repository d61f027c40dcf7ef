import { isSameBlock, textOf, type Line, type Position } from '../format/document.ts';
import { chooseCut, type Choice } from './choose-cut.ts';
import { EMPTY_DRAFT, writeAll, type Draft, type Limit } from './dialect.ts';
import { advance, isBefore, lineStart, skipBlank, viewOf } from './position.ts';
import type { Room } from './room.ts';

/** Enough past the size to tell where the last grapheme ends. */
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
  head: Draft;
  /** With every whole line that fitted, of which the cut may have left some out. */
  filled: Draft;
  draft: Draft;
  /** Absent where the page reaches the document's end. */
  end?: PageEnd;
  /** No change to the document after this position can change the page. */
  horizon: Position;
}

/** A table that was cut starts again with its header, if a row still fits under it. */
export function repeatedHeader(lines: readonly Line[], start: Position, room: Room): Draft {
  const line = lines[start.line];
  const header = line?.code?.header ?? [];
  const isPastHeader = isSameBlock(line?.code, lines[start.line - header.length]?.code);
  if (!line || header.length === 0 || !isPastHeader) return EMPTY_DRAFT;
  const framed = header.map((each) => ({ ...each, quote: line.quote }));
  const draft = writeAll(room.dialect, EMPTY_DRAFT, framed);
  return room.fits(room.dialect.write(draft, line)) ? draft : EMPTY_DRAFT;
}

/**
 * Writes as much of a line as could fit. A long one is first tried in part, since dense styles use
 * up Telegram's entities long before the length.
 */
function tryLine(
  line: Line,
  at: Position,
  filled: Draft,
  room: Room,
  length = line.code ? room.size + 1 : Math.min(FIRST_TRY, room.size + 1),
): { length: number; draft: Draft; limit: Limit | undefined } {
  const view = viewOf(line, at, length);
  const draft = room.dialect.write(filled, view);
  const limit = room.overrun(draft);
  const isSettled = limit || view === line || length > room.size;
  return isSettled ? { length, draft, limit } : tryLine(line, at, filled, room, room.size + 1);
}

/** How many characters of the line that took `filled` to `over` should fit, if all cost the same. */
function guessFit(filled: Draft, over: Draft, { limit, used }: Limit): number {
  const share = (limit - used(filled)) / (used(over) - used(filled) || 1);
  return Math.floor(textOf(over.line?.spans ?? []).length * share);
}

/** Fills a page from `start`. `known` is `head` with lines that an earlier call wrote already. */
export function fillPage(
  lines: readonly Line[],
  start: Position,
  room: Room,
  head: Draft,
  known = head,
): Page {
  let filled = known;
  let index = start.line + known.lineCount - head.lineCount;
  for (let line; (line = lines[index]); index++) {
    const at = index === start.line ? start : lineStart(index);
    const { length, draft, limit } = tryLine(line, at, filled, room);
    if (!limit) {
      filled = draft;
      continue;
    }
    const view = viewOf(line, at, length + LOOKAHEAD);
    const guess = guessFit(filled, draft, limit);
    const choice = chooseCut({ lines, room, start, head, filled, view, at, guess });
    const next = skipBlank(lines, choice.next);
    const seen = [advance(line, at, length + LOOKAHEAD), choice.horizon ?? next, next];
    const horizon = seen.reduce((a, b) => (isBefore(a, b) ? b : a));
    const end =
      next.line < lines.length ? { next, limit: choice.limit ?? limit, choice } : undefined;
    return { start, head, filled, draft: choice.draft, end, horizon };
  }
  return { start, head, filled, draft: filled, horizon: lineStart(lines.length) };
}
