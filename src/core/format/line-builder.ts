import { isBlank } from './characters.ts';
import type { Checkpoint, Details, Within } from './parse-state.ts';
import { addedSpan, BULLET, createLine, isSameBlock } from './document.ts';
import type { Container, Line, Quote, Role, Span } from './document.ts';
import type { Prelude, SourceWindow } from './source-window.ts';

/** Deeper items are indented no further, so that the smallest chunk still has room for text. */
const WIDEST_INDENT = 32;
/** Deeper `<details>` are left out of a line's path, which nothing else would bound. */
const DEEPEST_DETAILS = 16;
const CHECKPOINT_GAP = 2000;
const TYPED_MINUS = /[ \t>]*-/y;
/**
 * A resumed line is copied, since an earlier message may still refer to it. A line of more spans
 * than this fits in no message, so it is extended in place, which keeps the time linear.
 */
const MOST_COPIED = 10_000;

const isBlankSpan = ({ text }: Span): boolean => isBlank(text);

/** Appends lines to a document, keeping track of the lists and the quote that they lie in. */
export class LineBuilder {
  readonly lines: Line[];
  readonly checkpoints: Checkpoint[] = [];
  toolResults: number;
  /** Lines from this offset on were written before the checkpoint, and are now out of date. */
  staleFrom = Infinity;
  private readonly window: SourceWindow;
  /** The first row not yet accounted for. */
  private row: number;
  private blanks: number;
  /** The indent inside each open item or quote. */
  private readonly indents: number[] = [];
  /** The marker of an item that has no line yet. */
  private waiting: { marker: string; row: number } | undefined;
  private readonly quotes: Quote[] = [];
  private details: Details | undefined;
  /** Undefined where the dialect does not draw nesting. */
  private path: readonly Container[] | undefined;
  private unsettledUntil = 0;
  /** The spans that the last line keeps, while the rest of it is still to be added. */
  private keptSpans: number;

  constructor(lines: Line[], window: SourceWindow, from: Checkpoint) {
    this.lines = lines;
    this.window = window;
    this.toolResults = from.toolResults;
    this.blanks = from.blanks;
    this.details = from.details;
    this.path = from.path;
    this.keptSpans = from.spans;
    this.row = window.firstRow;
  }

  get isNested(): boolean {
    return this.indents.length > 0;
  }

  get isInDetails(): boolean {
    return this.details !== undefined;
  }

  get drawsNesting(): boolean {
    return this.path !== undefined;
  }

  /** The checkpoint lies inside the last line, and what is added next goes on with that line. */
  get continuesLine(): boolean {
    return this.keptSpans > 0;
  }

  /** The marker that the next line will carry. */
  get marker(): string | undefined {
    return this.waiting?.marker;
  }

  /** Whether a row belongs to the prelude, whose lines were written before the checkpoint. */
  isPast(row: number): boolean {
    return row < this.window.firstRow;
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
    this.path &&= [...this.path, { kind: 'item', start: this.window.startOf(row) }];
  }

  /**
   * Opens an item that was typed with `+` or `-`. A plus may be a sign, as in a diff or a list of
   * pros and cons, and stays. A minus is a bullet, unless it shares its list with a plus.
   */
  openSignedItem(sign: string, row: number): void {
    const above = this.lines[this.itemAbove(this.lines.length)]?.marker;
    if (sign === '+' && above === BULLET) this.restoreMinuses();
    this.openItem(sign === '+' || above === '+' || above === '-' ? sign : BULLET, row);
  }

  /** Opens an item, or without a marker a quote, that was open at the checkpoint. */
  reopen(marker: string | undefined, row: number): void {
    const { path } = this;
    if (marker === undefined) this.openQuote(row);
    else this.openItem(marker, row);
    this.path = path;
    this.waiting = undefined;
  }

  closeItem(): void {
    this.flushMarker();
    this.closeContainer();
  }

  /** A nested quote is drawn as part of the outermost one. */
  openQuote(row: number): void {
    this.flushMarker();
    const start = this.window.startOf(row);
    this.quotes.push(this.quotes[0] ?? { start, expandable: false, literal: false });
    this.indents.push(0);
    this.path &&= [...this.path, { kind: 'quote', start }];
  }

  closeQuote(): void {
    this.quotes.pop();
    this.closeContainer();
  }

  /** A nested `<details>` is drawn as part of the outermost one. */
  openDetails(start: number, isOpen: boolean): void {
    const quote = { start, expandable: true, literal: false };
    const outer = this.details ?? { quote, depth: 0, nesting: this.indents.length };
    this.details = { ...outer, depth: outer.depth + 1 };
    if (this.details.depth > DEEPEST_DETAILS) return;
    this.path &&= [...this.path, { kind: 'details', start, isOpen }];
  }

  closeDetails(): void {
    const { details } = this;
    this.details =
      details && details.depth > 1 ? { ...details, depth: details.depth - 1 } : undefined;
    if (!this.path || (details?.depth ?? 0) > DEEPEST_DETAILS) return;
    const closed = this.path.findLast(({ kind }) => kind === 'details');
    this.path = this.path.filter((container) => container !== closed);
  }

  /** The outermost summary stands above the quote. */
  addSummary(spans: readonly Span[], start: number): void {
    const { details } = this;
    if (details?.depth === 1) this.details = undefined;
    this.add(spans, { start, role: this.path ? 'summary' : 'lead-in' });
    this.details = details;
  }

  /** Gives a waiting marker a line of its own, ahead of a block that cannot carry it. */
  flushMarker(): void {
    if (!this.waiting) return;
    const { marker, row } = this.waiting;
    const start = this.window.startOf(row);
    this.waiting = undefined;
    const role: Role = this.path ? 'marker' : 'text';
    this.add([addedSpan(marker, start)], { start, role, indent: this.indent(1) });
    this.consumeTo(row + 1);
  }

  /** Adds a line, unless it is blank. Only in code and tool output do several blank rows count. */
  add(spans: readonly Span[], parts: Partial<Line>): void {
    if (this.continuesLine) return this.continueLine(spans);
    if (spans.every(isBlankSpan)) return this.addBlank();
    const previous = this.lines.at(-1);
    const { code, quote = this.quote } = parts;
    const isUnderSummary = quote?.expandable && !quote.literal && !previous?.quote;
    if (isUnderSummary && previous?.role === 'lead-in') this.blanks = 0;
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
      path: this.path,
      cells: parts.cells,
    });
    this.waiting = undefined;
    this.blanks = 0;
  }

  /** Allows no checkpoint before `row`. */
  leaveUnsettled(row: number): void {
    this.unsettledUntil = this.window.startOf(row);
  }

  /**
   * Whether a checkpoint at an offset would earn its cost. Text mostly changes at its end, so further
   * up they are kept apart.
   */
  wantsCheckpoint(offset: number): boolean {
    const { window, checkpoints } = this;
    const last = checkpoints.at(-1)?.offset ?? window.startOf(0);
    return (
      offset - last >= CHECKPOINT_GAP || window.endOf(window.lastRow) - offset < CHECKPOINT_GAP
    );
  }

  /** `before` is how many of the spans that are added next come before the checkpoint. */
  checkpoint(offset: number, needs: number, prelude?: Prelude, within?: Within, before = 0): void {
    if (needs === Infinity || offset < this.unsettledUntil || (this.waiting && before === 0))
      return;
    const { blanks, toolResults, details, path } = this;
    const lines = this.lines.length - (this.continuesLine ? 1 : 0);
    const spans = this.keptSpans + before;
    const checkpoint = {
      offset,
      needs,
      lines,
      spans,
      blanks,
      toolResults,
      details,
      path,
      prelude,
      within,
    };
    this.checkpoints.push(checkpoint);
  }

  private continueLine(spans: readonly Span[]): void {
    const { keptSpans } = this;
    const line = this.lines.pop();
    this.keptSpans = this.blanks = 0;
    if (!line) return;
    const joined =
      keptSpans > MOST_COPIED ? (line.spans as Span[]) : line.spans.slice(0, keptSpans);
    joined.length = keptSpans;
    for (const span of spans) joined.push(span);
    this.lines.push(createLine(joined, line));
  }

  /** The index of the last line before `index` that an item here would be in one list with, or -1. */
  private itemAbove(index: number): number {
    const indent = this.indent(0);
    let above = index - 1;
    while ((this.lines[above]?.indent ?? 0) > indent) above--;
    return this.lines[above]?.indent === indent ? above : -1;
  }

  private restoreMinuses(): void {
    const { lines, checkpoints, window } = this;
    let start = Infinity;
    for (let index = lines.length, line; (line = lines[(index = this.itemAbove(index))]);) {
      if (line.marker !== BULLET || !window.matchesAt(TYPED_MINUS, line.start)) break;
      lines[index] = createLine(line.spans, { ...line, marker: '-' });
      start = line.start;
    }
    while ((checkpoints.at(-1)?.offset ?? 0) > start) checkpoints.pop();
    if (start < window.startOf(window.firstRow)) this.staleFrom = Math.min(this.staleFrom, start);
  }

  /** The quote that the next line lies in: the outermost open quote or `<details>`. */
  private get quote(): Quote | undefined {
    const [quote] = this.quotes;
    const folded = this.details?.quote;
    return folded && !(quote && quote.start <= folded.start) ? folded : quote;
  }

  /** A `<details>` that is still open ends with the item or quote that it started in. */
  private closeContainer(): void {
    this.indents.pop();
    this.path &&= this.path.slice(
      0,
      this.path.findLastIndex(({ kind }) => kind !== 'details'),
    );
    if (this.details && this.details.nesting > this.indents.length) this.details = undefined;
  }

  /** The indent inside the innermost item, or `outward` items further out. */
  private indent(outward: number): number {
    return this.indents.at(-1 - outward) ?? 0;
  }
}
