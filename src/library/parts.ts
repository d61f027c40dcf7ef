import { toDeltas, type ReplySource } from '../core/claude/to-deltas.ts';
import type { Clock } from '../core/clock.ts';
import { messageOf } from '../core/input-error.ts';
import { objectOf } from '../core/json.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import * as channel from '../core/stream/channel.ts';
import { checkDelta, withTextKept } from '../core/stream/check-delta.ts';
import type { ContentDelta, StreamDelta } from '../core/stream/delta.ts';
import { dispatch as dispatchDeltas } from '../core/stream/dispatch.ts';
import type { ReplyResult } from '../core/stream/events.ts';
import * as provider from '../core/stream/provider.ts';
import * as reply from '../core/stream/reply.ts';
import type { SenderOptions, StreamSender } from '../core/stream/sender.ts';
import { wordsFrom, type Words } from '../core/words.ts';
import { PLATFORM_ROWS } from '../platforms/index.ts';
import { refuseSettingsAmong } from './settings/misplaced.ts';
import { resolveSettings } from './settings/resolve.ts';
import { systemClock } from './system-clock.ts';

// The core's parts as a program wants them: with the platform's row looked up, with settings in
// the YAML's shape, and on the real clock unless they are given another.

type AnyClock<Options> = Omit<Options, 'clock'> & { clock?: Clock };
type Configured<Options> = AnyClock<
  Omit<Options, 'row' | 'settings' | 'words' | 'createSender'>
> & {
  /** In the YAML's shape. */
  settings?: SettingsInput;
  /** The placeholder and the notes, in the bot's own language. */
  words?: Partial<Words>;
};

/** A sender for deltas that are known to be well formed. */
export function startReply(options: Configured<reply.ReplyOptions>): reply.ReplySender {
  refuseSettingsAmong(options);
  const { transport, clock = systemClock } = options;
  const row = PLATFORM_ROWS[transport.platform];
  const [settings, words] = [resolveSettings(options.settings), wordsFrom(options.words)];
  return reply.createStreamSender({ ...options, clock, row, settings, words });
}

/**
 * Runs the streaming machine for one reply. It starts at once, with the typing action. A malformed
 * delta ends the reply with an error.
 */
export function createStreamSender(options: Configured<SenderOptions>): StreamSender {
  const sender = startReply(options);
  let latest: ContentDelta | undefined;
  function take(given: unknown, phase: StreamDelta['phase']): Promise<ReplyResult> | void {
    let delta: StreamDelta;
    try {
      delta = withTextKept(checkDelta({ ...objectOf(given), phase }), latest);
    } catch (error) {
      delta = { phase: 'error', error: messageOf(error) };
    }
    if (delta.phase === 'content') latest = delta;
    if (delta.phase === 'final') return sender.onFinal(delta);
    if (delta.phase === 'error') return sender.onError(delta);
    return delta.phase === 'thinking'
      ? sender.onThinkingDelta(delta)
      : sender.onContentDelta(delta);
  }
  return {
    finished: sender.finished,
    words: sender.words,
    // The call that ends the reply gets its result, or its rejection.
    onThinkingDelta: (delta) => void take(delta, 'thinking')?.catch(() => {}),
    onContentDelta: (delta) => void take(delta, 'content')?.catch(() => {}),
    onFinal: (delta) => take(delta, 'final') ?? sender.finished,
    onError: (delta) => take(delta, 'error') ?? sender.finished,
    abort: (ending) => sender.abort(ending),
    keepAlive: () => sender.keepAlive(),
  };
}

/**
 * Pipes a source into a sender, or to a channel, and resolves when the reply is complete. A source
 * that throws, stops or is aborted ends the reply too, and never rejects it.
 */
export async function dispatch(
  source: ReplySource,
  target: StreamSender | channel.Destination,
  options?: { signal?: AbortSignal },
): Promise<ReplyResult> {
  const sender = 'channel' in target ? channel.senderFor(target) : target;
  const deltas = toDeltas(source, systemClock, {
    words: sender.words,
    onItem: () => sender.keepAlive?.(),
  });
  return dispatchDeltas(deltas, sender, options);
}

/** A streaming channel whose replies to the same chat share its budget. */
export function createChannel(
  options: Configured<channel.ChannelOptions>,
): channel.StreamingChannel {
  refuseSettingsAmong(options);
  const { clock = systemClock, settings, words } = options;
  return channel.createChannel({
    ...options,
    clock,
    createSender: (own) => createStreamSender({ ...own, clock, settings, words }),
  });
}

/** Turns a source that pushes snapshots into generators of them, behind a circuit breaker. */
export function createProvider<Request>(
  options: AnyClock<provider.ProviderOptions<Request>>,
): provider.StreamProvider<Request> {
  return provider.createProvider({ ...options, clock: options.clock ?? systemClock });
}
