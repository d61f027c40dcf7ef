/** One bot that answers in many chats at once, which share the platform's limit on the whole bot. */

import fc from 'fast-check';
import { sleep, type Clock } from '../../core/clock.ts';
import { chatWithId, type Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { FAULT_ACTIONS, FAULT_TARGETS, type Fault } from '../../core/settings/world.ts';
import type { StreamDelta } from '../../core/stream/delta.ts';
import { dispatch } from '../../core/stream/dispatch.ts';
import type { ReplyResult } from '../../core/stream/events.ts';
import { createStreamSender } from '../../core/stream/reply.ts';
import { createChatRegistry } from '../../core/stream/shared-chat.ts';
import type { Transport } from '../../core/stream/transport.ts';
import { mergeSettings, resolveSettings } from '../../library/settings/resolve.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import type { TelegramOptions } from '../../platforms/telegram/transport.ts';
import { buildTrace } from '../trace/build-trace.ts';
import { logEvent } from '../trace/run-log.ts';
import type { PlayedReply, Trace } from '../trace/trace.ts';
import { createVirtualClock } from '../virtual-clock.ts';
import { draw } from '../world/faults.ts';
import { BotLimit } from '../world/limits.ts';
import { createWorld } from '../world/world.ts';
import { prose, recordingOf, streamed } from './scenario.ts';

export interface CrowdChat {
  id: number;
  text: string;
  /** When the model's first words come. The bot starts half a second earlier. */
  startAt: number;
  options?: Omit<TelegramOptions, 'keyboard'>;
  faults?: Fault[];
  /** When the bot's `signal` fires. */
  abortAt?: number;
  /** The share of calls that the client library keeps back for a moment. */
  heldShare?: number;
}

export interface Crowd {
  platform: Platform;
  settings?: SettingsInput;
  chats: CrowdChat[];
}

export interface Answered {
  chat: CrowdChat;
  trace: Trace;
  result: ReplyResult;
}

async function* onTime(script: [number, StreamDelta][], clock: Clock): AsyncIterable<StreamDelta> {
  for (const [at, delta] of script) {
    await sleep(clock, at - clock.now());
    yield delta;
  }
}

function withHolds(transport: Transport, { id, heldShare = 0 }: CrowdChat): Transport {
  let calls = 0;
  const held = {
    ok: false,
    failure: 'held',
    status: 0,
    description: '',
    retryAfterMs: 50,
  } as const;
  return {
    ...transport,
    perform: (call, signal) =>
      draw(id, 'held', calls++) < heldShare
        ? Promise.resolve(held)
        : transport.perform(call, signal),
  };
}

export async function playCrowd({ platform, settings = {}, chats }: Crowd): Promise<Answered[]> {
  const [row, mock] = [PLATFORM_ROWS[platform], MOCKS[platform]];
  const clock = createVirtualClock();
  const bot = new BotLimit(mock.botLimit, clock);
  const chatFor = createChatRegistry(clock);
  const results: ReplyResult[] = [];

  const logs = chats.map((chat, index) => {
    const { id, text, startAt, options, faults, abortAt } = chat;
    const own = { [platform]: chatWithId(row, id).settings, simulation: { faults, seed: index } };
    const parts = { clock, settings: resolveSettings(mergeSettings(own, settings)) };
    const script = streamed(text, startAt + 500);
    const { origin, replies } = recordingOf(script);
    const world = createWorld({ ...parts, platform, mock, origin, bot });
    const arrivals = replies[0]?.arrivals ?? [];
    const reply: PlayedReply = { prompt: '', startAt, arrivals, cuts: [], undelivered: [] };
    world.log.replies.push(reply);

    const controller = new AbortController();
    if (abortAt !== undefined) clock.at(abortAt, () => controller.abort());
    async function answer(): Promise<void> {
      const transport = mock.connect(
        (request, signal) => world.request(request, { reply: 0, signal }),
        id,
        1,
        options,
      );
      const sender = createStreamSender({
        ...parts,
        row,
        transport: withHolds(transport, chat),
        chat: chatFor(String(id)),
        onEvent: (event) => logEvent(world.log, 0, event),
      });
      const result = await dispatch(onTime(script, clock), sender, controller);
      const { cuts, undelivered, ending } = (results[index] = result);
      const abortedAt = ending === 'aborted' ? abortAt : undefined;
      Object.assign(reply, { cuts, undelivered, abortedAt, doneAt: clock.now() });
    }
    clock.at(startAt, () => void answer());
    return { chat, log: world.log };
  });

  await clock.run();
  return logs.map(({ chat, log }, index) => {
    const result = results[index];
    if (!result) throw new Error(`The reply in chat ${chat.id} never finished.`);
    return { chat, result, trace: buildTrace(log, mock) };
  });
}

/** `count` private chats that all ask in the same instant. */
export function rush(count: number, text: string): CrowdChat[] {
  return Array.from({ length: count }, (_, index) => ({ id: index + 1, text, startAt: 0 }));
}

const oneOf = fc.constantFrom;
const whole = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });
const sometimes = <Value>(value: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });

const faults = fc.array(
  fc
    .record({ on: oneOf(...FAULT_TARGETS), nth: whole(1, 3), do: oneOf(...FAULT_ACTIONS) })
    .chain((fault) =>
      // A slow call that outlasts the timeout is an unanswered one, which other faults cover.
      (fault.do === 'slow' ? oneOf(1) : oneOf(3, 40)).map((seconds) => ({ ...fault, seconds })),
    ),
  { maxLength: 3 },
);

/** Each kind of chat, by the range of its ids, with the options that a reply there needs. */
const PLACES: Record<Platform, Pick<CrowdChat, 'id' | 'options'>[]> = {
  telegram: [
    { id: 1000 },
    { id: -1000 },
    { id: 2000, options: { businessConnectionId: 'business' } },
    { id: -3_000_000_000_000, options: { directMessagesTopicId: 7 } },
  ],
  discord: [{ id: 1000 }],
};

function chatsOn(platform: Platform): fc.Arbitrary<CrowdChat[]> {
  const chat = fc.record({
    place: oneOf(...PLACES[platform]),
    text: whole(1, 25).map(prose),
    startAt: whole(0, 1000),
    faults,
    stopButton: oneOf(undefined, 'stop'),
    replyTo: oneOf(undefined, 1),
    // Off the whole millisecond, so that it never ties with a piece of text.
    abortAt: sometimes(whole(1000, 8000).map((ms) => ms + 0.5)),
    heldShare: oneOf(0, 0, 0.3),
  });
  return fc.array(chat, { minLength: 1, maxLength: 40, size: 'max' }).map((chats) =>
    chats.map(({ place, stopButton, replyTo, ...rest }, index) => ({
      ...rest,
      id: place.id + index,
      options: { ...place.options, stopButton, replyTo },
      // The mock cannot delete a business account's message, since that call names no chat.
      faults: rest.faults.filter((fault) => fault.do !== 'too_old' || !place.options),
    })),
  );
}

const crowds: fc.Arbitrary<Crowd> = oneOf<Platform>('telegram', 'discord').chain((platform) =>
  fc.record({
    platform: fc.constant(platform),
    chats: chatsOn(platform),
    settings: fc
      .record({
        pace: oneOf('fixed', 'adaptive'),
        calls_per_second: oneOf(0, 5, 27, 27),
        chunk_size: oneOf(400, 2000),
      })
      .map((own) => ({ [platform]: own })),
  }),
);

export function drawCrowd(seed: number): Crowd {
  const [crowd] = fc.sample(crowds, { seed, numRuns: 1, unbiased: true });
  if (!crowd) throw new Error('Nothing was drawn');
  return crowd;
}

/** The ways in which a reply went wrong without its result saying so. */
export function unreported({ chat, trace, result }: Answered): string[] {
  const warned = new Set(result.warnings.map(({ kind }) => kind));
  // A refusal whose response was lost told the bot nothing.
  const met = (action: Fault['do']): number =>
    trace.calls.filter(({ fault, status }) => fault === action && status >= 400 && status < 500)
      .length;
  const doneAt = trace.replies[0]?.doneAt ?? Infinity;
  const gaveUp = result.undelivered.some(({ why }) => /cannot write|was aborted/.test(why));
  const isExcused = (kind: string): boolean =>
    kind !== 'early_retry' &&
    kind !== 'invalid_payload' &&
    (gaveUp ||
      warned.has('chat_unreachable') ||
      ((warned.has('may_be_doubled') || warned.has('message_left')) && kind !== 'missing'));
  const { abortAt = Infinity } = chat;
  const waitsAfterAbort = trace.calls.some(({ doneAt: from, retryAfter = 0, kind }) => {
    const until = from + retryAfter * 1000;
    return kind !== 'typing' && until > Math.max(from, abortAt) + 6000 && doneAt >= until;
  });
  const isMissing = trace.verdict.problems.some(({ kind }) => kind === 'missing');
  return [
    ...trace.verdict.problems.flatMap(({ kind, why }) => (isExcused(kind) ? [] : why)),
    result.undelivered.length > 0 && !gaveUp && 'Text was given up without need.',
    isMissing && result.ending === 'final' && !gaveUp && 'Text is missing, and not listed.',
    met('blocked') > 2 && 'Calls went on after a 403.',
    met('migrated') > 0 && !warned.has('chat_migrated') && 'The move is not reported.',
    met('bad_buttons') > 0 && !warned.has('keyboard_dropped') && 'The buttons are not reported.',
    met('no_history') > 0 && !warned.has('reply_dropped') && 'The lost reply is not reported.',
    waitsAfterAbort && 'A flood wait was sat out after the abort.',
  ].flatMap((fault) => (fault ? `Chat ${chat.id}: ${fault}` : []));
}
