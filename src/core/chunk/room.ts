import { createLine, sliceSpans, addedSpan, textOf, type Line } from '../format/document.ts';
import { graphemeStart } from '../format/characters.ts';
import { lastThatHolds } from './bisect.ts';
import type { Budget } from './chunk.ts';
import { writeAll, type Dialect, type Draft, type Limit } from './dialect.ts';

/** What one message may hold. */
export class Room {
  readonly dialect: Dialect;
  /** The most that any message holds: `chunk_size`. */
  readonly size: number;
  private readonly limits: readonly Limit[];
  private readonly ownText: Limit | undefined;
  /** Lines that must still fit after the text. */
  readonly reserved: readonly Line[];

  constructor(dialect: Dialect, size: number, reserved: readonly Line[] = [], ownText?: Limit) {
    this.dialect = dialect;
    this.size = size;
    this.limits = [lengthLimit('chunk_size', size), ...dialect.limits];
    this.reserved = reserved;
    this.ownText = ownText;
  }

  /** The same message with `lines` to follow, and at most `textSize` before them. */
  reserving(lines: readonly Line[], textSize = this.size): Room {
    const ownText = textSize < this.size ? lengthLimit('last_chunk_size', textSize) : undefined;
    return new Room(this.dialect, this.size, lines, ownText);
  }

  /** The first budget that the draft overruns. */
  overrun(draft: Draft): Limit | undefined {
    if (this.ownText && draft.length > this.ownText.limit) return this.ownText;
    const whole = this.reserved.length > 0 ? writeAll(this.dialect, draft, this.reserved) : draft;
    for (const limit of this.limits) {
      if (!limit.surelyFits?.(whole) && limit.used(whole) > limit.limit) return limit;
    }
    return undefined;
  }

  /** From 0 to 1: the share used of the budget that is nearest its limit. */
  fill(draft: Draft): number {
    const limits = this.ownText ? [this.ownText, ...this.limits] : this.limits;
    const shares = limits.map(({ limit, used, surelyFits }) =>
      surelyFits?.(draft) ? 0 : used(draft) / limit,
    );
    return Math.min(Math.max(...shares), 1);
  }

  fits(draft: Draft): boolean {
    return this.overrun(draft) === undefined;
  }

  /** `line`, or as much of it as fits after `draft` with an ellipsis. */
  clip(draft: Draft, line: Line): Line | undefined {
    const fits = (candidate: Line): boolean => this.fits(this.dialect.write(draft, candidate));
    const text = textOf(line.spans).slice(0, this.size + 1);
    if (text.length <= this.size && fits(line)) return line;
    const ellipsis = addedSpan('…', 0, line.spans.at(-1)?.style);
    const upTo = (end: number): Line =>
      createLine([...sliceSpans(line.spans, 0, end), ellipsis], line);
    const most = graphemeStart(
      text,
      lastThatHolds(text.length - 1, (end) => fits(upTo(end))),
    );
    const wordEnd = text.lastIndexOf(' ', most);
    return most > 0 ? upTo(wordEnd > most / 2 ? wordEnd : most) : undefined;
  }
}

function lengthLimit(budget: Budget, limit: number): Limit {
  return { budget, limit, used: ({ length }) => length };
}
