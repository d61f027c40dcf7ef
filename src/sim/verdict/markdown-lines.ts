import type { Range } from '../../core/range.ts';
import { skip } from '../markup/scan.ts';

/** A line of a text, without its line break. */
export interface Line extends Range {
  text: string;
}

/** `>= 5`, `>50%` and Python's prompt open no quote. */
const QUOTE = String.raw`(?!>>> )>(?![=\d])`;
/** What opens quotes and list items at the start of a line, check boxes included. */
const MARKERS = new RegExp(
  String.raw`(?:[ \t]*(?:${QUOTE}|(?:[-*+•●]|\d{1,9}[.)])(?=\s|$)(?:[ \t]+\[[ xX]\](?=\s|$))?)){0,200}[ \t]*`,
  'y',
);

/** Where the markers that start at `from` end. */
export function skipMarkers(text: string, from = 0): number {
  return skip(MARKERS, text, from);
}

export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  for (let start = 0, end = -1; end < text.length;) {
    end = skip(/[^\r\n]*/y, text, start);
    lines.push({ start, end, text: text.slice(start, end) });
    start = skip(/\r\n?|\n/y, text, end);
  }
  return lines;
}

export function spanOf(lines: readonly Range[]): Range {
  return { start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0 };
}
