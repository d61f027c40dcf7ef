import type { Trace } from '../../../sim/trace/trace.ts';

/** Past this many replies at once, rows are shared: more would push the other lanes out of sight. */
const MAX_ROWS = 4;

/** When the last thing happened in each reply. */
export function replyEndsMs({ replies, calls, openUntil }: Trace): number[] {
  const endsMs = replies.map(
    ({ startAt, doneAt, arrivals }) => doneAt ?? openUntil ?? arrivals.at(-1)?.at ?? startAt,
  );
  for (const { reply, doneAt } of calls) endsMs[reply] = Math.max(endsMs[reply] ?? 0, doneAt);
  return endsMs;
}

/** A row for each reply: the first that is free when it starts, so only overlaps add rows. */
export function replyRows(trace: Trace): number[] {
  const endsMs = replyEndsMs(trace);
  const busyUntilMs: number[] = [];
  return trace.replies.map(({ startAt }, reply) => {
    const free = busyUntilMs.findIndex((untilMs) => untilMs <= startAt);
    const row = free < 0 ? busyUntilMs.length : free;
    busyUntilMs[row] = endsMs[reply] ?? startAt;
    return row % MAX_ROWS;
  });
}
