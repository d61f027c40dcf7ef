import { isBlank } from './characters.ts';
import type { Checkpoint, Within } from './checkpoint.ts';
import { addedSpan, isSameBlock } from './document.ts';
import type { Line, Quote, Span } from './document.ts';
import type { SourceWindow } from './source-window.ts';

/** Deeper items are indented no further, so that the smallest chunk still has room for text. */
const WIDEST_INDENT = 32;

/** Appends lines to a document, keeping track of the lists and the quote that they lie in. */
export class LineBuilder {
  readonly lines: Line[];
  readonly checkpoints: Checkpoint[] = [];
  toolResults: number;
  private readonly window: SourceWindow;
  private readonly firstRow: number;
  /** The first row not yet accounted for. */
  private row: number;
  private blanks: number;
  /** One for each open item or quote. */
  private readonly indents: number[] = [];
  /** The marker of an item that has no line yet. */
  private waiting: { marker: string; row: number } | undefined;
  private readonly quotes: Quote[] = [];
  private unsettledUntil = 0;

  constructor(lines: Line[], window: SourceWindow, from: Checkpoint) {
    this.lines = lines;
    this.window = window;
    this.toolResults = from.toolResults;
    this.blanks = from.blanks;
    this.row = 0;
    while (window.startOf(this.row) < from.offset) this.row++;
    this.firstRow = this.row;
  }

  get isNested(): boolean {
    return this.indents.length > 0;
  }

  /** The marker that the next line will carry. */
  get marker(): string | undefined {
    return this.waiting?.marker;
  }

  /** Whether a row only stands in the window to set the scene, its lines being known already. */
  isPast(row: number): boolean {
    return row < this.firstRow;
  }

  /** Moves on to `row`. Rows on the way count as blank. */
  skipTo(row: number): void {
    if (row <= this.row) return;
    this.blanks += row - this.row;
    this.row = row;
  }

  /** Moves on to `row` past markup, such as a fence, that takes up no line. */
  consumeTo(row: number): void {
    this.row = Math.max(this.row, row);
  }

  addBlank(): void {
    this.blanks++;
  }

  forgetBlanks(): void {
    this.blanks = 0;
  }

  openItem(marker: string, row: number): void {
    this.flushMarker();
    this.indents.push(Math.min(this.indent(0) + marker.length + 1, WIDEST_INDENT));
    this.waiting = { marker, row };
  }

  closeItem(): void {
    this.flushMarker();
    this.indents.pop();
  }

  /** Inner quotes are part of the outermost. */
  openQuote(row: number): void {
    this.flushMarker();
    const start = this.window.startOf(row);
    this.quotes.push(this.quotes[0] ?? { start, expandable: false, literal: false });
    this.indents.push(0);
  }

  closeQuote(): void {
    this.quotes.pop();
    this.indents.pop();
  }

  /** Gives a waiting marker a line of its own, ahead of a block that cannot carry it. */
  flushMarker(): void {
    if (!this.waiting) return;
    const { marker, row } = this.waiting;
    const start = this.window.startOf(row);
    this.waiting = undefined;
    this.add([addedSpan(marker, start)], { start, indent: this.indent(1) });
    this.consumeTo(row + 1);
  }

  /** Adds a line, unless it is blank. Only in code and tool output do several blank rows count. */
  add(spans: readonly Span[], parts: Partial<Line>): void {
    if (spans.every(({ text }) => isBlank(text))) return this.addBlank();
    const previous = this.lines.at(-1);
    const { code, quote = this.quotes[0] } = parts;
    const keepsBlanks =
      isSameBlock(code, previous?.code) || (quote?.literal && isSameBlock(quote, previous?.quote));
    // The first line keeps its distance from whatever the chunker puts above it.
    const blanks = previous ? Math.min(this.blanks, keepsBlanks ? Infinity : 1) : 1;
    const isVerbatim = code !== undefined || quote?.literal;
    this.lines.push({
      start: parts.start ?? 0,
      breaks: 1 + blanks,
      spans,
      role: parts.role ?? 'text',
      level: parts.level ?? 0,
      indent: parts.indent ?? (isVerbatim ? 0 : this.indent(this.waiting ? 1 : 0)),
      marker: this.waiting?.marker ?? '',
      carried: parts.carried ?? 0,
      quote,
      code,
    });
    this.waiting = undefined;
    this.blanks = 0;
  }

  /** Allows no checkpoint before `row`. */
  leaveUnsettled(row: number): void {
    this.unsettledUntil = this.window.startOf(row);
  }

  checkpoint(offset: number, needs: number, within?: Within, spans = 0): void {
    if (this.isNested || needs === Infinity || offset < this.unsettledUntil) return;
    const { blanks, toolResults } = this;
    const lines = this.lines.length;
    this.checkpoints.push({ offset, needs, lines, spans, blanks, toolResults, within });
  }

  /** The indent inside the innermost item, or `outward` items further out. */
  private indent(outward: number): number {
    return this.indents.at(-1 - outward) ?? 0;
  }
}
