import { countCodePoints } from '../format/characters.ts';

const NOTHING_COUNTED = { start: 0, end: 0, codePoints: 0 };

/** Counts the code points that `max_chunks` leaves out, each only once as the reply grows. */
export class OmittedPart {
  private counted = NOTHING_COUNTED;

  /** The content is as it was up to `offset`. */
  noteChange(offset: number): void {
    if (offset < this.counted.end) this.counted = NOTHING_COUNTED;
  }

  count(content: string, start: number): number {
    const known = this.counted.start === start ? this.counted : { end: start, codePoints: 0 };
    // Counting from one unit back joins a surrogate pair that arrived in halves.
    const overlap = known.end > start ? 1 : 0;
    const added = countCodePoints(content.slice(known.end - overlap)) - overlap;
    this.counted = { start, end: content.length, codePoints: known.codePoints + added };
    return this.counted.codePoints;
  }
}
