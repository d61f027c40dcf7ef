/**
 * Most rows have no markup but code spans, and bold or italics around whole words. Those are read
 * here, several times faster than markdown-it reads them. Any doubt leaves the row to markdown-it.
 */

import { BOLD, CODE, ITALIC, type Span, type Style } from './document.ts';
import { nextMarkup } from './inline-rules.ts';
import { NEVER_A_MARKER, NEVER_AN_OPENER } from './literals.ts';

const CODE_SPAN = /`[^`\s](?:[^`\n]*[^`\s])?`(?!`)/y;
const OPENER = /(?<![^ ])\*\*?(?=[A-Za-z\d`])/y;
const CLOSER = /(?<=[A-Za-z\d:.!?)`%])\*\*?(?![^ :.,;!?)])/y;
/** These start no tag and no entity. */
const OPERATOR = /<(?=[ =].)|&(?![#\w])/y;

/** Where a sticky pattern's match at `at` ends, or 0. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** The spans of a row that starts at `offset` in the reply, or undefined if it has other markup. */
export function simpleSpans(text: string, offset: number): Span[] | undefined {
  const spans: Span[] = [];
  const add = (from: number, to: number, style: Style): void => {
    if (to === from) return;
    spans.push({
      text: text.slice(from, to),
      style,
      href: '',
      start: offset + from,
      end: offset + to,
    });
  };
  let style: Style = 0;
  let from = 0;
  for (let at = 0; (at = nextMarkup(text, Math.max(at, from))) < text.length; at++) {
    if (text[at] !== '`' && text[at] !== '*') {
      if (endOf(OPERATOR, text, at)) continue;
      return undefined;
    }
    const isCode = text[at] === '`';
    const end = endOf(isCode ? CODE_SPAN : style ? CLOSER : OPENER, text, at);
    if (end === 0) return undefined;
    add(from, at, style);
    from = end;
    if (isCode) {
      add(at + 1, end - 1, style | CODE);
      continue;
    }
    const marked = end - at === 2 ? BOLD : ITALIC;
    const isMarker = style ? marked === style : !endOf(NEVER_AN_OPENER, text, at);
    if (!isMarker || endOf(NEVER_A_MARKER, text, at)) return undefined;
    style ^= marked;
  }
  add(from, text.length, 0);
  return style ? undefined : spans;
}
