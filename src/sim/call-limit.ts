import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import type { RecordedReply } from '../core/recording/recording.ts';
import { answerOf, snapshotAfter } from '../core/recording/snapshot.ts';
import type { SimulationSettings } from '../core/settings/schema.ts';
import { countOf } from '../core/units.ts';

/** No markup hides a line that starts with a visible letter. */
const SHOWS_TEXT = /^(?!\p{DI})\p{L}/mu;

export function tooManyCalls(): InputError {
  return new InputError(
    `The run goes past the limit of ${countOf(LIMITS.callsPerRun, 'call')}. Lower edit_rate_limit, or use a shorter input.`,
  );
}

/**
 * Whether a reply is certain to make a call. A fault or a custom window can bring a wait so long
 * that replies are given up without one.
 */
export function mustCall(
  { arrivals }: RecordedReply,
  { bot, faults, limits }: SimulationSettings,
): boolean {
  if (bot !== 'streamscope' || faults.length > 0 || Array.isArray(limits)) return false;
  return SHOWS_TEXT.test(answerOf(snapshotAfter(arrivals)));
}
