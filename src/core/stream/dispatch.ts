import { messageOf } from '../input-error.ts';
import { senderFor, type Destination } from './channel.ts';
import type { StreamDelta } from './delta.ts';
import type { ReplyResult } from './events.ts';
import type { StreamSender } from './sender.ts';

/**
 * Pipes deltas into a sender, or to a channel, and resolves when the reply is complete. A source
 * that throws, stops or is aborted ends the reply too, and never rejects it. However the reply
 * ends, the source is closed.
 */
export function dispatch(
  deltas: AsyncIterable<StreamDelta>,
  target: StreamSender | Destination,
  { signal }: { signal?: AbortSignal } = {},
): Promise<ReplyResult> {
  let abort = (): void => {};
  const reply = new Promise<ReplyResult>((resolve, reject) => {
    const iterator = deltas[Symbol.asyncIterator]();
    const sender = 'channel' in target ? senderFor(target) : target;
    let hasEnded = false;

    function end(ending: () => Promise<ReplyResult>): void {
      if (hasEnded) return;
      hasEnded = true;
      ending().then(resolve, reject);
      // A source that hangs may hang in closing too, so this is not awaited.
      new Promise((closed) => closed(iterator.return?.())).catch(() => {});
    }

    // An abort waits neither for the source's next delta nor for a flood wait after its last.
    abort = () => (hasEnded ? void sender.abort().catch(() => {}) : end(() => sender.abort()));

    async function pump(): Promise<void> {
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
        const delta = next.value;
        if (hasEnded) return;
        if (delta.phase === 'final') return end(() => sender.onFinal(delta));
        if (delta.phase === 'error') return end(() => sender.onError(delta));
        if (delta.phase === 'thinking') sender.onThinkingDelta(delta);
        else sender.onContentDelta(delta);
      }
      end(() => sender.abort('stopped'));
    }

    pump().catch((error: unknown) =>
      end(() => sender.onError({ phase: 'error', error: messageOf(error) })),
    );
    // A reply that has ended by itself ignores a second ending, and answers it with its result.
    void sender.finished?.then(() => end(() => sender.abort('stopped')));
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
  });
  return reply.finally(() => signal?.removeEventListener('abort', abort));
}

/** A generator's `return` waits for a pending `next`. `onReturn` is called at once, to end that wait. */
export function interruptible<Item>(
  generator: AsyncGenerator<Item>,
  onReturn: () => void,
): AsyncGenerator<Item> {
  const close = generator.return.bind(generator);
  generator.return = (value) => {
    onReturn();
    return close(value);
  };
  return generator;
}
