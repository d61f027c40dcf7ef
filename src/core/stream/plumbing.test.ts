import { describe, expect, test, vi } from 'vitest';
import { createVirtualClock } from '../../sim/virtual-clock.ts';
import { createComposer } from '../composer.ts';
import { resolveSettings } from '../settings/resolve.ts';
import { UNUSED_BUDGET } from './chat-budget.ts';
import { dispatch } from './dispatch.ts';
import { step } from './machine.ts';
import { createProvider } from './provider.ts';
import { createStreamSender } from './sender.ts';
import { initialState } from './state.ts';

const content = (text) => ({ phase: 'content', content: text });
const final = (text) => ({ phase: 'final', content: text });

async function* yielding(...deltas) {
  yield* deltas;
}

async function collect(deltas) {
  const all = [];
  for await (const delta of deltas) all.push(delta);
  return all;
}

function senderOn(
  clock,
  { answer = () => ({ ok: true, messageId: 7 }), buttonSets, onEvent } = {},
) {
  const calls = [];
  const perform = async (call) => (calls.push(call), answer(call));
  const transport = { platform: 'telegram', buttonSets, perform };
  return { calls, sender: createStreamSender({ transport, clock, onEvent }) };
}

async function settled(clock, promise) {
  promise.catch(() => {});
  await clock.run();
  return promise;
}

function deepFreeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(Object.freeze(value))) deepFreeze(inner);
  return value;
}

test('the machine is pure: a frozen state and an event always give the same next state and effects', () => {
  const settings = resolveSettings().telegram;
  const context = {
    platform: 'telegram',
    settings,
    buttonSets: [],
    composer: createComposer('telegram', settings),
  };
  const accepted = { type: 'outcome', outcome: { ok: true, messageId: 1 } };
  const flood = {
    type: 'outcome',
    outcome: { ok: false, failure: 'flood', status: 429, retryAfterMs: 500 },
  };
  const wake = { type: 'wake' };
  const events = [
    { type: 'start' },
    accepted,
    wake,
    accepted,
    { type: 'delta', delta: final('Hi') },
    flood,
    wake,
    accepted,
    wake,
  ];
  let state = { reply: initialState('rollover'), chat: UNUSED_BUDGET };
  const calls = [];
  for (const [index, event] of events.entries()) {
    const { plan, due, inFlight, ...plain } = state.reply;
    deepFreeze([plain, state.chat]);
    [state.reply, plan, due, inFlight].forEach(Object.freeze);
    const next = step(state, event, index * 3000, context);
    expect(JSON.stringify(step(state, event, index * 3000, context))).toBe(JSON.stringify(next));
    calls.push(...next.effects.flatMap(({ call }) => call?.kind ?? []));
    state = next;
  }
  expect(calls).toEqual(['typing', 'typing', 'send', 'send']);
  expect(state.reply.phase).toBe('idle');
});

describe('the dispatcher', () => {
  test('resolves with the ids and the whole text', async () => {
    const clock = createVirtualClock();
    const result = dispatch(yielding(content('He'), final('**Hello**')), senderOn(clock).sender);
    expect(await settled(clock, result)).toMatchObject({
      messageIds: [7],
      text: '**Hello**',
      ending: 'final',
    });
  });

  test('turns a source that throws into an ending', async () => {
    async function* failing() {
      yield content('So far');
      throw new Error('socket closed');
    }
    const clock = createVirtualClock();
    const result = await settled(clock, dispatch(failing(), senderOn(clock).sender));
    expect(result).toMatchObject({ text: 'So far', ending: 'error', error: 'socket closed' });
  });

  test('aborts without waiting for a source that hangs', async () => {
    async function* hanging() {
      yield content('So far');
      await new Promise(() => {});
    }
    const clock = createVirtualClock();
    const controller = new AbortController();
    clock.at(5000, () => controller.abort());
    const result = dispatch(hanging(), senderOn(clock).sender, { signal: controller.signal });
    expect(await settled(clock, result)).toMatchObject({ text: 'So far', ending: 'aborted' });
  });

  test('gives a channel that cannot stream the final text alone', async () => {
    const sendMessage = vi.fn(async () => ['a']);
    const destination = {
      channel: { canStreamResponse: false, sendMessage },
      instanceId: 'bot',
      chatId: 5,
      replyTo: 9,
    };
    const result = await dispatch(yielding(content('He'), final('Hello')), destination);
    expect(sendMessage.mock.calls).toEqual([['bot', 5, 'Hello', 9]]);
    expect(result).toMatchObject({ messageIds: ['a'], text: 'Hello' });
  });
});

describe('a sender', () => {
  test('reports a chat that refuses every send, without retrying', async () => {
    const clock = createVirtualClock();
    const answer = () => ({
      ok: false,
      failure: 'refused',
      status: 403,
      description: 'bot was blocked',
    });
    const { sender, calls } = senderOn(clock, { answer });
    const { undelivered } = await settled(clock, sender.onFinal(final('Hello')));
    expect(undelivered).toMatchObject([
      { text: 'Hello', why: expect.stringContaining('bot was blocked') },
    ]);
    expect(calls.map(({ kind }) => kind)).toEqual(['typing', 'send']);
  });

  test('swaps the Stop button for the keyboard, even where the text is unchanged', async () => {
    const clock = createVirtualClock();
    const { sender, calls } = senderOn(clock, { buttonSets: ['streaming', 'finished'] });
    sender.onContentDelta(content('Hello'));
    await clock.run();
    await settled(clock, sender.onFinal(final('Hello')));
    expect(calls.slice(2).map(({ body }) => [body.payload, body.buttons])).toEqual([
      ['Hello', 'streaming'],
      ['Hello', 'finished'],
    ]);
  });

  test('takes a transport that throws for a call with no response', async () => {
    const clock = createVirtualClock();
    const perform = vi.fn(async () => ({ ok: true, messageId: 7 }));
    perform.mockImplementationOnce(() => {
      throw new Error('not connected yet');
    });
    const sender = createStreamSender({ transport: { platform: 'telegram', perform }, clock });
    expect(await settled(clock, sender.onFinal(final('Hello')))).toMatchObject({ messageIds: [7] });
  });

  test('ends a reply past 1 MB with an error that names the limit', async () => {
    const clock = createVirtualClock();
    const { sender } = senderOn(clock);
    sender.onContentDelta(content('Start'));
    const result = await settled(clock, sender.onFinal(final('x'.repeat(1_100_000))));
    expect(result).toMatchObject({ text: 'Start', error: expect.stringContaining('1 MB') });
  });

  test('delivers the reply when the event hook throws, and then rejects', async () => {
    const clock = createVirtualClock();
    const onEvent = () => {
      throw new Error('logger broke');
    };
    const { sender, calls } = senderOn(clock, { onEvent });
    await expect(settled(clock, sender.onFinal(final('Hello')))).rejects.toThrow('logger broke');
    expect(calls.at(-1).body.payload).toBe('Hello');
  });
});

describe('triggerStream', () => {
  function providerOf(clock, run) {
    const cleanUp = vi.fn();
    const start = vi.fn((request, sink) => (run(sink, request), cleanUp));
    return { ...createProvider({ clock, start }), start, cleanUp };
  }

  test('holds at most 100 snapshots, dropping the oldest previews', async () => {
    const { triggerStream } = providerOf(createVirtualClock(), (sink) => {
      for (let n = 1; n <= 250; n++) sink.push(content(`${n}`));
      sink.push(final('all'));
      sink.push(content('too late'));
    });
    const deltas = await collect(triggerStream());
    expect(deltas).toHaveLength(100);
    expect([deltas[0], deltas.at(-1)]).toEqual([content('152'), final('all')]);
  });

  test('cleans up once when the consumer returns early or aborts', async () => {
    const { triggerStream, cleanUp } = providerOf(createVirtualClock(), (sink) =>
      sink.push(content('a')),
    );
    for await (const _ of triggerStream()) break;
    expect(cleanUp).toHaveBeenCalledTimes(1);

    const controller = new AbortController();
    for await (const _ of triggerStream(undefined, controller.signal)) controller.abort();
    expect(cleanUp).toHaveBeenCalledTimes(2);
  });

  test('opens its circuit after three failures, and half-opens after the pause', async () => {
    const clock = createVirtualClock();
    const { triggerStream, start } = providerOf(clock, (sink, works) =>
      sink.push(works ? final('ok') : { phase: 'error', error: 'down' }),
    );
    const ask = async (works) => (await collect(triggerStream(works)))[0];
    const pause = () => (clock.at(clock.now() + 30_000, () => {}), clock.run());

    for (let n = 0; n < 3; n++) await ask(false);
    expect((await ask(true)).error).toContain('tried again in 30 s');
    expect(start).toHaveBeenCalledTimes(3);

    await pause();
    expect((await ask(false)).error).toBe('down');
    expect((await ask(true)).error).toContain('keeps failing');

    await pause();
    const [trial, other] = await Promise.all([ask(true), ask(true)]);
    expect([trial.phase, other.phase]).toEqual(['final', 'error']);
    expect(await ask(true)).toEqual(final('ok'));
  });
});
