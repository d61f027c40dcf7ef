import type { Clock } from '../clock.ts';
import { formatDuration } from '../units.ts';
import type { Call, CallOutcome, Transport } from './transport.ts';

/** Makes a call and stops waiting for it after `timeoutMs`, when its outcome is unknown. */
export function performWithin(
  timeoutMs: number,
  call: Call,
  { transport, clock }: { transport: Transport; clock: Clock },
): Promise<CallOutcome> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    const unanswered = (description: string): void =>
      resolve({ ok: false, failure: 'unknown', status: 0, description });
    const cancel = clock.at(clock.now() + timeoutMs, () => {
      unanswered(`no response in ${formatDuration(timeoutMs)}`);
      controller.abort();
    });
    void transport
      .perform(call, controller.signal)
      .then(resolve, () => unanswered('the transport threw'))
      .finally(cancel);
  });
}
