import type { Token } from 'markdown-it';
import { resumedIn, type LeafBlock, type BlockJob } from './parse-state.ts';
import { addedSpan, BULLET } from './document.ts';
import type { FenceShape } from './fence-rules.ts';
import { writeDetailsTags } from './write-details.ts';
import { writeHeading, writeParagraph } from './write-paragraph.ts';
import { writeTable } from './write-table.ts';
import { writeCode, writeFence, writeLiteral, writeMath } from './write-verbatim.ts';
import { writeAsTyped, writeToolCall, writeToolResult } from './write-verbatim.ts';

const RULE = '──────────';

function writesNothing(type: string): boolean {
  return type === 'inline' || type === 'bullet_list_open' || type === 'ordered_list_open';
}

/**
 * Leaves a checkpoint at the start of a block. The block above is final once this one has certainly
 * started: after a blank row its first character shows that, and otherwise it takes two rows, as a
 * table's header does.
 */
function markBlockStart({ out, window, containers }: BlockJob, row: number): void {
  const isNested = containers.depth > 0;
  if (row <= window.firstRow || (isNested && !containers.isFarInside(row))) return;
  const offset = window.startOf(row);
  if (!out.wantsCheckpoint(offset)) return;
  const isClear = window.isEmpty(row - 1) && !window.isIndented(row);
  const needs = isClear ? offset + 1 : window.startOf(row + 2) + 1;
  out.checkpoint(offset, needs, isNested ? containers.prelude(row) : undefined);
}

/** Whether the prelude has opened the blocks that the checkpoint lay in, and the text goes on in them. */
function resumesAsBefore({ from, window }: BlockJob, tokens: readonly Token[]): boolean {
  const { prelude, within } = from;
  if (!prelude) return true;
  const { firstRow } = window;
  let depth = 0;
  for (const { type, map } of tokens) {
    if (!map || writesNothing(type)) continue;
    const [row, endRow] = map;
    if (row >= firstRow + (prelude.lead ? 1 : 0)) break;
    if (type === 'blockquote_open' || type === 'list_item_open') depth++;
    else if (endRow > firstRow) {
      const isSame =
        type === 'paragraph_open' ? row === firstRow : window.startOf(row) === within?.start;
      return isSame && type === within?.type && depth === prelude.depth;
    }
  }
  return !within && depth === prelude.depth;
}

function openContainer(job: BlockJob, { type, info, markup }: Token, row: number): void {
  const { out, from, window, containers } = job;
  const isQuote = type === 'blockquote_open';
  const marker = info ? info + markup : BULLET;
  const isOpen = out.isPast(row) || (from.within && row === window.firstRow);
  if (isOpen) out.reopen(isQuote ? undefined : marker, row);
  else if (isQuote) out.openQuote(row);
  else if (info || markup === '*') out.openItem(marker, row);
  else out.openSignedItem(markup, row);
  containers.enter(row, isQuote);
}

/** A definition shows only while no link uses it, or as the text of a list item. */
function writeDefinition(job: BlockJob, block: LeafBlock, label: string): void {
  const { out, window, references } = job;
  if (out.marker || !references.isHidden(label, window.startOf(block.row)))
    writeLiteral(job, block);
  // Up to a blank row, what follows could still prove to be its title.
  let row = block.endRow;
  if (!/^[\s>]*["'(]/.test(window.textOf(row))) return;
  while (row <= window.lastRow && !window.isEmpty(row)) row++;
  out.leaveUnsettled(row);
}

/**
 * Writes one leaf block. A long one may be resumed from a checkpoint inside it, and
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
    case 'literal':
      return writeAsTyped(job, block, 'literal');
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
  const { out, window, references, containers } = job;
  if (!resumesAsBefore(job, tokens)) return false;
  for (let index = 0, token; (token = tokens[index]); index++) {
    const { type, map } = token;
    if (type === 'list_item_close') out.closeItem();
    if (type === 'blockquote_close') out.closeQuote();
    if (type === 'list_item_close' || type === 'blockquote_close') containers.leave();
    if (!map || writesNothing(type)) continue;

    const [row, endRow] = map;
    out.skipTo(row);
    markBlockStart(job, row);
    if (type === 'blockquote_open' || type === 'list_item_open') {
      openContainer(job, token, row);
    } else if (!out.isPast(endRow - 1)) {
      const { content = '' } = (token.nesting > 0 ? tokens[index + 1] : token) ?? {};
      const block = { content, row, endRow };
      references.blockStart = resumedIn(job, block)?.start ?? window.startOf(row);
      if (writeLeaf(job, token, block, tokens[index - 1]) === false) return false;
      out.consumeTo(endRow);
    }
  }
  return true;
}
