import type { MarkdownIt, StateBlock } from 'markdown-it';
import {
  builtInBlockRule,
  contextOf,
  continuesBlock,
  endsWith,
  firstCharacter,
  indentOf,
  isLastRow,
  rowText,
  startsWith,
  type BlockRule,
} from './rule-helpers.ts';
import { fence, gluedFence, indentedFence } from './fence-rules.ts';

/** Gives the row after the block that starts on `row`, or nothing if none does. */
type Finder = (state: StateBlock, row: number, endRow: number) => number | undefined;

/** Sixteen lists or 32 quotes deep. Past its own limit, markdown-it would drop the text. */
export const DEEPEST_LEVEL = 32;
export const RESULT_MARK = '⎿';

export const CALL_MARKS = '●⏺';
const CALL = /^. (?:\*\*[^*]+\*\*(?: `.*`)?|[\w:.-]+\(.*\))\s*$/;
const TABLE_DELIMITER = /^(?=.*\|)\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?$/;
const MATH_OPENER = /^(?:\$\$|\\\[$|\\begin\{)/;
const MATH_CLOSER = /\$\$|\\\]|\\end\{/;
/** An indented row that starts a tool's result or is a fence. */
const INDENTED_START = /[ \t]+⎿|[ \t>]*[ \t]`{3,}[^`\n]*(?![^\n])/y;
/** `>= 5`, `>50%`, `>$10`: the sign is part of what follows it. */
const COMPARISON = />(?:=|[-~.$€£¥]?\d)/y;
const PYTHON_PROMPT = />>> +\S/y;
/** Five fields of which the first, and one more, is a star. */
const CRON_LINE =
  /\*(?=[^\n*]{1,80}\*)(?:[ \t]+(?:[*\d?][\d*,/-]*|[A-Z]{3}(?:[,-][A-Z]{3})*)){4}(?!\S)/y;
/** A footnote, or a label before another word that is no address: `[INFO]: started`. */
const LABELLED_TEXT = /\[(?:\^|([^\]\n]{1,200})\]:[ \t]*(?!\1(?!\S))[^\s/#:.<]+\.?(?!\S))/iy;
const INTERRUPTS = { alt: ['paragraph', 'reference', 'blockquote'] };
const ENDS_LISTS_TOO = { alt: [...INTERRUPTS.alt, 'list'] };

/** A rule whose token holds the block's rows as they are. */
function rawBlock(type: string, find: Finder): BlockRule {
  return (state, row, endRow, silent) => {
    const found = find(state, row, endRow);
    if (found === undefined) return false;
    if (silent) return true;
    state.line = Math.min(found, endRow);
    const token = state.push(type, '', 0);
    token.map = [row, state.line];
    token.content = state.getLines(row, state.line, state.blkIndent, false);
    return true;
  };
}

const findTooDeep: Finder = (state, row) => (state.level > DEEPEST_LEVEL ? row + 1 : undefined);

const findToolResult: Finder = (state, row, endRow) => {
  const known = contextOf(state).toolAt(row);
  if (known?.kind === 'result') return known.endRow;
  if (firstCharacter(state, row) !== RESULT_MARK) return undefined;
  const column = indentOf(state, row);
  let end = row + 1;
  for (let next = end; next < endRow; next++) {
    if (state.isEmpty(next)) continue;
    // After a blank line it takes the full indent to go on, so that prose is not drawn in.
    const least = column + (next > end ? 2 : 1);
    const startsAnother = indentOf(state, next) < column + 2;
    if (indentOf(state, next) < least) break;
    if (startsAnother && firstCharacter(state, next) === RESULT_MARK) break;
    end = next + 1;
  }
  return end;
};

const findToolCall: Finder = (state, row, endRow) => {
  const known = contextOf(state).toolAt(row);
  if (known?.kind === 'call') return known.endRow;
  if (!CALL_MARKS.includes(firstCharacter(state, row))) return undefined;
  const hasResult = row + 1 < endRow && firstCharacter(state, row + 1) === RESULT_MARK;
  return hasResult || CALL.test(rowText(state, row)) ? row + 1 : undefined;
};

/** Display maths, in which a line may well start with `-` or be a lone `=`. */
const findMath: Finder = (state, row, endRow) => {
  if (!'$\\'.includes(firstCharacter(state, row))) return undefined;
  const first = rowText(state, row);
  if (!MATH_OPENER.test(first) || MATH_CLOSER.test(first.slice(2))) return undefined;
  let next = row + 1;
  while (next < endRow && continuesBlock(state, next)) {
    const text = rowText(state, next++);
    if (first.startsWith('\\begin') ? text.includes('\\end{') : /\$\$|\\\]/.test(text)) break;
  }
  return next;
};

/** A session at Python's prompt, with its output. */
const findSession: Finder = (state, row, endRow) => {
  if (firstCharacter(state, row) !== '>' || !startsWith(state, row, PYTHON_PROMPT))
    return undefined;
  let next = row + 1;
  while (next < endRow && continuesBlock(state, next) && !fence(state, next, endRow, true)) next++;
  return next;
};

function startsTable(state: StateBlock, row: number, endRow: number): boolean {
  // A header whose delimiter row is still to come would flash its pipes.
  if (isLastRow(state, row)) return firstCharacter(state, row) === '|' && contextOf(state).partial;
  if (row + 1 >= endRow || !'|-:'.includes(firstCharacter(state, row + 1))) return false;
  return (
    indentOf(state, row + 1) >= state.blkIndent &&
    TABLE_DELIMITER.test(rowText(state, row + 1)) &&
    rowText(state, row).includes('|')
  );
}

/** Only finds the rows: markdown-it's own rule drops surplus cells and splits code at a pipe. */
const table: BlockRule = (state, row, endRow, silent) => {
  if (!startsTable(state, row, endRow)) return false;
  return silent || tableRows(state, row, endRow, false);
};

const tableRows = rawBlock('table', (state, row, endRow) => {
  const interrupters = state.md.block.ruler.getRules('blockquote');
  const isRow = (next: number): boolean =>
    continuesBlock(state, next) &&
    (firstCharacter(state, next) === '|' ||
      (rowText(state, next).includes('|') &&
        !interrupters.some((rule) => rule(state, next, endRow, true))));
  let next = row + 2;
  while (next < endRow && isRow(next)) next++;
  return next;
});

/** A paragraph takes in a deeply indented row without asking any rule, so it is ended here. */
function endingAtIndentedStart(rule: BlockRule): BlockRule {
  return (state, row, endRow, silent) => {
    const context = contextOf(state);
    let next = Math.max(context.searchedRow, row + 1);
    for (; next < state.lineMax; next++) {
      INDENTED_START.lastIndex = (state.eMarks[next - 1] ?? 0) + 1;
      if (INDENTED_START.test(state.src)) break;
    }
    context.searchedRow = next;
    return rule(state, row, Math.min(endRow, next), silent);
  };
}

const blockquote = builtInBlockRule('blockquote');
const reference = builtInBlockRule('reference');

const builtInParagraph = endingAtIndentedStart(builtInBlockRule('paragraph'));

const quote: BlockRule = (state, row, endRow, silent) => {
  if (firstCharacter(state, row) !== '>' || startsWith(state, row, COMPARISON)) return false;
  if (silent) return blockquote(state, row, endRow, silent);
  const interrupters = state.md.block.ruler.getRules('blockquote');
  for (let next = row + 1; next < endRow && !state.isEmpty(next); next++) {
    if (startsWith(state, next, COMPARISON)) return blockquote(state, row, next, silent);
    const isLazy = firstCharacter(state, next) !== '>';
    if (isLazy && interrupters.some((rule) => rule(state, next, endRow, true))) break;
  }
  return blockquote(state, row, endRow, silent);
};

/** Notes the first row's indent, which markdown-it takes off that row alone. */
const paragraph: BlockRule = (state, row, endRow, silent) => {
  const first = state.tokens.length;
  builtInParagraph(state, row, endRow, silent);
  const margin = indentOf(state, row) - state.blkIndent;
  const token = state.tokens[first];
  if (token && margin > 0) token.meta = { margin };
  return true;
};

/** A row that starts with a letter, and does not end like a tag or a fence, starts no other block. */
const PROSE_START = /(?:\*\*)?[A-Za-z\u00c0-\u1fff\u3040-\ud7ff]/y;
const PROSE_END = /(?<![>\s]|```[\w+#.-]{0,32})/y;

const ITEM = /(?:[-*+]|\d{1,9}[.)]) (?=\*\*\w|[\w`[])/y;

/** Whether a row starts the item after the one that is being read. */
function startsNextItem(state: StateBlock, row: number): boolean {
  return (
    indentOf(state, row) === state.listIndent &&
    state.listIndent >= 0 &&
    startsWith(state, row, ITEM)
  );
}

/** Most paragraphs are one row of prose. Taking them first spares them all the other rules. */
const oneRowParagraph: BlockRule = (state, row, endRow) => {
  const next = row + 1;
  const isAlone = next >= endRow || state.isEmpty(next) || startsNextItem(state, next);
  if (!isAlone || indentOf(state, row) !== state.blkIndent || contextOf(state).toolAt(row))
    return false;
  if (!startsWith(state, row, PROSE_START) || !endsWith(state, row, PROSE_END)) return false;
  state.line = next;
  state.push('paragraph_open', 'p', 1).map = [row, next];
  state.push('inline', '', 0).content = rowText(state, row);
  state.push('paragraph_close', 'p', -1);
  return true;
};

/** `* * * * * backup` starts a paragraph, not five lists. */
const cronLine: BlockRule = (state, row, endRow, silent) =>
  firstCharacter(state, row) === '*' &&
  startsWith(state, row, CRON_LINE) &&
  (silent || paragraph(state, row, endRow, silent));

const definition: BlockRule = (state, row, endRow, silent) => {
  if (firstCharacter(state, row) !== '[' || startsWith(state, row, LABELLED_TEXT)) return false;
  if (!reference(state, row, endRow, silent)) return false;
  const token = state.tokens.at(-1);
  if (token) token.content = state.getLines(row, state.line, state.blkIndent, false);
  return true;
};

export function blockRules(md: MarkdownIt): void {
  const { ruler } = md.block;
  ruler.disable(['table', 'html_block']);
  ruler.before('code', 'too_deep', rawBlock('literal', findTooDeep));
  ruler.before('code', 'one_row', oneRowParagraph);
  ruler.before('code', 'tool_result', rawBlock('tool_result', findToolResult), INTERRUPTS);
  ruler.before('code', 'indented_fence', indentedFence);
  ruler.after('code', 'session', rawBlock('literal', findSession), INTERRUPTS);
  ruler.after('code', 'tool_call', rawBlock('tool_call', findToolCall), INTERRUPTS);
  ruler.at('fence', fence, ENDS_LISTS_TOO);
  ruler.at('blockquote', quote, ENDS_LISTS_TOO);
  ruler.before('hr', 'cron', cronLine, { alt: ['list'] });
  ruler.at('reference', definition);
  ruler.at('lheading', endingAtIndentedStart(builtInBlockRule('lheading')));
  ruler.at('paragraph', paragraph);
  ruler.before('lheading', 'details', rawBlock('details', findDetailsTags), INTERRUPTS);
  ruler.before('lheading', 'glued_fence', gluedFence, { alt: ['paragraph'] });
  ruler.after('heading', 'rows', table, { alt: ['paragraph', 'reference'] });
  ruler.after('heading', 'math', rawBlock('math', findMath), INTERRUPTS);
}

export const TAG_ATTRIBUTES = '(?: [^<>]{0,200})?';
/** With anything else after it, the tag is what a sentence is about. */
const OPENS = new RegExp(`^<details${TAG_ATTRIBUTES}>\\s*(?:$|<summary\\b)`, 'i');
const OPENS_SUMMARY = new RegExp(`^<summary${TAG_ATTRIBUTES}>`, 'i');
const TAG_END = /(?<=>[ \t]*)/y;
const CLOSES = /^<\/details>|<\/details>$/i;

/** A row with `<details>` or `<summary>` tags, and the rest of a summary that it starts. Gives the row after them. */
function findDetailsTags(state: StateBlock, row: number, endRow: number): number | undefined {
  if (firstCharacter(state, row) !== '<' && !endsWith(state, row, TAG_END)) return undefined;
  let text = rowText(state, row);
  if (indentOf(state, row) - state.blkIndent >= 4) return undefined;
  if (!OPENS.test(text) && !OPENS_SUMMARY.test(text) && !CLOSES.test(text)) return undefined;
  let isInSummary = false;
  let next = row + 1;
  for (; next < endRow && continuesBlock(state, next); next++) {
    isInSummary = (isInSummary || /<summary\b/i.test(text)) && !/<\/summary>/i.test(text);
    const awaitsSummary = OPENS.test(text) && !/<summary\b/i.test(text);
    text = rowText(state, next);
    if (!isInSummary && !(awaitsSummary && OPENS_SUMMARY.test(text))) break;
  }
  return next;
}
