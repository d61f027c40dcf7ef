import { endsMidRow, type Block, type BlockJob } from './block-job.ts';
import { addedSpan, sourceSpan, type CodeBlock, type Line } from './document.ts';
import { parseInline } from './inline.ts';
import type { Row } from './source-window.ts';
import { foldNote, outputRows, SHORT_OUTPUT } from './tool-output.ts';

/** The first word of a fence's info string, if both platforms can take it for a language. */
const LANGUAGE = /^\s*([\w+#.-]{1,32})(?![\w+#.-])/;
/** Claude Code's screen shows a call as `● Bash(ls *.ts)`, with nothing escaped. */
const SCREEN_CALL = /^\s*\S [\w:.-]+\(/;

function addRows({ out, window }: BlockJob, rows: Row[], row: number, parts: Partial<Line>): void {
  const { code, quote } = parts;
  rows.forEach(({ text, start }, index) => {
    out.add([sourceSpan(text, start)], { start: window.startOf(row + index), code, quote });
  });
}

export function writeLiteral(job: BlockJob, { content, row }: Block): void {
  addRows(job, job.window.rowsOf(content, row), row, {});
}

/** `info` is a fence's info string. An indented block has none. */
export function writeCode(job: BlockJob, block: Block, info?: string): void {
  const { out, window } = job;
  out.flushMarker();
  const start = window.startOf(block.row);
  const code: CodeBlock = { start, language: LANGUAGE.exec(info ?? '')?.[1] ?? '', header: [] };
  const firstRow = block.row + (info === undefined ? 0 : 1);
  const rows = block.content ? window.rowsOf(block.content.replace(/\n$/, ''), firstRow) : [];
  rows.forEach(({ text, start: textStart }, index) => {
    const rowStart = window.startOf(firstRow + index);
    if (info !== undefined && index > 0 && index === rows.length - 1) {
      const prelude = window.rangeOf(block.row, 1);
      out.checkpoint(rowStart, rowStart + 1, { block: 'fence', prelude });
    }
    const isFirst = out.lines.at(-1)?.code?.start !== start;
    if (isFirst && text.trim() === '') return;
    out.add([sourceSpan(text, textStart)], { start: isFirst ? start : rowStart, code });
  });
  // Blank rows at the block's end are not a paragraph break after it.
  if (out.lines.at(-1)?.code?.start === start) out.forgetBlanks();
}

export function writeToolCall(job: BlockJob, block: Block): void {
  const { out, window, options } = job;
  if (options.toolOutput === 'off') return out.addBlank();
  const rows = window.rowsOf(block.content, block.row);
  if (SCREEN_CALL.test(block.content)) return addRows(job, rows, block.row, {});
  for (const { row, spans } of parseInline(rows, job.inline, endsMidRow(job, block))) {
    out.add(spans, { start: window.startOf(block.row + row) });
  }
}

export function writeToolResult(job: BlockJob, { content, row }: Block): void {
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
