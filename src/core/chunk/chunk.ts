import type { Range } from '../range.ts';
import type { ReplyMeta, ToolRange } from '../stream/delta.ts';

/** Kinds of place to cut, best first. `block` is the edge of a code block that moved whole. */
export const BOUNDARIES = ['block', 'paragraph', 'line', 'sentence', 'space', 'hard'] as const;
export type Boundary = (typeof BOUNDARIES)[number];

export const BUDGETS = [
  'chunk_size',
  'last_chunk_size',
  'entities',
  'link_targets',
  'payload_bytes',
  'rich_chunk_size',
  'blocks',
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
  /** The message in its dialect's markup. */
  readonly payload: string;
  /** The dialect's `id`, if it has one. */
  readonly dialect?: string;
  /** What counts against `chunk_size`. */
  readonly length: number;
  /** The part of the reply's content that it shows. What `max_chunks` omits is in no chunk. */
  readonly source: Range;
  /** Absent on the last chunk. */
  readonly cut?: Cut;
  /** The same words without markup, within the same budget, for when the markup is refused. */
  toPlainText(): string;
  /** Whether the plain text has no room for the addresses of the chunk's links. */
  plainDropsLinks(): boolean;
}

/** All that goes into a reply's messages. */
export interface ReplyText {
  content: string;
  /** More text will come: unfinished markers are closed or held back, and there is no footer. */
  partial: boolean;
  toolRanges?: readonly ToolRange[];
  /** Heads message 1 as a short, fixed quote. */
  thought?: { text: string; durationMs: number };
  /** Literal text that follows the content in italics, such as why the reply broke off. */
  note?: string;
  /** Every link's address is shown as text, and so takes up room. No earlier work is reused. */
  linksAsText?: boolean;
  /** Fills the footer's fields. */
  meta?: ReplyMeta;
}

export interface Layout {
  /** None where there is nothing to show. An unchanged chunk keeps its identity between calls. */
  chunks: readonly Chunk[];
  /** Code points at the end of the content that `max_chunks` left out. */
  omitted: number;
  /** What `tool_output` was lowered to, where the reply did not fit in `max_chunks` messages. */
  yieldedTo?: 'summary' | 'off';
}

/** Turns one reply into one platform's messages. Results depend on the arguments alone; earlier work is reused. */
export interface Composer {
  compose(reply: ReplyText): Layout;
  /** One message: the whole reply up to `tail_window`, and past that a marked window on its end. */
  tail(reply: ReplyText): Chunk | undefined;
  /** Reasoning in progress: a quote of its newest `tail_window`. */
  thinking(text: string, isDraft?: boolean): Chunk;
  /** Italic `Thinking...`, or what a draft has for that. */
  placeholder(isDraft?: boolean): Chunk;
  /** The same reply in the dialect that takes over if this one is refused. */
  readonly fallback?: Composer;
}
