import type { Clock } from '../../core/clock.ts';
import type { TraceCall } from '../trace/trace.ts';
import type { Answer } from './mock-platform.ts';
import type { WireResponse } from './wire.ts';

/** A connection that stays silent this long is dropped. Above the largest `call_timeout_ms`. */
const HANG_MS = 150_000;

export class NoResponseError extends Error {}

/** The caller's side of the wire: the call ends with the answer, the signal or a hang, whichever is first. */
export function awaitResponse(
  entry: TraceCall,
  clock: Clock,
  signal: AbortSignal | undefined,
): { response: Promise<WireResponse>; deliver: (answer: Answer) => void } {
  let settle: ((answer: Answer | undefined) => void) | undefined;
  const response = new Promise<WireResponse>((resolve, reject) => {
    settle = (answer) =>
      answer
        ? resolve(answer.response)
        : reject(new NoResponseError('The request got no response.'));
  });
  const giveUp = (): void => end(undefined);
  const cancelHang = clock.at(entry.at + HANG_MS, giveUp);
  signal?.addEventListener('abort', giveUp);
  entry.pending = true;

  function end(answer: Answer | undefined): void {
    if (!entry.pending) return;
    delete entry.pending;
    entry.doneAt = clock.now();
    if (answer) record(entry, answer);
    cancelHang();
    signal?.removeEventListener('abort', giveUp);
    settle?.(answer);
  }

  return { response, deliver: end };
}

function record(entry: TraceCall, { response, briefBody, ...notes }: Answer): void {
  Object.assign(entry, notes);
  entry.status = response.status;
  entry.response = briefBody ? { ...response, body: briefBody } : response;
}
