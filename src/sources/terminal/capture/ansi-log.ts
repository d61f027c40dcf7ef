import { clamp } from '../../../core/range.ts';
import { LIMITS } from '../../../core/limits.ts';
import { cellWidth } from '../screen/cell-width.ts';
import { checkUnreadRows, MOST_UNREAD_ROWS, type Size } from '../screen/emulator.ts';
import { redrawsOf, type Capture, type CaptureEvent } from './capture.ts';

/* oxlint-disable no-control-regex -- a log is made of these */
const STYLING = /\x1b\[[\d;:]*m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;
const ROW_MOVE = /\x1b\[(\d+)(?:;\d*)?[Hfd]/g;
const COLUMN_MOVE = /\x1b\[(?:\d*;(?=\d+[Hf]))?(\d+)(?:G|(?<=;\d+)[Hf])/g;
const RELATIVE_ROW_MOVE = /\x1b\[(\d+)[AB]/g;
const MOVES_CURSOR = /\x1b\[[\d;]*[A-Hdf]/;
/** A program seldom ends a line only to move down, so this was likely a carriage return. */
const LOST_RETURN = /\n\x1b\[\d*B/;
const LINE_END_BEFORE_MOVE = /\r?\n(?=\x1b\[\d*[A-DG])/g;
/* oxlint-enable no-control-regex */

const ALTERNATE_SCREEN = '\x1b[?1049h';
/** What `script` writes above a log. */
const SCRIPT_HEADER = /^Script started.*COLUMNS="(\d+)" LINES="(\d+)".*$/m;
const SCRIPT_NOTICE = /^Script (?:started|done) on .*$/gm;
/** The input box's edge is as wide as the terminal. */
const INPUT_EDGE = /(?<![─┌├└┬┼┴])(?:╰─{18,}╯|─{20,}(?![─┐┤┘┬┼┴╮╯]))/g;
/** Where a row breaks in the middle of a sentence: its end, and the word under it. */
const OPEN_SENTENCE = /(?:(?: \p{L}+,?){3}|\p{sc=Han})$/u;
const NEXT_WORD = /^ +(\p{Ll}+(?=[,.]?(?: |$))|\p{sc=Han})/u;
/** Tables and boxes are drawn to fit the width, so they say nothing about wrapping. */
const BOX_ROW = /^ *[┌╭]/;
/** A program that only moves the cursor by steps draws the same on any screen that is tall enough. */
const TALL_ENOUGH = 50;
/** Without an input box, lines no longer than this are not taken to have been wrapped. */
const NARROWEST_GUESS = 60;

function largest(
  text: string,
  pattern: RegExp,
  measure = (match: RegExpExecArray): number => Number(match[1]),
): number {
  let most = 0;
  for (const match of text.matchAll(pattern)) {
    const value = measure(match);
    // A program asks for the size by moving to 999;999.
    if (value < 999) most = Math.max(most, value);
  }
  return most;
}

/**
 * The widest row that the terminal can have held. A copy may have wider ones, since it joins what
 * the terminal itself wrapped. `edge` is the input box's width, or 0.
 */
function widestRow(plain: string, edge: number): number {
  const rows = plain
    .split(/\r{0,2}\n|\r/)
    .map((row) => row.slice(0, LIMITS.terminalColumns).trimEnd());
  const widths = rows.map(cellWidth);
  // A word that was moved to the next row did not fit, so each wrap gives a bound.
  const bounds = rows.flatMap((row, y) => {
    const [width = 0, word] = [widths[y], NEXT_WORD.exec(rows[y + 1] ?? '')?.[1]];
    return word && width >= NARROWEST_GUESS && OPEN_SENTENCE.test(row)
      ? width + cellWidth(word)
      : [];
  });
  const median = bounds.sort((a, b) => a - b)[(bounds.length - 1) >> 1] ?? 0;
  const most = Math.max(median, edge < NARROWEST_GUESS ? 0 : edge + 2) || Infinity;
  return widths
    .filter((width, y) => width <= most || BOX_ROW.test(rows[y] ?? ''))
    .reduce((widest, width) => Math.max(widest, width), 0);
}

function inferColumns(text: string): number {
  const plain = text.replace(STYLING, '');
  const edge = largest(plain, INPUT_EDGE, ([rule]) => rule.length);
  if (MOVES_CURSOR.test(plain))
    return edge > 0 ? Math.max(edge, largest(plain, COLUMN_MOVE)) : LIMITS.terminalColumns;
  const widest = widestRow(plain, edge);
  return Math.min(
    edge >= widest - 2 && edge > 0 ? edge : Math.max(widest, NARROWEST_GUESS),
    LIMITS.terminalColumns,
  );
}

function inferRows(text: string): number {
  if (!MOVES_CURSOR.test(text))
    return Math.min(text.split('\n', LIMITS.terminalRows).length + 1, LIMITS.terminalRows);
  const addressed = largest(text, ROW_MOVE);
  if (addressed > 1 && text.includes(ALTERNATE_SCREEN)) return addressed;
  return Math.max(
    addressed,
    clamp(largest(text, RELATIVE_ROW_MOVE) + 2, TALL_ENOUGH, LIMITS.terminalRows),
  );
}

/**
 * A text box, an editor or a read in text mode turns a lone carriage return into a line end. Only on
 * the alternate screen, where no line ever ends, is it certain which ones to turn back.
 */
function withReturns(log: string): { text: string; notes: string[] } {
  if (/\r(?!\n)/.test(log) || !LOST_RETURN.test(log)) return { text: log, notes: [] };
  if (log.includes(ALTERNATE_SCREEN))
    return { text: log.replace(LINE_END_BEFORE_MOVE, (end) => '\r'.repeat(end.length)), notes: [] };
  const note =
    "This log's carriage returns seem to have become line ends, as pasting or an editor makes them, so text may be lost. Open the file as it was recorded.";
  return { text: log, notes: [note] };
}

/** Bytes as a terminal got them: a saved file may have lost the carriage returns. */
function eventOf(text: string, start: number, end: number): CaptureEvent {
  const data = text
    .slice(start, end)
    .replace(SCRIPT_NOTICE, '')
    .replace(/(?<!\r)\n/g, '\r\n');
  return { data, input: { start, end } };
}

function* eventsOf(text: string): Generator<CaptureEvent> {
  for (const { start, end } of redrawsOf(text)) yield eventOf(text, start, end);
}

/** Raw output, or text copied from the screen: neither has times, or says how large the terminal was. */
export function parseAnsiLog(log: string): Capture {
  const { text, notes } = withReturns(log);
  // Text that is no conversation, such as a long build log, is refused here, before it is played in
  // full.
  if (!MOVES_CURSOR.test(text))
    checkUnreadRows(text.split('\n', 2 * MOST_UNREAD_ROWS).length - LIMITS.terminalRows - 1);
  const [, columns, rows] = SCRIPT_HEADER.exec(text.slice(0, 2000)) ?? [];
  const events = eventsOf(text);
  if (Number(rows) > 0)
    return { size: { columns: Number(columns), rows: Number(rows) }, events, notes };
  const size: Size = { columns: inferColumns(text), rows: inferRows(text) };
  const note = `The input does not give the terminal's size; ${size.columns} × ${size.rows} is inferred from what it draws.`;
  return { size, events, notes: [...notes, note] };
}

const MARKED_LINE = /^( *)(?:[●⏺❯] |─{20})/gm;

/** A copy that was pasted into a document may have gained an indent. */
function dedent(text: string): string {
  let indent = Infinity;
  for (const [, spaces = ''] of text.matchAll(MARKED_LINE))
    indent = Math.min(indent, spaces.length);
  return indent > 0 && indent <= 8 && /^ *[●⏺] /m.test(text)
    ? text.replace(new RegExp(`^ {1,${indent}}`, 'gm'), '')
    : text;
}

/** Text copied from the screen is a log of one frame, with no styles. */
export function parseCopiedScreen(text: string): Capture {
  const lines = text.replaceAll('\u00a0', ' ').split(/\r\n|[\r\n]/);
  const screen = dedent(
    lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd(),
  );
  const { size, notes } = parseAnsiLog(screen);
  const data = `${screen.replaceAll('\n', '\r\n')}\r\n`;
  return {
    size,
    events: [{ data, input: { start: 0, end: text.length } }],
    notes: [
      ...notes,
      'Copied text has no styles: bold and inline code are lost, and code blocks are known by their shape.',
    ],
  };
}
