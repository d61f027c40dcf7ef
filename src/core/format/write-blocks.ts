import type { Token } from 'markdown-it';
import type { LeafBlock, BlockJob } from './parse-state.ts';
import { addedSpan, BULLET } from './document.ts';
import type { FenceShape } from './fence-rules.ts';
import { writeDetailsTags } from './write-details.ts';
import { writeHeading, writeParagraph } from './write-paragraph.ts';
import { writeTable } from './write-table.ts';
import { writeCode, writeFence, writeLiteral, writeMath } from './write-verbatim.ts';
import { writeToolCall, writeToolResult } from './write-verbatim.ts';

const WRITES_NOTHING = new Set(['inline', 'bullet_list_open', 'ordered_list_open']);
const RULE = '──────────';

/**
 * Leaves a checkpoint at the start of a block. The block above is final once this one has certainly
 * started: after a blank row its first character shows that, and otherwise it takes two rows, as a
 * table's header does.
 */
function markBlockStart({ out, window }: BlockJob, row: number): void {
  if (row === 0) return;
  const offset = window.startOf(row);
  const isClear = window.isEmpty(row - 1) && !window.isIndented(row);
  out.checkpoint(offset, isClear ? offset + 1 : window.startOf(row + 2) + 1);
}

/** A definition shows only while no link uses it, or as the text of a list item. */
function writeDefinition(job: BlockJob, block: LeafBlock, label: string): void {
  const { out, window, references } = job;
  if (out.marker || !references.isUsed(label, window.startOf(block.row))) writeLiteral(job, block);
  // Up to a blank row, what follows could still prove to be its title.
  let row = block.endRow;
  if (!/^\s*["'(]/.test(window.textOf(row))) return;
  while (row <= window.lastRow && !window.isEmpty(row)) row++;
  out.leaveUnsettled(row);
}

/**
 * Writes one leaf block. A paragraph or a table may be resumed from a checkpoint inside it, and
 * returns false if its new text has changed the lines before that checkpoint.
 */
function writeLeaf(job: BlockJob, token: Token, block: LeafBlock, before?: Token): boolean | void {
  switch (token.type) {
    case 'paragraph_open':
      return writeParagraph(
        job,
        block,
        Number(token.meta?.margin ?? 0),
        before?.type === 'blockquote_open',
      );
    case 'table':
      return writeTable(job, block);
    case 'heading_open':
      return writeHeading(job, block, Number(token.tag.slice(1)));
    case 'fence':
      return writeFence(job, block, token.info, token.meta as FenceShape);
    case 'code_block':
      return writeCode(job, block);
    case 'math':
      return writeMath(job, block);
    case 'details':
      return writeDetailsTags(job, block);
    case 'tool_call':
      return writeToolCall(job, block);
    case 'tool_result':
      return writeToolResult(job, block);
    case 'reference_definition':
      return writeDefinition(job, block, String(token.meta?.label));
    case 'hr': {
      const start = job.window.startOf(block.row);
      const role = job.out.drawsNesting ? 'rule' : 'text';
      return job.out.add([addedSpan(RULE, start)], { start, role });
    }
    default:
      return writeLiteral(job, block);
  }
}

/** Turns block tokens into lines. Gives false if lines before the checkpoint are out of date. */
export function writeBlocks(job: BlockJob, tokens: readonly Token[]): boolean {
  const { out, window, from, references } = job;
  if (from.within?.block === 'paragraph' && tokens[0]?.type !== 'paragraph_open') return false;
  for (let index = 0, token; (token = tokens[index]); index++) {
    if (token.type === 'list_item_close') out.closeItem();
    if (token.type === 'blockquote_close') out.closeQuote();
    if (!token.map || WRITES_NOTHING.has(token.type)) continue;

    const [row, endRow] = token.map;
    out.skipTo(row);
    markBlockStart(job, row);
    references.blockStart = window.startOf(row);
    if (token.type === 'blockquote_open') {
      out.openQuote(row);
    } else if (token.type === 'list_item_open') {
      const { info, markup } = token;
      if (info || markup === '*') out.openItem(info ? info + markup : BULLET, row);
      else out.openSignedItem(markup, row);
    } else {
      const { content = '' } = (token.nesting > 0 ? tokens[index + 1] : token) ?? {};
      if (writeLeaf(job, token, { content, row, endRow }, tokens[index - 1]) === false)
        return false;
      out.consumeTo(endRow);
    }
  }
  return true;
}
