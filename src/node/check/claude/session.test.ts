import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { expect, onTestFinished, test } from 'vitest';
import { answerOf, snapshotAfter } from '../../../core/recording/snapshot.ts';
import { readInput } from '../../../sources/read-input.ts';
import { builtCommand } from '../../testing/built.ts';
import { streamscope, temporaryFile } from '../../testing/streamscope.ts';
import { partsOf } from './replay.ts';

const sample = (name) => readFileSync(`public/samples/${name}`, 'utf8');
const read = (text) => readInput(text, { charsPerSecond: 300 });
const snapshotOf = async (text) => snapshotAfter((await read(text)).replies[0].arrivals);
const STREAM = ['--output-format', 'stream-json', '--verbose'];
const claude = (file, ...args) =>
  streamscope('replay', file, '--speed=10000', '--', '-p', 'Hi', ...args);

const SAMPLES = readdirSync('public/samples').filter((name) => !name.startsWith('approval'));

test.each(SAMPLES)('stream-json made from %s reads back as the same answer', async (name) => {
  const { content, toolRanges } = await snapshotOf(sample(name));
  for (const partials of [[], ['--include-partial-messages']]) {
    const { output } = await claude(`public/samples/${name}`, ...STREAM, ...partials);
    const played = await snapshotOf(output);
    expect(output.includes('"stream_event"')).toBe(partials.length > 0);
    expect(answerOf(played).trim()).toBe(answerOf({ content, toolRanges }).trim());
    const calls = (ranges) => ranges.filter(({ kind }) => kind === 'call').length;
    expect(calls(played.toolRanges)).toBe(calls(toolRanges));
  }
});

test('text and json hold the last message, as those of Claude Code do', async () => {
  const file = 'public/samples/review.stream.jsonl';
  const { result } = JSON.parse(sample('review.stream.jsonl').trim().split('\n').at(-1));
  const prompt = ['--append-system-prompt', '- Be very helpful.'];
  expect((await claude(file, ...prompt)).output).toBe(`${result}\n`);
  const { output } = await claude(file, '--output-format=json', '--resume', 'abc');
  expect(JSON.parse(output)).toMatchObject({ type: 'result', result, session_id: 'abc' });
  const verbose = JSON.parse((await claude(file, '--output-format=json', '--verbose')).output);
  expect([verbose[0].subtype, verbose.at(-1).result]).toEqual(['init', result]);
});

test('a recorded error ends the turn as a failure', async () => {
  const file = temporaryFile(
    '{"phase":"content","content":"So"}\n{"phase":"error","error":"Overloaded"}',
  );
  const { output, status } = await claude(file, '--output-format=json');
  expect(JSON.parse(output)).toMatchObject({ is_error: true, result: 'Overloaded' });
  expect(status).toBe(1);
});

test('a look at its version is no prompt, and without arguments it prints the file', async () => {
  const file = 'public/samples/short.stream.jsonl';
  expect((await claude(file, '--version')).output).toMatch(/^[\d.]+ \(Claude Code\)\n$/);
  expect((await streamscope('replay', file, '--speed=10000')).output).toBe(
    readFileSync(file, 'utf8'),
  );
});

test('the Agent SDK shakes hands, is asked for permission, asks again and interrupts', async () => {
  // The stand-in runs the command that lies beside it, so this takes the built one.
  const built = join(builtCommand(), '../check/claude/replay.js');
  const { writeClaudeStandIn } = createRequire(import.meta.url)(built);
  const options = ['--speed=200', '--ask-permission'];
  const bin = await writeClaudeStandIn(sample('review.transcript.jsonl'), options, '');
  onTestFinished(() => rmSync(bin, { recursive: true }));
  const prompt = {
    type: 'user',
    message: { role: 'user', content: 'Hi' },
    parent_tool_use_id: null,
  };
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const asked = [];
  const results = [];
  const session = query({
    prompt: (async function* () {
      yield* [prompt, prompt];
      await finished;
    })(),
    options: {
      pathToClaudeCodeExecutable: join(bin, 'claude'),
      env: { PATH: process.env.PATH },
      includePartialMessages: true,
      async canUseTool(_, input) {
        asked.push(input.command);
        if (results.length > 0) await session.interrupt();
        return { behavior: 'allow', updatedInput: input };
      },
    },
  });
  for await (const message of session) {
    if (message.type === 'result' && results.push(message) === 2) break;
  }
  finish();
  expect(asked).toEqual(['cat src/cart.js', 'seq 0.10 0.10 1.60', 'cat src/cart.js']);
  expect(results.map(({ subtype }) => subtype)).toEqual(['success', 'error_during_execution']);
  const answer = answerOf(await snapshotOf(sample('review.transcript.jsonl')));
  expect(answer.slice(-1000)).toBe(results[0].result.slice(-1000));
});

test.each(['review.md', 'review.stream.jsonl'])(
  'replay spreads %s over its recorded time',
  async (name) => {
    const recording = await read(sample(name));
    const [{ arrivals, startAt }] = recording.replies;
    const parts = [...partsOf(sample(name), recording, 2)];
    const times = parts.map(({ at }) => at);
    expect(parts.map(({ part }) => part).join('')).toBe(sample(name));
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(new Set(times).size).toBeGreaterThan(50);
    expect(times.at(-1) / ((arrivals.at(-1).at - startAt) / 2)).toBeCloseTo(1, 1);
  },
);
