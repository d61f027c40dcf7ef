/** Writes the blocks that are shown as typed: code, formulas, tool calls and tool results. */

import { partitionPoint } from '../range.ts';
import { countMore } from '../words.ts';
import { endsMidRow, resumedIn, type LeafBlock, type BlockJob } from './parse-state.ts';
import { RESULT_MARK } from './block-rules.ts';
import { isBlank } from './characters.ts';
import { addedSpan, shownParts, sourceSpan, textOf } from './document.ts';
import type { CodeBlock, Span } from './document.ts';
import type { FenceShape } from './fence-rules.ts';
import { withoutTrailing } from './inline-rules.ts';
import { parseInline } from './inline.ts';
import { findRowRestart, skippedRowsIn, type VerbatimRows } from './restarts.ts';
import type { Row, SourceWindow } from './source-window.ts';
import { writeParagraph } from './write-paragraph.ts';

/** The first word of a fence's info string, if both platforms can take it for a language. */
const LANGUAGE = /^\s*([\w+#.-]{1,32})(?![\w+#.-])/;
/** What may follow the language: `title="a"`, `{1,3}`, `src/a.ts`. Anything else is code. */
const ATTRIBUTES = /^(?:[\w-]+=|\{[\w.][\w ,.=-]*\}?$|[\w./-]*$)/;
/** Claude Code's screen shows a call as `● Bash(ls *.ts)`, with nothing escaped. */
const SCREEN_CALL = /^\s*\S [\w:.-]+\(/;

function rowSpans({ hasOmissions }: SourceWindow, text: string, start: number): Span[] {
  const span = sourceSpan(text, start);
  return hasOmissions ? shownParts(span) : [span];
}

/**
 * Hands each row after the checkpoint to `write`, up to `shownEnd`, and leaves a restart among them.
 * Gives false if new rows changed the layout of those before the checkpoint.
 */
function writeRows(
  job: BlockJob,
  block: LeafBlock,
  verbatim: VerbatimRows,
  write: (spans: Span[], start: number) => void,
  shownEnd = Infinity,
): boolean {
  const { out, window, from } = job;
  const resumed = resumedIn(job, block);
  if (resumed && 'layout' in resumed && resumed.layout !== verbatim.layout) return false;
  const restart = findRowRestart(job, block, verbatim);
  verbatim.rows.forEach((source, index) => {
    const row = verbatim.firstRow + index;
    if (out.isPast(row)) return;
    const isRestart = row === restart?.row;
    if (row >= shownEnd) return isRestart ? restart.mark(0) : undefined;
    const { text, start } =
      row === window.firstRow && out.continuesLine ? rest(source, from.offset) : source;
    const split = isRestart ? Math.max(restart.offset - start, 0) : 0;
    const before = split > 0 ? rowSpans(window, text.slice(0, split), start) : undefined;
    if (isRestart) restart.mark(before?.length ?? 0);
    const spans = rowSpans(window, text.slice(split), start + split);
    write(before ? before.concat(spans) : spans, window.startOf(row));
  });
  return true;
}

/** The part of a row from an offset in the reply. */
function rest({ text, start }: Row, offset: number): Row {
  return { text: text.slice(offset - start), start: offset };
}

export function writeLiteral({ out, window }: BlockJob, { content, row }: LeafBlock): void {
  window.rowsOf(content, row).forEach(({ text, start }, index) => {
    out.add(rowSpans(window, text, start), { start: window.startOf(row + index) });
  });
}

/** Any part of a row may end a formula or a session, so these restart only between rows. */
function wholeRows(type: 'math' | 'literal', rows: Row[], firstRow: number): VerbatimRows {
  return { type, rows, firstRow, layout: '', keptRows: 1, splitsFrom: Infinity };
}

/** A session at a prompt, or a formula where the dialect draws none. */
export function writeAsTyped(job: BlockJob, block: LeafBlock, type: 'math' | 'literal'): boolean {
  const rows = wholeRows(type, job.window.rowsOf(block.content, block.row), block.row);
  return writeRows(job, block, rows, (spans, start) => job.out.add(spans, { start }));
}

function codeRows({ window }: BlockJob, content: string, firstRow: number): Row[] {
  return content
    ? window.rowsOf(content.endsWith('\n') ? content.slice(0, -1) : content, firstRow)
    : [];
}

function addCode(
  job: BlockJob,
  block: LeafBlock,
  verbatim: VerbatimRows,
  code: CodeBlock,
): boolean {
  const { out } = job;
  const hasStarted = (): boolean => out.lines.at(-1)?.code?.start === code.start;
  out.flushMarker();
  const isWritten = writeRows(job, block, verbatim, (spans, start) => {
    if (hasStarted()) out.add(spans, { start, code });
    else if (!isBlank(textOf(spans))) out.add(spans, { start: code.start, code });
  });
  // Blank rows at the block's end are not a paragraph break after it.
  if (hasStarted()) out.forgetBlanks();
  return isWritten;
}

/** An indented block. */
export function writeCode(job: BlockJob, block: LeafBlock): boolean {
  const { content, row } = block;
  const rows = codeRows(job, content, row);
  return addCode(
    job,
    block,
    { type: 'code_block', rows, firstRow: row, layout: '', keptRows: 1, splitsFrom: row },
    { start: job.window.startOf(row), language: '', header: [] },
  );
}

export function writeMath(job: BlockJob, block: LeafBlock): boolean {
  if (!job.options.draws?.math) return writeAsTyped(job, block, 'math');
  const { content, row } = block;
  const code: CodeBlock = {
    start: job.window.startOf(row),
    language: '',
    header: [],
    isMath: true,
  };
  return addCode(job, block, wholeRows('math', codeRows(job, content, row), row), code);
}

export function writeFence(
  job: BlockJob,
  block: LeafBlock,
  info: string,
  shape: FenceShape,
): boolean {
  const { row } = block;
  const { lead, endsInCloser, isResumable, indent } = shape;
  if (!isResumable && resumedIn(job, block)) return false;
  if (lead) writeParagraph(job, { content: lead, row, endRow: row + 1 });
  const rows = codeRows(job, block.content, row + 1);
  const last = rows.at(-1);
  // Backticks at the very end may be the start of a closing fence.
  if (last && (endsInCloser || endsMidRow(job, block))) {
    last.text = withoutTrailing(endsInCloser ? last.text.trimEnd() : last.text, '`');
  }
  const start = lead ? job.window.endOf(row) : job.window.startOf(row);
  const [named = '', language = ''] = LANGUAGE.exec(info) ?? [];
  const text = info.slice(named.length).trim();
  const isPartOfName = named !== '' && /^[^\s{[]/.test(info.slice(named.length));
  const startsOnFence = !ATTRIBUTES.test(text) && !isPartOfName && !job.out.isPast(row);
  if (startsOnFence) rows.unshift({ text, start: job.window.find(text, row) });
  const firstRow = startsOnFence ? row : row + 1;
  const layout = isResumable ? String(indent) : undefined;
  return addCode(
    job,
    block,
    { type: 'fence', rows, firstRow, layout, keptRows: 1, splitsFrom: row + 1 },
    { start, language, header: [] },
  );
}

function waitsForReader({ window, toolRanges }: BlockJob, { row }: LeafBlock): boolean {
  const range = toolRanges[partitionPoint(toolRanges, ({ end }) => end <= window.startOf(row))];
  return range?.waiting === true && range.start < window.endOf(row);
}

export function writeToolCall(job: BlockJob, block: LeafBlock): void {
  const { out, window, options } = job;
  if (options.toolOutput === 'off' && !waitsForReader(job, block)) return out.addBlank();
  if (SCREEN_CALL.test(block.content)) return writeLiteral(job, block);
  const rows = window.rowsOf(block.content, block.row);
  for (const { row, start, spans } of parseInline(rows, job.inline, endsMidRow(job, block))) {
    out.add(spans, { start: start ?? window.startOf(block.row + row) });
  }
}

export function writeToolResult(job: BlockJob, block: LeafBlock): boolean {
  const { out, window, options } = job;
  const { content, row } = block;
  if (!resumedIn(job, block)) out.toolResults++;
  const isShown = options.toolOutput === 'full';
  if (isShown) out.flushMarker();
  const { rows, indent } = outputRows(window.rowsOf(content, row));
  const count = rows.length + skippedRowsIn(job, block);
  const isLong = count > SHORT_OUTPUT;
  const isFolded = isShown && isLong && options.foldsToolOutput;
  const quote = { start: window.startOf(row), expandable: isLong, literal: true };
  const layout = `${indent} ${isLong}`;
  const isWritten = writeRows(
    job,
    block,
    {
      type: 'tool_result',
      rows,
      firstRow: row,
      layout,
      keptRows: SHORT_OUTPUT + 1,
      splitsFrom: row,
    },
    (spans, start) => out.add(spans, { start, quote }),
    isFolded ? row + SHORT_OUTPUT : isShown ? Infinity : row,
  );
  const start = window.startOf(row + SHORT_OUTPUT);
  if (isFolded) {
    const note = `… ${countMore(count - SHORT_OUTPUT, 'line', options.words)}`;
    out.add([addedSpan(note, start)], { start, quote });
  }
  return isWritten;
}

/** Tool output of more rows than this is collapsed or folded. */
const SHORT_OUTPUT = 10;

/** Claude Code's screen puts a no-break space after the mark. */
const MARK = new RegExp(`^[ \\t]*${RESULT_MARK}[ \\u00a0]{0,2}`);

function leadingSpace(text: string): number {
  return text.search(/[^ \t]|$/);
}

/** A tool's result without its mark, its common indent and the blank rows at its end. */
function outputRows(rows: readonly Row[]): { rows: Row[]; indent: number } {
  const unmarked = rows.map(({ text, start }, index) => ({
    text: index === 0 ? text.replace(MARK, (mark) => ' '.repeat(mark.length)) : text,
    start,
  }));
  const indent = unmarked.reduce(
    (least, { text }) => (isBlank(text) ? least : Math.min(least, leadingSpace(text))),
    Infinity,
  );
  const shown = unmarked
    .slice(0, unmarked.findLastIndex(({ text }) => !isBlank(text)) + 1)
    .map(({ text, start }) => ({ text: text.slice(indent), start: start + indent }));
  return { rows: shown, indent };
}
