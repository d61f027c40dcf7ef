import { cellWidth } from './cell-width.ts';
import { MARGIN } from './glyphs.ts';
import {
  firstStyle,
  indentOf,
  inkOf,
  joinLines,
  sliceLine,
  trimLine,
  type Line,
  type Row,
} from './row.ts';

export const LIST_MARKER = /^ *([-*•]|\d{1,9}[.)]|(?<= )(?:[a-z]{1,2}|[ivxl]+)\.)(?: +|$)/;
const QUOTE_BARS = /^(?: *▎ ?)+/;
/** Scripts written without spaces, and their punctuation. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303fー\uff00-\uffef]/u;

/** A line as the model wrote it, without the margin. */
export interface LogicalLine extends Line {
  /** How many quote bars stood before it. */
  quoteDepth: number;
}

interface Fragment extends LogicalLine {
  row: Row;
  /** The column at which its text begins. */
  left: number;
}

export function isUnspaced(before: string, after: string): boolean {
  return UNSPACED.test(before.slice(-1)) && UNSPACED.test(after.charAt(0));
}

function fragmentOf(row: Row): Fragment {
  const margin = row.continues
    ? 0
    : (/^\S+ /.exec(row.text)?.[0].length ?? Math.min(MARGIN, indentOf(row)));
  const bars = QUOTE_BARS.exec(row.text.slice(margin))?.[0] ?? '';
  const line = sliceLine(row, margin + bars.length);
  return { ...line, row, left: margin + bars.length, quoteDepth: bars.split('▎').length - 1 };
}

function firstWord({ text }: Line): string {
  return text.trimStart().split(' ', 1)[0] ?? '';
}

/** The program wraps greedily, so a row continues the one above if its first word did not fit there. */
function isWrapped(opening: Fragment, above: Fragment, next: Fragment): boolean {
  if (next.row.continues) return true;
  if (next.text === '' || above.text === '' || next.quoteDepth !== above.quoteDepth) return false;
  const hang = LIST_MARKER.exec(opening.text)?.[0].length ?? indentOf(opening);
  // Old versions carry the space at a break over to the next row.
  if (indentOf(next) > hang + 1 || LIST_MARKER.test(next.text)) return false;
  const endsStatement =
    /(?:[{}]|[)\]'"\d];)$/.test(above.text) &&
    indentOf(next) === indentOf(opening) &&
    /[=(]/.test(opening.text);
  return !endsStatement && above.row.width + 1 + cellWidth(firstWord(next)) > above.row.columns;
}

/** Only a word that is wider than a whole row is ever cut, and then at the very edge. */
function isCutWord(above: Fragment, next: Fragment): boolean {
  const { width, columns } = above.row;
  const word = firstWord(next);
  const [nextCharacter = ''] = word;
  if (width + cellWidth(nextCharacter) <= columns) return false;
  if (next.row.continues) return indentOf(next) === 0;
  if (isUnspaced(above.text, word)) return true;
  if (inkOf(above).at(-1)?.style.link !== firstStyle(next).link && /^[\p{L}\d]/u.test(word))
    return false;
  const lastWord = above.text.slice(above.text.lastIndexOf(' ') + 1);
  return cellWidth(lastWord + word) > columns - next.left - indentOf(next);
}

function join(fragments: readonly Fragment[]): Line {
  const space = { text: ' ', spans: [{ text: ' ', style: {} }] };
  const parts = fragments.flatMap((fragment, index) => {
    const above = fragments[index - 1];
    if (!above) return fragment;
    return isCutWord(above, fragment) ? trimLine(fragment) : [space, trimLine(fragment)];
  });
  return joinLines(parts, '');
}

/** Undoes the wrapping: prose is joined with a space, a cut URL or Chinese without one. */
export function reflow(rows: readonly Row[]): LogicalLine[] {
  const lines: Fragment[][] = [];
  for (const fragment of rows.map(fragmentOf)) {
    const line = lines.at(-1);
    const [opening, above] = [line?.[0], line?.at(-1)];
    if (line && opening && above && isWrapped(opening, above, fragment)) line.push(fragment);
    else lines.push([fragment]);
  }
  return lines.map((line) => ({ ...join(line), quoteDepth: line[0]?.quoteDepth ?? 0 }));
}
