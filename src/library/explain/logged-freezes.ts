/** The freezes that a log shows. It has no model, so only the calls can say why text stood still. */

import { countOf, formatDuration } from '../../core/units.ts';
import { SHORTEST_FREEZE_MS, unexplainedPause } from '../../sim/trace/freezes.ts';
import { isAccepted, type Freeze } from '../../sim/trace/trace.ts';
import type { Prediction } from './flood-model.ts';
import { STALL } from './log-format.ts';
import { isFlood, waitEndOf, type PlacedCall, type Timeline } from './logged-chats.ts';

/** The time from one accepted write of a reply to the next, and the writes that failed between. */
interface Gap {
  before?: PlacedCall;
  failed: PlacedCall[];
  after?: PlacedCall;
}

export const TIMEOUT = 'A call that timed out';
export const FAILURE = 'Failed calls';
export const SLOW = 'A slow call';

function changesText({ kind }: PlacedCall): boolean {
  return kind !== 'typing' && kind !== 'delete';
}

function gapsOf(calls: readonly PlacedCall[]): Gap[] {
  const gaps: Gap[] = [];
  let gap: Gap = { failed: [] };
  for (const call of calls.filter(changesText).sort((a, b) => a.doneAt - b.doneAt)) {
    const { reply } = gap.before ?? gap.failed[0] ?? call;
    if (reply !== call.reply) {
      gaps.push(gap);
      gap = { failed: [] };
    }
    if (isAccepted(call)) {
      gaps.push({ ...gap, after: call });
      gap = { before: call, failed: [] };
    } else if (!call.error?.includes('not modified')) gap.failed.push(call);
  }
  return [...gaps, gap].filter(
    ({ before, failed, after }) => failed.length > 0 || (before && after),
  );
}

/** Only where each accepted write of one chat is logged, with its time. */
export function showsGaps({ hasTimes, hasSuccesses, isMixed }: Timeline): boolean {
  return hasTimes && hasSuccesses && !isMixed;
}

export function longestGapOf(timeline: Timeline): number | null {
  if (!showsGaps(timeline)) return null;
  const lengths = gapsOf(timeline.calls).flatMap(({ before, after }) =>
    before && after ? after.doneAt - before.doneAt : [],
  );
  return lengths.length > 0 ? lengths.reduce((a, b) => Math.max(a, b)) : null;
}

/** The usual time from one write to the next while the bot was not held up. */
export function usualGapOf({ calls, waits, hasSuccesses, hasTimes }: Timeline): number | undefined {
  const runs = hasSuccesses ? [calls] : waits.map((wait) => wait.calls);
  const gaps = runs
    .map((run) => run.filter((call) => changesText(call) && call.logged.isTimed))
    .flatMap((run) => run.slice(1).map(({ at }, index) => at - (run[index]?.at ?? at)))
    .sort((a, b) => a - b);
  if (!hasTimes || gaps.length < 3) return undefined;
  // A mean, since a log in whole seconds has only gaps of 0 and 1.
  const usual = gaps.filter((ms) => ms <= Math.max(1000, 1.5 * (gaps[gaps.length >> 1] ?? 0)));
  return usual.reduce((sum, ms) => sum + ms, 0) / usual.length || undefined;
}

type Cause = Pick<Freeze, 'cause' | 'title' | 'setting'> & { reason: string };

function refusal([first, ...again]: readonly [PlacedCall, ...PlacedCall[]]): Cause {
  const { kind, retryAfter, heavy, logged } = first;
  const wait =
    retryAfter === undefined ? '' : ` and a wait of ${formatDuration(retryAfter * 1000)}`;
  const more =
    again.length > 0 ? `, and ${countOf(again.length, 'more call')} failed after it` : '';
  return {
    cause: 'flood',
    title: heavy ? 'Heavy calls' : 'A 429',
    setting: heavy ? 'chunk_size' : 'edit_rate_limit',
    reason: `the ${kind} on line ${logged.line} was refused with a 429${wait}${more}`,
  };
}

function failure(failed: readonly PlacedCall[]): Cause | undefined {
  const [first, ...again] = failed.slice(Math.max(0, failed.findIndex(isFlood)));
  if (!first) return undefined;
  if (isFlood(first)) return refusal([first, ...again]);
  const { kind, status, error, invalidPayload, logged } = first;
  if (status === 0) {
    const reason = `the ${kind} on line ${logged.line} got no response`;
    return { cause: 'network', title: TIMEOUT, reason };
  }
  return {
    cause: invalidPayload ? 'bot' : 'network',
    title: invalidPayload ? 'A refused text' : FAILURE,
    reason: `the ${kind} on line ${logged.line} failed (${error ?? status})`,
  };
}

/** Why nothing changed between two accepted writes, if the calls or the limits tell. */
function delay(
  before: PlacedCall,
  after: PlacedCall,
  prediction: Prediction | undefined,
  usualMs: number,
): Cause | undefined {
  const half = (after.doneAt - before.doneAt) / 2;
  const flood = { cause: 'flood', setting: 'edit_rate_limit' } as const;
  const line = `line ${after.logged.line}`;
  const full = prediction?.filled.get(before) ?? prediction?.filled.get(after);
  const isFull = full && full.until - before.doneAt > half && half > usualMs;
  if (before.logged.isExhausting && (isFull || !prediction)) {
    const reason = `the client held the ${after.kind} on ${line}, because the bot had used up a limit`;
    return { ...flood, title: STALL, reason };
  }
  const tookMs = after.doneAt - after.at;
  const took = `the ${after.kind} on ${line} took ${formatDuration(tookMs)}`;
  if (isFull) {
    const held = tookMs > half ? took : `up to ${line} a call was probably held without a 429`;
    const reason = `${held}, since the limit of ${full.limit.label} was full`;
    return { ...flood, title: STALL, reason, ...(full.limit.cost && { setting: 'chunk_size' }) };
  }
  return tookMs > half ? { cause: 'network', title: SLOW, reason: took } : undefined;
}

function freezeIn(
  gap: Gap,
  timeline: Timeline,
  delayOf: (gap: Gap) => Cause | undefined,
): Freeze | [] {
  const { before, failed, after } = gap;
  const first = before ?? failed[0];
  if (!first) return [];
  const { reply } = first;
  const start = before ? before.doneAt : first.at;
  const end =
    after?.doneAt ??
    failed.reduce((most, call) => Math.max(most, Math.round(waitEndOf(call))), start);
  // A log that stops during the wait does not tell whether the bot tried again.
  const unended = !after && timeline.endsAt > end + SHORTEST_FREEZE_MS;
  if (end - start < SHORTEST_FREEZE_MS && !unended) return [];

  const { reason, ...cause } = failure(failed) ?? delayOf(gap) ?? {};
  if (!('cause' in cause)) return unexplainedPause({ start, end, reply });
  const length = unended
    ? 'The log has no more of this reply'
    : `Nothing changed for ${after ? '' : 'at least '}${formatDuration(end - start)}`;
  const waitingMs = end - (failed[0]?.at ?? start);
  const why = `${length}: ${reason}.`;
  return { start, end, reply, ...cause, why, waitingMs, ...(unended && { unended }) };
}

export function loggedFreezesOf(timeline: Timeline, prediction: Prediction | undefined): Freeze[] {
  if (showsGaps(timeline)) {
    const usualMs = usualGapOf(timeline) ?? 0;
    const delayOf = ({ before, after }: Gap): Cause | undefined =>
      before && after && delay(before, after, prediction, usualMs);
    return gapsOf(timeline.calls)
      .flatMap((gap) => freezeIn(gap, timeline, delayOf))
      .sort((a, b) => a.start - b.start);
  }
  // Otherwise each wait is a freeze, of which only the least length is known.
  return (timeline.hasTimes ? timeline.waits : [])
    .filter(({ start, end, calls }) => end - start >= SHORTEST_FREEZE_MS && changesText(calls[0]))
    .map(({ start, end, calls }) => {
      const { reason, ...cause } = refusal(calls);
      const why = `Nothing changed for at least ${formatDuration(end - start)}: ${reason}.`;
      return { start, end, reply: calls[0].reply, ...cause, why, waitingMs: end - start };
    })
    .sort((a, b) => a.start - b.start);
}
