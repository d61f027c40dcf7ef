import { endsMidRow, type Block, type BlockJob } from './block-job.ts';
import { addedSpan, createLine, sourceSpan } from './document.ts';
import type { CodeBlock, Line, Span } from './document.ts';
import type { Row } from './source-window.ts';
import {
  alignedRow,
  headerAlone,
  headerRule,
  labelledRow,
  parseAlignments,
  parseRow,
  widen,
  type Cell,
  type Widths,
} from './table.ts';

/** The header, the delimiter row and the first row, which alone names every column. */
const PRELUDE_ROWS = 3;

interface TableRow {
  /** In the window. */
  row: number;
  source: Row;
  cells: Cell[];
  widthsBefore: Widths;
}

interface Table {
  header: TableRow;
  body: TableRow[];
  alignments: number[];
  widths: Widths;
}

type RowWriter = (row: TableRow) => void;

function parseTable(job: BlockJob, block: Block, knownWidths: Widths): Table | undefined {
  const sources = job.window.rowsOf(block.content, block.row);
  const alignments = parseAlignments(sources[1]);
  const rows: TableRow[] = [];
  let widths = knownWidths;
  for (const [index, source] of sources.entries()) {
    if (index === 1) continue;
    const growing = index === sources.length - 1 && endsMidRow(job, block);
    const cells = parseRow(source, alignments.length, job.inline, growing);
    rows.push({ row: block.row + index, source, cells, widthsBefore: widths });
    widths = widen(widths, cells);
  }
  const header = rows.shift();
  return header && { header, body: rows, alignments, widths };
}

function alignedSpans({ alignments }: Table, widths: readonly number[], row: TableRow): Span[] {
  const { start, text } = row.source;
  return [sourceSpan(alignedRow(row.cells, widths, alignments), start, start + text.length)];
}

/** Writes the header, and gives the function that writes a row. */
function startAligned(job: BlockJob, table: Table, widths: readonly number[]): RowWriter {
  const { out, window } = job;
  const start = window.startOf(table.header.row);
  const header: Line[] = [];
  const code: CodeBlock = { start, language: '', header };
  const ruleStart = window.endOf(table.header.row);
  const parts = [
    { spans: alignedSpans(table, widths, table.header), start },
    { spans: [addedSpan(headerRule(widths), ruleStart)], start: ruleStart },
  ];
  for (const part of parts) {
    header.push(createLine(part.spans, { code }));
    if (!out.isPast(table.header.row)) out.add(part.spans, { start: part.start, code });
  }
  return (row) =>
    out.add(alignedSpans(table, widths, row), { start: window.startOf(row.row), code });
}

function startLabelled({ out, window }: BlockJob, { header, body }: Table): RowWriter {
  const tableStart = window.startOf(header.row);
  if (body.length === 0) out.add(headerAlone(header.cells), { start: tableStart });
  return (row) => {
    const isFirst = row === body[0];
    const start = isFirst ? tableStart : window.startOf(row.row);
    if (!isFirst) out.addBlank();
    labelledRow(header.cells, row.cells, { start, isFirst }).forEach((spans, column) => {
      if (spans[0]) out.add(spans, { start: column === 0 ? start : spans[0].start });
    });
  };
}

/** Gives false if new rows changed the layout of those before the checkpoint. */
export function writeTable(job: BlockJob, block: Block): boolean {
  const { out, window, from } = job;
  const resumed = block.row === 0 && from.within?.block === 'table' ? from.within : undefined;
  const table = parseTable(job, block, resumed ? resumed.widthsBefore : []);
  if (!table) return true;
  const { widths, body } = table;
  if (resumed && String(resumed.widthsShown) !== String(widths)) return false;

  out.flushMarker();
  const writeRow = widths ? startAligned(job, table, widths) : startLabelled(job, table);
  for (const row of body) {
    if (out.isPast(row.row)) continue;
    if (row === body.at(-1) && row.row > block.row + PRELUDE_ROWS) {
      const offset = window.startOf(row.row);
      const prelude = window.rangeOf(block.row, PRELUDE_ROWS);
      const { widthsBefore } = row;
      out.checkpoint(offset, offset + 1, {
        block: 'table',
        prelude,
        widthsBefore,
        widthsShown: widths,
      });
    }
    writeRow(row);
  }
  return true;
}
