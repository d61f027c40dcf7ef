import type { Range } from '../../core/range.ts';

// What an author meant, where a Markdown parser cannot tell. The verdict and the debugger both need
// to know whether a parser's reading is damage.

/** The rest of a variable or a price, as after the second dollar of `$HOME/$USER`. `$n$th` is none. */
const OPENS_NAME = /^(?!(?:th|st|nd|rd|s)\b)[\w{]/;
/** No formula ends in an operator, an escape or an opening mark. */
const ENDS_BADLY = /(?:(?<![_^])[-+*]|[\\/:,;=("[&])$/;
/** As in `$5 each, or 40$` and `$5 or 5$`. */
const PRICE_AND_WORDS = /^\d[\d.,]*[kMB]?(?:(?:[,;.]? \p{L}{2,}){2}|,? (?:or|and|to|vs\.?) \d)/u;
const WORD_CHARACTER = /[\d\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u;
/** A long line that breaks off in the middle of a sentence. */
const WRAPPED_LINE =
  /^.{50,}[^\s.:!?]\r?\n[ >]*(?:\p{Ll}(?!\w*:)|[(`])|^.{68,120}[\p{Ll},]\r?\n[ >]*\p{L}(?![^\n]{0,30}:)/mu;
const SHORTEST_WRAPPED = 40;
const REACH = 500;

/** Whether the text from one `$` to the next, both in the range, is a formula. */
export function isMeantAsFormula(text: string, { start, end }: Range): boolean {
  if (text.startsWith('$$', start)) return true;
  const inner = text.slice(start + 1, end - 1);
  if (/\\[a-z]{2}|[_^]\{/i.test(inner) && !inner.endsWith('\\')) return !/^[A-Z_]+\\/.test(inner);
  return (
    !OPENS_NAME.test(text.slice(end, end + 3)) &&
    !ENDS_BADLY.test(inner) &&
    !PRICE_AND_WORDS.test(inner)
  );
}

/** Where a formula has a `%` with no backslash. LaTeX hides each, with the rest of its line. */
export function barePercentSignsIn(latex: string): number[] {
  return [...latex.matchAll(/\\[^]|%/g)].flatMap(({ 0: sign, index }) =>
    sign === '%' ? index : [],
  );
}

/** Whether a pair of markers such as `==`, with the text between them, stands apart from the words around it. */
export function standsApart(text: string, { start, end }: Range): boolean {
  return !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
}

/** Whether the line break at `at` only wraps a paragraph to a width, so that a space says the same. */
export function isWrap(text: string, at: number): boolean {
  const before =
    text
      .slice(Math.max(0, at - REACH), at)
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  const after = text.slice(at, at + REACH).split(/\n\s*\n/, 1)[0] ?? '';
  const length = before.length - before.lastIndexOf('\n') - 1;
  return length >= SHORTEST_WRAPPED && WRAPPED_LINE.test(before + after);
}
