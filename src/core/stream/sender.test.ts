import { describe, expect, test, vi } from 'vitest';
import { createStreamSender, startReply } from '../../library/parts.ts';
import { content, final } from '../../sim/testing/scenario.ts';
import { createVirtualClock } from '../../sim/virtual-clock.ts';
import { dispatch } from './dispatch.ts';
import { createChatRegistry } from './shared-chat.ts';

async function* yielding(...deltas) {
  yield* deltas;
}

function senderOn(
  clock,
  { answer = () => ({ ok: true, messageId: 7 }), buttonSets, onEvent, settings } = {},
) {
  const calls = [];
  const perform = async (call) => (calls.push(call), answer(call));
  const transport = { platform: 'telegram', buttonSets, perform };
  return { calls, sender: createStreamSender({ transport, clock, onEvent, settings }) };
}

async function settled(clock, promise) {
  promise.catch(() => {});
  await clock.run();
  return promise;
}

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
    await clock.run((next) => next < 10_000);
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

describe('an endless run of short 429s', () => {
  const flood = { ok: false, failure: 'flood', status: 429, description: '', retryAfterMs: 5000 };

  test.each([
    ['an hour', (sender) => sender.onFinal(final('Hi')), 3_600_000, 'over an hour'],
    ['30 seconds after an abort', (sender) => sender.abort(), 30_000, 'aborted'],
  ])('is given up after %s', async (_, end, ms, why) => {
    const clock = createVirtualClock();
    const events = [];
    const { sender } = senderOn(clock, { answer: () => flood, onEvent: (e) => events.push(e) });
    sender.onContentDelta(content('Hi'));
    const { undelivered } = await settled(clock, end(sender));
    expect(undelivered).toMatchObject([{ text: 'Hi', why: expect.stringContaining(why) }]);
    expect(events.at(-1).type).toBe('done');
    expect(events.at(-1).at).toBeGreaterThan(ms - 10_000);
    expect(events.at(-1).at).toBeLessThan(ms * 2 + 1);
  });
});

test('a short wait is sat out after an abort, so that the note arrives', async () => {
  const clock = createVirtualClock();
  const flood = { ok: false, failure: 'flood', status: 429, description: '', retryAfterMs: 5000 };
  const answer = ({ kind }) =>
    kind === 'send' && clock.now() < 5000 ? flood : { ok: true, messageId: 7 };
  const { sender, calls } = senderOn(clock, { answer });
  sender.onContentDelta(content('Hi'));
  expect((await settled(clock, sender.abort())).undelivered).toEqual([]);
  expect(calls.at(-1).body.payload).toBe('Hi\n\n<i>(reply stopped)</i>');
});

test('a call that starts to wait for approval shows, though the text is the same', async () => {
  const clock = createVirtualClock();
  const { sender, calls } = senderOn(clock, { settings: { telegram: { tool_output: 'off' } } });
  for (const waiting of [false, true]) {
    const toolRanges = [{ kind: 'call', start: 5, end: 14, waiting }];
    const delta = { ...content('Hi.\n\n⏸ **Ask**'), toolRanges };
    clock.at(waiting ? 10_000 : 0, () => sender.onContentDelta(delta));
  }
  await clock.run((next) => next < 20_000);
  const payloads = calls.flatMap(({ body }) => body?.payload ?? []);
  expect(payloads.slice(-2)).toEqual(['Hi.', 'Hi.\n\n⏸ <b>Ask</b>']);
});

test("a chat is remembered while a reply waits below the bot's own message", async () => {
  const clock = createVirtualClock();
  const chatFor = createChatRegistry(clock);
  const chat = chatFor('1');
  const transport = { platform: 'telegram', perform: async () => ({ ok: true, messageId: 7 }) };
  const sender = startReply({ transport, clock, chat });
  void sender.interject('May I?', transport);
  const isKept = [];
  for (const at of [300_000, 600_000]) clock.at(at, () => isKept.push(chatFor('1') === chat));
  clock.at(301_000, () => void sender.abort());
  await clock.run();
  expect(isKept).toEqual([true, false]);
});

test("the time that the bot's own message takes does not count as the source's silence", async () => {
  const clock = createVirtualClock();
  const flood = { ok: false, failure: 'flood', status: 429, description: '', retryAfterMs: 60_000 };
  const transport = {
    platform: 'telegram',
    perform: async ({ body }) =>
      body?.payload === 'May I?' && clock.now() < 60_000 ? flood : { ok: true, messageId: 7 },
  };
  const events = [];
  const settings = { telegram: { idle_timeout_ms: 10_000 } };
  const sender = startReply({ transport, clock, settings, onEvent: (event) => events.push(event) });
  const sentAt = sender.interject('May I?', transport).then(() => clock.now());
  expect(await settled(clock, sender.finished)).toMatchObject({ cutoff: { reason: 'idle' } });
  expect(events.find(({ type }) => type === 'delta').at).toBe((await sentAt) + 10_000);
});
