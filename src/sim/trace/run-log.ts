import type { StreamEvent } from '../../core/stream/events.ts';
import type { RunLog } from './trace.ts';

export function emptyLog({
  platform,
  settings,
  origin,
}: Pick<RunLog, 'platform' | 'settings' | 'origin'>): RunLog {
  const lists = { replies: [], calls: [], decisions: [], phases: [], changes: [], budgets: [] };
  return { platform, settings, origin, ...lists };
}

/** Writes down what only the bot knows: its phases and its reasons. */
export function logEvent(log: RunLog, reply: number, event: StreamEvent): void {
  if (event.type === 'phase') log.phases.push({ at: event.at, reply, phase: event.phase });
  if (event.type === 'decision') {
    const { type: _, ...decision } = event;
    log.decisions.push({ ...decision, reply });
  }
}
