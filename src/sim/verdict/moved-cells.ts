import stringWidth from 'string-width';
import { partitionPoint, type Range } from '../../core/range.ts';
import { skip } from '../markup/scan.ts';
import { blocksIn, rangeOf } from '../rich-text.ts';
import type { Alignment } from './alignment.ts';
import type { Alteration } from './alterations.ts';
import type { ExpectedTable } from './expected.ts';
import { CUT, INVISIBLE } from './gap.ts';
import type { Pairing } from './pairing.ts';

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

const BETWEEN_CELLS = /(?:[^\S\n\f]|[|│┃║])*/y;
const BAR = /[|│┃║]/g;
const LONGEST_LINE = 1000;
/** Bots pad by either. */
const MEASURES = [(text: string): number => text.length, stringWidth];

class MovedCells {
  readonly #pairing: Pairing;
  /** By offset of the source: that of its letter in the chat, or 0. */
  readonly #shownAt: Int32Array;
  /** In the chat and in order: code, and the tables that a rich message draws. */
  readonly #code: Range[] = [];
  readonly #drawn: Range[] = [];

  constructor({ pages }: Alignment, pairing: Pairing) {
    const { source, froms, ats, inChat } = pairing;
    this.#pairing = pairing;
    this.#shownAt = new Int32Array(source.length);
    for (let pair = 1; pair < froms.length - 1; pair++)
      this.#shownAt[froms[pair] ?? 0] = ats[pair] ?? 0;
    for (const { start: page, content } of pages) {
      const placed = ({ start, end }: Range): Range => ({
        start: inChat[page + start] ?? 0,
        end: inChat[page + end] ?? 0,
      });
      for (const entity of content.entities)
        if (entity.type === 'pre' || entity.type === 'code')
          this.#code.push(placed(rangeOf(entity)));
      for (const block of blocksIn(content.blocks))
        if (block.type === 'table') this.#drawn.push(placed(block));
    }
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
    return this.#shownAt.subarray(start, end).find((at) => at > 0);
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
    let isMoved: boolean;
    if (hasBars) {
      isMoved =
        barsBefore(line, cell.start) === barsBefore(header, heading.start) &&
        barsBefore(line, Infinity) > 0 &&
        this.#opensWithPipe(heads) === this.#opensWithPipe(row);
    } else {
      const own = header.cells.find(({ column }) => column === cell.column);
      const places = MEASURES.map((measure) => {
        const place = ({ text }: Line, { start, end }: Range): Range => ({
          start: measure(text.slice(0, start)),
          end: measure(text.slice(0, end)),
        });
        const shown = place(line, cell);
        return {
          isAligned: linesUp(shown, place(header, heading)),
          isUnderOwn: own !== undefined && overlap(shown, place(header, own)),
        };
      });
      isMoved =
        covers(this.#code, line.start + cell.start) &&
        places.some(({ isAligned }) => isAligned) &&
        !places.some(({ isUnderOwn }) => isUnderOwn);
    }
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
      cause: 'The chat has a cell in another column',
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
