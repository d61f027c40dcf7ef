import { countOf } from '../units.ts';
import { RESULT_MARK } from './block-rules.ts';
import { isBlank } from './characters.ts';
import type { Row } from './source-window.ts';

/** Longer output is collapsed or folded. */
export const SHORT_OUTPUT = 10;

/** Claude Code's screen puts a no-break space after the mark. */
const MARK = new RegExp(`^[ \\t]*${RESULT_MARK}[ \\u00a0]{0,2}`);

function indentOf(text: string): number {
  return text.search(/[^ \t]|$/);
}

/** A tool's result without its mark, its common indent and the blank rows at its end. */
export function outputRows(rows: readonly Row[]): Row[] {
  const unmarked = rows.map(({ text, start }, index) => ({
    text: index === 0 ? text.replace(MARK, (mark) => ' '.repeat(mark.length)) : text,
    start,
  }));
  const indent = unmarked.reduce(
    (least, { text }) => (isBlank(text) ? least : Math.min(least, indentOf(text))),
    Infinity,
  );
  return unmarked
    .slice(0, unmarked.findLastIndex(({ text }) => !isBlank(text)) + 1)
    .map(({ text, start }) => ({ text: text.slice(indent), start: start + indent }));
}

export function foldNote(hidden: number): string {
  return `… ${countOf(hidden, 'more line')}`;
}
