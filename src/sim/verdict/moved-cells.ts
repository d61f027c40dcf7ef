import stringWidth from 'string-width';
import { partitionPoint, type Range } from '../../core/range.ts';
import { skip } from '../markup/scan.ts';
import { blocksIn } from '../rich-text.ts';
import type { Alignment } from './alignment.ts';
import type { Alteration } from './alterations.ts';
import type { ExpectedTable } from './expected.ts';
import { CUT, INVISIBLE } from './gap.ts';
import { rangeInChat, type Pairing } from './pairing.ts';

// A bot that drops a table's empty cells shows every word, but some under the wrong heading. Where
// the table is drawn as text, that is certain if the nth cell with text has the place or the label
// of the nth heading with text, although they are in different columns.

type Row = ExpectedTable['rows'][number];

/** A cell with text. The range is where its line of the chat has it. */
interface Cell extends Range {
  column: number;
}

/** A row that the chat has on one line, which starts at `start`. */
interface Line {
  start: number;
  text: string;
  cells: Cell[];
}

export const MOVED_CELL = 'The chat has a cell in another column';

const BETWEEN_CELLS = /(?:[^\S\n\f]|[|│┃║])*/y;
const BAR = /[|│┃║]/g;
const LONGEST_LINE = 1000;

type Measure = (text: string) => number;
/** Bots pad cells by their length, or by their width in a terminal. */
const MEASURES: Measure[] = [(text) => text.length, stringWidth];

class MovedCells {
  readonly #pairing: Pairing;
  /** In the chat and in order: the tables that a rich message draws. */
  readonly #drawn: Range[];

  constructor({ pages }: Alignment, pairing: Pairing) {
    this.#pairing = pairing;
    this.#drawn = pages.flatMap((page) =>
      blocksIn(page.content.blocks)
        .filter(({ type }) => type === 'table')
        .map((block) => rangeInChat(pairing, page, block)),
    );
  }

  in({ rows: [heads = [], ...rows] }: ExpectedTable): Alteration[] {
    const header = this.#lineOf(heads);
    const messageEnd = header ? this.#pairing.chat.indexOf(CUT, header.start) : 0;
    return rows.flatMap((row) => {
      const line = header && this.#lineOf(row);
      const isBelow = line && line.start > header.start && line.start < messageEnd;
      return isBelow ? this.#underHeading(heads, header, row, line) : this.#afterLabel(heads, row);
    });
  }

  /** Where the chat has the first letter of a range of the source. */
  #find({ start, end }: Range): number | undefined {
    return this.#pairing.shownAt.subarray(start, end).find((at) => at > 0);
  }

  /** The chat's line from its start up to `at`. */
  #before(at: number): string {
    const text = this.#pairing.chat.slice(Math.max(0, at - LONGEST_LINE), at);
    return text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf(CUT)) + 1);
  }

  /** Nothing, unless a line has just the row's cells, with spaces and bars between them. */
  #lineOf(row: Row): Line | undefined {
    const letter = this.#find({ start: row[0]?.start ?? 0, end: row.at(-1)?.end ?? 0 });
    if (letter === undefined || covers(this.#drawn, letter)) return undefined;
    const start = letter - this.#before(letter).length;
    const [text = ''] = this.#pairing.chat.slice(start, start + LONGEST_LINE).split(/[\n\f]/, 1);
    const cells: Cell[] = [];
    let at = skip(BETWEEN_CELLS, text, 0);
    for (const [column, cell] of row.entries()) {
      const own = cell.text.replace(INVISIBLE, '');
      if (own === '') continue;
      if (text.slice(at, at + own.length).toUpperCase() !== own.toUpperCase()) return undefined;
      cells.push({ column, start: at, end: at + own.length });
      at = skip(BETWEEN_CELLS, text, at + own.length);
    }
    return at === text.length ? { start, text, cells } : undefined;
  }

  #underHeading(heads: Row, header: Line, row: Row, line: Line): Alteration[] {
    const nth = line.cells.findIndex(({ column }, index) => column !== header.cells[index]?.column);
    const [cell, heading] = [line.cells[nth], header.cells[nth]];
    if (!cell || !heading) return [];
    const barsBefore = ({ text }: Line, at: number): number =>
      text.slice(0, at).match(BAR)?.length ?? 0;
    const hasBars =
      barsBefore(header, Infinity) > heads.flatMap(({ text }) => text.match(BAR) ?? []).length;
    const isMoved = hasBars
      ? barsBefore(line, cell.start) === barsBefore(header, heading.start) &&
        barsBefore(line, Infinity) > 0 &&
        this.#opensWithPipe(heads) === this.#opensWithPipe(row)
      : isSpacedUnder(header, line, nth);
    return isMoved ? moved(heads, row, cell.column, heading.column, line.start + cell.start) : [];
  }

  /** A table that is shown as typed has its outer pipes only where its source has them. */
  #opensWithPipe([first]: Row): boolean {
    const start = first?.start ?? 0;
    return /\|[ \t]*$/.test(this.#pairing.source.slice(Math.max(0, start - 100), start));
  }

  /** A cell that follows `Heading: `, where that is the heading of an empty cell before it. */
  #afterLabel(heads: Row, row: Row): Alteration[] {
    const empty = row.findIndex(({ text }, column) => text === '' && heads[column]?.text);
    const column = row.findIndex(({ text }, index) => index > empty && text !== '');
    const cell = row[column];
    const at = empty >= 0 && cell ? this.#find(cell) : undefined;
    if (at === undefined || covers(this.#drawn, at)) return [];
    const before = this.#before(at);
    const follows = (index: number): boolean => before.endsWith(`${heads[index]?.text}: `);
    const isOwn = !!heads[column]?.text && follows(column);
    return follows(empty) && !isOwn ? moved(heads, row, column, empty, at) : [];
  }
}

function covers(ranges: readonly Range[], at: number): boolean {
  return at < (ranges[partitionPoint(ranges, ({ start }) => start <= at) - 1]?.end ?? 0);
}

function overlap(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/**
 * Whether spaces alone put a line's nth cell under the nth heading and not under its own. Padded cells
 * line up with their heading. Others have the same spaces before them, so nothing marks an empty cell.
 */
function isSpacedUnder(header: Line, line: Line, nth: number): boolean {
  const [cell, heading] = [line.cells[nth], header.cells[nth]];
  if (!cell || !heading) return false;
  const spacesBefore = ({ text, cells }: Line): string =>
    text.slice(cells[nth - 1]?.end ?? 0, cells[nth]?.start);
  const own = header.cells.find(({ column }) => column === cell.column);
  const spaces = spacesBefore(header);
  // More spaces than two may be the room for an empty heading, which is then the cell's own.
  const isSpacedAlike = spacesBefore(line) === spaces && (own !== undefined || spaces.length <= 2);
  // A tab has no certain width.
  if (line.text.includes('\t')) return isSpacedAlike;
  const placeOf = ({ text }: Line, { start, end }: Range, measure: Measure): Range => ({
    start: measure(text.slice(0, start)),
    end: measure(text.slice(0, end)),
  });
  const stands = (relation: typeof overlap, other: Cell | undefined): boolean =>
    other !== undefined &&
    MEASURES.some((by) => relation(placeOf(line, cell, by), placeOf(header, other, by)));
  return (isSpacedAlike || stands(linesUp, heading)) && !stands(overlap, own);
}

/** On the left, on the right or in the middle. */
function linesUp(a: Range, b: Range): boolean {
  return a.start === b.start || a.end === b.end || Math.abs(a.start + a.end - b.start - b.end) <= 1;
}

function moved(heads: Row, row: Row, from: number, to: number, at: number): Alteration[] {
  const cell = row[from];
  if (!cell) return [];
  const under = (column: number): string =>
    `${cell.text} (under ${heads[column]?.text || 'no heading'})`;
  return [
    {
      kind: 'altered',
      cause: MOVED_CELL,
      source: { start: cell.start, end: cell.end },
      chat: { start: at, end: at + 1 },
      diff: { source: under(from), chat: under(to) },
    },
  ];
}

export function movedCellsOf(alignment: Alignment, pairing: Pairing): Alteration[] {
  const tables = alignment.source.expected.tables.filter(({ rows }) =>
    rows.some((row) => row.some(({ text }) => text === '')),
  );
  if (tables.length === 0) return [];
  const cells = new MovedCells(alignment, pairing);
  return tables.flatMap((table) => cells.in(table));
}
