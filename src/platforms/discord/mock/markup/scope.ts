import type { Range } from '../../../../core/range.ts';
import { without, type Format, type Reading } from '../../../../sim/markup/reading.ts';

/** Deeper than this, markers show as typed. Real messages stay under five. */
const MAX_DEPTH = 12;

/** Markup that a rule has recognised: it spans `start` to `end`, and formats `inner`. */
export interface Construct extends Range {
  format: Format;
  inner: Range;
}

/**
 * A stretch of a message that is parsed by itself, as the inside of a style is: no marker in it
 * can pair with one outside. Offsets count from its own start.
 */
export class Scope {
  readonly reading: Reading;
  readonly text: string;
  readonly #toSource: (offset: number) => number;
  /** What this stretch lies in, outermost first. */
  readonly #formats: Format[];

  constructor(
    reading: Reading,
    text = reading.source,
    toSource = (offset: number) => offset,
    formats: Format[] = [],
  ) {
    this.reading = reading;
    this.text = text;
    this.#toSource = toSource;
    this.#formats = formats;
  }

  get canNest(): boolean {
    return this.#formats.length < MAX_DEPTH;
  }

  /** Whether the stretch begins a line, or begins after a marker on one. */
  get startsLine(): boolean {
    return (this.#formats.at(-1)?.type ?? 'blockquote') === 'blockquote';
  }

  isIn(type: Format['type']): boolean {
    return this.#formats.some((format) => format.type === type);
  }

  without(pattern: RegExp): Scope {
    if (this.text.search(pattern) < 0) return this;
    const kept = without(pattern, this.text);
    const toSource = (start: number): number =>
      this.#toSource(kept.sourceRange({ start, end: start }).start);
    return new Scope(this.reading, kept.text, toSource, this.#formats);
  }

  /** Shows a part as typed. The source may hold more between two lines, such as a quote's marker. */
  copy(start: number, end: number): void {
    const part = this.text.slice(start, end);
    for (let from = 0; from < part.length;) {
      const lineEnd = part.indexOf('\n', from);
      const to = lineEnd < 0 ? part.length : Math.max(lineEnd, from + 1);
      const at = this.#toSource(start + from);
      this.reading.copy(at, at + to - from);
      from = to;
    }
  }

  put(text: string, range: Range): void {
    const { start, end } = this.sourceRange(range);
    this.reading.put(text, start, end);
  }

  /** Formats whatever `fill` writes for the inside of a construct. Returns the construct's end. */
  wrap({ format, start, end, inner }: Construct, fill: (inside: Scope) => void): number {
    const open = this.sourceRange({ start, end: inner.start });
    const opening = this.reading.opening(open.start, open.end);
    const text = this.text.slice(inner.start, inner.end);
    const toSource = (offset: number): number => this.#toSource(inner.start + offset);
    fill(new Scope(this.reading, text, toSource, [...this.#formats, format]));
    this.reading.format(format, opening, this.sourceRange({ start: inner.end, end }));
    return end;
  }

  sourceRange({ start, end }: Range): Range {
    const from = this.#toSource(start);
    return { start: from, end: end > start ? this.#toSource(end - 1) + 1 : from };
  }
}
