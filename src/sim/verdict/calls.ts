import type { Range } from '../../core/range.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import type { Problem, TraceCall, Warning } from '../trace/trace.ts';
import type { MockRow } from '../world/mock.ts';

/** Forgives the rounding of a wait given in seconds. */
const SLACK_MS = 0.01;
const MARKUP_REFUSAL = /can't parse entities|ENTITIES_TOO_LONG/;

interface FloodWait extends Range {
  reply: number;
  call: number;
  holds: readonly CallKind[];
}

/** The waits that the bot was told of, in the order in which it was told. */
function floodWaitsOf(calls: readonly TraceCall[], mock: MockRow): FloodWait[] {
  return calls
    .flatMap(({ doneAt: start, retryAfter, reply, kind, response }, call): FloodWait[] => {
      if (retryAfter === undefined) return [];
      const holds = mock.heldBy(kind, response);
      return [{ start, end: start + retryAfter * 1000, reply, call, holds }];
    })
    .sort((a, b) => a.start - b.start);
}

/** One problem for each unbroken run of calls made too early. */
export function earlyRetriesOf(calls: readonly TraceCall[], mock: MockRow): Problem[] {
  const waits = floodWaitsOf(calls, mock);
  const runs: { first: TraceCall; call: number; earlyMs: number; count: number }[] = [];
  let known = 0;
  const ends = new Map<CallKind, number>();
  for (const [index, call] of calls.entries()) {
    for (let wait; (wait = waits[known]); known++) {
      // Within one instant, only the reply that got the 429 can be said to have known of it.
      const cameFirst = wait.start === call.at && wait.reply === call.reply && wait.call < index;
      if (wait.start >= call.at && !cameFirst) break;
      for (const kind of wait.holds) ends.set(kind, Math.max(ends.get(kind) ?? 0, wait.end));
    }
    const until = ends.get(call.kind) ?? -Infinity;
    if (call.unmetered || call.at >= until - SLACK_MS) continue;
    const run = runs.at(-1);
    if (run && run.call + run.count === index) run.count++;
    else runs.push({ first: call, call: index, earlyMs: until - call.at, count: 1 });
  }
  return runs.map(({ first: { at, reply, kind }, call, earlyMs, count }) => {
    const others = count > 1 ? ` The next ${countOf(count - 1, 'call')} did not wait either.` : '';
    const why = `The ${kind} call went out with ${formatDuration(earlyMs)} of a retry_after still to run.${others}`;
    return { kind: 'early_retry', at, reply, call, why };
  });
}

/** A streaming bot repeats its fault with every edit, so a reply's refusals are grouped by their words. */
export function refusedPayloadsOf(calls: readonly TraceCall[]): Problem[] {
  const causes = new Map<string, Problem>();
  for (const [call, { invalidPayload, doneAt: at, reply, kind, error = '' }] of calls.entries()) {
    if (!invalidPayload) continue;
    const cause = `${reply} ${error.replace(/\d+/g, '')}`;
    const first = causes.get(cause);
    const why = `The ${kind} was refused: ${error}`;
    if (first) first.count = (first.count ?? 1) + 1;
    else causes.set(cause, { kind: 'invalid_payload', at, reply, call, why });
  }
  return [...causes.values()].map((problem) =>
    problem.count ? { ...problem, why: `${problem.why} (${problem.count} times)` } : problem,
  );
}

export function floodsOf(calls: readonly TraceCall[]): Warning[] {
  return calls.flatMap(({ retryAfter, doneAt: at, reply, kind, limitHit, fault }, call) => {
    if (retryAfter === undefined) return [];
    const cause = limitHit ?? (fault ? 'The 429 was injected.' : '');
    const why = `The ${kind} call was told to wait ${formatDuration(retryAfter * 1000)}. ${cause}`;
    return [{ kind: 'flood', at, reply, call, why: why.trimEnd() }];
  });
}

/** Text that was accepted without markup, next after its reply's markup was refused. */
export function plainFallbacksOf(calls: readonly TraceCall[]): Warning[] {
  const refused = new Set<number>();
  return calls.flatMap(({ at, reply, kind, payload, status, error = '', request }, call) => {
    if (MARKUP_REFUSAL.test(error)) refused.add(reply);
    if (status !== 200 || payload === '' || !refused.delete(reply)) return [];
    if (request.body.parse_mode || request.body.entities) return [];
    const why = `The markup was refused, so this ${kind} went as plain text.`;
    return [{ kind: 'plain_fallback', at, reply, call, why }];
  });
}
