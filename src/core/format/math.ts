/** Tells a formula from text that only has its delimiters, such as prices and shell variables. */

const DELIMITED = /^(?:\$\$([^]+)\$\$|\\\[([^]+)\\\]|\$([^$]+)\$|\\\(([^]+)\\\))$/;
const ENVIRONMENT =
  /^\\begin\{((?:equation|align(?:ed|at)?|gather(?:ed)?|multline|eqnarray|split|cases|array|[pbvBV]?matrix)\*?)\}[^]+\\end\{\1\}$/;

/** What follows the last dollar sign makes that the start of a variable: `${a}${b}`, `$(a)/$(b)`. */
const STARTS_VARIABLE = /[{($]/;
/** It ends where no formula does: `$@/$*`, `$a=$'b'`, `5$ - 10$-$`. A sign may be an exponent. */
const UNFINISHED = /(?:[/:=&"`]|(?<![\^_])[-+])$/;
/** It has an operand of some kind. `$...$` is about the delimiters. */
const OPERAND = /[\p{L}\p{N}]/u;
/** Words with no sign of LaTeX among them: `$5 for one, or 10$`, `$$ or $$`. */
const PROSE =
  /^(?![^]*[\\^_=])(?:\$\$ [a-z]{2,} \$|\$\d[^]* [a-z]{2,} |[^]*(?:\p{L}{3},? \p{L}|\p{L} \p{L}{3}|\p{Lo}))/u;
/** The escaped brackets of a regular expression: `\[.*\]`, `\(\d+\)`, `\([a-z]\)`, `\(a\|b\)`. */
const PATTERN = /\.[*+]|\\[dws](?![A-Za-z])|\[\^|a-z|A-Z|0-9|^\w+(?:\\\|\w+)+$/;

/** The LaTeX between a formula's delimiters, and whether they ask for a line of its own. */
export function readFormula(typed: string): { expression: string; isDisplay: boolean } | undefined {
  const text = typed.trim();
  const [, dollars, brackets, dollar, parentheses] = DELIMITED.exec(text) ?? [];
  const display = dollars ?? brackets ?? ENVIRONMENT.exec(text)?.[0];
  const expression = (display ?? dollar ?? parentheses)?.trim();
  if (!expression || !isWholeLatex(expression)) return undefined;
  return { expression, isDisplay: display !== undefined };
}

/** LaTeX hides all from a `%` to the end of its line, but a model means a percentage or a remainder. */
export function withPercentSigns(latex: string): string {
  return latex.replace(/\\[^]|%/g, (sign) => (sign === '%' ? '\\%' : sign));
}

/** Whether every brace is closed, and no other formula starts inside. */
export function isWholeLatex(latex: string): boolean {
  let depth = 0;
  for (const [sign] of latex.matchAll(/\\[^]|[{}]|\$\$/g)) {
    if (sign === '{') depth++;
    if (sign === '$$' || (sign === '}' && --depth < 0)) return false;
  }
  return depth === 0;
}

/** Whether the text from `start` to `end` of a paragraph is meant as a formula. */
export function isFormulaAt(source: string, start: number, end: number): boolean {
  const typed = source.slice(start, end);
  const { expression } = readFormula(typed) ?? {};
  if (!expression || !OPERAND.test(expression) || UNFINISHED.test(expression)) return false;
  if (source[start] === '$') {
    return !STARTS_VARIABLE.test(source.charAt(end)) && !PROSE.test(typed);
  }
  return !/[/^]/.test(source.charAt(start - 1)) && !PATTERN.test(expression);
}
