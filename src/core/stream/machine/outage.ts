import { formatDuration } from '../../units.ts';
import { finish } from './finish.ts';
import type { Turn } from './turn.ts';

const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 10_000;
/** Flood waits do not count toward the deadline, so nothing but 429s needs an end of its own. */
const LONGEST_RUN_OF_FLOODS_MS = 3_600_000;

/**
 * Counts a failed call and sets the time of the next try. Previews are retried without end; the
 * finished text until its deadline.
 */
export function countFailure(
  turn: Turn,
  calledAt: number,
  { backOff }: { backOff: boolean },
): void {
  const { reply, chat, settings, now } = turn;
  const { since = calledAt, floodedMsBefore = chat.floodedMs, failures = 0 } = reply.outage ?? {};
  const floodedMs = chat.floodedMs - floodedMsBefore;
  const deadline = reply.ending ? since + floodedMs + settings.final_deadline_ms : Infinity;

  const backOffMs = backOff ? Math.min(FIRST_BACK_OFF_MS * 2 ** failures, LONGEST_BACK_OFF_MS) : 0;
  const retryAt = Math.min(now + backOffMs, deadline);
  reply.outage = { since, floodedMsBefore, failures: failures + 1, retryAt };

  if (backOff && now >= deadline) {
    const why = `Calls kept failing past final_deadline_ms (${settings.final_deadline_ms}).`;
    finish(turn, { why, setting: 'final_deadline_ms' });
  } else if (reply.ending && floodedMs > LONGEST_RUN_OF_FLOODS_MS) {
    finish(turn, { why: `Every call for ${formatDuration(floodedMs)} was answered with 429.` });
  }
}
