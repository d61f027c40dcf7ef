import { addedSpan, BOLD, CHECK_BOXES, CODE, sliceSpans, textOf, withStyle } from './document.ts';
import type { Span } from './document.ts';
import type { Row } from './source-window.ts';

/** The longest lead-in or label that is made bold. */
export const SHORT_LINE = 60;

const LABEL_END = ' — ';
const TASK_BOX = /^\[([ xX])\](?:[ \t]+|$)/;

/** A short line that ends in a colon, unless it is the end of a sentence that was wrapped. */
export function isLeadIn(spans: readonly Span[], startsParagraph: boolean): boolean {
  const last = spans.at(-1);
  if (!last || last.style & CODE || !':：'.includes(last.text.slice(-1))) return false;
  const text = textOf(spans);
  return text.length <= SHORT_LINE && (startsParagraph || !/^\p{Ll}/u.test(text));
}

/** `label — description`, unless the author chose what to stress in the label. */
export function withBoldLabel(spans: Span[]): Span[] {
  let before = 0;
  for (const { text, style } of spans) {
    if (before > SHORT_LINE || style & BOLD) break;
    const at = style === 0 ? text.indexOf(LABEL_END) : -1;
    const length = before + at;
    if (at >= 0 && length > 0 && length <= SHORT_LINE) {
      return withStyle(sliceSpans(spans, 0, length), BOLD).concat(sliceSpans(spans, length));
    }
    before += text.length;
  }
  return spans;
}

/** Takes `[ ]` or `[x]` off an item's first row, and gives the check box to show for it. */
export function takeCheckBox(row: Row): Span | undefined {
  const [typed, state] = (row.text.startsWith('[') && TASK_BOX.exec(row.text)) || [];
  if (!typed) return undefined;
  const box = addedSpan(`${state === ' ' ? CHECK_BOXES.open : CHECK_BOXES.done} `, row.start);
  row.text = row.text.slice(typed.length);
  row.start += typed.length;
  return box;
}
