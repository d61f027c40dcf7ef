import type { Clock } from '../clock.ts';
import { formatDuration } from '../units.ts';
import type { Call, CallOutcome, Transport } from './transport.ts';

function unanswered(description: string): CallOutcome {
  return { ok: false, failure: 'unknown', status: 0, description };
}

/** Makes a call and stops waiting for it after `timeoutMs`, when its outcome is unknown. */
export function performWithin(
  timeoutMs: number,
  call: Call,
  { transport, clock }: { transport: Transport; clock: Clock },
): Promise<CallOutcome> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    const cancel = clock.at(clock.now() + timeoutMs, () => {
      resolve(unanswered(`no response in ${formatDuration(timeoutMs)}`));
      controller.abort();
    });
    async function perform(): Promise<void> {
      try {
        resolve(await transport.perform(call, controller.signal));
      } catch {
        resolve(unanswered('the transport threw'));
      }
      cancel();
    }
    void perform();
  });
}
