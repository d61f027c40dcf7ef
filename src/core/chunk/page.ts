import { isSameBlock, type Line, type Position } from '../format/document.ts';
import { chooseCut, type Choice } from './choose-cut.ts';
import { EMPTY_DRAFT, writeAll, type Draft, type Limit } from './dialect.ts';
import { advance, isBefore, lineStart, skipBlank, viewOf } from './position.ts';
import type { Room } from './room.ts';

/** Enough past the size to tell where the last grapheme ends. */
const LOOKAHEAD = 32;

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

/** Fills a page from `start`. `known` is `head` with lines that an earlier call wrote already. */
export function fillPage(
  lines: readonly Line[],
  start: Position,
  room: Room,
  head: Draft,
  known = head,
): Page {
  const viewLength = room.size + LOOKAHEAD;
  let filled = known;
  for (
    let index = start.line + known.lineCount - head.lineCount, line;
    (line = lines[index]);
    index++
  ) {
    const at = index === start.line ? start : lineStart(index);
    const view = viewOf(line, at, viewLength);
    const draft = room.dialect.write(filled, view);
    const limit = room.overrun(draft);
    if (!limit) {
      filled = draft;
      continue;
    }
    const choice = chooseCut({ lines, room, start, head, filled, view, at, limit });
    const next = skipBlank(lines, choice.next);
    const seen = [advance(line, at, viewLength), choice.horizon ?? next, next];
    const horizon = seen.reduce((a, b) => (isBefore(a, b) ? b : a));
    const end = next.line < lines.length ? { next, limit, choice } : undefined;
    return { start, head, filled, draft: choice.draft, end, horizon };
  }
  return { start, head, filled, draft: filled, horizon: lineStart(lines.length) };
}
