/**
 * Fences as models write them: glued to text, with a body outside its list item, or nested in one of
 * the same length. Each departs from CommonMark only where the fences that follow bear it out.
 */

import type { StateBlock } from 'markdown-it';
import {
  builtInBlockRule,
  contentEnd,
  contentStart,
  contextOf,
  endsWith,
  indentOf,
  isLastRow,
  rowText,
  type BlockRule,
} from './rule-helpers.ts';

/** How many characters are searched for a closing fence. A growing text is reread that far back. */
const REACH = 16_000;
/** This also keeps the search linear in a text of nothing but opening fences. */
const DEEPEST_NESTING = 4;
const BACKTICKS = '```';
const MARKER = /`+|~+/y;
const GLUED_END = /(?<=```[\w+#.-]{0,32}[ \t]{0,8})/y;
const GLUED_INFO = /^(?:[A-Za-z][\w+#.-]*)?$/;
/** What stands before a fence in a comment, a quote or a list item, as in `/// ` or `1. `. */
const PREFIX = /^\P{L}*\s$/u;
const INTRODUCES = /[:：][*_]*\s*$/;
const ENDS_SENTENCE = /[:.!?：。][*_]*\s*$/;

/** The `meta` of a fence's token. */
export type FenceShape = {
  /** Text before the opening fence, on its row. */
  lead: string;
  /** The last row of the content ends in the closing fence. */
  endsInCloser: boolean;
  /** What was taken off the start of each row. */
  indent: number;
  /** Parsing can start again inside it, since its end does not depend on the rows in between. */
  isResumable: boolean;
};

interface FenceRow {
  lead: string;
  info: string;
}

/** The text around `marker`, if a row has it where a fence could be meant. */
function readFence(state: StateBlock, row: number, marker: string): FenceRow | undefined {
  const text = rowText(state, row);
  const at = text.indexOf(marker);
  if (at < 0) return undefined;
  const lead = text.slice(0, at);
  const info = text.slice(at + markerAt(text, at).length);
  const isBackticks = marker.startsWith('`');
  if (lead === '') return isBackticks && info.includes('`') ? undefined : { lead, info };
  return isBackticks && GLUED_INFO.test(info) && !lead.endsWith('\\') ? { lead, info } : undefined;
}

function markerAt(text: string, at: number): string {
  MARKER.lastIndex = at;
  return MARKER.exec(text)?.[0] ?? '';
}

function isCodeIndent(state: StateBlock, row: number): boolean {
  return indentOf(state, row) - state.blkIndent >= 4;
}

/** Asks `judge` about each later fence until it answers. Undefined means that more text is needed. */
function lookAhead(
  state: StateBlock,
  row: number,
  endRow: number,
  marker: string,
  judge: (fence: FenceRow, row: number) => boolean | undefined,
): boolean | undefined {
  const { lookaheads, partial } = contextOf(state);
  const limit = contentEnd(state, row) + REACH;
  let answer: boolean | undefined;
  let lastRow = row;
  while (answer === undefined && ++lastRow < endRow) {
    const fence = readFence(state, lastRow, marker);
    answer = contentStart(state, lastRow) > limit ? false : fence && judge(fence, lastRow);
  }
  lookaheads.push({ row, lastRow });
  return answer ?? (partial && isLastRow(state, endRow - 1) ? undefined : false);
}

/** Whether the next fence closes a block. One that opens has a language, or is introduced. */
function closesLater(
  state: StateBlock,
  row: number,
  endRow: number,
  marker: string,
): boolean | undefined {
  return lookAhead(state, row, endRow, marker, ({ lead, info }, at) => {
    const before = lead || rowText(state, at - 1);
    return info === '' && before !== '' && !INTRODUCES.test(before) && !PREFIX.test(lead);
  });
}

/** The row that closes a block, if the fence inside it on `row` is closed first. */
function outerCloser(
  state: StateBlock,
  row: number,
  endRow: number,
  marker: string,
): number | undefined {
  let depth = 2;
  let closer = endRow;
  const closes = lookAhead(state, row, endRow, marker, ({ lead, info }, at) => {
    if (lead || isCodeIndent(state, at)) return undefined;
    depth += info ? 1 : -1;
    if (depth === 0) closer = at;
    return depth > 0 && depth <= DEEPEST_NESTING ? undefined : depth === 0;
  });
  return closes === false ? undefined : closer;
}

interface Body {
  /** The row after the content, and the row after the block. */
  end: number;
  next: number;
  /** The indent that the opening fence and all the rows share. */
  indent: number;
  endsInCloser: boolean;
  /** The block holds fences of the same length as its own. */
  nests: boolean;
}

function findBody(state: StateBlock, opener: number, endRow: number, marker: string): Body {
  let least = indentOf(state, opener);
  const endAt = (end: number, next: number): Body => ({
    end,
    next,
    indent: least,
    endsInCloser: false,
    nests: false,
  });
  const shortest = marker.slice(0, BACKTICKS.length);
  let nextRun = 0;
  let leftItem = false;
  for (let row = opener + 1; row < endRow; row++) {
    if (state.isEmpty(row)) continue;
    const start = contentStart(state, row);
    if (nextRun >= 0 && nextRun < start) nextRun = state.src.indexOf(shortest, start);
    const hasRun = nextRun >= 0 && nextRun < contentEnd(state, row);
    const fence = hasRun ? readFence(state, row, marker) : undefined;
    const indent = indentOf(state, row);
    const standsAlone =
      fence?.lead === '' && (!isCodeIndent(state, row) || indent === indentOf(state, opener));
    if (indent < 0) return endAt(row, row);
    if (standsAlone && !fence.info) return endAt(row, row + 1);
    if (indent < state.blkIndent) {
      leftItem ||= closesLater(state, row - 1, endRow, marker) !== false;
      if (!leftItem) return endAt(row, row);
    }
    least = Math.min(least, indent);
    if (standsAlone) {
      const closer = outerCloser(state, row, endRow, marker);
      if (closer !== undefined) return { ...endAt(closer, closer + 1), nests: true };
    } else if (fence?.lead && !fence.info && !PREFIX.test(fence.lead)) {
      if (closesLater(state, row, endRow, marker)) continue;
      return { ...endAt(row + 1, row + 1), endsInCloser: true };
    }
  }
  return endAt(endRow, endRow);
}

function pushFence(
  state: StateBlock,
  row: number,
  endRow: number,
  { lead, info }: FenceRow,
  looksAhead = false,
): true {
  const marker = markerAt(state.src, contentStart(state, row) + lead.length);
  const { end, next, indent, endsInCloser, nests } = findBody(state, row, endRow, marker);
  const isResumable = !lead && !nests && !endsInCloser && !looksAhead;
  const shape: FenceShape = { lead: lead.trimEnd(), endsInCloser, indent, isResumable };
  state.line = Math.min(next, endRow);
  const token = state.push('fence', '', 0);
  token.map = [row, state.line];
  token.info = info;
  token.meta = shape;
  token.content = state.getLines(row + 1, end, indent, true);
  return true;
}

const builtInFence = builtInBlockRule('fence');

export const fence: BlockRule = (state, row, endRow, silent) => {
  if (!builtInFence(state, row, endRow, true)) return false;
  if (silent) return true;
  const text = rowText(state, row);
  return pushFence(state, row, endRow, { lead: '', info: text.slice(markerAt(text, 0).length) });
};

/** ``Run this: ```bash``, with the code on the rows below. */
export const gluedFence: BlockRule = (state, row, endRow, silent) => {
  const found = endsWith(state, row, GLUED_END) ? readFence(state, row, BACKTICKS) : undefined;
  if (!found?.lead) return false;
  const isRowWhole = contentEnd(state, row) < state.src.length;
  const opens =
    closesLater(state, row, endRow, BACKTICKS) ?? (isRowWhole && ENDS_SENTENCE.test(found.lead));
  return opens && (silent || pushFence(state, row, endRow, found));
};

/**
 * A fence that is indented as far as code is. The next fence must close it at the same indent, or
 * else it needs a language and ends where its indent does.
 */
export const indentedFence: BlockRule = (state, row, endRow) => {
  if (!isCodeIndent(state, row)) return false;
  const marker = markerAt(state.src, contentStart(state, row));
  const found = marker.startsWith(BACKTICKS) ? readFence(state, row, marker) : undefined;
  if (!found) return false;
  // A prelude holds such a fence only if no other closed it.
  const closes =
    row >= contextOf(state).firstRow &&
    lookAhead(
      state,
      row,
      endRow,
      marker,
      ({ lead, info }, at) => !lead && !info && indentOf(state, at) === indentOf(state, row),
    );
  if (closes !== false) return pushFence(state, row, endRow, found, true);
  if (!found.info) return false;
  let end = row + 1;
  while (end < endRow && (state.isEmpty(end) || indentOf(state, end) >= indentOf(state, row)))
    end++;
  while (state.isEmpty(end - 1)) end--;
  return pushFence(state, row, end, found);
};
