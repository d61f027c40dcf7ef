import type { Range } from '../../core/range.ts';
import { matchAt, skip } from '../markup/scan.ts';
import type { Line } from './markdown-lines.ts';

// Finds the lines of a code block. Models close a fence at the end of a line of code, nest one block
// in another, and leave the indent of the list item around it, so this reads ahead where CommonMark
// would not.

/** Also at the end of a line of text, if a language follows. */
export const FENCE_OPENER =
  /^[ \t>*+\d.)-]*?(`{3,}(?=[^`]*$)|~{3,}(?!~))|^[^`]*[^`\s] ?(`{3,})\w+\s*$/;
const FENCE_LINE = /^[ \t>]*(`{3,}|~{3,})(?![`~])[ \t]*([^`\s]*)[ \t]*$/;
const GLUED_CLOSER = /(?<=[^`\s])`{3,}[ \t]*$/;
/** How many lines are searched for the ends of a block within a block. */
const NESTING_REACH = 60;
/** How many lines are searched for the item around a fence, and for the end of a fence that leaves it. */
const ITEM_REACH = 400;
const ITEM = /[ \t]*(?:[-*+]|\d{1,9}[.)]) {1,4}(?=\S)/y;
const QUOTE_MARKS = /^(?:[ \t]*> ?)+/;
const CODE_INDENT = 4;
const TAB_STOP = 4;

/** Whether the next two fences from `from` on both look like closers, as after a block within a block. */
function isClosedTwice(lines: readonly Line[], from: number): boolean {
  const ahead = lines.slice(from, from + NESTING_REACH).map(({ text }) => text.trim());
  const fences = ahead.flatMap((text, index) => (FENCE_LINE.test(text) ? index : [])).slice(0, 2);
  const closes = (index: number): boolean =>
    /^[`~]+$/.test(ahead[index] ?? '') && !/(?:^|:)$/.test(ahead[index - 1] ?? '');
  return fences.length === 2 && fences.every(closes);
}

/** The column that some text ends in. */
function widthOf(text: string): number {
  let column = 0;
  for (const character of text) column += character === '\t' ? TAB_STOP - (column % TAB_STOP) : 1;
  return column;
}

/** A line's indent inside its quotes. A blank line has every indent. */
function indentOf(line: string): number {
  const text = line.replace(QUOTE_MARKS, '');
  const start = text.search(/\S/);
  return start < 0 ? Infinity : widthOf(text.slice(0, start));
}

/** The indent of the content of the list item that a line starts or lies in, or 0. */
function itemIndentAt(lines: readonly Line[], first: number): number {
  let least = Infinity;
  for (const { text } of lines.slice(Math.max(first - ITEM_REACH, 0), first + 1).reverse()) {
    const indent = widthOf(matchAt(ITEM, text.replace(QUOTE_MARKS, ''), 0)?.[0] ?? '');
    if (indent > 0 && indent <= least) return indent;
    least = Math.min(least, indentOf(text));
    if (least === 0) break;
  }
  return 0;
}

/**
 * Whether a fence's block goes on at line `from`, which lies outside its item or its indent. It does
 * only if the next fence closes it, or may yet have come.
 */
function closesLater(
  lines: readonly Line[],
  from: number,
  fence: string,
  closerIndent: number | undefined,
): boolean | undefined {
  const ahead = lines.slice(from - 1, from + ITEM_REACH).map(({ text }) => text);
  const at = ahead.findIndex((text, index) => index > 0 && text.includes(fence));
  const [before = '', closer] = at < 0 ? [] : ahead.slice(at - 1);
  if (closer === undefined) return undefined;
  if (!closer.trimEnd().endsWith(fence)) return false;
  if (closerIndent !== undefined) return indentOf(closer) === closerIndent;
  return GLUED_CLOSER.test(closer) || !/^[\s>]*$|[:：][*_]*\s*$/.test(before);
}

/** The lines of the code block that `fence` opens on line `first`, and the number of the line after its end. */
export function fencedAt(
  lines: readonly Line[],
  first: number,
  fence: string,
  isUnfinished = false,
): [Line[], number] {
  const opener = lines[first]?.text ?? '';
  const isQuoted = /^[ \t]*>/.test(opener);
  const mayNest = /(?:markdown|md)\s*$/i.test(opener);
  const itemIndent = itemIndentAt(lines, first);
  const ownIndent = indentOf(opener) - itemIndent >= CODE_INDENT ? indentOf(opener) : undefined;
  let leastIndent = ownIndent ?? itemIndent;
  const body: Line[] = [];
  for (let line, depth = 0; (line = lines[first + 1 + body.length]); body.push(line)) {
    const next = first + 2 + body.length;
    if (isQuoted && !/^[ \t]*>/.test(line.text)) return [body, next - 1];
    const [, ticks = '', language] = FENCE_LINE.exec(line.text) ?? [];
    const isDeeper = line.text.indexOf(ticks) > opener.indexOf(fence) + 3;
    if (ticks.startsWith(fence) && !isDeeper && (isQuoted || !line.text.includes('>'))) {
      if (language) depth += Number(mayNest || isClosedTwice(lines, next));
      else if (depth-- === 0) return [body, next];
    }
    if (indentOf(line.text) < leastIndent) {
      if (!(closesLater(lines, next - 1, fence, ownIndent) ?? isUnfinished))
        return [body, next - 1];
      leastIndent = 0;
    }
    const glued = line.text.search(GLUED_CLOSER);
    if (depth === 0 && glued >= 0 && glued === line.text.indexOf(fence)) {
      return [[...body, { ...line, end: line.start + glued }], next];
    }
  }
  return [body, lines.length];
}

/** The lines without the quote marks and the indentation that they have from their container. */
export function outdented(lines: readonly Line[], container: string): Range[] {
  const quotes = container.split('>').length - 1;
  const marks = new RegExp(String.raw`(?:[ \t]*>){0,${quotes}}`, 'y');
  const widest = widthOf(container.slice(container.lastIndexOf('>') + 1));
  const indents = lines.map(({ text }) => {
    const from = skip(marks, text, 0);
    const to = skip(/\s*/y, text, from);
    return { from, spaces: text.slice(from, to), isBlank: to === text.length };
  });
  const width = indents.reduce(
    (least, { spaces, isBlank }) => (isBlank ? least : Math.min(least, widthOf(spaces))),
    widest,
  );
  return lines.map(({ start, end }, index) => {
    const { from = 0, spaces = '' } = indents[index] ?? {};
    let taken = Math.min(width, spaces.length);
    if (spaces.includes('\t'))
      while (taken > 0 && widthOf(spaces.slice(0, taken - 1)) >= width) taken--;
    return { start: start + from + taken, end };
  });
}
