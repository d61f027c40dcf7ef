import { displayWidth, isBlank } from './characters.ts';
import { addedSpan, BOLD, CODE, LINK, STRIKE, textOf, withStyle, type Span } from './document.ts';
import { parseInline, type InlineContext } from './inline.ts';
import { CHAT_TOKEN } from './literals.ts';
import type { Row } from './source-window.ts';

/** Monospaced columns that a phone shows without wrapping. An estimate: it varies by device. */
const PHONE_COLUMNS = 42;
const GUTTER = '  ';
/** A longer heading or link target is in the first row alone, or a table could far outgrow its source. */
const LONGEST_REPEATED_LABEL = 80;

/** A code span, an escaped character, or the pipe that ends a cell. */
const CELL_SYNTAX = /(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)|\\.|\|/g;
/** `CELL_SYNTAX` for a row that is still arriving, where a code span may not be closed yet. */
const GROWING_CELL_SYNTAX = new RegExp(`${CELL_SYNTAX.source}|\`.*`, 'g');
const FORMULA = /(?<!\w)\$(?!\s)[^$]{1,390}(?<!\s)\$(?!\w)|\\\(.{1,390}?\\\)/;
const FORMULA_CELL_SYNTAX = new RegExp(`${FORMULA.source}|${CELL_SYNTAX.source}`, 'g');
const PADDED_PIPE = /\s\||\|\s/;
const PIPES = /\\.|\|/g;

/** Each line of a code block takes its own direction, so these would mirror some rows' columns. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]|[\ud802\ud803\ud83a\ud83b]/;
/** Text that keeps a table out of a code block: right-to-left scripts, URLs and chat tokens. */
const PROSE_ONLY = new RegExp(`${RIGHT_TO_LEFT.source}|https?://\\S|${CHAT_TOKEN.source}`);

/** A cell's lines. There is one, unless the cell has a `<br>`. */
export type Cell = readonly (readonly Span[])[];
/** Each column's width, or `undefined` where the table cannot be aligned. */
export type Widths = readonly number[] | undefined;

/** The index of the next pipe that ends a cell, or -1. */
function cellEnd(text: string, from: number, syntax: RegExp | undefined): number {
  if (!syntax) return text.indexOf('|', from);
  syntax.lastIndex = from;
  let match = syntax.exec(text);
  while (match && match[0] !== '|') match = syntax.exec(text);
  return match?.index ?? -1;
}

/** Without `syntax`, every pipe ends a cell. */
function split({ text, start }: Row, syntax?: RegExp): Row[] {
  const cells: Row[] = [];
  for (let from = 0; from <= text.length;) {
    const pipe = cellEnd(text, from, syntax);
    const to = pipe < 0 ? text.length : pipe;
    const cell = text.slice(from, to).trimStart();
    const isOutsidePipes = cell === '' && (from === 0 || pipe < 0);
    if (!isOutsidePipes) cells.push({ text: cell.trimEnd(), start: start + to - cell.length });
    from = to + 1;
  }
  return cells;
}

/** A pipe in a code span is text, unless stray backticks would then swallow a column. */
function splitAroundCode(row: Row, columns: number, growing: boolean): Row[] {
  if (!row.text.includes('`')) return split(row, row.text.includes('\\') ? PIPES : undefined);
  if (growing) return split(row, GROWING_CELL_SYNTAX);
  const cells = split(row, CELL_SYNTAX);
  if (cells.length >= columns) return cells;
  const plain = split(row, PIPES);
  return plain.length === columns ? plain : cells;
}

/**
 * A pipe in a formula is part of it, as in `$P(A|B)$`, if the row then has the right number of cells.
 * It is also if the row has spaces beside its pipes, and the formula has none beside its own.
 */
export function splitRow(row: Row, columns: number, growing: boolean): Row[] {
  const cells = splitAroundCode(row, columns, growing);
  if (!FORMULA.test(row.text)) return cells;
  const fewer = split(row, FORMULA_CELL_SYNTAX);
  if (fewer.length >= cells.length) return cells;
  const isSpacedApart =
    PADDED_PIPE.test(row.text) && !fewer.some(({ text }) => PADDED_PIPE.test(text));
  return fewer.length === columns || isSpacedApart ? fewer : cells;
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
    const lines = parseInline([cell], context, growing && index === cells.length - 1);
    if (lines.length === 1) return lines[0]?.spans.length ? [lines[0].spans] : [];
    return lines
      .map(({ spans }) => spans)
      .filter((spans) => spans.some(({ text }) => !isBlank(text)));
  });
}

/** Lines as one, with `separator` between them. */
export function joined(lines: Cell, separator: string): readonly Span[] {
  if (lines.length === 1) return lines[0] ?? [];
  return lines.flatMap((spans, index) =>
    index > 0 && spans[0] ? [addedSpan(separator, spans[0].start), ...spans] : spans,
  );
}

/**
 * A row as one line, with a space after each cell that has text, and where each cell starts. Cells
 * past the most that the dialect draws stay in the last, behind their pipes.
 */
export function cellsAsLine(
  cells: readonly Cell[],
  mostColumns: number,
): { spans: Span[]; starts: number[] } {
  const spans: Span[] = [];
  const starts: number[] = [];
  for (const [column, cell] of cells.entries()) {
    const own = joined(cell, '\n');
    const place = Math.min(column, mostColumns - 1);
    const isSurplus = (starts[place] ?? Infinity) < Infinity;
    if (!isSurplus) starts[place] = own[0]?.start ?? Infinity;
    const last = spans.at(-1);
    if (last && own.length > 0) spans.push(addedSpan(isSurplus ? ' | ' : ' ', last.end));
    for (const span of own) spans.push(span);
  }
  return { spans, starts };
}

/** Whether a cell would lose something that it means in a code block. */
function needsProse({ text, style }: Span): boolean {
  return (style & (LINK | STRIKE)) !== 0 || (style & CODE ? RIGHT_TO_LEFT : PROSE_ONLY).test(text);
}

/** How much of each column's padding goes on the left. */
export function parseAlignments(delimiterRow: Row | undefined): number[] {
  return (delimiterRow ? split(delimiterRow) : []).map(({ text }) => {
    if (!text.endsWith(':')) return 0;
    return text.startsWith(':') ? 0.5 : 1;
  });
}

/** The columns' widths with one more row, or undefined if the table can no longer be aligned. */
export function widen(widths: Widths, cells: readonly Cell[]): Widths {
  if (!widths) return undefined;
  let wider = widths;
  for (let column = 0, cell; (cell = cells[column]); column++) {
    const spans = cell[0] ?? [];
    const text = textOf(spans);
    if (cell.length > 1 || text.length > PHONE_COLUMNS * 8 || spans.some(needsProse))
      return undefined;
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
    const text = textOf(cell[0] ?? []);
    const padding = (widths[column] ?? 0) - displayWidth(text);
    const left = Math.floor(padding * (alignments[column] ?? 0));
    return ' '.repeat(left) + text + ' '.repeat(padding - left);
  });
  return padded.join(GUTTER).trimEnd();
}

export function headerRule(widths: readonly number[]): string {
  return widths.map((width) => '─'.repeat(width)).join(GUTTER);
}

/** A row's cells as `Heading: cell`. The first row names every column, even where it has no cell. */
export function labelledRow(
  header: readonly Cell[],
  cells: readonly Cell[],
  { start, isFirst }: { start: number; isFirst: boolean },
): Cell[] {
  const labelled: Cell[] = [];
  const columns = Math.max(cells.length, isFirst ? header.length : 0);
  let at = start;
  for (let column = 0; column < columns; column++) {
    const cell = cells[column] ?? [];
    const [first = []] = cell;
    const [heading = []] = header[column] ?? [];
    const { length } = textOf(heading);
    at = first[0]?.start ?? at;
    if (length > 0 && (isFirst || (cell.length > 0 && length <= LONGEST_REPEATED_LABEL))) {
      const label = heading.map(({ text, style, href }) =>
        isFirst || href.length <= LONGEST_REPEATED_LABEL
          ? { text, style, href, start: at, end: at }
          : addedSpan(text, at, style & ~LINK),
      );
      const colon = /[:：]$/.test(heading.at(-1)?.text ?? '') ? '' : ':';
      const gap = colon + (cell.length > 0 ? ' ' : '');
      labelled.push([[...label, ...(gap ? [addedSpan(gap, at)] : []), ...first], ...cell.slice(1)]);
    } else if (cell.length > 0) {
      labelled.push(cell);
    }
    at = cell.at(-1)?.at(-1)?.end ?? at;
  }
  return labelled;
}

/** The header of a wide table that has no rows. */
export function headerAlone(header: readonly Cell[]): readonly Span[] {
  return joined(
    header.flat().map((spans) => withStyle(spans, BOLD)),
    ' · ',
  );
}
