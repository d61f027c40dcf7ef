import type { Range } from '../../core/range.ts';

/** Where a JSON object stands in a text. */
export interface Extent extends Range {
  /** False if the text, or the line, ended before the object did. */
  closed: boolean;
  /** The comma after the last member that is complete, if there is one. */
  lastComma?: number;
}

/** The offset of the quote that closes the string, or of the line end or text end that cuts it. */
function stringEnd(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') {
    at += text[at] === '\\' && text[at + 1] !== '\n' ? 2 : 1;
  }
  return Math.min(at, text.length);
}

/** Follows the braces of the object that opens at `start`, on one line or pretty-printed. */
export function scanObject(text: string, start: number): Extent {
  let depth = 0;
  let lastComma: number | undefined;
  let at = start;
  for (; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      at = stringEnd(text, at);
      if (text[at] !== '"') break;
    } else if (char === '{' || char === '[') {
      depth++;
    } else if (char === '}' || char === ']') {
      if (--depth === 0) return { start, end: at + 1, closed: true };
    } else if (char === ',' && depth === 1) {
      lastComma = at;
    } else if (char === '\n' && /[{a-z]/.test(text[at + 1] ?? '')) {
      // A pretty-printer would have indented this line, so it is the next record.
      break;
    }
  }
  return { start, end: start + text.slice(start, at).trimEnd().length, closed: false, lastComma };
}

/** The line that holds `offset`, counted from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
