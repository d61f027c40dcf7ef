import type { Range } from '../range.ts';

/** Kinds of place to cut, best first. `block` is the edge of a code block that moved whole. */
export const BOUNDARIES = ['block', 'paragraph', 'line', 'sentence', 'space', 'hard'] as const;
export type Boundary = (typeof BOUNDARIES)[number];

export const BUDGETS = [
  'chunk_size',
  'last_chunk_size',
  'entities',
  'link_targets',
  'payload_bytes',
] as const;
export type Budget = (typeof BUDGETS)[number];

/** Where a chunk ends, and why there. */
export interface Cut {
  /** In the reply's content: the next chunk's source starts here. */
  offset: number;
  boundary: Boundary;
  /**
   * The budget that forced the cut, with its limit and how much of it the chunk uses. A chunk may
   * pass `last_chunk_size`, since the cut made it other than the last.
   */
  budget: Budget;
  limit: number;
  used: number;
  /** Better kinds of boundary that were passed over, and how full (0 to 1) each left the chunk. */
  passedOver: { boundary: Boundary; offset: number; fill: number }[];
  /** A sentence with the numbers and the setting behind the cut. */
  why: string;
}

/** One message's worth of a reply. */
export interface Chunk {
  /** Telegram HTML, or Discord Markdown. */
  readonly payload: string;
  /** What counts against `chunk_size`. */
  readonly length: number;
  /** The part of the reply's content that it shows. What `max_chunks` omits is in no chunk. */
  readonly source: Range;
  /** Absent on the last chunk. */
  readonly cut?: Cut;
  /** The same words without markup, within the same budget, for when the markup is refused. */
  toPlainText(): string;
}
