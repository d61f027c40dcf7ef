import { messageOf } from '../input-error.ts';
import { senderFor, type Destination } from './channel.ts';
import type { StreamDelta } from './delta.ts';
import type { ReplyResult } from './events.ts';
import type { StreamSender } from './sender.ts';

/**
 * Pipes deltas into a sender, or to a channel, and resolves when the reply is complete. A source
 * that throws, stops or is aborted ends the reply too, and never rejects it.
 */
export function dispatch(
  deltas: AsyncIterable<StreamDelta>,
  target: StreamSender | Destination,
  { signal }: { signal?: AbortSignal } = {},
): Promise<ReplyResult> {
  return new Promise((resolve, reject) => {
    const sender = 'channel' in target ? senderFor(target) : target;
    let hasEnded = false;

    function end(ending: () => Promise<ReplyResult>): void {
      if (hasEnded) return;
      hasEnded = true;
      signal?.removeEventListener('abort', abort);
      ending().then(resolve, reject);
    }

    // An abort must not wait for the source's next delta, which may never come.
    function abort(): void {
      end(() => sender.abort());
    }

    async function pump(): Promise<void> {
      for await (const delta of deltas) {
        if (hasEnded) return;
        if (delta.phase === 'final') return end(() => sender.onFinal(delta));
        if (delta.phase === 'error') return end(() => sender.onError(delta));
        if (delta.phase === 'thinking') sender.onThinkingDelta(delta);
        else sender.onContentDelta(delta);
      }
      end(() => sender.abort('stopped'));
    }

    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    pump().catch((error: unknown) =>
      end(() => sender.onError({ phase: 'error', error: messageOf(error) })),
    );
  });
}
