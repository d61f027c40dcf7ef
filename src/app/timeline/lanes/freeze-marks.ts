import { formatDuration } from '../../../core/units.ts';
import type { FreezeCause, Trace } from '../../../sim/trace/trace.ts';
import { joinFacts, type Look, type Mark } from './mark.ts';

/** A freeze looks like the wait that caused it. */
const CAUSES: Record<FreezeCause, { look: Look; label: string }> = {
  model: { look: 'silence', label: 'the model' },
  throttle: { look: 'throttle', label: 'our throttle' },
  flood: { look: 'flood', label: 'told to wait' },
  network: { look: 'retry', label: 'the network' },
  bot: { look: 'neglect', label: 'the bot' },
};

export function freezeMarks({ freezes }: Trace): Mark[] {
  return freezes.map(({ start, end, cause, why, reply }, index) => ({
    look: CAUSES[cause].look,
    startMs: start,
    endMs: end,
    title: `Freeze (${CAUSES[cause].label})`,
    label: joinFacts(CAUSES[cause].label, `frozen ${formatDuration(end - start)}`),
    why,
    reply,
    target: { kind: 'freeze', index },
  }));
}
