import { graphemeStart } from '../format/characters.ts';
import { createLine, isSameBlock, MATH, sliceSpans, textOf } from '../format/document.ts';
import type { Line, Position, Role } from '../format/document.ts';
import type { Boundary } from './chunk.ts';
import { EMPTY_MESSAGE, rewind, type PartialMessage, type Limit } from './dialect.ts';
import { lastThatHolds, type Room } from './room.ts';
import { advance, isLineStart, lineStart, excerptOf } from './position.ts';

/** A better kind of boundary is passed over if it leaves the chunk less full than this. */
const LEAST_FILL = 0.5;

/**
 * This pattern and `SPACE` match up to where the next message starts, and capture the spaces that
 * the cut drops. `Dr.` and `e.g.` end no sentence.
 */
const SENTENCE_END =
  /(?:\.(?<!\b(?:Dr|Mrs?|Ms|Prof|St|[Ff]ig|approx|vs|cf|[A-Za-z]\.[A-Za-z])\.)|[!?…؟।])["'”’)\]]*([ \t]+)(?![\s\p{M}\u200d])|[。！？][」』）”]*( *)(?![」』）”\p{M}])/gu;
const SPACE = /(?<![ \t\u3000])([ \t\u3000]+)(?![ \t\u3000\p{M}\p{EMod}\u200c\u200d])/gu;

/** A line that does not fit, and all that is known at that point. */
interface Overflow {
  lines: readonly Line[];
  room: Room;
  start: Position;
  head: PartialMessage;
  filled: PartialMessage;
  /** The part of the line that was tried, and where it starts. */
  excerpt: Line;
  at: Position;
  /** About how many of its characters fit. */
  guess: number;
}

interface Candidate {
  boundary: Boundary;
  message: PartialMessage;
  next: Position;
  /** The budget that forces this cut. The whole line may have overrun a different one. */
  limit?: Limit;
}

export interface Choice extends Candidate {
  passedOver: (Candidate & { fill: number })[];
  /** How far the choice had to look, if that is past the line that did not fit. */
  horizon?: Position;
}

const LEADING_ROLES = new Set<Role | undefined>(['heading', 'lead-in', 'summary', 'marker']);

function keepsWithNext(line: Line | undefined): boolean {
  return LEADING_ROLES.has(line?.role);
}

/** Whether the lines from `first` to the end of the code block at `inside` fit in one message. */
export function measureBlock(
  lines: readonly Line[],
  first: number,
  inside: number,
  room: Room,
): { fits: boolean; horizon: Position } {
  const code = lines[inside]?.code;
  let message = EMPTY_MESSAGE;
  let index = first;
  for (
    let line;
    (line = lines[index]) && (index < inside || isSameBlock(code, line.code));
    index++
  ) {
    message = room.dialect.write(message, excerptOf(line, lineStart(index), room.size + 1));
    if (!room.fits(message)) return { fits: false, horizon: lineStart(index + 1) };
  }
  return { fits: true, horizon: lineStart(index + 1) };
}

/** The first line of the code block at `inside`, or `earliest - 1` if it starts before that. */
export function blockStart(lines: readonly Line[], inside: number, earliest: number): number {
  let first = inside;
  while (first >= earliest && isSameBlock(lines[first - 1]?.code, lines[inside]?.code)) first--;
  return first;
}

function cutBefore(
  { start, head, filled }: Overflow,
  index: number,
  boundary: Boundary,
): Candidate {
  const message = rewind(filled, head.lineCount + index - start.line);
  return { boundary, message, next: lineStart(index) };
}

/**
 * The first line that a page may end before. A page must hold one of the document's lines, unless
 * it has other text, such as the thought or a note.
 */
function earliestCut({ lines, start, head, room }: Overflow): number {
  const hasOtherText = room.reserved.length > 0 || (head.line && !head.line.code);
  const startsLine = isLineStart(start) && start.line < lines.length;
  return start.line + (hasOtherText && startsLine ? 0 : 1);
}

/** Moves a code block that fits in one message to the next, with its heading if that fits too. */
function moveBlock(overflow: Overflow): { moved?: Candidate; horizon?: Position } {
  const { lines, at, excerpt } = overflow;
  const earliest = earliestCut(overflow);
  let first = excerpt.code ? blockStart(lines, at.line, earliest) : -1;
  if (first < earliest) return {};
  const room = overflow.room.reserving([]);
  const { fits, horizon } = measureBlock(lines, first, at.line, room);
  if (!fits) return { horizon };
  while (
    first > earliest &&
    keepsWithNext(lines[first - 1]) &&
    measureBlock(lines, first - 1, at.line, room).fits
  ) {
    first--;
  }
  return { moved: cutBefore(overflow, first, 'block'), horizon };
}

function boundaryBefore(lines: readonly Line[], index: number): Boundary | undefined {
  const [before, line] = [lines[index - 1], lines[index]];
  if (!line || keepsWithNext(before)) return undefined;
  if (!isSameBlock(before?.code, line.code)) return line.breaks > 1 ? 'paragraph' : 'line';
  // In code a cut would swallow blank lines, and a table's header stays with its first row.
  const headerLength = line.code?.header.length ?? 0;
  const isPastHeader = isSameBlock(line.code, lines[index - 1 - headerLength]?.code);
  return line.breaks === 1 && isPastHeader ? 'line' : undefined;
}

function lastBreak(overflow: Overflow, boundary: Boundary): Candidate | undefined {
  const earliest = overflow.start.line + 1;
  for (let index = overflow.at.line; index >= earliest; index--) {
    const found = boundaryBefore(overflow.lines, index);
    if (found === boundary) return cutBefore(overflow, index, boundary);
  }
  return undefined;
}

function lastMatch(
  pattern: RegExp,
  text: string,
  most: number,
): [end: number, next: number] | undefined {
  let last: [number, number] | undefined;
  for (const match of text.matchAll(pattern)) {
    const next = match.index + match[0].length;
    const end = next - (match[1] ?? match[2] ?? '').length;
    if (end > most) break;
    if (end > 0 && next < text.length) last = [end, next];
  }
  return last;
}

/** A line's `text` as far as it may be cut at spaces. Code has none, and a formula is one word. */
function proseOf({ code, cells, spans }: Line, text: string): string {
  if (code && !cells) return '';
  if (!spans.some(({ style }) => style & MATH)) return text;
  return spans
    .map((span) => (span.style & MATH ? 'x'.repeat(span.text.length) : span.text))
    .join('');
}

/** The last sentence end, space and grapheme that fit in the line that does not. */
function* cutsInLine(overflow: Overflow): Generator<Candidate> {
  const { lines, room, filled, excerpt, at, guess } = overflow;
  const line = lines[at.line] ?? excerpt;
  const text = textOf(excerpt.spans);
  const upTo = (end: number): PartialMessage =>
    room.dialect.write(filled, createLine(sliceSpans(excerpt.spans, 0, end), excerpt));
  let limit: Limit | undefined;
  const fits = (end: number): boolean => {
    const overrun = room.overrun(upTo(end));
    // The search closes in on the cut, so the last budget that it meets is the one that forces it.
    limit = overrun ?? limit;
    return !overrun;
  };
  const most = lastThatHolds(text.length - 1, fits, guess);
  const cut = (boundary: Boundary, end: number, next = end): Candidate => ({
    boundary,
    message: upTo(end),
    next: advance(line, at, next),
    limit,
  });

  const prose = proseOf(excerpt, text);
  const sentence = lastMatch(SENTENCE_END, prose, most);
  if (sentence) yield cut('sentence', ...sentence);
  const space = lastMatch(SPACE, prose, most);
  if (space) yield cut('space', ...space);

  // Markup can make a shorter text cost more, so the grapheme found has to be tried too.
  let end = graphemeStart(text, most);
  while (end > 0 && !fits(end)) end = graphemeStart(text, end - 1);
  if (end > 0) yield cut('hard', end);
  else if (at.line < earliestCut(overflow) && room.reserved.length === 0) {
    // One grapheme is longer than a message.
    const splitsPair = (text.codePointAt(most - 1) ?? 0) > 0xffff;
    yield cut(
      'hard',
      Math.max(most - (splitsPair ? 1 : 0), (text.codePointAt(0) ?? 0) > 0xffff ? 2 : 1),
    );
  }
}

/** The last boundary of each kind, best kind first. A line of code that fits a message is not cut. */
function* candidates(overflow: Overflow): Generator<Candidate> {
  const { room, excerpt, at } = overflow;
  for (const boundary of ['paragraph', 'line'] as const) {
    const found = lastBreak(overflow, boundary);
    if (found) yield found;
  }
  const staysWhole =
    excerpt.code &&
    at.line >= earliestCut(overflow) &&
    room.reserving([]).fits(room.dialect.write(EMPTY_MESSAGE, excerpt));
  if (!staysWhole) yield* cutsInLine(overflow);
}

export function chooseCut(overflow: Overflow): Choice {
  const { room, at, filled } = overflow;
  const { moved, horizon } = moveBlock(overflow);
  if (moved) return { ...moved, passedOver: [], horizon };
  const passedOver: Choice['passedOver'] = [];
  for (const candidate of candidates(overflow)) {
    const fill = room.fill(candidate.message);
    if (candidate.boundary === 'hard' || (fill >= LEAST_FILL && room.fits(candidate.message))) {
      return { ...candidate, passedOver, horizon };
    }
    passedOver.push({ ...candidate, fill });
  }
  return { boundary: 'line', message: filled, next: at, passedOver: [], horizon };
}
