import { displayWidth } from './characters.ts';
import { addedSpan, BOLD, LINK, textOf, withStyle, type Span } from './document.ts';
import { parseInline } from './inline.ts';
import type { Row } from './source-window.ts';
import type { InlineContext } from './span-writer.ts';

/** Monospaced columns that a phone shows without wrapping. An estimate: it varies by device. */
const PHONE_COLUMNS = 42;
const GUTTER = '  ';
/** A longer heading labels only the first row, or a table could grow to the square of its source. */
const LONGEST_REPEATED_LABEL = 80;

/** A code span, an escaped character, or the pipe that ends a cell. */
const CELL_SYNTAX = /(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)|\\.|\|/g;
/** The same in a row that is still arriving, where a code span may not be closed yet. */
const GROWING_CELL_SYNTAX = new RegExp(`${CELL_SYNTAX.source}|\`.*`, 'g');
const PIPES = /\\.|\|/g;

export type Cell = readonly Span[];
/** Each column's width, or `undefined` where the table cannot be aligned. */
export type Widths = readonly number[] | undefined;

function split({ text, start }: Row, syntax: RegExp): Row[] {
  const cells: Row[] = [];
  let from = 0;
  syntax.lastIndex = 0;
  while (from <= text.length) {
    const match = syntax.exec(text);
    if (match && match[0] !== '|') continue;
    const to = match?.index ?? text.length;
    const cell = text.slice(from, to).trimStart();
    const isOutsidePipes = cell === '' && (from === 0 || !match);
    if (!isOutsidePipes) cells.push({ text: cell.trimEnd(), start: start + to - cell.length });
    from = to + 1;
  }
  return cells;
}

/** A pipe in a code span is text, unless stray backticks would then swallow a column. */
function splitRow(row: Row, columns: number, growing: boolean): Row[] {
  if (!row.text.includes('`')) return split(row, PIPES);
  if (growing) return split(row, GROWING_CELL_SYNTAX);
  const cells = split(row, CELL_SYNTAX);
  if (cells.length >= columns) return cells;
  const plain = split(row, PIPES);
  return plain.length === columns ? plain : cells;
}

export function parseRow(
  row: Row,
  columns: number,
  context: InlineContext,
  growing: boolean,
): Cell[] {
  return splitRow(row, columns, growing).map(({ text, start }, index, cells) => {
    const cell = {
      text: /[|\t]/.test(text) ? text.replaceAll('\\|', '|').replaceAll('\t', ' ') : text,
      start,
    };
    return parseInline([cell], context, growing && index === cells.length - 1)[0]?.spans ?? [];
  });
}

/** How much of each column's padding goes on the left. */
export function parseAlignments(delimiterRow: Row | undefined): number[] {
  return (delimiterRow ? split(delimiterRow, PIPES) : []).map(({ text }) => {
    if (!text.endsWith(':')) return 0;
    return text.startsWith(':') ? 0.5 : 1;
  });
}

/** Makes room for one more row. A link cannot stand in a code block, so it rules alignment out. */
export function widen(widths: Widths, cells: readonly Cell[]): Widths {
  if (!widths) return undefined;
  let wider = widths;
  for (let column = 0, cell; (cell = cells[column]); column++) {
    const text = textOf(cell);
    if (text.length > PHONE_COLUMNS * 8 || cell.some(({ style }) => style & LINK)) return undefined;
    const width = Math.max(displayWidth(text), 1);
    if (width <= (wider[column] ?? 0)) continue;
    wider = wider.toSpliced(column, 1, width);
    const total = wider.reduce((sum, each) => sum + each + GUTTER.length, -GUTTER.length);
    if (total > PHONE_COLUMNS) return undefined;
  }
  return wider;
}

export function alignedRow(
  cells: readonly Cell[],
  widths: readonly number[],
  alignments: readonly number[],
): string {
  const padded = cells.map((cell, column) => {
    const text = textOf(cell);
    const padding = (widths[column] ?? 0) - displayWidth(text);
    const left = Math.floor(padding * (alignments[column] ?? 0));
    return ' '.repeat(left) + text + ' '.repeat(padding - left);
  });
  return padded.join(GUTTER).trimEnd();
}

export function headerRule(widths: readonly number[]): string {
  return widths.map((width) => '─'.repeat(width)).join(GUTTER);
}

/** A row as `Heading: cell` lines. The first row names every column, even where it has no cell. */
export function labelledRow(
  header: readonly Cell[],
  cells: readonly Cell[],
  { start, isFirst }: { start: number; isFirst: boolean },
): Span[][] {
  const lines: Span[][] = [];
  const columns = Math.max(cells.length, isFirst ? header.length : 0);
  let at = start;
  for (let column = 0; column < columns; column++) {
    const cell = cells[column] ?? [];
    const heading = header[column] ?? [];
    const { length } = textOf(heading);
    at = cell[0]?.start ?? at;
    const isLabelled =
      length > 0 && (isFirst || (cell.length > 0 && length <= LONGEST_REPEATED_LABEL));
    if (!isLabelled) {
      lines.push([...cell]);
      continue;
    }
    const label = heading.map(({ text, style, href }) => ({
      text,
      style: style | BOLD,
      href,
      start: at,
      end: at,
    }));
    const gap = cell.length > 0 ? [addedSpan(' ', at)] : [];
    lines.push([...label, addedSpan(':', at, BOLD), ...gap, ...cell]);
  }
  return lines;
}

/** The header of a wide table that has no rows. */
export function headerAlone(header: readonly Cell[]): Span[] {
  return header.flatMap((cell, column) => {
    const bold = withStyle(cell, BOLD);
    return column > 0 && cell[0] ? [addedSpan(' · ', cell[0].start), ...bold] : bold;
  });
}
