import { formatDuration } from '../../core/units.ts';
import type { Trace, Verdict, WarningKind } from '../../sim/trace/trace.ts';
import { lacksSource } from '../state/linked.ts';
import type { Tone } from '../ui/tone.ts';
import { FINDING_NAMES } from './wording.ts';

/** The warnings under which the reader did not get the whole answer as it was written. */
const NOT_WHOLE: WarningKind[] = ['source_error', 'truncated', 'raw_markup'];

/** The index of the worst problem. A new verdict has it first, but a saved one may be in order of time. */
export function gravestProblem({ problems }: Verdict): number {
  const firsts = ['missing', 'altered', 'duplicate'].map((grave) =>
    problems.findIndex(({ kind }) => kind === grave),
  );
  return firsts.find((index) => index >= 0) ?? 0;
}

/** Such as `froze for 16.6 s`, of the longest freeze that the verdict warns of. */
function longFreezeOf({ verdict, freezes }: Trace): string | undefined {
  const warned = new Set(verdict.warnings.flatMap(({ kind, at }) => (kind === 'freeze' ? at : [])));
  if (warned.size === 0) return undefined;
  const lengths = freezes.flatMap(({ start, end }) => (warned.has(start) ? end - start : []));
  return `froze for ${formatDuration(Math.max(0, ...lengths))}`;
}

/** The verdict in a few words. A reply that was cut short is never called whole. */
export function headlineOf(trace: Trace): { words: string; tone: Tone } {
  const { verdict, openUntil, replies, explanation, metrics } = trace;
  const { problems } = verdict;
  const gravest = problems[gravestProblem(verdict)];
  if (gravest) {
    const name = FINDING_NAMES[gravest.kind].toLowerCase();
    const words = problems.length > 1 ? `${name} + ${problems.length - 1} more` : name;
    return { words, tone: 'danger' };
  }
  if (openUntil !== undefined) {
    const newest = replies.at(-1);
    const isWaiting = newest?.arrivals.length === 0 && !newest.sourceUnknown;
    return { words: isWaiting ? 'waiting for the model' : 'no problem so far', tone: 'neutral' };
  }
  const frozen = longFreezeOf(trace);
  if (lacksSource(trace)) {
    if (frozen) return { words: frozen, tone: 'warning' };
    if (explanation && metrics.floods > 0) return { words: 'flood limit hit', tone: 'warning' };
    if (explanation) return { words: 'a log, words not compared', tone: 'neutral' };
    return { words: 'valid calls, words not compared', tone: 'neutral' };
  }
  const flaw = verdict.warnings.find(({ kind }) => NOT_WHOLE.includes(kind));
  if (flaw) return { words: FINDING_NAMES[flaw.kind].toLowerCase(), tone: 'warning' };
  if (frozen) return { words: `whole answer, ${frozen}`, tone: 'warning' };
  return { words: 'whole answer', tone: 'ok' };
}
