import type { StreamEvent } from '../core/stream/events.ts';
import type { RunLog } from './trace/trace.ts';

/** Writes down what only the bot knows: its phases and its reasons. */
export function logEvent(log: RunLog, reply: number, event: StreamEvent): void {
  if (event.type === 'phase') log.phases.push({ at: event.at, reply, phase: event.phase });
  if (event.type === 'decision') {
    const { type: _, ...decision } = event;
    log.decisions.push({ ...decision, reply });
  }
}
