/** Converts between whole snapshots of a reply and the changes that a recording stores. */

import { detach } from '../text.ts';
import type { ReplyMeta, StreamDelta, ToolRange } from '../stream/delta.ts';
import type { ReplyChange, Splice } from './recording.ts';

/** All that is known of a reply after some changes. */
export interface Snapshot {
  thinking: string;
  thinkingMs: number;
  content: string;
  toolRanges: readonly ToolRange[];
  meta: ReplyMeta;
}

export const EMPTY_SNAPSHOT: Snapshot = {
  thinking: '',
  thinkingMs: 0,
  content: '',
  toolRanges: [],
  meta: {},
};

function spliceText(text: string, splice: Splice<string> | undefined): string {
  if (!splice) return text;
  // Appending without a slice lets the engine join the pieces lazily.
  return (splice.keep >= text.length ? text : text.slice(0, splice.keep)) + splice.add;
}

export function applyChange(snapshot: Snapshot, change: ReplyChange): Snapshot {
  const { toolRanges, meta } = change;
  return {
    thinking: spliceText(snapshot.thinking, change.thinking),
    thinkingMs: change.thinkingMs ?? snapshot.thinkingMs,
    content: spliceText(snapshot.content, change.content),
    toolRanges: toolRanges
      ? [...snapshot.toolRanges.slice(0, toolRanges.keep), ...toolRanges.add]
      : snapshot.toolRanges,
    meta: meta ? { ...snapshot.meta, ...meta } : snapshot.meta,
  };
}

export function snapshotAfter(changes: readonly ReplyChange[]): Snapshot {
  return changes.reduce(applyChange, EMPTY_SNAPSHOT);
}

/** The index of the last change that does more to the content than add to it, or -1. */
function lastRewriteIn(changes: readonly ReplyChange[]): number {
  let last = -1;
  let length = 0;
  for (const [index, { content }] of changes.entries()) {
    if (!content) continue;
    if (content.keep !== length) last = index;
    length = content.keep + content.add.length;
  }
  return last;
}

/**
 * The snapshot after each change. Content that will only grow is a slice of the whole, which costs
 * nothing, whereas joined pieces are copied in full each time that they are read.
 */
export function* eachSnapshot(changes: readonly ReplyChange[]): Generator<Snapshot, void> {
  const whole = snapshotAfter(changes).content;
  const lastRewrite = lastRewriteIn(changes);
  let snapshot = EMPTY_SNAPSHOT;
  for (const [index, change] of changes.entries()) {
    snapshot = applyChange(snapshot, change);
    if (index >= lastRewrite) snapshot.content = whole.slice(0, snapshot.content.length);
    yield snapshot;
  }
}

export function endsReply(change: Pick<ReplyChange, 'phase'> | undefined): boolean {
  return change?.phase === 'final' || change?.phase === 'error';
}

/** The delta that `change` stands for, given the snapshot with that change applied. */
export function toDelta(snapshot: Snapshot, change: ReplyChange): StreamDelta {
  const { thinking, thinkingMs, content, toolRanges, meta } = snapshot;
  const { phase, error = 'Unknown error', cutoff } = change;
  if (phase === 'error') return { phase, error, ...(cutoff && { cutoff }) };
  if (phase === 'thinking') return { phase, thinking, thinkingElapsedMs: thinkingMs, meta };
  const delta = { phase, content, thinking, thinkingDurationMs: thinkingMs, toolRanges, meta };
  return phase === 'final' && cutoff ? { ...delta, phase, cutoff } : delta;
}

/** The model's own Markdown: the content without tool calls and results. */
export function answerOf({
  content,
  toolRanges,
}: Pick<Snapshot, 'content' | 'toolRanges'>): string {
  if (toolRanges.length === 0) return content;
  const starts = [0, ...toolRanges.map((range) => range.end)];
  return starts
    .map((start, index) => content.slice(start, toolRanges[index]?.start))
    .map((text) => text.replace(/^\n+/, '').trimEnd())
    .filter(Boolean)
    .join('\n\n');
}

/** Compares whole slices, which engines do far faster than a loop over characters. */
export function commonPrefixLength(a: string, b: string): number {
  let same = 0;
  let most = Math.min(a.length, b.length);
  for (let probe = most; same < most; probe = Math.ceil((same + most) / 2)) {
    if (a.slice(same, probe) === b.slice(same, probe)) same = probe;
    else most = probe - 1;
  }
  return same;
}

/** `commonPrefixLength` for several callers that compare the same two snapshots, one after the other. */
export function sharedPrefixLength(): typeof commonPrefixLength {
  let last = { a: '', b: '', length: 0 };
  return (a, b) => {
    if (a !== last.a || b !== last.b) last = { a, b, length: commonPrefixLength(a, b) };
    return last.length;
  };
}

/** The splice that turns `before` into `after`, or undefined if they are the same. */
export function textSplice(before: string, after: string): Splice<string> | undefined {
  if (before === after) return undefined;
  const keep = commonPrefixLength(before, after);
  return { keep, add: detach(after.slice(keep)) };
}

/** The same for tool ranges. */
export function rangesSplice(
  before: readonly ToolRange[],
  after: readonly ToolRange[],
): Splice<readonly ToolRange[]> | undefined {
  const firstChanged = before.findIndex(({ kind, start, end, waiting }, index) => {
    const next = after[index];
    return (
      kind !== next?.kind || start !== next.start || end !== next.end || !waiting !== !next.waiting
    );
  });
  if (firstChanged < 0 && before.length === after.length) return undefined;
  const keep = firstChanged < 0 ? before.length : firstChanged;
  return { keep, add: after.slice(keep) };
}

/** What `delta` changes in `snapshot`: the inverse of `applyChange` and `toDelta`. */
export function toChange(snapshot: Snapshot, delta: StreamDelta): ReplyChange {
  if (delta.phase === 'error') return delta;
  const { phase, meta } = delta;
  const thinking = textSplice(snapshot.thinking, delta.thinking ?? snapshot.thinking);
  if (delta.phase === 'thinking') {
    return { phase, thinking, thinkingMs: delta.thinkingElapsedMs, meta };
  }
  return {
    phase,
    thinking,
    thinkingMs: delta.thinkingDurationMs,
    content: textSplice(snapshot.content, delta.content),
    toolRanges: rangesSplice(snapshot.toolRanges, delta.toolRanges ?? []),
    meta,
    ...(delta.phase === 'final' && delta.cutoff && { cutoff: delta.cutoff }),
  };
}
