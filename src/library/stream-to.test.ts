import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { CHANNEL, startMocks } from '../node/mock-api/testing/mocks.ts';
import { prose } from '../sim/testing/scenario.ts';
import { readInput } from '../sources/read-input.ts';
import { streamToDiscord, streamToTelegram } from './index.ts';
import { readTrace } from './read-trace.ts';
import { createRecorder } from './sim.ts';

const ANSWER = prose(12);
const QUICK = {
  edit_rate_limit: 30,
  send_delay_ms: 0,
  chunk_size: 200,
  last_chunk_size: 200,
  tail_window: 200,
};
const settings = { telegram: QUICK, discord: QUICK };
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const wordsIn = ({ messages }) => messages.flatMap(({ text }) => wordsOf(text));
const bodiesOf = ({ calls }, kind) =>
  calls.filter((call) => call.kind === kind).map(({ request }) => request.body);

async function* whole(text) {
  yield text;
}

/** A source that gives its start, waits until a call has shown it, and then does `next`. */
function inTwoSteps(next = () => Promise.resolve(ANSWER.slice(50))) {
  let markShown;
  const shown = new Promise((resolve) => (markShown = resolve));
  async function* source() {
    yield ANSWER.slice(0, 50);
    await shown;
    yield await next();
  }
  const onEvent = (event) => event.type === 'call' && event.call.kind !== 'typing' && markShown();
  return { source: source(), onEvent };
}

const CLIENTS = {
  telegram: {
    id: 7,
    stream: (mocks, source, options) => streamToTelegram(mocks.newApi(), 7, source, options),
  },
  discord: {
    id: CHANNEL,
    stream: (mocks, source, options) => streamToDiscord(mocks.newRest(), CHANNEL, source, options),
  },
};
const BOTH = Object.entries(CLIENTS);

test('on Telegram every option reaches the calls that it is for', async () => {
  const mocks = await startMocks();
  const { source, onEvent } = inTwoSteps();
  const keyboard = { inline_keyboard: [[{ text: 'Again', callback_data: 'again' }]] };
  const { message_thread_id: threadId } = await mocks.newApi().createForumTopic(7, 'Work');
  const options = { replyTo: 3, threadId, silentFollowUps: true, stopButton: 'stop', keyboard };
  const result = await CLIENTS.telegram.stream(mocks, source, { ...options, settings, onEvent });

  const trace = mocks.traceOf('telegram', 7);
  const [first, ...others] = bodiesOf(trace, 'send');
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
  expect(result).toMatchObject({ text: ANSWER, messageIds: trace.messages.map(({ id }) => id) });
  expect(first).toEqual({
    chat_id: 7,
    parse_mode: 'HTML',
    message_thread_id: threadId,
    link_preview_options: { is_disabled: true },
    reply_parameters: { message_id: 3, allow_sending_without_reply: true },
    reply_markup: { inline_keyboard: [[{ text: 'Stop', callback_data: 'stop' }]] },
  });
  expect(others.length).toBeGreaterThan(0);
  for (const body of others) {
    expect(body).toMatchObject({ message_thread_id: threadId, disable_notification: true });
    expect(body).not.toHaveProperty('reply_parameters');
  }
  expect(buttonsLeftIn(trace)).toEqual([...others.map(() => undefined), [['Again']]]);
});

test('on Discord every option reaches the calls that it is for', async () => {
  const mocks = await startMocks();
  const { source, onEvent } = inTwoSteps();
  const threadId = '1000000000000000009';
  const keyboard = [
    { type: 1, components: [{ type: 2, style: 1, label: 'Again', custom_id: 'a' }] },
  ];
  const options = { replyTo: '3', threadId, silentFollowUps: true, stopButton: 'stop', keyboard };
  await CLIENTS.discord.stream(mocks, source, { ...options, settings, onEvent });

  const trace = mocks.traceOf('discord', threadId);
  const [first, ...others] = bodiesOf(trace, 'send');
  expect(mocks.chats.all).toHaveLength(1);
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
  expect(first).toMatchObject({
    flags: 4,
    enforce_nonce: true,
    message_reference: { message_id: '3' },
    components: [{ components: [{ label: 'Stop', custom_id: 'stop' }] }],
  });
  expect(new Set(others.map(({ flags }) => flags))).toEqual(new Set([4 | 4096]));
  for (const body of [first, ...others, ...bodiesOf(trace, 'edit')]) {
    expect(body.allowed_mentions).toEqual({ parse: [] });
  }
  expect(buttonsLeftIn(trace)).toEqual([...others.map(() => undefined), [['Again']]]);
});

function buttonsLeftIn({ messages, changes }) {
  return messages.map(
    ({ id }) => changes.findLast(({ messageId }) => messageId === id).content.buttons,
  );
}

test('link previews can be on, and settings can be YAML', async () => {
  const mocks = await startMocks();
  const options = {
    linkPreviews: true,
    settings: 'telegram:\n  footer: one\ndiscord:\n  footer: two',
  };
  for (const { stream } of Object.values(CLIENTS)) await stream(mocks, whole('Hi'), options);
  const [telegram, discord] = [mocks.traceOf('telegram', 7), mocks.traceOf('discord', CHANNEL)];
  expect(bodiesOf(telegram, 'send')[0].link_preview_options).toEqual({ is_disabled: false });
  expect(bodiesOf(discord, 'send')[0].flags).toBe(0);
  expect([wordsIn(telegram).at(-1), wordsIn(discord).at(-1)]).toEqual(['one', 'two']);
});

test("a draft goes through grammY with Telegram's own Stop button", async () => {
  const mocks = await startMocks();
  const { source, onEvent } = inTwoSteps();
  const drafting = { telegram: { ...QUICK, strategy: 'draft' } };
  await CLIENTS.telegram.stream(mocks, source, { settings: drafting, stopButton: 's', onEvent });
  const trace = mocks.traceOf('telegram', 7);
  expect(bodiesOf(trace, 'draft')[0]).toMatchObject({ can_stop: true });
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
});

test.for(BOTH)(
  'on %s an abort keeps the text and takes the Stop button away',
  async ([platform, { id, stream }]) => {
    const mocks = await startMocks();
    const controller = new AbortController();
    const { source, onEvent } = inTwoSteps(() => new Promise(() => controller.abort()));
    const { signal } = controller;
    const result = await stream(mocks, source, { settings, signal, onEvent, stopButton: 'stop' });
    const trace = mocks.traceOf(platform, id);
    expect(result.ending).toBe('aborted');
    expect(trace.messages[0].text).toContain(ANSWER.slice(0, 45));
    expect(buttonsLeftIn(trace)).toEqual([undefined]);
  },
);

test.for(BOTH)(
  "on %s the client's errors are understood, and the answer arrives",
  async ([platform, { id, stream }]) => {
    const faults = [
      { on: 'send', nth: 1, do: 'flood', seconds: 1 },
      { on: 'send', nth: 3, do: 'server_error' },
      { on: 'edit', nth: 1, do: 'deleted' },
    ];
    const mocks = await startMocks({ faults });
    let markSent;
    const sent = new Promise((resolve) => (markSent = resolve));
    const { source, onEvent } = inTwoSteps(() => sent.then(() => ANSWER.slice(50)));
    const failures = new Set();
    function watch(event) {
      onEvent(event);
      if (event.type !== 'call') return;
      if (!event.outcome.ok) failures.add(event.outcome.failure);
      else if (event.call.kind === 'send') markSent();
    }
    await stream(mocks, source, { settings, onEvent: watch });
    const trace = mocks.traceOf(platform, id);
    expect(failures).toEqual(new Set(['flood', 'unknown', 'gone']));
    expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
    expect(trace.verdict.problems).toEqual([]);
  },
);

test.for(BOTH)(
  'on %s a call that gets no answer is given up and made again',
  async ([platform, { id, stream }]) => {
    const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'timeout_lost' }] });
    await stream(mocks, whole('Hi'), { settings: { [platform]: { call_timeout_ms: 2000 } } });
    const sends = mocks.traceOf(platform, id).calls.filter(({ kind }) => kind === 'send');
    expect(sends[0].status).toBe(0);
    expect(sends.at(-1).status).toBe(200);
  },
);

test('replies through separate grammY Api objects share their chat: one 429 holds them all', async () => {
  const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'flood', seconds: 2 }] });
  let second: Promise<unknown> | undefined;
  function onEvent(event) {
    if (event.type !== 'decision' || event.kind !== 'flood_wait') return;
    second ??= streamToTelegram(mocks.newApi(), 8, whole('Second'), { settings });
  }
  await streamToTelegram(mocks.newApi(), 8, whole('First'), { settings, onEvent });
  await second;
  const trace = mocks.traceOf('telegram', 8);
  expect(wordsIn(trace).sort()).toEqual(['First', 'Second']);
  expect(trace.metrics.floods).toBe(1);
});

test.for(BOTH)(
  "on %s the recorder's trace opens, and shows the chat that the mock has",
  async ([platform, { id, stream }]) => {
    const mocks = await startMocks();
    const { onEvent, trace } = createRecorder({ prompt: 'Why?' });
    await stream(mocks, whole(ANSWER), { settings, onEvent });
    const saved = JSON.stringify(trace());
    const opened = readTrace(JSON.parse(saved), await readInput(saved, { charsPerSecond: 300 }));
    const texts = ({ messages }) => messages.map(({ text }) => text);
    expect(opened.verdict.ok).toBe(true);
    expect(texts(opened)).toEqual(texts(mocks.traceOf(platform, id)));
    expect(saved).not.toMatch(/secret-token|1000000000000000007/);
  },
);

test('a wrong client is refused at once, by the name of the right one', async () => {
  await expect(streamToTelegram({ api: {} }, 7, whole('a'))).rejects.toThrow('ctx.api');
  await expect(streamToDiscord(undefined, CHANNEL, whole('a'))).rejects.toThrow('client.rest');
});

test('a REST without a token is not retried', async () => {
  const rest = (await startMocks()).newRest().setToken('');
  const { undelivered } = await streamToDiscord(rest, CHANNEL, whole('a'));
  expect(undelivered).toMatchObject([{ why: expect.stringContaining('has no token') }]);
});

test("bad settings close the source, so that the SDK's request ends", async () => {
  const mocks = await startMocks();
  const anthropic = new Anthropic({ apiKey: 'made-up', baseURL: mocks.url });
  const source = anthropic.messages.stream({ model: 'any', max_tokens: 1, messages: [] });
  const options = { settings: { telegram: { chunk_size: 1 } } };
  await expect(streamToTelegram(mocks.newApi(), 7, source, options)).rejects.toThrow('chunk_size');
  await expect(source.done()).rejects.toBeInstanceOf(Anthropic.APIUserAbortError);
});

test("the recorder's trace has secrets masked, and the result has the text whole", async () => {
  const { onEvent, trace } = createRecorder({ prompt: 'Is hunter2 safe?' });
  const { stream } = CLIENTS.telegram;
  const { text } = await stream(await startMocks(), whole('PASSWORD=hunter2'), {
    settings,
    onEvent,
  });
  expect(text).toBe('PASSWORD=hunter2');
  expect(JSON.stringify(trace())).not.toContain('hunter2');
});
