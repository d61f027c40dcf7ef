import type { Range } from '../range.ts';

/** Where a tool call's line, or its `⎿` result, lies in a snapshot's `content`. */
export interface ToolRange extends Range {
  kind: 'call' | 'result';
  /** The call asks for approval. It does not count as a step, and `tool_output` never hides it. */
  waiting?: boolean;
}

/** Values for the footer's `{fields}`. */
export type ReplyMeta = Readonly<Record<string, string | number>>;

export interface ThinkingDelta {
  phase: 'thinking';
  thinking: string;
  thinkingElapsedMs: number;
  meta?: ReplyMeta;
}

export interface ContentDelta {
  phase: 'content';
  content: string;
  thinking?: string;
  thinkingDurationMs?: number;
  /** In order, and not overlapping. */
  toolRanges?: readonly ToolRange[];
  meta?: ReplyMeta;
}

export const CUTOFF_REASONS = [
  'refusal',
  'max_tokens',
  'context_window',
  'usage_limit',
  'max_turns',
  'budget',
  'timeout',
  'paused',
  'invalid_output',
  'interrupted',
  'no_answer',
  'incomplete',
  'idle',
  'expired',
] as const;
export type CutoffReason = (typeof CUTOFF_REASONS)[number];

/** Why an answer is not whole. The chat says so in a note. */
export interface Cutoff {
  reason: CutoffReason;
  /** When a usage limit is lifted, as the reader is told: `4pm (UTC)`. */
  resets?: string;
}

export interface FinalDelta extends Omit<ContentDelta, 'phase'> {
  phase: 'final';
  cutoff?: Cutoff;
}

export interface ErrorDelta {
  phase: 'error';
  error: string;
  cutoff?: Cutoff;
}

/**
 * A snapshot of a reply. Each holds the whole text so far, so any but the last may be dropped,
 * and one may rewrite earlier text.
 */
export type StreamDelta = ThinkingDelta | ContentDelta | FinalDelta | ErrorDelta;
