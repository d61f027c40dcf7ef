import type { Range } from '../../core/range.ts';
import { piecesByStart, plainText, type Expected } from './expected.ts';
import { readInline, type InlineContext } from './markdown-inline.ts';
import { skipMarkers, spanOf, type Line } from './markdown-lines.ts';

// Reads a table's cells. All that lies between two cells with text is one divider, which a bot may
// draw as it likes, or replace with the heading of the next cell's column.

const CELL_PIPE = /\\.|\|/g;
const CELL_PIPE_OUTSIDE_CODE = /\\.|(?<!`)(`{1,9})(?!`).{1,500}?(?<!`)\1(?!`)|\|/g;
const CELL_PIPE_OUTSIDE_FORMULAS = new RegExp(
  String.raw`(?<!\w)\$(?!\s)[^$]{1,390}(?<!\s)\$(?!\w)|\\\(.{1,390}?\\\)|${CELL_PIPE_OUTSIDE_CODE.source}`,
  'g',
);
const PADDED_PIPE = /\s\||\|\s/;

/**
 * A pipe in a code span parts cells only if the row has too few without it. A pipe in a formula parts
 * none if the row is right without it, or if it alone has no space beside it.
 */
function cellsOf({ text, start }: Line, columns = 0): Range[] {
  const from = skipMarkers(text);
  const splitBy = (pattern: RegExp): Range[] => {
    const pipes = [...text.matchAll(pattern)].filter(([token]) => token === '|');
    const cells = [from - 1, ...pipes.map(({ index }) => index)].map((before, nth) => {
      const cell = text.slice(before + 1, pipes[nth]?.index);
      const first = start + before + 1 + cell.length - cell.trimStart().length;
      return { start: first, end: first + cell.trim().length };
    });
    return cells.filter((cell, nth) => cell.end > cell.start || (nth > 0 && nth < pipes.length));
  };
  const cells = splitBy(CELL_PIPE_OUTSIDE_CODE);
  const fewer = /\$|\\\(/.test(text) ? splitBy(CELL_PIPE_OUTSIDE_FORMULAS) : cells;
  if (fewer.length < cells.length) {
    const isPadded = (cell: Range): boolean =>
      PADDED_PIPE.test(text.slice(cell.start - start, cell.end - start));
    if (fewer.length === columns || (PADDED_PIPE.test(text) && !fewer.some(isPadded))) return fewer;
  }
  return cells.length < columns ? splitBy(CELL_PIPE) : cells;
}

const hasText = ({ start, end }: Range): boolean => end > start;

function addDividers(
  { pieces }: Expected,
  table: Range,
  [heads = [], ...rows]: readonly Range[][],
  labels: readonly string[],
): void {
  let divider = { start: table.start, labels: new Set<string>() };
  const close = (end: number): void => {
    pieces.push({ kind: 'divider', start: divider.start, end, labels: [...divider.labels] });
  };
  for (const cells of [heads, ...rows]) {
    for (const [column, cell] of cells.entries()) {
      if (cells !== heads) divider.labels.add(labels[column] ?? '');
      if (!hasText(cell)) continue;
      close(cell.start);
      divider = { start: cell.end, labels: new Set() };
    }
  }
  close(table.end);
}

/** Adds the table in `lines`. `breaksOffAt` is where the stream broke off, and infinite if it did not. */
export function readTable(
  expected: Expected,
  lines: readonly Line[],
  context: InlineContext,
  breaksOffAt: number,
): void {
  const { text, pieces } = expected;
  const [head, rule, ...body] = lines;
  if (!head || !rule) return;
  const columns = cellsOf(rule).length;
  const rows = [head, ...body].map((line) => cellsOf(line, columns));
  const known = pieces.length;
  for (const cells of rows) {
    // One more for the pipe after the row's last cell.
    const isUnfinished = spanOf(cells).end + 1 >= breaksOffAt;
    for (const { start, end } of cells) {
      const cell = text.slice(start, end);
      readInline(expected, cell, start, { isUnfinished, ...context });
      // A pipe is escaped even inside a cell's code.
      for (const { index } of cell.matchAll(/\\\|/g)) {
        pieces.push({ kind: 'optional', start: start + index, end: start + index + 1 });
      }
    }
  }

  const markup = piecesByStart(pieces.slice(known));
  const [first = [], ...grid] = rows.map((cells) =>
    cells.map((cell) => ({ text: plainText(text, markup, cell).trim(), ...cell })),
  );
  // Text before the first pipe may be a title and no column.
  const hasTitle = first.length === columns + 1 && /^[^|]*\|/.exec(rule.text)?.[0].trim() === '|';
  const heads = first.slice(Number(hasTitle));
  const labels = heads.map((cell) => cell.text);
  const { end } = spanOf(lines);
  const start = head.start + skipMarkers(head.text);
  addDividers(expected, { start, end }, rows, labels);

  const filled = new Set(
    grid.flatMap((cells) => cells.flatMap((cell, column) => (hasText(cell) ? column : []))),
  );
  const written = heads.filter(hasText);
  expected.tables.push({
    start: head.start,
    end,
    header: written.length > 0 ? spanOf(written) : { start, end: start },
    // A row's first cell can serve as its title, and a column with nothing in it needs no label.
    labels: labels.filter((_, column) => column > 0 && filled.has(column)),
    rows: [heads, ...grid],
  });
}
