import type { Load } from './levels.ts';
import type { ReplyTiming } from './timing.ts';
import type { Metrics, TraceCall } from './trace.ts';

function most(values: readonly number[]): number | null {
  return values.length > 0 ? Math.round(values.reduce((a, b) => Math.max(a, b))) : null;
}

function wasShown({ end }: Load): boolean {
  return end < Infinity;
}

function lagPercentiles(waits: readonly Load[], shares: number[]): (number | null)[] {
  const lags = waits
    .map(({ start, end, amount }) => ({ ms: end - start, amount }))
    .sort((a, b) => a.ms - b.ms);
  const total = lags.reduce((sum, { amount }) => sum + amount, 0);
  return shares.map((share) => {
    let seen = 0;
    const lag = lags.find(({ amount }) => (seen += amount) >= share * total);
    return lag ? Math.round(lag.ms) : null;
  });
}

function firstTextMs({ history, waits }: ReplyTiming): number {
  return waits.reduce((first, { end }) => Math.min(first, end), Infinity) - history.reply.startAt;
}

function finishMs({ history: { changes, sourceEnd } }: ReplyTiming): number {
  const lastWrite = changes.findLast((change) => 'messageId' in change);
  return Math.max(0, (lastWrite?.at ?? 0) - sourceEnd);
}

export function metricsOf(calls: readonly TraceCall[], timings: readonly ReplyTiming[]): Metrics {
  const counts = { send: 0, edit: 0, delete: 0, typing: 0, draft: 0 };
  for (const { kind } of calls) counts[kind]++;
  const shown = timings.filter(({ waits }) => waits.some(wasShown));
  const waits = shown.flatMap((timing) => timing.waits.filter(wasShown));
  const [lagMedianMs = null, lagP95Ms = null] = lagPercentiles(waits, [0.5, 0.95]);
  const stills = timings.flatMap((timing) => timing.stills);
  return {
    calls: counts,
    floods: calls.filter(({ status }) => status === 429).length,
    stalls: calls.filter(({ stalled }) => stalled).length,
    firstTextMs: most(shown.map(firstTextMs)),
    lagMedianMs,
    lagP95Ms,
    longestFreezeMs: most(stills.map(({ start, end }) => end - start)) ?? 0,
    finishMs: most(shown.filter(({ history }) => !history.isOpen).map(finishMs)),
  };
}
