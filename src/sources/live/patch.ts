import type { Arrival, RecordedReply, Recording, Splice } from '../../core/recording/recording.ts';

type ReplyPatch = Omit<RecordedReply, 'arrivals'> & { arrivals: Splice<Arrival[]> };

/** A growing recording as its difference from an earlier state of itself. */
export type RecordingPatch = Omit<Recording, 'replies'> & { replies: Splice<ReplyPatch[]> };

export const NO_RECORDING: Recording = {
  origin: { format: 'live', label: 'Live', timing: 'recorded', notes: [], shortenedGaps: [] },
  replies: [],
};

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Readers revise only the end of a reply, so all before the last match is taken to match too. */
function arrivalsSplice(before: Arrival[], after: Arrival[]): Splice<Arrival[]> {
  let keep = Math.min(before.length, after.length);
  while (keep > 0 && !isSame(before[keep - 1], after[keep - 1])) keep--;
  return { keep, add: after.slice(keep) };
}

function outlineOf({ arrivals, ...head }: RecordedReply): unknown {
  return [head, arrivals.length, arrivals.at(-1)];
}

export function patchBetween(before: Recording, after: Recording): RecordingPatch {
  const firstChanged = after.replies.findIndex((reply, index) => {
    const earlier = before.replies[index];
    return !earlier || !isSame(outlineOf(earlier), outlineOf(reply));
  });
  const keep = firstChanged < 0 ? after.replies.length : firstChanged;
  const add = after.replies.slice(keep).map((reply, index) => ({
    ...reply,
    arrivals: arrivalsSplice(before.replies[keep + index]?.arrivals ?? [], reply.arrivals),
  }));
  return { ...after, replies: { keep, add } };
}

export function applyPatch(before: Recording, patch: RecordingPatch): Recording {
  const { keep, add } = patch.replies;
  const changed = add.map(({ arrivals, ...head }, index) => {
    const kept = before.replies[keep + index]?.arrivals.slice(0, arrivals.keep) ?? [];
    return { ...head, arrivals: kept.concat(arrivals.add) };
  });
  return { ...patch, replies: [...before.replies.slice(0, keep), ...changed] };
}
