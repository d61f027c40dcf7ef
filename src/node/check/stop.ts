import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { formatDuration } from '../../core/units.ts';
import type { Problem, Trace } from '../../sim/trace/trace.ts';

/** The chat may still show what the model writes for this long after the press. */
const GRACE_MS = 5000;

/** After Stop, a bot owes no more text than it has shown, and must not go on to show much more. */
export function judgeStop(trace: Trace, pressedAt: number): Trace {
  const arrivals = trace.replies[0]?.arrivals ?? [];
  const { content } = snapshotAfter(arrivals);
  const unshown = trace.verdict.problems.find(
    ({ kind, source }) => kind === 'missing' && source && !/\s\S/.test(content.slice(source.end)),
  );
  const problems = trace.verdict.problems.filter((problem) => problem !== unshown);
  const shownLength = unshown?.source?.start ?? content.length;
  const { at = 0 } =
    arrivals.findLast(
      ({ content: splice }) => splice && splice.keep + splice.add.search(/\S|$/) < shownLength,
    ) ?? {};
  if (at > pressedAt + GRACE_MS) {
    const why = `The user pressed Stop, and the chat went on to show what Claude wrote ${formatDuration(at - pressedAt)} later.`;
    problems.push({ kind: 'leftover', at: pressedAt, reply: 0, why } satisfies Problem);
  }
  return { ...trace, verdict: { ...trace.verdict, ok: problems.length === 0, problems } };
}
