import { graphemeStart } from '../format/characters.ts';
import { createLine, sliceSpans, addedSpan, textOf, type Line } from '../format/document.ts';
import type { Budget } from './chunk.ts';
import { EMPTY_MESSAGE, writeAll } from './dialect.ts';
import type { Dialect, PartialMessage, Limit } from './dialect.ts';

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
    this.limits = [lengthLimit(dialect.size?.budget ?? 'chunk_size', size), ...dialect.limits];
    this.reserved = reserved;
    this.ownText = ownText;
  }

  /** The same message with `lines` to follow, and at most `textSize` before them. */
  reserving(lines: readonly Line[], textSize = this.size): Room {
    const ownText = textSize < this.size ? lengthLimit('last_chunk_size', textSize) : undefined;
    return new Room(this.dialect, this.size, lines, ownText);
  }

  /** The first budget that the message overruns. */
  overrun(message: PartialMessage): Limit | undefined {
    if (this.ownText && message.length > this.ownText.limit) return this.ownText;
    const whole =
      this.reserved.length > 0 ? writeAll(this.dialect, message, this.reserved) : message;
    for (const limit of this.limits) {
      if (!limit.surelyFits?.(whole) && limit.used(whole) > limit.limit) return limit;
    }
    return undefined;
  }

  /** From 0 to 1: the share used of the budget that is nearest its limit. */
  fill(message: PartialMessage): number {
    const limits = this.ownText ? [this.ownText, ...this.limits] : this.limits;
    const shares = limits.map(({ limit, used, surelyFits }) =>
      surelyFits?.(message) ? 0 : used(message) / limit,
    );
    return Math.min(Math.max(...shares), 1);
  }

  fits(message: PartialMessage): boolean {
    return this.overrun(message) === undefined;
  }

  /** `line`, or as much of it as fits after `message` with an ellipsis. */
  clip(message: PartialMessage, line: Line): Line | undefined {
    const fits = (candidate: Line): boolean => this.fits(this.dialect.write(message, candidate));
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

/** As much of the lines as one message can hold. */
export function clipToMessage(lines: readonly Line[], room: Room, head = EMPTY_MESSAGE): Line[] {
  const kept: Line[] = [];
  let message = head;
  for (const line of lines) {
    const clipped = room.clip(message, line);
    if (!clipped) break;
    kept.push(clipped);
    message = room.dialect.write(message, clipped);
  }
  return kept;
}

function lengthLimit(budget: Budget, limit: number): Limit {
  return { budget, limit, used: ({ length }) => length };
}

/**
 * The greatest number from 1 to `most` for which `holds` is true, or else 0. It probes outward from
 * `guess` before it bisects, so a good guess takes two tries.
 */
export function lastThatHolds(
  most: number,
  holds: (count: number) => boolean,
  guess = most,
): number {
  let good = 0;
  let bad = most + 1;
  for (let probe = Math.min(Math.max(guess, 1), most), step = 1; bad - good > 1; step *= 4) {
    const isGood = holds(probe);
    if (isGood) good = probe;
    else bad = probe;
    const outward = isGood ? good + step : bad - step;
    probe = outward > good && outward < bad ? outward : (good + bad) >> 1;
  }
  return good;
}
