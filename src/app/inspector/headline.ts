import { CircleCheck, CircleDashed, CircleX, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { Trace } from '../../sim/trace/trace.ts';
import { FINDING_NAMES, type Tone } from './wording.ts';

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: CircleDashed,
  ok: CircleCheck,
  warning: TriangleAlert,
  danger: CircleX,
};

/** The verdict in a few words. A reply that was cut short is never called whole. */
export function headlineOf({ verdict, openUntil }: Pick<Trace, 'verdict' | 'openUntil'>): {
  words: string;
  tone: Tone;
} {
  const [first, ...others] = verdict.problems;
  if (first) {
    const name = FINDING_NAMES[first.kind].toLowerCase();
    return { words: others.length > 0 ? `${name} + ${others.length} more` : name, tone: 'danger' };
  }
  if (openUntil !== undefined) return { words: 'no problem so far', tone: 'neutral' };
  const shortened = verdict.warnings.find(
    ({ kind }) => kind === 'truncated' || kind === 'source_error',
  );
  if (shortened) return { words: FINDING_NAMES[shortened.kind].toLowerCase(), tone: 'warning' };
  return { words: 'whole answer', tone: 'ok' };
}
