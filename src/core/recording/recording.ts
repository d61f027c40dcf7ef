import type { Range } from '../range.ts';
import type { Cutoff, ReplyMeta, StreamDelta, ToolRange } from '../stream/delta.ts';

/** Keep the first `keep` items of the last value, then append `add`. */
export interface Splice<Items> {
  keep: number;
  add: Items;
}

/** A `StreamDelta` stored as its difference from the last one: whole snapshots would be quadratic. */
export interface ReplyChange {
  phase: StreamDelta['phase'];
  thinking?: Splice<string>;
  content?: Splice<string>;
  toolRanges?: Splice<readonly ToolRange[]>;
  /** How long the model has thought. Holds until another change gives it. */
  thinkingMs?: number;
  /** These values override the earlier ones of the same names. */
  meta?: ReplyMeta;
  error?: string;
  /** Only a `final` or an `error` has a cutoff. */
  cutoff?: Cutoff;
}

export interface Arrival extends ReplyChange {
  /** Milliseconds from the start of the recording. */
  at: number;
  /** The offset in the input's text up to which this arrival had read it. */
  inputEnd?: number;
  /** Since the last arrival, the model's API has failed this often. `error` is the last failure. */
  retries?: { count: number; error: string };
}

export interface RecordedReply {
  /** The user's prompt. It is empty if the input does not hold it. */
  prompt: string;
  startAt: number;
  /** In order of time. Without a `final` or an `error` at the end, the stream just stopped. */
  arrivals: Arrival[];
  /** The user interrupted the reply at this time. */
  abortedAt?: number;
}

/** Where a recording came from, for showing to a user. */
export interface RecordingOrigin {
  /** The reader's id, such as `stream-json`. */
  format: string;
  /** The same in words, such as `Claude Code stream-json`. */
  label: string;
  /**
   * `recorded`: the input has every time. `spread`: text is spread between the times that it has.
   * `paced`: it has none, so they are invented from `chars_per_second`.
   */
  timing: 'recorded' | 'spread' | 'paced';
  /** What the reader skipped or assumed, a sentence each. */
  notes: string[];
  /** Idle time that was shortened: where it now lies, and how long it really was. */
  shortenedGaps: (Range & { realMs: number })[];
}

/** Prompts and the timed snapshots of their replies. Plain JSON. */
export interface Recording {
  origin: RecordingOrigin;
  replies: RecordedReply[];
  /** Set while a live source is still open: nothing is known past this time. */
  openUntil?: number;
  /** Those of the origin's notes that say how the file itself is damaged or ambiguous. Not saved. */
  warnings?: string[];
}
