import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { SettingsInput } from '../core/settings/schema.ts';
import { FAULT_ACTIONS } from '../core/settings/world.ts';
import { PLATFORMS } from '../platforms/index.ts';
import { traceOf } from '../sim/verdict/testing/chat-log.ts';
import { readInput } from '../sources/read-input.ts';
import { readTrace } from './read-trace.ts';
import { simulate } from './simulate.ts';

const pace = { charsPerSecond: 300 };
const recording = await readInput(readFileSync('public/samples/review.stream.jsonl', 'utf8'), pace);
const asSaved = (value: unknown) => JSON.parse(JSON.stringify(value));
const faults = FAULT_ACTIONS.map((action, index) => ({
  on: 'any' as const,
  nth: 3 + 2 * index,
  do: action,
}));

test.each<[string, SettingsInput]>([
  ['every fault', { simulation: { faults }, telegram: { chunk_size: 900 } }],
  ['drafts', { telegram: { strategy: 'draft' } }],
  ['stalls', { telegram: { edit_rate_limit: 5, chat: 'group' } }],
  ['the naive bot', { simulation: { bot: 'naive', faults } }],
])('a run with %s reads back unchanged', async (_, settings) => {
  for (const platform of PLATFORMS) {
    const saved = asSaved(await simulate(recording, { platform, settings }));
    expect(asSaved(readTrace(saved, recording))).toEqual(saved);
  }
});

test('a run with rich messages reads back with its blocks', async () => {
  const structures = await readInput(readFileSync('fixtures/answers/structures.md', 'utf8'), pace);
  const settings = { telegram: { format: 'rich' } } as const;
  const saved = asSaved(await simulate(structures, { platform: 'telegram', settings }));
  expect(JSON.stringify(saved.changes)).toContain('"type":"cell"');
  expect(asSaved(readTrace(saved, structures))).toEqual(saved);
});

test('a trace that version 1 saved still opens', async () => {
  const text = readFileSync('fixtures/formats/trace-1.json', 'utf8');
  const trace = readTrace(JSON.parse(text), await readInput(text, pace));
  expect(trace.messages.map((message) => message.text)).toEqual(['A saved reply.']);
});

test('a saved trace keeps the settings of its day, and gains those that came later', async () => {
  const text = readFileSync('fixtures/formats/trace-1.json', 'utf8');
  const { settings } = readTrace(JSON.parse(text), await readInput(text, pace));
  expect(settings).toMatchObject(JSON.parse(text).settings);
  expect(settings.discord).toMatchObject({
    show_thinking: true,
    tool_output: 'full',
    tool_output_scope: 'all',
    max_chunks: 10,
  });
});

test('settings and values from a later version are passed over', async () => {
  const saved = asSaved(await simulate(recording));
  const settings = structuredClone(saved.settings);
  Object.assign(saved.settings.telegram, { colour: 'red', strategy: 'later' });
  delete saved.settings.telegram.send_delay_ms;
  saved.settings.matrix = { chunk_size: 1 };
  saved.decisions[0].setting = 'colour';
  const trace = readTrace(saved, recording);
  expect(trace.settings).toEqual(settings);
  expect(trace.decisions[0].setting).toBeUndefined();
});

test.each([
  ['verdict is missing', { verdict: undefined }],
  ['durationMs is wrong', { durationMs: -1 }],
  ['xxx…).', { durationMs: 'x'.repeat(5000) }],
  ['settings.telegram is missing', { settings: {} }],
  ['phases.0 names a reply that is not there', { phases: [{ at: 0, reply: 9, phase: 'idle' }] }],
  ['changes.0 names a call that is not there', { calls: [] }],
  ['phases.1 goes back in time', { phases: [5, 4].map((at) => ({ at, reply: 0, phase: 'idle' })) }],
])('a damaged trace is refused: %s', async (cause, damage) => {
  const saved = asSaved({ ...(await simulate(recording)), ...damage });
  expect(() => readTrace(saved, recording)).toThrow(cause);
});

test("a watched bot's pause is never blamed on its model, in a new trace or a saved one", async () => {
  const slow = await readInput('One two three four five six.', { charsPerSecond: 1 });
  const trace = asSaved(await simulate(slow));
  expect(trace.freezes[0].cause).toBe('model');
  trace.replies[0].sourceUnknown = true;
  expect(readTrace(trace, slow).freezes[0]).toMatchObject({
    cause: 'unknown',
    why: expect.stringContaining('Only its calls'),
  });
  expect(traceOf(trace).freezes[0].cause).toBe('unknown');
});
