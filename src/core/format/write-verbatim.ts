/** Writes the blocks that are shown as typed: code, formulas, tool calls and tool results. */

import { countOf } from '../units.ts';
import { endsMidRow, type LeafBlock, type BlockJob } from './parse-state.ts';
import { RESULT_MARK } from './block-rules.ts';
import { isBlank } from './characters.ts';
import { addedSpan, shownParts, sourceSpan } from './document.ts';
import type { CodeBlock, Line, Span } from './document.ts';
import type { FenceShape } from './fence-rules.ts';
import { withoutTrailing } from './inline-rules.ts';
import { parseInline } from './inline.ts';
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

function addRows({ out, window }: BlockJob, rows: Row[], row: number, parts: Partial<Line>): void {
  const { code, quote } = parts;
  rows.forEach(({ text, start }, index) => {
    out.add(rowSpans(window, text, start), {
      start: window.startOf(row + index),
      code,
      quote,
    });
  });
}

export function writeLiteral(job: BlockJob, { content, row }: LeafBlock): void {
  addRows(job, job.window.rowsOf(content, row), row, {});
}

function codeRows({ window }: BlockJob, content: string, firstRow: number): Row[] {
  return content
    ? window.rowsOf(content.endsWith('\n') ? content.slice(0, -1) : content, firstRow)
    : [];
}

/** `opener` is the row of a fence, if parsing can start again inside it. */
function addCode(
  { out, window }: BlockJob,
  rows: Row[],
  firstRow: number,
  code: CodeBlock,
  opener?: number,
): void {
  const { start } = code;
  out.flushMarker();
  rows.forEach(({ text, start: textStart }, index) => {
    const rowStart = window.startOf(firstRow + index);
    if (opener !== undefined && index > 0 && index === rows.length - 1) {
      const prelude = window.rangeOf(opener, 1);
      out.checkpoint(rowStart, rowStart + 1, { block: 'fence', prelude });
    }
    const isFirst = out.lines.at(-1)?.code?.start !== start;
    if (isFirst && isBlank(text)) return;
    out.add(rowSpans(window, text, textStart), { start: isFirst ? start : rowStart, code });
  });
  // Blank rows at the block's end are not a paragraph break after it.
  if (out.lines.at(-1)?.code?.start === start) out.forgetBlanks();
}

/** An indented block. */
export function writeCode(job: BlockJob, { content, row }: LeafBlock): void {
  const code = { start: job.window.startOf(row), language: '', header: [] };
  addCode(job, codeRows(job, content, row), row, code);
}

export function writeMath(job: BlockJob, block: LeafBlock): void {
  if (!job.options.draws?.math) return writeLiteral(job, block);
  const { content, row } = block;
  const start = job.window.startOf(row);
  addCode(job, codeRows(job, content, row), row, { start, language: '', header: [], isMath: true });
}

export function writeFence(job: BlockJob, block: LeafBlock, info: string, shape: FenceShape): void {
  const { row } = block;
  const { lead, endsInCloser, isResumable } = shape;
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
  const code = { start, language, header: [] };
  addCode(job, rows, startsOnFence ? row : row + 1, code, isResumable ? row : undefined);
}

export function writeToolCall(job: BlockJob, block: LeafBlock): void {
  const { out, window, options } = job;
  if (options.toolOutput === 'off') return out.addBlank();
  const rows = window.rowsOf(block.content, block.row);
  if (SCREEN_CALL.test(block.content)) return addRows(job, rows, block.row, {});
  for (const { row, start, spans } of parseInline(rows, job.inline, endsMidRow(job, block))) {
    out.add(spans, { start: start ?? window.startOf(block.row + row) });
  }
}

export function writeToolResult(job: BlockJob, { content, row }: LeafBlock): void {
  const { out, window, options } = job;
  out.toolResults++;
  if (options.toolOutput !== 'full') return;
  out.flushMarker();
  const rows = outputRows(window.rowsOf(content, row));
  const isLong = rows.length > SHORT_OUTPUT;
  const quote = { start: window.startOf(row), expandable: isLong, literal: true };
  if (!isLong || !options.foldsToolOutput) return addRows(job, rows, row, { quote });
  addRows(job, rows.slice(0, SHORT_OUTPUT), row, { quote });
  const start = window.startOf(row + SHORT_OUTPUT);
  out.add([addedSpan(foldNote(rows.length - SHORT_OUTPUT), start)], { start, quote });
}

/** Tool output of more rows than this is collapsed or folded. */
const SHORT_OUTPUT = 10;

/** Claude Code's screen puts a no-break space after the mark. */
const MARK = new RegExp(`^[ \\t]*${RESULT_MARK}[ \\u00a0]{0,2}`);

function leadingSpace(text: string): number {
  return text.search(/[^ \t]|$/);
}

/** A tool's result without its mark, its common indent and the blank rows at its end. */
function outputRows(rows: readonly Row[]): Row[] {
  const unmarked = rows.map(({ text, start }, index) => ({
    text: index === 0 ? text.replace(MARK, (mark) => ' '.repeat(mark.length)) : text,
    start,
  }));
  const indent = unmarked.reduce(
    (least, { text }) => (isBlank(text) ? least : Math.min(least, leadingSpace(text))),
    Infinity,
  );
  return unmarked
    .slice(0, unmarked.findLastIndex(({ text }) => !isBlank(text)) + 1)
    .map(({ text, start }) => ({ text: text.slice(indent), start: start + indent }));
}

function foldNote(hidden: number): string {
  return `… ${countOf(hidden, 'more line')}`;
}
