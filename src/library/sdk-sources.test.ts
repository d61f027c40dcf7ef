import { createAnthropic } from '@ai-sdk/anthropic';
import Anthropic from '@anthropic-ai/sdk';
import { betaTool } from '@anthropic-ai/sdk/helpers/beta/json-schema';
import { jsonSchema, stepCountIs, streamText, tool } from 'ai';
import { describe, expect, test, vi } from 'vitest';
import * as make from '../core/claude/testing/events.ts';
import { jsonLines, readReply } from '../sources/testing/read.ts';
import { streamToTelegram } from './index.ts';

const usage = { input_tokens: 1, output_tokens: 1 };
const start = {
  type: 'message_start',
  message: { id: 'm', type: 'message', role: 'assistant', model: 'one', content: [], usage },
};
const end = (stop_reason = 'end_turn') => [
  { type: 'message_delta', delta: { stop_reason }, usage },
  { type: 'message_stop' },
];
const words = (index, ...pieces) => [
  ...make.streamed(index, 'text', ...pieces),
  make.blockStop(index),
];
const json = (partial_json) => make.blockDelta(1, { type: 'input_json_delta', partial_json });
const COUNTING = [start, ...words(0, 'One ', 'two ', 'three ', 'four ', 'five.'), ...end()];
const CALLING = [
  start,
  ...words(0, 'Looking.'),
  make.blockStart(1, { type: 'tool_use', id: 't', name: 'weather', input: {} }),
  json('{"city":"Os'),
  json('lo"}'),
  make.blockStop(1),
  ...end('tool_use'),
];
const ANSWERING = [start, ...words(0, 'It rains.'), ...end()];
const CALL = 'Looking.\n\n● **weather** `Oslo`';
const LOOP = `${CALL}\n⎿ wet\n\nIt rains.`;
const FALLING_BACK = [
  start,
  ...words(0, '```js\nconst to'),
  make.blockStart(1, { type: 'fallback', from: { model: 'one' }, to: { model: 'two' } }),
  make.blockStop(1),
  ...words(2, 'tal = 1;\n```'),
  ...end(),
];

const REQUEST = { model: 'one', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] };
const SCHEMA = { type: 'object', properties: { city: { type: 'string' } } };

/** A Messages API that gives each request the next list of events, and holds back those from `pauseAt` on. */
function standIn(answers, pauseAt = Infinity) {
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const signals = [];
  async function fetch(_url, { body, signal }) {
    const answer = answers[signals.push(signal) - 1];
    if (!JSON.parse(body).stream)
      return Response.json(answer, { status: answer.error ? 400 : 200 });
    const events = new ReadableStream({
      async start(controller) {
        signal?.addEventListener('abort', () => controller.error(signal.reason));
        for (const [index, event] of answer.entries()) {
          if (index === pauseAt) await resumed;
          const frame = `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
          controller.enqueue(new TextEncoder().encode(frame));
        }
        controller.close();
      },
    });
    return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
  }
  const options = { apiKey: 'made-up', baseURL: 'http://127.0.0.1', fetch };
  const anthropic = new Anthropic({ ...options, maxRetries: 0 });
  return { anthropic, model: createAnthropic(options)('claude-opus-4-6'), resume, signals };
}

const done = async () => ({ message_id: 1 });
function deliver(source, { signal, onEvent, ...settings } = {}) {
  const api = { sendMessage: done, editMessageText: done, sendChatAction: done };
  const telegram = { edit_rate_limit: 30, ...settings };
  return streamToTelegram(api, 1, source, { signal, onEvent, settings: { telegram } });
}

function afterEvents(stream, count) {
  let seen = 0;
  return new Promise((resolve) => stream.on('streamEvent', () => ++seen === count && resolve()));
}

describe('messages.stream() that has been running', () => {
  const cases = [
    ...COUNTING.map((_, index) => [index + 1, COUNTING, 'One two three four five.', 'end_turn']),
    ...CALLING.map((_, index) => [index + 1, CALLING, CALL, 'tool_use']),
  ];
  test.each(cases)('for %i events gives the whole text', async (n, events, text, stopReason) => {
    const { anthropic, resume } = standIn([events], n);
    const stream = anthropic.messages.stream(REQUEST);
    await afterEvents(stream, n);
    const reply = deliver(stream);
    resume();
    expect(await reply).toMatchObject({ text, ending: 'final', stopReason });
  });

  test('to its end gives the whole text', async () => {
    const stream = standIn([COUNTING]).anthropic.messages.stream(REQUEST);
    await stream.done();
    expect(await deliver(stream)).toMatchObject({ text: 'One two three four five.' });
  });

  test('into an error gives the text so far, and the error', async () => {
    const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const stream = standIn([[...COUNTING.slice(0, 4), error]]).anthropic.messages.stream(REQUEST);
    await stream.done().catch(() => {});
    expect(await deliver(stream)).toMatchObject({
      text: 'One two ',
      ending: 'error',
      error: expect.stringContaining('Overloaded'),
    });
  });
});

test('create() need not be awaited, whether it streams, answers whole or fails', async () => {
  const whole = { ...start.message, content: [make.text('Whole.')], stop_reason: 'max_tokens' };
  const refusal = { type: 'error', error: { message: 'No credit' } };
  const { messages } = standIn([ANSWERING, whole, refusal]).anthropic;
  const streamed = await deliver(messages.create({ ...REQUEST, stream: true }));
  expect(streamed).toMatchObject({ text: 'It rains.', ending: 'final', stopReason: 'end_turn' });
  expect(await deliver(messages.create(REQUEST))).toMatchObject({
    text: 'Whole.',
    cutoff: { reason: 'max_tokens' },
  });
  expect((await deliver(messages.create(REQUEST))).error).toContain('No credit');
});

describe('the tool runner', () => {
  const tools = [
    betaTool({ name: 'weather', description: '', inputSchema: SCHEMA, run: () => 'wet' }),
  ];
  const run = (answers, more) =>
    standIn(answers).anthropic.beta.messages.toolRunner({ ...REQUEST, tools, ...more });
  const call = { type: 'tool_use', id: 't', name: 'weather', input: { city: 'Oslo' } };
  const messages = [
    { ...start.message, content: [make.text('Looking.'), call], stop_reason: 'tool_use' },
    { ...start.message, id: 'n', content: [make.text('It rains.')], stop_reason: 'end_turn' },
  ];

  test.each([
    [true, [CALLING, ANSWERING]],
    [false, messages],
  ])('with stream: %s gives one reply, with its tool results', async (stream, answers) => {
    const runner = run(answers, { stream });
    expect(await deliver(runner)).toMatchObject({
      text: LOOP,
      answer: 'Looking.\n\nIt rains.',
      ending: 'final',
      cutoff: undefined,
    });
    expect((await runner.done()).stop_reason).toBe('end_turn');
  });

  test('says so when it runs out of iterations', async () => {
    const { cutoff } = await deliver(run([CALLING], { stream: true, max_iterations: 1 }));
    expect(cutoff).toEqual({ reason: 'max_turns' });
  });
});

describe("the AI SDK's fullStream", () => {
  const tools = { weather: tool({ inputSchema: jsonSchema(SCHEMA), execute: () => 'wet' }) };
  const ask = (answers, more) =>
    streamText({ model: standIn(answers).model, prompt: 'Hi', tools, onError() {}, ...more });

  test('gives one reply for its steps, and runs to its end', async () => {
    const onFinish = vi.fn();
    const { fullStream } = ask([CALLING, ANSWERING], { stopWhen: stepCountIs(5), onFinish });
    const result = await deliver(fullStream);
    expect(result).toMatchObject({ text: LOOP, ending: 'final', stopReason: 'end_turn' });
    expect(result.cutoff).toBeUndefined();
    expect(onFinish).toHaveBeenCalledOnce();
  });

  test.each([
    [[...COUNTING.slice(0, -2), ...end('max_tokens')], { cutoff: { reason: 'max_tokens' } }],
    [COUNTING.slice(0, 4), { text: 'One two ', cutoff: { reason: 'incomplete' } }],
    [CALLING, { cutoff: { reason: 'max_turns' } }],
    [
      [...COUNTING.slice(0, 4), { type: 'error', error: { type: 'api_error', message: 'Down' } }],
      { text: 'One two ', ending: 'error', error: 'Down' },
    ],
  ])('says why an answer is not whole: %#', async (events, expected) => {
    expect(await deliver(ask([events]).fullStream)).toMatchObject(expected);
  });

  test('reads the same from a file', async () => {
    const parts = [];
    const { fullStream } = ask([CALLING, ANSWERING], { stopWhen: stepCountIs(5) });
    for await (const part of fullStream) parts.push(part);
    expect(await readReply(jsonLines(...parts))).toMatchObject({ content: LOOP, ending: 'final' });
  });
});

test('text goes on unbroken where another model takes over', async () => {
  const text = '```js\nconst total = 1;\n```';
  const { anthropic, model } = standIn([FALLING_BACK, FALLING_BACK]);
  const stream = anthropic.beta.messages.stream(REQUEST);
  const onEvent = vi.fn();
  expect((await deliver(stream, { onEvent })).text).toBe(text);
  const deltas = onEvent.mock.calls.flatMap(([{ delta }]) => delta ?? []);
  expect(deltas.at(-1).meta.model).toBe('two');
  expect((await deliver(stream.finalMessage())).text).toBe(text);
  expect((await deliver(streamText({ model, prompt: 'Hi' }).fullStream)).text).toBe(text);
  expect((await readReply(jsonLines(...FALLING_BACK))).content).toBe(text);
});

test.each([
  ['stream()', ({ messages }) => messages.stream(REQUEST)],
  ['create()', ({ messages }) => messages.create({ ...REQUEST, stream: true })],
  ['toolRunner()', ({ beta }) => beta.messages.toolRunner({ ...REQUEST, tools: [], stream: true })],
])('an abort ends the request of a silent %s', async (_, ask) => {
  const { anthropic, signals } = standIn([COUNTING], 3);
  const controller = new AbortController();
  const onEvent = ({ delta }) => delta?.content && queueMicrotask(() => controller.abort());
  const result = await deliver(ask(anthropic), { signal: controller.signal, onEvent });
  expect(result).toMatchObject({ text: 'One ', ending: 'aborted' });
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
});

test.each([
  [['Hi', 42], 'a number'],
  [['Hi', null], 'null'],
  [['Hi', { type: 'response.created' }], 'the type "response.created"'],
  [['Hi', { object: 'chunk', choices: [] }], 'the keys {object, choices}'],
  [['Hi', new Uint8Array(2)], 'Uint8Array'],
])('an unknown kind of item is an error that names it: %#', async (items, name) => {
  const error = expect.stringContaining(name);
  expect(await deliver(ReadableStream.from(items))).toMatchObject({ text: 'Hi', error });
});

test('a new type within a known stream is ignored, and what is no stream is named', async () => {
  const events = COUNTING.toSpliced(3, 0, { type: 'something_new' });
  expect((await deliver(ReadableStream.from(events))).ending).toBe('final');
  expect((await deliver(undefined)).error).toBe('The source is undefined, and not a stream.');
});
