import { endsMidRow, resumedIn, type LeafBlock, type BlockJob } from './parse-state.ts';
import { isBlank } from './characters.ts';
import { addedSpan, BOLD, BULLET, createLine, sourceSpan, withStyle } from './document.ts';
import type { CodeBlock, Line, Span } from './document.ts';
import { parseInline, type InlineLine } from './inline.ts';
import type { Row } from './source-window.ts';
import {
  alignedRow,
  cellsAsLine,
  headerAlone,
  headerRule,
  joined,
  labelledRow,
  parseAlignments,
  parseRow,
  splitRow,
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
  /** Text that stands before the header on its row. */
  caption: InlineLine[];
  /** Where the source of the header starts. */
  start: number;
  header: TableRow;
  body: TableRow[];
  alignments: number[];
  widths: Widths;
  /** The dialect draws it, so its rows keep their cells. */
  isDrawn: boolean;
}

type RowWriter = (row: TableRow) => void;

/** Takes `Prices:` off `Prices: | a | b |`, where it would be one heading too many. */
function takeCaption([header, delimiter]: Row[], columns: number): Row | undefined {
  const pipe = header?.text.indexOf('|') ?? -1;
  if (!header || !delimiter?.text.trimStart().startsWith('|')) return undefined;
  const { text, start } = header;
  const rest = { text: text.slice(pipe), start: start + pipe };
  if (pipe <= 0 || text.slice(0, pipe).trim() === '') return undefined;
  if (splitRow(header, columns, false).length !== columns + 1) return undefined;
  if (splitRow(rest, columns, false).length !== columns) return undefined;
  Object.assign(header, rest);
  return { text: text.slice(0, pipe).trimEnd(), start };
}

function parseTable(job: BlockJob, block: LeafBlock, knownWidths: Widths): Table | undefined {
  const sources = job.window.rowsOf(block.content, block.row);
  const alignments = parseAlignments(sources[1]);
  const captionRow = takeCaption(sources, alignments.length);
  const caption = captionRow ? parseInline([captionRow], job.inline, false) : [];
  const rows: TableRow[] = [];
  let widths = knownWidths;
  let isDrawn = false;
  for (const [index, source] of sources.entries()) {
    if (index === 1) continue;
    const growing = index === sources.length - 1 && endsMidRow(job, block);
    const parsed = parseRow(source, alignments.length, job.inline, growing);
    const cells = index === 0 ? parsed.map((cell) => [joined(cell, ' ')]) : parsed;
    rows.push({ row: block.row + index, source, cells, widthsBefore: widths });
    if (index === 0) isDrawn = cells.length <= (job.options.draws?.tableColumns ?? -1);
    if (!isDrawn) widths = widen(widths, cells);
  }
  const header = rows.shift();
  if (!header) return undefined;
  const start = captionRow ? header.source.start : job.window.startOf(header.row);
  return { caption, start, header, body: rows, alignments, widths, isDrawn };
}

function alignedSpans({ alignments }: Table, widths: readonly number[], row: TableRow): Span[] {
  const { start, text } = row.source;
  return [sourceSpan(alignedRow(row.cells, widths, alignments), start, start + text.length)];
}

/** Writes the header, and gives the function that writes a row. */
function startAligned(job: BlockJob, table: Table, widths: readonly number[]): RowWriter {
  const { out, window } = job;
  const { start } = table;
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

/** Writes the header, unless it is blank, and gives the function that writes a row. */
function startDrawn({ out, window, options }: BlockJob, table: Table): RowWriter {
  const { start } = table;
  const columns = options.draws?.tableColumns ?? 0;
  const alignments = table.header.cells.map((_, column) => table.alignments[column] ?? 0);
  const header: Line[] = [];
  const code: CodeBlock = { start, language: '', header };
  const { spans, starts } = cellsAsLine(table.header.cells, columns);
  if (spans.some(({ text }) => !isBlank(text))) {
    const parts = { start, code, cells: { starts, alignments, isHeader: true } };
    header.push(createLine(spans, parts));
    if (!out.isPast(table.header.row)) out.add(spans, parts);
  }
  return ({ row, cells }) => {
    const line = cellsAsLine(cells, columns);
    const own = { starts: line.starts, alignments, isHeader: false };
    out.add(line.spans, { start: window.startOf(row), code, cells: own });
  };
}

/** Each row's first cell is its title, and the others are a list under it. */
function startLabelled({ out, window }: BlockJob, table: Table): RowWriter {
  const { header, body } = table;
  const addLines = (lines: Cell): void => {
    for (const spans of lines) out.add(spans, { start: spans[0]?.start });
  };
  if (body.length === 0) out.add(headerAlone(header.cells), { start: table.start });
  return (row) => {
    const isFirst = row === body[0];
    const start = isFirst ? table.start : window.startOf(row.row);
    if (!isFirst) out.addBlank();
    const [title, ...others] = labelledRow(header.cells, row.cells, { start, isFirst });
    if (!title) return;
    const role = others.length > 0 ? 'lead-in' : 'text';
    out.add(withStyle(title[0] ?? [], BOLD), { start, role });
    addLines(title.slice(1));
    for (const cell of others) {
      out.openItem(BULLET, row.row);
      addLines(cell);
      out.closeItem();
    }
  };
}

function startRows(job: BlockJob, table: Table): RowWriter {
  if (table.isDrawn) return startDrawn(job, table);
  return table.widths ? startAligned(job, table, table.widths) : startLabelled(job, table);
}

function writeCaption({ out, window }: BlockJob, caption: InlineLine[], row: number): void {
  if (out.isPast(row)) return;
  for (const { spans, start } of caption) {
    out.add(spans, { start: start ?? window.startOf(row), role: 'lead-in' });
  }
}

/** Gives false if new rows changed the layout of those before the checkpoint. */
export function writeTable(job: BlockJob, block: LeafBlock): boolean {
  const { out, window, containers } = job;
  const within = resumedIn(job, block);
  const resumed = within?.type === 'table' ? within : undefined;
  const table = parseTable(job, block, resumed ? resumed.widthsBefore : []);
  if (!table) return true;
  const { widths, body } = table;
  if (resumed && String(resumed.widthsShown) !== String(widths)) return false;

  writeCaption(job, table.caption, block.row);
  out.flushMarker();
  const writeRow = startRows(job, table);
  for (const row of body) {
    if (out.isPast(row.row)) continue;
    const offset = window.startOf(row.row);
    if (row === body.at(-1) && row.row > block.row + PRELUDE_ROWS && out.wantsCheckpoint(offset)) {
      const prelude = containers.prelude(block.row, window.rowsFrom(block.row, PRELUDE_ROWS));
      out.checkpoint(offset, offset + 1, prelude, {
        type: 'table',
        start: window.startOf(block.row),
        widthsBefore: row.widthsBefore,
        widthsShown: widths,
      });
    }
    writeRow(row);
  }
  return true;
}
