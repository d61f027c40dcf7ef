import type { Token } from 'markdown-it';
import type { Block, BlockJob } from './block-job.ts';
import { addedSpan, BULLET, type Line } from './document.ts';
import { writeHeading, writeParagraph } from './write-paragraph.ts';
import { writeTable } from './write-table.ts';
import { writeCode, writeLiteral, writeToolCall, writeToolResult } from './write-verbatim.ts';

const WRITES_NOTHING = new Set(['inline', 'bullet_list_open', 'ordered_list_open']);
const RULE = '──────────';

/** The lines of a link definition, which are taken out again if a link uses it. */
interface Definition {
  label: unknown;
  lines: Line[];
}

/**
 * A block at the top level cannot change once the next has started. After a blank row the next
 * one's first character shows that it has; otherwise it takes two rows, as a table's header does.
 */
function markBlockStart({ out, window }: BlockJob, row: number): void {
  if (row === 0) return;
  const offset = window.startOf(row);
  const isClear = window.isEmpty(row - 1) && !window.isIndented(row);
  out.checkpoint(offset, isClear ? offset + 1 : window.startOf(row + 2) + 1);
}

function openContainer(job: BlockJob, token: Token, row: number): void {
  if (token.type === 'blockquote_open') job.out.openQuote(row);
  if (token.type === 'list_item_open') {
    job.out.openItem(token.info ? token.info + token.markup : BULLET, row);
  }
}

function writeLeaf(job: BlockJob, token: Token, block: Block): void {
  switch (token.type) {
    case 'paragraph_open':
      return writeParagraph(job, block);
    case 'heading_open':
      return writeHeading(job, block, Number(token.tag.slice(1)));
    case 'fence':
      return writeCode(job, block, token.info);
    case 'code_block':
      return writeCode(job, block);
    case 'tool_call':
      return writeToolCall(job, block);
    case 'tool_result':
      return writeToolResult(job, block);
    case 'hr': {
      const start = job.window.startOf(block.row);
      return job.out.add([addedSpan(RULE, start)], { start });
    }
    default:
      return writeLiteral(job, block);
  }
}

function removeUsed({ out, inline }: BlockJob, definitions: Definition[]): void {
  // A label leaves the set with its first definition, so a second one stays in view.
  const used = definitions.filter(({ label }) => inline.usedLabels.delete(label));
  const hidden = new Set(used.flatMap(({ lines }) => lines.filter(({ marker }) => !marker)));
  // A paragraph break before a hidden line passes to the line after it.
  let breaks = 0;
  for (const line of out.lines.splice(0)) {
    if (!hidden.has(line)) out.lines.push(breaks > line.breaks ? { ...line, breaks } : line);
    breaks = hidden.has(line) ? Math.max(breaks, line.breaks) : 0;
  }
}

/** Turns block tokens into lines. Gives false if lines before the checkpoint are out of date. */
export function writeBlocks(job: BlockJob, tokens: readonly Token[]): boolean {
  const { out, from } = job;
  if (from.within?.block === 'paragraph' && tokens[0]?.type !== 'paragraph_open') return false;
  const definitions: Definition[] = [];
  for (let index = 0, token; (token = tokens[index]); index++) {
    if (token.type === 'list_item_close') out.closeItem();
    if (token.type === 'blockquote_close') out.closeQuote();
    if (!token.map || WRITES_NOTHING.has(token.type)) continue;

    const [row, endRow] = token.map;
    out.skipTo(row);
    markBlockStart(job, row);
    const inline = token.nesting > 0 ? tokens[index + 1] : token;
    if (token.type === 'list_item_open' || token.type === 'blockquote_open') {
      openContainer(job, token, row);
      continue;
    }
    const block = { content: inline?.content ?? '', row, endRow };
    const firstLine = out.lines.length;
    if (token.type !== 'table') writeLeaf(job, token, block);
    else if (!writeTable(job, block)) return false;
    if (token.type === 'reference_definition') {
      definitions.push({ label: token.meta?.label, lines: out.lines.slice(firstLine) });
    }
    out.consumeTo(endRow);
  }
  if (definitions.length > 0) removeUsed(job, definitions);
  return true;
}
