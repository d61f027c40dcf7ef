import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import {
  firstDefaultsFor,
  mergeSettings,
  resolveSettings,
} from '../../library/settings/resolve.ts';
import { simulate } from '../../library/simulate.ts';
import { readInput } from '../../sources/read-input.ts';
import { EARLIER_ENTRIES, GALLERY } from './gallery.ts';
import { OPENING_SAMPLE, SAMPLES } from './samples.ts';

const FOLDER = 'public/samples';
const files = [...new Set([...SAMPLES, ...GALLERY].map(({ file }) => file))];

async function run(file: string, platform?: Platform, settings?: SettingsInput) {
  const charsPerSecond = resolveSettings(settings).simulation.chars_per_second;
  const recording = await readInput(readFileSync(`${FOLDER}/${file}`, 'utf8'), { charsPerSecond });
  return simulate(recording, { platform, settings });
}

test('the menu offers every file, and no id twice', () => {
  expect(files.toSorted()).toEqual(readdirSync(FOLDER).toSorted());
  const ids = [...SAMPLES, ...GALLERY, ...EARLIER_ENTRIES].map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

test('the ids in earlier links still name the inputs that they named', () => {
  expect(Object.fromEntries(EARLIER_ENTRIES.map(({ id, file }) => [id, file]))).toEqual({
    'ignored-wait': 'review.stream.jsonl',
    'cut-tag': 'long-answer.md',
    'cut-fence': 'review.stream.jsonl',
  });
});

test('the opening sample shows thinking, tool output, a split and one 429', async () => {
  const trace = await run(OPENING_SAMPLE.file, 'telegram', OPENING_SAMPLE.settings);
  expect(trace.decisions.map(({ kind }) => kind)).toContain('thinking_shown');
  expect(trace.messages[0]?.text).toContain('cat src/cart.js');
  expect(trace.messages).toHaveLength(2);
  expect(trace.metrics.floods).toBe(1);
  expect(trace.verdict.problems).toEqual([]);
});

test.each(SAMPLES)('$id delivers its whole answer, and hides nothing', async (sample) => {
  const { file, platform, settings = {} } = sample;
  const { verdict, messages } = await run(file, platform, settings);
  expect(verdict.problems).toEqual([]);
  const shown = await run(file, platform, mergeSettings(firstDefaultsFor(settings), settings));
  expect(messages).toEqual(shown.messages);
});

describe.each<[string, Platform, SettingsInput]>([
  ['a private chat', 'telegram', {}],
  ['a group', 'telegram', { telegram: { chat: 'group' } }],
  ['Discord', 'discord', {}],
])('with default settings in %s', (_, platform, settings) => {
  test.each(files)('%s draws no 429', async (file) => {
    const { metrics, verdict } = await run(file, platform, settings);
    expect(metrics.floods).toBe(0);
    expect(verdict.problems).toEqual([]);
  });
});

describe.each(GALLERY)('$title', ({ id, file, platform, settings, problem }) => {
  test('fails the naive bot in that way alone', async () => {
    const { verdict, calls, decisions } = await run(file, platform, settings);
    // A refused message is also a missing one.
    const expected = calls.some(({ invalidPayload }) => invalidPayload) ? ['missing'] : [];
    expect([...new Set(verdict.problems.map(({ kind }) => kind))]).toEqual([...expected, problem]);
    expect(decisions.some(({ kind }) => kind === 'skip')).toBe(id === 'trailing-flush');
  });

  test('leaves streamscope with the whole answer', async () => {
    const ours = mergeSettings(settings, { simulation: { bot: 'streamscope' } });
    expect((await run(file, platform, ours)).verdict.problems).toEqual([]);
  });
});

test.each(GALLERY.filter(({ settings }) => settings.simulation?.faults))(
  'in $title, it is the injected fault that does the harm',
  async ({ file, platform, problem }) => {
    const { verdict } = await run(file, platform, { simulation: { bot: 'naive' } });
    expect(verdict.problems.map(({ kind }) => kind)).not.toContain(problem);
  },
);
