import { formatDuration } from '../../core/units.ts';
import type { Freeze, FreezeCause, Trace } from '../../sim/trace/trace.ts';

export type ShownCause = FreezeCause | 'unknown';

/** A watched bot's model is not seen, so a pause that no call explains is not laid to it. */
export function explainFreeze(trace: Trace, freeze: Freeze): { cause: ShownCause; why: string } {
  const { start, end, reply, cause } = freeze;
  if (cause !== 'model' || !trace.replies[reply]?.sourceUnknown) return freeze;
  return {
    cause: 'unknown',
    why: `The bot changed nothing for ${formatDuration(end - start)}. Only its calls are seen, so it may have been done, or waiting for its model.`,
  };
}
