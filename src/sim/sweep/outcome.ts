import { CALL_KINDS } from '../../core/settings/world.ts';
import type { Trace } from '../trace/trace.ts';

/** What a sweep keeps of a run. */
export interface Outcome {
  lagP95Ms: number;
  longestFreezeMs: number;
  calls: number;
  /** Responses of 429. */
  floods: number;
  /** Calls that Telegram stalled, or that waited on Discord's headers. */
  slowed: number;
  /** Those of `slowed` that are sends on Discord, which `edit_rate_limit` does not pace. */
  sendWaits: number;
  /** `max_chunks` cut a reply short, which flatters every other figure. */
  truncated: boolean;
}

/** The kind of each call that was held back by the headers, and not by a 429. */
function headerWaitsOf({ calls, decisions }: Trace): string[] {
  const refusals = calls.filter(({ status }) => status === 429);
  const isAfter429 = (time: number): boolean =>
    refusals.some(
      ({ doneAt, retryAfter = 0 }) => doneAt <= time && time < doneAt + retryAfter * 1000,
    );
  const waitingReplies = new Set<number>();
  return decisions.flatMap(({ kind, at, reply }) => {
    if (kind === 'flood_wait' && !isAfter429(at)) waitingReplies.add(reply);
    const isCall = CALL_KINDS.some((callKind) => callKind === kind);
    return isCall && waitingReplies.delete(reply) ? [kind] : [];
  });
}

export function outcomeOf(trace: Trace): Outcome {
  const { lagP95Ms, longestFreezeMs, floods, stalls } = trace.metrics;
  const waits = trace.platform === 'discord' ? headerWaitsOf(trace) : [];
  return {
    lagP95Ms: lagP95Ms ?? 0,
    longestFreezeMs,
    calls: trace.calls.length,
    floods,
    slowed: stalls + waits.length,
    sendWaits: waits.filter((kind) => kind === 'send').length,
    truncated: trace.verdict.warnings.some(({ kind }) => kind === 'truncated'),
  };
}

export function isFlooding({ floods, slowed }: Outcome): boolean {
  return floods + slowed > 0;
}
