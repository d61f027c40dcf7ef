import stringWidth from 'string-width';
import { partitionPoint, type Range } from '../../core/range.ts';
import { rangesOf } from '../markup/scan.ts';
import type { Expected } from './expected.ts';
import { linesOf, spanOf, type Line } from './markdown-lines.ts';
import { readWords } from './words.ts';

// A table that is drawn as text may wrap its cells, so that a line mixes the words of its columns.
// Where some lines, read column by column, have just the letters of one of the source's rows, they
// are rewritten as one line of the same length. The comparison then goes on as for any table.
//
//   │ Tea │ Hot and │ Sold   │      │Tea│Hot and sweet│Sold daily│
//   │     │ sweet   │ daily  │  →
//
// Lines that lack a word match no row, and stay as they are. A rewritten line keeps its empty cells, so
// moved-cells.ts can still tell a cell that stands in another column.

/** The text that one line has of a cell. The range is in bars, or else in the columns of a terminal. */
interface Fragment extends Range {
  text: string;
}

interface GridLine extends Line {
  /** What parts its cells, unless spaces do. */
  bar: string | undefined;
  fragments: Fragment[];
  letters: number;
}

/** A row of the source. `typed` has its cells with their markup and without. */
interface Row {
  typed: string;
  isHeader: boolean;
}

interface DrawnRow extends Row {
  lines: GridLine[];
}

const BAR = /[│┃║]/;
const PARTED = /[│┃║|]|\S(?:\s\s|\t)\s*\S/;
const RULE = /^[\s|+:=\u2500-\u257f-]*$/;
const BETWEEN_SPACES = /\S+(?: \S+)*/g;
const LONGEST_LINE = 1000;
const MOST_LINES = 40;

const lettersOf = (text: string): string => readWords(text).letters;

/** A row's letters, cell by cell. */
function keyOf(cells: readonly string[]): string {
  return cells.map(lettersOf).filter(Boolean).join('|');
}

function spacedFragmentsOf(line: string): Fragment[] {
  let column = 0;
  let done = 0;
  return rangesOf(BETWEEN_SPACES, line).map((range) => {
    const text = line.slice(range.start, range.end);
    const start = column + range.start - done;
    // stringWidth is slow, even for ASCII.
    column = start + (/[^ -~]/.test(text) ? stringWidth(text) : text.length);
    done = range.end;
    return { text, start, end: column };
  });
}

function gridLineOf(line: Line): GridLine {
  const { text } = line;
  const bar = BAR.exec(text)?.[0] ?? (text.includes('|') ? '|' : undefined);
  const fragments = bar
    ? text
        .split(bar === '|' ? bar : BAR)
        .map((cell, start) => ({ text: cell.trim(), start, end: start + 1 }))
    : spacedFragmentsOf(text);
  return { bar, fragments, letters: lettersOf(text).length, ...line };
}

/** By line: how it is parted, if it has several cells or goes on from a line that has. */
function gridOf(lines: readonly Line[]): (GridLine | undefined)[] {
  let isInGrid = false;
  return lines.map((line) => {
    const { text } = line;
    isInGrid = text.length <= LONGEST_LINE && !RULE.test(text) && (isInGrid || PARTED.test(text));
    return isInGrid ? gridLineOf(line) : undefined;
  });
}

/** Where the columns are. Fragments that overlap share one. */
function columnsOf(lines: readonly GridLine[]): Range[] {
  const columns: Range[] = [];
  const fragments = lines.flatMap((line) => line.fragments).sort((a, b) => a.start - b.start);
  for (const { start, end } of fragments) {
    const last = columns.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else columns.push({ start, end });
  }
  return columns;
}

/** The texts in each column, from top to bottom. */
function cellsOf(lines: readonly GridLine[], columns: readonly Range[]): string[][] {
  const cells = columns.map((): string[] => []);
  for (const { start, text } of lines.flatMap((line) => line.fragments)) {
    if (text !== '') cells[partitionPoint(columns, ({ end }) => end <= start)]?.push(text);
  }
  return cells;
}

/** A cell's text on one line. A word that `typed` has whole may have been cut at the cell's edge. */
function joined(texts: readonly string[], typed: string): string {
  return texts.reduce((before, text) => {
    const tail = before.slice(before.lastIndexOf(' ') + 1);
    const [head] = text.split(' ', 1);
    const wasCut = typed.includes(`${tail}${head}`) && !typed.includes(`${tail} ${head}`);
    return before === '' || wasCut ? before + text : `${before} ${text}`;
  }, '');
}

export class WrappedCells {
  /** By `keyOf`, with or without their markup. */
  readonly #rows = new Map<string, Row>();
  readonly #letterCounts = new Set<number>();

  constructor({ text, tables }: Expected) {
    for (const { rows } of tables) {
      for (const row of rows) {
        const plain = row.map((cell) => cell.text);
        const marked = row.map(({ start, end }) => text.slice(start, end));
        const found = { typed: [...plain, ...marked].join('\n'), isHeader: row === rows[0] };
        for (const key of [keyOf(plain), keyOf(marked)]) {
          this.#rows.set(key, found);
          this.#letterCounts.add(key.replaceAll('|', '').length);
        }
      }
    }
  }

  /** A message's text in which each table that wraps a cell has its rows on one line each. */
  unwrap(text: string): string {
    if (this.#rows.size === 0) return text;
    let unwrapped = '';
    for (const rows of this.#tablesIn(text)) {
      if (rows.every(({ lines }) => lines.length === 1)) continue;
      const columns = columnsOf(rows.flatMap(({ lines }) => lines));
      for (const { lines, typed } of rows) {
        const { start, end } = spanOf(lines);
        const cells = cellsOf(lines, columns).map((texts) => joined(texts, typed));
        const line = cells.join(lines[0]?.bar ?? '│');
        if (line.length > end - start) continue;
        unwrapped += text.slice(unwrapped.length, start) + line.padEnd(end - start);
      }
    }
    return unwrapped + text.slice(unwrapped.length);
  }

  /** A table ends at the next header, or at a line with words that are of no row. */
  #tablesIn(text: string): DrawnRow[][] {
    const lines = linesOf(text);
    const grid = gridOf(lines);
    const tables: DrawnRow[][] = [];
    let table: DrawnRow[] | undefined;
    for (let first = 0; first < lines.length;) {
      const row = this.#rowAt(grid, first);
      if (row && table && !row.isHeader) table.push(row);
      else if (row) tables.push((table = [row]));
      else if (/[\p{L}\p{N}]/u.test(lines[first]?.text ?? '')) table = undefined;
      first += row?.lines.length ?? 1;
    }
    return tables;
  }

  #rowAt(all: readonly (GridLine | undefined)[], first: number): DrawnRow | undefined {
    const { bar, fragments = [] } = all[first] ?? {};
    if (fragments.length < 2) return undefined;
    const lines: GridLine[] = [];
    let letters = 0;
    for (const line of all.slice(first, first + MOST_LINES)) {
      if (!line || line.bar !== bar) return undefined;
      lines.push(line);
      letters += line.letters;
      // A wrapped row may end in a line that has only symbols.
      const next = all[first + lines.length];
      const goesOn = lines.length > 1 && next?.letters === 0 && next.bar === bar;
      if (goesOn || !this.#letterCounts.has(letters)) continue;
      const cells = cellsOf(lines, columnsOf(lines));
      const row = this.#rows.get(keyOf(cells.map((texts) => texts.join(' '))));
      if (row) return { lines, ...row };
    }
    return undefined;
  }
}
