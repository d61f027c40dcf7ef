/**
 * A parsed reply is a flat list of lines, each of which knows the quote and the code block that it
 * lies in. A cut can then fall anywhere, and whatever is open there is reopened from the next line.
 *
 * Lists, tables and formulas are laid out as text, except those that the dialect says it draws.
 */

import { OMITTED } from './characters.ts';

export const BOLD = 1;
export const ITALIC = 2;
export const STRIKE = 4;
export const LINK = 8;
export const CODE = 16;
/** An address that was written in angle brackets, which on Discord turn its preview off. */
export const NO_PREVIEW = 32;
/** A formula, with its delimiters. */
export const MATH = 64;
/** A footnote's mark, as typed: `[^1]`. */
export const NOTE_MARK = 128;

/** A set of the style flags, joined with `|`. */
export type Style = number;

export interface Run {
  readonly text: string;
  readonly style: Style;
  /** The link's target. It is empty unless the style has `LINK`. */
  readonly href: string;
}

/** A run and its place in the source. Text that the formatter added has an empty range. */
export interface Span extends Run {
  readonly start: number;
  readonly end: number;
}

export interface Quote {
  /** Its offset in the source, which tells one quote from the next. */
  readonly start: number;
  readonly expandable: boolean;
  /** Tool output: shown exactly as it is. */
  readonly literal: boolean;
  /** Reasoning in a draft, which will not stay in the chat. */
  readonly isPassing?: true;
}

export interface CodeBlock {
  readonly start: number;
  readonly language: string;
  /** The lines that a table repeats after a cut. */
  readonly header: readonly Line[];
  /** It is a displayed formula, with its delimiters. */
  readonly isMath?: true;
}

/** What a dialect draws itself, so that the parser keeps it as it is. */
export interface Structures {
  /** Each line gets its `path`, and a rule, a summary and a lone marker get their roles. */
  readonly nesting?: boolean;
  /** Each row of a table with at most so many columns is a line with `cells`. */
  readonly tableColumns?: number;
  readonly math?: boolean;
  readonly footnotes?: boolean;
}

/** A list item, a quote or a `<details>`. Its `start` tells it from its neighbours. */
export interface Container {
  readonly kind: 'item' | 'quote' | 'details';
  readonly start: number;
  /** `<details open>`. */
  readonly isOpen?: boolean;
}

/** How a line's spans divide into a table's cells. It holds for any part of the line. */
export interface Cells {
  /** Where each cell's text starts in the source, or `Infinity` if it has none. */
  readonly starts: readonly number[];
  /** For each column: 0 is left, 0.5 the centre and 1 right. */
  readonly alignments: readonly number[];
  readonly isHeader: boolean;
}

/**
 * A lead-in is a short line that ends in a colon. A `marker` is all that its line shows of an item
 * that is empty, or that starts with a block.
 */
export type Role = 'text' | 'heading' | 'lead-in' | 'footer' | 'rule' | 'summary' | 'marker';

/** One line of the output. It is never blank: blank lines are counted in the next line's `breaks`. */
export interface Line {
  /** Where its source starts, markers included. */
  readonly start: number;
  /** Line breaks before it. Two or more make a paragraph break. */
  readonly breaks: number;
  readonly spans: readonly Span[];
  readonly role: Role;
  /** A heading's level. */
  readonly level: number;
  /** Columns taken by the markers of the list items around it. */
  readonly indent: number;
  /** On an item's first line: `BULLET`, or its number or sign as written. */
  readonly marker: string;
  /** Styles that run on from the line before. */
  readonly carried: Style;
  readonly quote: Quote | undefined;
  readonly code: CodeBlock | undefined;
  /** What it lies in, outermost first. */
  readonly path: readonly Container[] | undefined;
  readonly cells: Cells | undefined;
}

/** A place in a document: a line, a span of it, and an offset in that span's text. */
export interface Position {
  readonly line: number;
  readonly span: number;
  readonly offset: number;
}

export const BULLET = '•';
export const CHECK_BOXES = { open: '☐', done: '☑' };

const SHOWN = new RegExp(`[^${OMITTED}]+`, 'g');

export function createLine(spans: readonly Span[], parts: Partial<Line> = {}): Line {
  return {
    start: parts.start ?? 0,
    breaks: parts.breaks ?? 1,
    spans,
    role: parts.role ?? 'text',
    level: parts.level ?? 0,
    indent: parts.indent ?? 0,
    marker: parts.marker ?? '',
    carried: parts.carried ?? 0,
    quote: parts.quote,
    code: parts.code,
    path: parts.path,
    cells: parts.cells,
  };
}

/** Text that stands in the source at `start`: character for character, unless `end` is given. */
export function sourceSpan(text: string, start: number, end = start + text.length): Span {
  return { text, style: 0, href: '', start, end };
}

/** The parts of a span that are not `OMITTED`, each in its own place. */
export function shownParts(span: Span): Span[] {
  if (!span.text.includes(OMITTED)) return [span];
  return Array.from(span.text.matchAll(SHOWN), ({ 0: part, index }) =>
    sliceSpan(span, index, index + part.length),
  );
}

export function addedSpan(text: string, at = 0, style: Style = 0): Span {
  return { text, style, href: '', start: at, end: at };
}

export function sliceSpan(span: Span, from: number, to = span.text.length): Span {
  const { text, style, href, start, end } = span;
  if (from === 0 && to >= text.length) return span;
  return {
    text: text.slice(from, to),
    style,
    href,
    start: Math.min(start + from, end),
    end: to >= text.length ? end : Math.min(start + to, end),
  };
}

/** The spans that hold the characters from `from` to `to` of the spans' text. */
export function sliceSpans(spans: readonly Span[], from: number, to = Infinity): Span[] {
  const kept: Span[] = [];
  let at = 0;
  for (const span of spans) {
    if (at >= to) break;
    const end = at + span.text.length;
    if (end > from) kept.push(sliceSpan(span, Math.max(from - at, 0), to - at));
    at = end;
  }
  return kept;
}

export function withStyle(spans: readonly Span[], added: Style, link?: string): Span[] {
  // Spreading would give spans of several shapes, which slows every loop over them.
  return spans.map(({ text, style, href, start, end }) => ({
    text,
    style: style | added,
    href: link ?? href,
    start,
    end,
  }));
}

export function textOf(runs: readonly Run[]): string {
  let text = '';
  for (const run of runs) text += run.text;
  return text;
}

/** Joins neighbours that look alike, so that a payload never depends on how spans were divided. */
export function runsOf(spans: readonly Run[]): readonly Run[] {
  if (spans.length < 2) return spans;
  const runs: Run[] = [];
  let last: Run | undefined;
  for (const span of spans) {
    if (last?.style === span.style && last.href === span.href) {
      last = { text: last.text + span.text, style: span.style, href: span.href };
      runs[runs.length - 1] = last;
    } else {
      last = span;
      runs.push(span);
    }
  }
  return runs;
}

/** Whether two lines' quotes, or code blocks, are one and the same. */
export function isSameBlock(a?: Quote | CodeBlock, b?: Quote | CodeBlock): boolean {
  return a !== undefined && a.start === b?.start;
}
