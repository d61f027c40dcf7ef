import { detach } from '../text.ts';
import type { Range } from '../range.ts';
import { OMITTED, omitEscapes, printable } from './characters.ts';

/** A line of a block's content, and the offset of its first character in the reply. */
export interface Row {
  text: string;
  start: number;
}

/** What is parsed ahead of a checkpoint's text, to open the blocks that the checkpoint lies in. */
export interface Prelude {
  rows: readonly Row[];
  /** Stands for the start of the checkpoint's row, if the checkpoint lies inside one. */
  lead: Row | undefined;
  /** How many quotes and list items it opens. */
  depth: number;
}

/** The part of a reply that markdown-it is given, after a prelude, with each row's offsets in the reply. */
export class SourceWindow {
  /** With `\n` for every line ending. */
  readonly text: string;
  /** Some of the text is `OMITTED`. */
  readonly hasOmissions: boolean;
  /** The first row after the prelude. */
  readonly firstRow: number;
  private readonly content: string;
  /** Each row's range in the reply, without its line ending. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** Where each row starts in `text`. */
  private readonly textStarts: number[] = [0];

  constructor(content: string, part: Range, prelude?: Prelude) {
    this.content = content;
    let head = '';
    for (const { text, start } of prelude?.rows ?? []) {
      this.addRow(start, start + text.length);
      head += `${text}\n`;
      this.textStarts.push(head.length);
    }
    this.firstRow = this.starts.length;
    head += prelude?.lead?.text ?? '';

    const raw = content.slice(part.start, part.end);
    const hasReturns = raw.includes('\r');
    const clean = hasReturns ? raw.replace(/\r\n?/g, '\n') : raw;
    let start = part.start;
    for (let from = 0, to = 0; (to = clean.indexOf('\n', from)) >= 0; from = to + 1) {
      const end = start + to - from;
      this.addRow(start, end);
      this.textStarts.push(head.length + to + 1);
      start = end + (hasReturns && content.startsWith('\r\n', end) ? 2 : 1);
    }
    this.addRow(start, part.end);
    if (prelude?.lead) this.starts[this.firstRow] = prelude.lead.start;

    const text = head + clean;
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

  /** A row as markdown-it is given it. */
  textOf(row: number): string {
    const { text, textStarts } = this;
    return text.slice(textStarts[row] ?? Infinity, (textStarts[row + 1] ?? Infinity) - 1);
  }

  /** `count` rows from `row`, markers included, each cut to `length`. */
  rowsFrom(row: number, count: number, length = Infinity): Row[] {
    return Array.from({ length: count }, (_, index) => ({
      text: this.textOf(row + index).slice(0, length),
      start: this.startOf(row + index),
    }));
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

  /** Whether a row starts as the reply does there. It does not if markdown-it made spaces of a tab. */
  holds({ text, start }: Row): boolean {
    return this.content.startsWith(text.slice(0, text.search(/\S/) + 1), start);
  }

  /** Whether only spaces come before `offset` in `row`. */
  startsRow(offset: number, row: number): boolean {
    const start = this.startOf(row);
    return start <= offset && this.content.slice(start, offset).trim() === '';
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
    const end = (this.textStarts[row + 1] ?? this.text.length + 1) - 1;
    if (this.text.slice(end - text.length, end) === text) return this.endOf(row) - text.length;
    const whole = this.textOf(row);
    const start = this.endOf(row) - whole.length;
    return start + Math.max(whole.lastIndexOf(text), 0);
  }

  private addRow(start: number, end: number): void {
    this.starts.push(start);
    this.ends.push(end);
  }
}
