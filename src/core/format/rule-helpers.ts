/** What our own rules need from markdown-it: the rows of its block parser, and its built-in rules. */

import MarkdownIt, { type Ruler, type StateBlock, type StateInline } from 'markdown-it';
import type { ToolRange } from '../stream/delta.ts';

/** How a row was read depends on the rows after it, up to and including `lastRow`. */
export interface Lookahead {
  row: number;
  lastRow: number;
}

/** What the block rules need to know beyond the text. */
export interface BlockContext {
  /** More text will come. */
  partial: boolean;
  /** The first row after the prelude. */
  firstRow: number;
  /** How far the search for an indented `⎿` or fence has got. */
  searchedRow: number;
  lookaheads: Lookahead[];
  /** The tool call or result that the stream says starts on a row, and the row after it. */
  toolAt(row: number): { kind: ToolRange['kind']; endRow: number } | undefined;
}

export type BlockRule = (
  state: StateBlock,
  row: number,
  endRow: number,
  silent: boolean,
) => boolean;

export function contextOf(state: StateBlock): BlockContext {
  return state.env.context as BlockContext;
}

export function contentStart(state: StateBlock, row: number): number {
  return (state.bMarks[row] ?? 0) + (state.tShift[row] ?? 0);
}

export function contentEnd(state: StateBlock, row: number): number {
  return state.eMarks[row] ?? 0;
}

export function firstCharacter(state: StateBlock, row: number): string {
  return state.src.charAt(contentStart(state, row));
}

export function rowText(state: StateBlock, row: number): string {
  return state.src.slice(contentStart(state, row), state.eMarks[row]).trimEnd();
}

/** Whether a sticky pattern matches where the row's text starts. */
export function startsWith(state: StateBlock, row: number, pattern: RegExp): boolean {
  pattern.lastIndex = contentStart(state, row);
  return pattern.test(state.src);
}

/** Whether a sticky pattern that looks behind matches at the row's end. */
export function endsWith(state: StateBlock, row: number, pattern: RegExp): boolean {
  pattern.lastIndex = contentEnd(state, row);
  return pattern.test(state.src);
}

export function indentOf(state: StateBlock, row: number): number {
  return state.sCount[row] ?? 0;
}

/** Whether a row has text, and lies in the list item or quote that is being read. */
export function continuesBlock(state: StateBlock, row: number): boolean {
  return !state.isEmpty(row) && indentOf(state, row) >= state.blkIndent;
}

export function isLastRow(state: StateBlock, row: number): boolean {
  return contentEnd(state, row) + 1 >= state.src.length;
}

const stock = new MarkdownIt();

function ruleOf<Args extends unknown[]>(
  ruler: Ruler<Args, boolean>,
  name: string,
): (...args: Args) => boolean {
  ruler.enableOnly(name);
  const [rule] = ruler.getRules('');
  if (!rule) throw new Error(`markdown-it has no rule named ${name}.`);
  return rule;
}

/** markdown-it exports none of its rules, and ours wrap a few. */
export function builtInInlineRule(name: string): (state: StateInline, silent: boolean) => boolean {
  return ruleOf(stock.inline.ruler, name);
}

export function builtInBlockRule(name: string): BlockRule {
  return ruleOf(stock.block.ruler, name);
}
