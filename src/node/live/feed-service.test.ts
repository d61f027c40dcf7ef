import { on, once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { FEED_PATH } from '../../sources/live/protocol.ts';
import { startServer } from '../server/server.ts';
import { anthropicAnswerer, thinkingFor } from './anthropic.ts';
import { Conversation } from './conversation.ts';
import { feedService } from './feed-service.ts';
import { LiveRun } from './live-run.ts';
import { SECRET, startApi } from './testing/stand-ins.ts';

function converse(answerer) {
  const time = { ms: 1 };
  const clock = { now: () => time.ms };
  const asked = [];
  const answer = async ({ prompt }, sink) => {
    asked.push(prompt);
    sink.push({ phase: 'final', content: 'ok' });
  };
  const run = new LiveRun('test');
  const echo = { title: 'echo', name: {}, answer };
  const conversation = new Conversation(run, answerer ?? echo, { charsPerSecond: 300 }, clock);
  const answered = () =>
    vi.waitUntil(() => !run.status.prompts.isAnswering, { timeout: 30_000, interval: 1 });
  return { run, conversation, asked, time, answered };
}

async function serve({ run, conversation }) {
  const server = await startServer([feedService(run, conversation)], 0);
  onTestFinished(() => server.close());
  return (options) => new WebSocket(server.url + FEED_PATH, { origin: server.url, ...options });
}

async function refusalOf(socket, message) {
  const frames = on(socket, 'message');
  socket.on('open', () => socket.send(message));
  for await (const [data] of frames) if (JSON.parse(data).why) return JSON.parse(data).why;
  return undefined;
}

test.each([
  { origin: 'https://other.example' },
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
  { origin: 'http://rebound.example', headers: { host: 'rebound.example' } },
])('a socket with %j is refused', async (options) => {
  const [error] = await once((await serve(converse()))(options), 'error');
  expect(error.message).toContain('403');
});

test.each([
  ['{"type":"run","command":"ls"}', 'only prompt and stop'],
  ['not JSON', 'only prompt and stop'],
  ['{"type":"prompt","text":" "}', 'is empty'],
  [JSON.stringify({ type: 'prompt', text: 'a'.repeat(100_001) }), '100,000 characters'],
])('message %# of a page is refused', async (message, why) => {
  const talk = converse();
  expect(await refusalOf((await serve(talk))(), message)).toContain(why);
  expect(talk.asked).toEqual([]);
});

test('a source without prompts takes none', async () => {
  const connect = await serve({ run: new LiveRun('test') });
  expect(await refusalOf(connect(), '{"type":"prompt","text":"Hi"}')).toContain('takes no prompts');
});

test('prompts are taken one at a time, and 20 a minute', async () => {
  const { conversation, asked, time, answered } = converse();
  for (let count = 0; count < 20; count++) {
    conversation.ask('Hi');
    expect(() => conversation.ask('Hi')).toThrow('still coming');
    await answered();
  }
  time.ms += 59_000;
  expect(() => conversation.ask('Hi')).toThrow('20 prompts a minute. Try again in 1 s');
  time.ms += 1000;
  conversation.ask('Hi');
  expect(asked).toHaveLength(21);
});

test('a run is refused past 50 MB', () => {
  expect(() => new LiveRun('test').count('é'.repeat(26 * 2 ** 20))).toThrow('limit of 50 MB');
});

test('an answer that breaks off says so, and what came stays in the conversation', async () => {
  const api = await startApi();
  onTestFinished(() => void (api.close(), vi.unstubAllEnvs()));
  vi.stubEnv('ANTHROPIC_BASE_URL', api.env.ANTHROPIC_BASE_URL);
  const { run, conversation, answered } = converse(anthropicAnswerer(SECRET, 'a-model'));
  conversation.ask('One?');
  const first = await api.nextCall();
  first.say('Half');
  first.breakOff();
  await answered();
  expect(run.status.problem).toContain('broke off');

  conversation.ask('Two?');
  const { body, headers, refuse } = await api.nextCall();
  expect(JSON.stringify(headers)).toContain(SECRET);
  expect(body.thinking).toEqual({ type: 'adaptive', display: 'summarized' });
  expect(body.messages.map(({ content }) => content)).toEqual(['One?', 'Half', 'Two?']);
  refuse(404, 'model: a-model');
  await answered();
  expect(run.status.problem).toBe('The Messages API answered 404: model: a-model');
});

test('only models that take adaptive thinking are asked for it', () => {
  const older = ['claude-3-7-sonnet-latest', 'claude-sonnet-4-20250514', 'claude-haiku-4-5'];
  const newer = ['claude-sonnet-4-6', 'claude-opus-4-8', 'claude-haiku-5-5', 'claude-fable-5'];
  expect([...older, ...newer].filter(thinkingFor)).toEqual(newer);
});
