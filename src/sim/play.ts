import type { Cancel, Clock } from '../core/clock.ts';
import { LIMITS } from '../core/limits.ts';
import { chatChosenBy, type PlatformRow } from '../core/platform.ts';
import type { RecordedReply, Recording } from '../core/recording/recording.ts';
import { eachSnapshot, toDelta } from '../core/recording/snapshot.ts';
import { COMMON_DEFAULTS, type Settings } from '../core/settings/schema.ts';
import { createChannel, type StreamingChannel } from '../core/stream/channel.ts';
import type { StreamDelta } from '../core/stream/delta.ts';
import { dispatch } from '../core/stream/dispatch.ts';
import { createProvider, type StreamProvider } from '../core/stream/provider.ts';
import { createStreamSender } from '../core/stream/reply.ts';
import { mustCall, previewsExceed, tooManyCalls } from './call-limit.ts';
import { createNaiveSender } from './naive-bot.ts';
import { logEvent } from './trace/run-log.ts';
import type { PlayedReply, RunLog } from './trace/trace.ts';
import { createVirtualClock, type VirtualClock } from './virtual-clock.ts';
import type { Wire } from './world/wire.ts';
import { createWorld, type WorldOptions, type World } from './world/world.ts';

/** A provider that plays a recorded reply, each snapshot at its own time, up to any interruption. */
function replayProvider(clock: Clock, staysOpen: boolean): StreamProvider<RecordedReply> {
  return createProvider({
    clock,
    start({ arrivals, abortedAt = Infinity }, sink) {
      const snapshots = eachSnapshot(arrivals);
      let cancel: Cancel | undefined;

      function playFrom(index: number): void {
        const arrival = arrivals[index];
        const { value: snapshot } = snapshots.next();
        if (arrival && snapshot && arrival.at <= abortedAt) {
          cancel = clock.at(arrival.at, () => {
            sink.push(toDelta(snapshot, arrival));
            playFrom(index + 1);
          });
        } else if (abortedAt < Infinity) cancel = clock.at(abortedAt, () => sink.close());
        else if (!staysOpen) sink.close();
      }

      playFrom(0);
      return () => cancel?.();
    },
  });
}

export interface RunOptions extends Pick<
  WorldOptions,
  'platform' | 'mock' | 'settings' | 'remember'
> {
  row: PlatformRow;
  clock?: VirtualClock;
}

/** How far apart the copies of `concurrent_replies` start. */
const COPY_STAGGER_MS = 250;

function delayed(reply: RecordedReply, ms: number): PlayedReply {
  const { prompt, startAt, abortedAt, arrivals } = reply;
  return {
    prompt,
    startAt: startAt + ms,
    abortedAt: abortedAt === undefined ? undefined : abortedAt + ms,
    arrivals:
      ms === 0 ? arrivals : arrivals.map((arrival) => ({ ...arrival, at: arrival.at + ms })),
    cuts: [],
    undelivered: [],
  };
}

/** A timer of its own would let the abort overtake text that came in the same instant. */
async function* thenAbort(
  deltas: AsyncIterable<StreamDelta>,
  controller: AbortController,
): AsyncGenerator<StreamDelta> {
  yield* deltas;
  controller.abort();
}

/** A silence in a recording may be a wait for a person, which a bot would not count. */
function withoutDefaultIdle(settings: Settings, platform: RunOptions['platform']): Settings {
  const own = settings[platform];
  if (own.idle_timeout_ms !== COMMON_DEFAULTS.idle_timeout_ms) return settings;
  return { ...settings, [platform]: { ...own, idle_timeout_ms: 0 } };
}

/** The bot has a Stop button, or answers its prompt, only where a fault is there to refuse that. */
function extrasFor({ simulation }: Settings): { stopButton?: string; replyTo?: number } {
  const has = (action: string): boolean => simulation.faults.some((fault) => fault.do === action);
  return {
    ...(has('bad_buttons') && { stopButton: 'stop' }),
    ...(has('no_history') && { replyTo: 1 }),
  };
}

/** The bot under test, wired to the mock. A reply's `replyTo` is the index of its prompt. */
function createBot(
  world: World,
  clock: Clock,
  { platform, row, mock, settings }: RunOptions,
): StreamingChannel {
  return createChannel({
    clock,
    transportFor({ chatId, replyTo }) {
      const reply = Number(replyTo);
      const wire: Wire = (request, signal) => world.request(request, { reply, signal });
      return mock.connect(wire, chatId, reply + 1, extrasFor(settings));
    },
    createSender: (own) =>
      settings.simulation.bot === 'streamscope'
        ? createStreamSender({
            ...own,
            clock,
            row,
            // A recorded interruption stopped the model, and was no signal to the bot.
            waitsAfterAbort: true,
            settings: withoutDefaultIdle(settings, platform),
          })
        : createNaiveSender({
            ...own,
            clock,
            settings: settings[platform],
            toMarkup: mock.naiveMarkup,
          }),
    onEvent: (event, { replyTo }) => logEvent(world.log, Number(replyTo), event),
  });
}

/** Plays a recording through the bot into a mock chat. `buildTrace` works out what follows from the log. */
export async function playRun(recording: Recording, options: RunOptions): Promise<RunLog> {
  const { platform, row, settings, clock = createVirtualClock() } = options;
  const { origin, openUntil } = recording;
  const world = createWorld({ ...options, clock, origin });
  const { log } = world;
  const channel = createBot(world, clock, options);
  const chatId = chatChosenBy(row, settings[platform]).mockId;

  async function play(reply: PlayedReply, index: number): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const played = replayProvider(clock, openUntil !== undefined).triggerStream(reply);
    const deltas = reply.abortedAt === undefined ? played : thenAbort(played, controller);
    const destination = { channel, instanceId: 'simulator', chatId, replyTo: index };
    const { cuts, undelivered } = await dispatch(deltas, destination, { signal });
    Object.assign(reply, { cuts, undelivered, doneAt: clock.now() });
  }

  const copies = Array.from({ length: settings.simulation.concurrent_replies }, (_, copy) => copy);
  log.replies = recording.replies
    .flatMap((reply) => copies.map((copy) => delayed(reply, copy * COPY_STAGGER_MS)))
    .sort((a, b) => a.startAt - b.startAt);
  log.openUntil = openUntil;

  // Each of these replies will make at least one call, so counting them refuses a long run early.
  const owing = new Set(
    log.replies.filter((reply) => openUntil === undefined && mustCall(reply, settings.simulation)),
  );
  if (owing.size > LIMITS.callsPerRun) throw tooManyCalls();
  const own = withoutDefaultIdle(settings, platform)[platform];
  const limits = options.mock.measuredLimits(chatChosenBy(row, own).kind);
  if (previewsExceed(LIMITS.callsPerRun, log.replies, own, settings.simulation, limits))
    throw tooManyCalls();

  let crash: unknown;
  for (const [index, reply] of log.replies.entries()) {
    clock.at(reply.startAt, () => {
      if (log.calls.length + owing.size > LIMITS.callsPerRun) crash = tooManyCalls();
      owing.delete(reply);
      play(reply, index).catch((error) => (crash = error));
    });
  }
  await clock.run((next) => next <= (openUntil ?? Infinity) && !world.refusal && !crash);
  if (world.refusal ?? crash) throw world.refusal ?? crash;
  return log;
}
