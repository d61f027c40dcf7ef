import type { Trace, Verdict } from '../../sim/trace/trace.ts';
import type { Tone } from '../ui/tone.ts';
import { FINDING_NAMES } from './wording.ts';

/** The index of the first problem that lost text, else that doubled it, else of the first of all. */
export function gravestProblem({ problems }: Verdict): number {
  const firsts = ['missing', 'duplicate'].map((grave) =>
    problems.findIndex(({ kind }) => kind === grave),
  );
  return firsts.find((index) => index >= 0) ?? 0;
}

/** The verdict in a few words. A reply that was cut short is never called whole. */
export function headlineOf({ verdict, openUntil, replies }: Trace): { words: string; tone: Tone } {
  const { problems } = verdict;
  const gravest = problems[gravestProblem(verdict)];
  if (gravest) {
    const name = FINDING_NAMES[gravest.kind].toLowerCase();
    const words = problems.length > 1 ? `${name} + ${problems.length - 1} more` : name;
    return { words, tone: 'danger' };
  }
  if (openUntil !== undefined) return { words: 'no problem so far', tone: 'neutral' };
  if (replies.some(({ sourceUnknown }) => sourceUnknown)) {
    return { words: 'valid calls, words not compared', tone: 'neutral' };
  }
  const shortened = verdict.warnings.find(
    ({ kind }) => kind === 'truncated' || kind === 'source_error',
  );
  if (shortened) return { words: FINDING_NAMES[shortened.kind].toLowerCase(), tone: 'warning' };
  return { words: 'whole answer', tone: 'ok' };
}
