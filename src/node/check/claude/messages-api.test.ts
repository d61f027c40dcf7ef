import { readFileSync } from 'node:fs';
import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { answerOf, snapshotAfter } from '../../../core/recording/snapshot.ts';
import { content, final, recordingOf } from '../../../sim/testing/scenario.ts';
import { readInput } from '../../../sources/read-input.ts';
import { startServer } from '../../server/server.ts';
import { firstReplyOf } from '../pace.ts';
import { messagesRoutes } from './messages-api.ts';
import { scriptOf } from './script.ts';

const QUESTION = { model: 'any', max_tokens: 2000, messages: [{ role: 'user', content: 'Hi' }] };
const BASH = { name: 'bash', input_schema: { type: 'object' } };
const sample = (name) => readFileSync(`public/samples/${name}`, 'utf8');
const read = (name) => readInput(sample(name), { charsPerSecond: 300 });
const answerIn = ({ replies }) => answerOf(snapshotAfter(replies[0].arrivals));

async function claudePlaying(recording, { file = '', playsTools = true, headers = {} } = {}) {
  const script = scriptOf(firstReplyOf(recording, 1000), file);
  const audience = { onPlay: () => undefined, onHangUp: () => undefined };
  const server = await startServer([{ routes: [messagesRoutes(script, audience, playsTools)] }], 0);
  onTestFinished(() => server.close());
  return new Anthropic({ baseURL: server.url, apiKey: 'made-up', defaultHeaders: headers })
    .messages;
}

test.each(['review.stream.jsonl', 'review.fullscreen-80x24.cast'])(
  'one request gets the whole answer of %s, streamed or not',
  async (name) => {
    const recording = await read(name);
    const claude = await claudePlaying(recording);
    const whole = [{ type: 'text', text: answerIn(recording) }];
    const message = { content: whole, stop_reason: 'end_turn' };
    expect(await claude.create(QUESTION)).toMatchObject(message);
    expect(await claude.stream(QUESTION).finalMessage()).toMatchObject(message);
  },
);

test('thinking has text only where a summary is asked for', async () => {
  const recording = await read('thinking.sse');
  const claude = await claudePlaying(recording);
  const blocksFor = async (thinking) =>
    (await claude.stream({ ...QUESTION, thinking }).finalMessage()).content;
  const { thinking } = snapshotAfter(recording.replies[0].arrivals);
  expect(await blocksFor({ type: 'adaptive', display: 'summarized' })).toMatchObject([
    { type: 'thinking', thinking },
    { type: 'text' },
  ]);
  expect(await blocksFor({ type: 'adaptive' })).toMatchObject([
    { type: 'thinking', thinking: '', signature: 'stand-in' },
    { type: 'text' },
  ]);
  expect(await blocksFor(undefined)).toMatchObject([{ type: 'text' }]);
});

test('a bot that offers the tool gets each call, and the rest once it has answered', async () => {
  const recording = await read('review.stream.jsonl');
  const claude = await claudePlaying(recording, { file: sample('review.stream.jsonl') });
  const messages = [...QUESTION.messages];
  const blocks = [];
  for (;;) {
    const reply = await claude.stream({ ...QUESTION, messages, tools: [BASH] }).finalMessage();
    blocks.push(...reply.content);
    if (reply.stop_reason !== 'tool_use') break;
    const result = { type: 'tool_result', tool_use_id: reply.content.at(-1).id, content: 'ok' };
    messages.push(
      { role: 'assistant', content: reply.content },
      { role: 'user', content: [result] },
    );
  }
  const calls = blocks.filter(({ type }) => type === 'tool_use');
  expect(calls[0]).toMatchObject({
    name: 'bash',
    input: { command: 'cat src/cart.js', description: 'Show the cart module' },
  });
  expect(calls).toHaveLength(2);
  expect(blocks.flatMap(({ text }) => text ?? []).join('\n\n')).toBe(answerIn(recording));
});

test.each([
  ['the real Claude Code', { headers: { 'user-agent': 'claude-cli/2.1.358' } }, BASH],
  ['a bot without --play-tools', { playsTools: false }, BASH],
  ['a bot with other tools', {}, { ...BASH, name: 'send_email' }],
])('%s is given no call to carry out', async (_, options, tool) => {
  const claude = await claudePlaying(await read('review.stream.jsonl'), options);
  const reply = await claude.create({ ...QUESTION, tools: [tool] });
  expect(reply).toMatchObject({ stop_reason: 'end_turn', content: [{ type: 'text' }] });
});

test('a cut-off answer says so, and is not given again to a bot that asks for the rest', async () => {
  const cutOff = { ...final('So'), cutoff: { reason: 'max_tokens' } };
  const claude = await claudePlaying(recordingOf([[1, cutOff]]));
  const first = await claude.create(QUESTION);
  expect(first.stop_reason).toBe('max_tokens');
  const messages = [...QUESTION.messages, { role: 'assistant', content: first.content }];
  const rest = await claude.create({ ...QUESTION, messages });
  expect(rest).toMatchObject({ content: [], stop_reason: 'end_turn' });
});

test('a recorded error reaches the client', async () => {
  const claude = await claudePlaying(
    recordingOf([
      [1, content('So')],
      [2, { phase: 'error', error: 'Overloaded' }],
    ]),
  );
  await expect(claude.stream(QUESTION).finalMessage()).rejects.toThrow('Overloaded');
  await expect(claude.create(QUESTION)).rejects.toThrow('Overloaded');
});

test('rewritten text keeps its pace, and no piece ends in half a character', () => {
  const { replies } = recordingOf([
    [10, content('ab')],
    [20, content('x')],
    [30, final('a😀 b')],
  ]);
  expect(scriptOf(replies[0]).blocks[0].pieces).toEqual([
    { at: 10, text: 'a😀' },
    { at: 30, text: ' b' },
  ]);
});
