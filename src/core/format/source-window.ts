import { detach } from '../text.ts';
import type { Range } from '../range.ts';
import { OMITTED, omitEscapes, printable } from './characters.ts';

/** A line of a block's content, and the offset of its first character in the reply. */
export interface Row {
  text: string;
  start: number;
}

/** The parts of a reply that markdown-it is given, with each row's offsets in the reply. */
export class SourceWindow {
  /** With `\n` for every line ending. */
  readonly text: string;
  /** Some of the text is `OMITTED`. */
  readonly hasOmissions: boolean;
  private readonly content: string;
  /** Each row's range in the reply, without its line ending. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** Where each row starts in `text`. */
  private readonly textStarts: number[] = [0];

  /** Every part but the last must end with a line ending. */
  constructor(content: string, parts: readonly Range[]) {
    this.content = content;
    let text = '';
    for (const part of parts) {
      const raw = content.slice(part.start, part.end);
      const hasReturns = raw.includes('\r');
      const clean = hasReturns ? raw.replace(/\r\n?/g, '\n') : raw;
      let start = part.start;
      for (let from = 0, to = 0; (to = clean.indexOf('\n', from)) >= 0; from = to + 1) {
        const end = start + to - from;
        this.addRow(start, end);
        this.textStarts.push(text.length + to + 1);
        start = end + (hasReturns && content.startsWith('\r\n', end) ? 2 : 1);
      }
      if (part === parts.at(-1)) this.addRow(start, part.end);
      text += clean;
    }
    this.hasOmissions = text.includes('\x1b') || text.includes(OMITTED);
    this.text = printable(detach(this.hasOmissions ? omitEscapes(text) : text));
  }

  /** The row that has no line ending yet. It may be empty. */
  get lastRow(): number {
    return this.starts.length - 1;
  }

  /** `Infinity` past the last row. */
  startOf(row: number): number {
    return this.starts[row] ?? Infinity;
  }

  endOf(row: number): number {
    return this.ends[row] ?? Infinity;
  }

  /** The source of `count` whole rows from `row`, with a line ending. */
  rangeOf(row: number, count: number): Range {
    return { start: this.startOf(row), end: this.endOf(row + count - 1) + 1 };
  }

  textOf(row: number): string {
    return this.content.slice(this.startOf(row), this.endOf(row));
  }

  isEmpty(row: number): boolean {
    return this.startOf(row) === this.endOf(row);
  }

  isIndented(row: number): boolean {
    return this.content.charCodeAt(this.startOf(row)) <= 0x20;
  }

  /** Whether a sticky pattern matches at an offset in the reply, which may lie before the window. */
  matchesAt(pattern: RegExp, offset: number): boolean {
    pattern.lastIndex = offset;
    return pattern.test(this.content);
  }

  /** Whether only spaces come before `offset` in `row`. */
  startsRow(offset: number, row: number): boolean {
    return row <= this.lastRow && this.content.slice(this.startOf(row), offset).trim() === '';
  }

  /**
   * Splits a block's content into rows, and finds each in the reply. markdown-it has taken markers
   * off the rows' starts, so they are placed by their ends.
   */
  rowsOf(content: string, firstRow: number): Row[] {
    const rows: Row[] = [];
    for (let from = 0, row = firstRow; from <= content.length; row++) {
      const lineEnd = content.indexOf('\n', from);
      const text = content.slice(from, lineEnd < 0 ? undefined : lineEnd);
      rows.push({ text, start: Math.max(this.endOf(row) - text.length, this.startOf(row)) });
      from += text.length + 1;
    }
    return rows;
  }

  /** Where `text` stands in a row that may go on after it, with spaces, a heading's `#`s or a fence. */
  find(text: string, row: number): number {
    const from = this.textStarts[row] ?? 0;
    const start = this.startOf(row);
    const whole = this.text.slice(from, from + this.endOf(row) - start);
    if (whole.endsWith(text)) return start + whole.length - text.length;
    return start + Math.max(whole.lastIndexOf(text), 0);
  }

  private addRow(start: number, end: number): void {
    this.starts.push(start);
    this.ends.push(end);
  }
}
