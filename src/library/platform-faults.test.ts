// What the platforms answer, as the real client libraries pass it on.
import { expect, test } from 'vitest';
import { CHANNEL, LEAVE_RETRIES, startMocks } from '../node/mock-api/testing/mocks.ts';
import { prose } from '../sim/testing/scenario.ts';
import { streamToDiscord, streamToTelegram } from './index.ts';

const QUICK = { edit_rate_limit: 30, send_delay_ms: 0, chunk_size: 200 };
const ANSWER = prose(8);

const CLIENTS = {
  telegram: {
    id: 7,
    stream: (mocks, source, options) => streamToTelegram(mocks.newApi(), 7, source, options),
    badKeyboard: { inline_keyboard: [[{ text: 'Again', callback_data: 'x'.repeat(65) }]] },
  },
  discord: {
    id: CHANNEL,
    stream: (mocks, source, options) => streamToDiscord(mocks.newRest(), CHANNEL, source, options),
    badKeyboard: [
      { type: 1, components: [{ type: 2, style: 1, label: 'x'.repeat(81), custom_id: 'a' }] },
    ],
  },
};
const BOTH = Object.entries(CLIENTS);
const settings = { telegram: QUICK, discord: QUICK };

async function* whole(text = ANSWER) {
  yield text;
}

/** A source that goes on only once its start has been sent, so that the reply needs an edit. */
function inTwoSteps() {
  let markSent;
  const sent = new Promise((resolve) => (markSent = resolve));
  async function* source() {
    yield ANSWER.slice(0, 50);
    await sent;
    yield ANSWER.slice(50);
  }
  const onEvent = ({ call, outcome }) => call?.kind === 'send' && outcome.ok && markSent();
  return { source: source(), onEvent };
}

const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const wordsIn = ({ messages }) => messages.flatMap(({ text }) => wordsOf(text));
const kindsOf = ({ warnings }) => warnings.map(({ kind }) => kind);

test.for(BOTH)('on %s a 429 on typing pauses typing alone', async ([platform, { id, stream }]) => {
  const mocks = await startMocks({ faults: [{ on: 'typing', nth: 1, do: 'flood', seconds: 900 }] });
  const { undelivered } = await stream(mocks, whole(), { settings });
  const trace = mocks.traceOf(platform, id);
  expect([undelivered, trace.verdict.problems, trace.metrics.floods]).toEqual([[], [], 1]);
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
});

test('after a long 429 on a draft, the reply goes on by edits', async () => {
  const mocks = await startMocks({ faults: [{ on: 'draft', nth: 1, do: 'flood', seconds: 900 }] });
  const { source, onEvent } = inTwoSteps();
  const drafting = { telegram: { ...QUICK, strategy: 'draft' } };
  await streamToTelegram(mocks.newApi(), 11, source, { settings: drafting, onEvent });
  expect(wordsIn(mocks.traceOf('telegram', 11))).toEqual(wordsOf(ANSWER));
});

test.for([
  ['typing', -21],
  ['edit', -22],
])('a group that is upgraded at the first %s gets the whole answer', async ([on, id]) => {
  const mocks = await startMocks({ faults: [{ on, nth: 1, do: 'migrated' }] });
  const { source, onEvent } = inTwoSteps();
  const result = await streamToTelegram(mocks.newApi(), id, source, {
    settings,
    onEvent,
    replyTo: 3,
  });
  const chatId = id - 1e12;
  const trace = mocks.traceOf('telegram', chatId);
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
  expect(trace.calls.filter(({ request }) => request.body.reply_parameters)).toEqual([]);
  expect(result).toMatchObject({
    undelivered: [],
    warnings: [{ kind: 'chat_migrated', chatId }],
    messageIds: trace.messages.map((message) => message.id),
  });
});

test('a server that moves the chat again and again ends the reply', async () => {
  const api = (await startMocks()).newApi();
  api.config.use(async (_previous, _method, { chat_id }) => ({
    ok: false,
    error_code: 400,
    description: 'Bad Request: group chat was upgraded to a supergroup chat',
    parameters: { migrate_to_chat_id: chat_id - 1 },
  }));
  const result = await streamToTelegram(api, -23, whole(), { settings });
  expect(kindsOf(result)).toEqual(['chat_migrated', 'chat_unreachable']);
});

test.for(BOTH)(
  'on %s a 403 ends the reply and closes its source',
  async ([platform, { id, stream }]) => {
    const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'blocked' }] });
    let markClosed;
    const closed = new Promise((resolve) => (markClosed = resolve));
    const pieces = [{ done: false, value: 'One' }];
    const iterator = {
      next: async () => pieces.shift() ?? new Promise(() => {}),
      return: async () => markClosed(true) ?? { done: true },
    };
    const result = await stream(mocks, { [Symbol.asyncIterator]: () => iterator }, { settings });
    expect(result).toMatchObject({
      ending: 'error',
      error: expect.stringMatching(/blocked by the user|Missing Access/),
      warnings: [{ kind: 'chat_unreachable' }],
      undelivered: [{ text: 'One' }],
    });
    expect(await closed).toBe(true);
    expect(mocks.traceOf(platform, id).calls.filter(({ status }) => status === 403)).toHaveLength(
      1,
    );
  },
);

test.for([
  ['telegram', (mocks, ...rest) => streamToTelegram(mocks.newApi(), 12, ...rest)],
  ['discord', CLIENTS.discord.stream],
])('on %s the signal ends a flood wait after the last delta', async ([, stream]) => {
  const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'flood', seconds: 500 }] });
  const controller = new AbortController();
  const onEvent = ({ kind }) => kind === 'flood_wait' && setImmediate(() => controller.abort());
  const result = await stream(mocks, whole('Hi'), { settings, onEvent, signal: controller.signal });
  expect(result.undelivered).toMatchObject([
    { text: 'Hi', why: expect.stringContaining('aborted') },
  ]);
});

test.for(BOTH)('on %s the text goes without a refused keyboard', async ([platform, client]) => {
  const mocks = await startMocks();
  const { source, onEvent } = inTwoSteps();
  const options = { settings, onEvent, stopButton: 'stop', keyboard: client.badKeyboard };
  const result = await client.stream(mocks, source, options);
  const trace = mocks.traceOf(platform, client.id);
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
  expect([result.undelivered, kindsOf(result)]).toEqual([[], ['keyboard_dropped']]);
});

test.for(BOTH)(
  'on %s a refused Stop button holds no preview up',
  async ([platform, { id, stream }]) => {
    const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'bad_buttons' }] });
    const { source, onEvent } = inTwoSteps();
    const result = await stream(mocks, source, { settings, onEvent, stopButton: 'stop' });
    expect(wordsIn(mocks.traceOf(platform, id))).toEqual(wordsOf(ANSWER));
    expect(result.warnings).toMatchObject([{ why: expect.stringContaining('Stop button') }]);
  },
);

test('without the right to read history, the text goes as an ordinary message', async () => {
  const mocks = await startMocks({ faults: [{ on: 'send', nth: 1, do: 'no_history' }] });
  const result = await CLIENTS.discord.stream(mocks, whole(), { settings, replyTo: '3' });
  expect(wordsIn(mocks.traceOf('discord', CHANNEL))).toEqual(wordsOf(ANSWER));
  expect([result.undelivered, kindsOf(result)]).toEqual([[], ['reply_dropped']]);
});

test("discord.js's own waits are no 429 and slow nothing down", async () => {
  const mocks = await startMocks({ limits: [{ calls: 1, seconds: 0.05 }] });
  // The transport cannot read an offset that is a function, so the client keeps calls back.
  const rest = mocks.newRest({ ...LEAVE_RETRIES, offset: () => 200 });
  const events = [];
  await streamToDiscord(rest, CHANNEL, whole(prose(12)), {
    settings,
    onEvent: (each) => events.push(each),
  });
  const trace = mocks.traceOf('discord', CHANNEL);
  expect(wordsIn(trace)).toEqual(wordsOf(prose(12)));
  expect(
    events.filter(({ kind, outcome }) => kind === 'slow_down' || outcome?.ok === false),
  ).toEqual([]);
  expect(events.filter(({ type }) => type === 'call')).toHaveLength(trace.calls.length);
});

test.for([
  ['telegram', 'resend', ['Hi', 'Hi'], ['may_be_doubled'], 0],
  ['telegram', 'skip', ['Hi'], [], 1],
  ['discord', 'resend', ['Hi'], [], 0],
  ['discord', 'skip', ['Hi'], [], 0],
])('on %s, under %s, a send that lands and gets a 5xx', async ([platform, policy, ...expected]) => {
  const { id, stream } = CLIENTS[platform];
  // The typing action holds the first send back until the source has ended, so there is no placeholder.
  const faults = [
    { on: 'typing', nth: 1, do: 'slow', seconds: 0.05 },
    { on: 'send', nth: 1, do: 'restart' },
  ];
  const mocks = await startMocks({ faults });
  const own = {
    [platform]: {
      ...QUICK,
      on_unknown_send: policy,
      strategy: platform === 'telegram' ? 'draft' : 'rollover',
    },
  };
  const result = await stream(mocks, whole('Hi'), { settings: own });
  expect([
    wordsIn(mocks.traceOf(platform, id)),
    kindsOf(result),
    result.undelivered.length,
  ]).toEqual(expected);
});

test('a business chat is answered through its connection, and has no drafts', async () => {
  const mocks = await startMocks({ faults: [{ on: 'edit', nth: 1, do: 'too_old' }] });
  const api = mocks.newApi();
  const deletions = [];
  api.config.use(async (previous, method, payload, signal) =>
    method === 'deleteBusinessMessages'
      ? { ok: true, result: deletions.push(payload) > 0 }
      : previous(method, payload, signal),
  );
  const { source, onEvent } = inTwoSteps();
  const drafting = { telegram: { ...QUICK, strategy: 'draft' } };
  const options = { settings: drafting, onEvent, businessConnectionId: 'shop' };
  const { undelivered } = await streamToTelegram(api, 13, source, options);
  const { calls, messages } = mocks.traceOf('telegram', 13);
  const named = calls.map(
    ({ kind, request }) => `${kind} ${String(request.body.business_connection_id)}`,
  );
  expect(new Set(named)).toEqual(new Set(['typing shop', 'send shop', 'edit shop']));
  expect(deletions).toEqual([{ business_connection_id: 'shop', message_ids: [messages[0].id] }]);
  expect(undelivered).toEqual([]);
});

test("a channel's direct messages are answered in their topic, and refused without it", async () => {
  const mocks = await startMocks();
  const id = -2_500_000_000_000;
  const options = { settings, directMessagesTopicId: 5 };
  await streamToTelegram(mocks.newApi(), id, whole(), options);
  const trace = mocks.traceOf('telegram', id);
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
  expect(trace.metrics.calls.typing).toBe(0);
  const result = await streamToTelegram(mocks.newApi(), id, whole(), { settings });
  expect(result.warnings).toMatchObject([{ why: expect.stringContaining('topic must be') }]);
});

test("replies to different chats through grammY share the bot's calls_per_second", async () => {
  const mocks = await startMocks();
  const gates = [];
  const options = {
    settings: { telegram: { ...QUICK, calls_per_second: 12 } },
    onEvent: ({ gate }) => gates.push(gate),
  };
  const ids = [31, 32, 33, 34, 35, 36, 37, 38];
  await Promise.all(ids.map((id) => streamToTelegram(mocks.newApi(), id, whole('Hi'), options)));
  expect(gates).toContain('bot');
  expect(ids.flatMap((id) => wordsIn(mocks.traceOf('telegram', id)))).toEqual(ids.map(() => 'Hi'));
});
