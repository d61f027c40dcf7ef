import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { mergeSettings } from '../../library/settings/resolve.ts';
import { simulate } from '../../library/sim.ts';
import { content, final, play, prose, streamed } from '../testing/scenario.ts';
import { withMaxFreeze } from './freezes.ts';
import type { Freeze, Trace } from './trace.ts';

const sample = (name) => readFileSync(`public/samples/${name}`, 'utf8');
const REVIEW = sample('review.stream.jsonl');
const LONG = sample('long-answer.md');
const onEdit = (nth, action, seconds?) => ({
  simulation: { faults: [{ on: 'edit' as const, nth, do: action, seconds }] },
});
const lengthOf = ({ start, end }: Freeze) => end - start;
const warningsOf = ({ verdict }: Trace) => verdict.warnings.map(({ kind }) => kind);

// The title, the input, the settings, and the change of the blamed setting.
const CASES: [string, string, SettingsInput, SettingsInput][] = [
  ['An injected 429', REVIEW, onEdit(9, 'flood', 4), { simulation: { faults: [] } }],
  ['The slowdown after a 429', REVIEW, onEdit(9, 'flood', 4), { simulation: { faults: [] } }],
  [
    'Heavy calls',
    LONG,
    { telegram: { chat: 'group', strategy: 'final', edit_rate_limit: 0.3 } },
    { telegram: { chunk_size: 1900 } },
  ],
  [
    'Too many calls',
    LONG,
    { telegram: { chat: 'group', edit_rate_limit: 3 } },
    { telegram: { edit_rate_limit: 0.3 } },
  ],
  [
    "The bot's own throttle",
    REVIEW,
    { telegram: { edit_rate_limit: 0.2 } },
    { telegram: { edit_rate_limit: 0.4 } },
  ],
  [
    'The delay between messages',
    LONG,
    { telegram: { send_delay_ms: 30_000 } },
    { telegram: { send_delay_ms: 100 } },
  ],
  [
    'Other replies in the chat',
    REVIEW,
    { simulation: { concurrent_replies: 5 } },
    { simulation: { concurrent_replies: 1 } },
  ],
  [
    "The platform's limit on sends",
    LONG,
    { preset: 'discord-chunks' },
    { simulation: { limits: 'none' } },
  ],
  [
    'A call that timed out',
    REVIEW,
    onEdit(5, 'timeout_lost'),
    { telegram: { call_timeout_ms: 3000 } },
  ],
  ['Slow calls', REVIEW, { simulation: { latency_ms: 4000 } }, { simulation: { latency_ms: 120 } }],
  [
    'The strategy',
    REVIEW,
    { telegram: { strategy: 'final' }, simulation: { latency_ms: 2500 } },
    { telegram: { strategy: 'rollover' } },
  ],
  ['Hidden thinking', sample('thinking.sse'), {}, { telegram: { show_thinking: true } }],
];

describe('the blame', () => {
  test.each(CASES)(
    '%s: changing the blamed setting shortens it',
    async (title, text, set, cure) => {
      const settings = mergeSettings(set, { simulation: { seed: 2 } });
      const [freeze] = (await simulate(text, { settings })).freezes
        .filter((each) => each.title === title)
        .sort((a, b) => lengthOf(b) - lengthOf(a));
      expect(Object.values(cure).flatMap(Object.keys)).toEqual([freeze.setting]);

      // What is left of it is the longest part of its time that is still frozen.
      const { freezes } = await simulate(text, { settings: mergeSettings(settings, cure) });
      const left = freezes.map(
        ({ start, end }) => Math.min(end, freeze.end) - Math.max(start, freeze.start),
      );
      expect(Math.max(0, ...left)).toBeLessThan(0.8 * lengthOf(freeze));
    },
  );
});

test('no freeze of a finished reply in a group is blamed on the pace, when heavy calls bind', async () => {
  const telegram = { chat: 'group', strategy: 'final', edit_rate_limit: 0.3 } as const;
  const { freezes } = await simulate(LONG, { settings: { telegram } });
  expect(freezes.slice(0, 3).map(({ setting }) => setting)).toEqual([
    'strategy',
    'chunk_size',
    'chunk_size',
  ]);
});

describe('what the model was doing', () => {
  test('a tool that runs, and one that waits for approval', async () => {
    const titles = async (waiting) => {
      const toolRanges = [{ kind: 'call' as const, start: 7, end: 15, waiting }];
      const { freezes } = await play([
        [500, { phase: 'content', content: 'Look.\n\nBash(ls)', toolRanges }],
        [20_000, { phase: 'final', content: 'Look.\n\nBash(ls)\n\nDone.', toolRanges }],
      ]);
      return freezes.map(({ title }) => title);
    };
    expect(await titles(false)).toEqual(['A tool was running']);
    expect(await titles(true)).toEqual(['Waiting for approval']);
  });

  test("Claude Code's retries, which also survive saving", async () => {
    const retry = (retry_delay_ms) =>
      JSON.stringify({ type: 'system', subtype: 'api_retry', retry_delay_ms, error_status: 529 });
    const lines = [
      '{"type":"system","subtype":"init","session_id":"s"}',
      retry(4000),
      retry(8000),
      '{"type":"assistant","session_id":"s","message":{"content":[{"type":"text","text":"Hi."}]}}',
      '{"type":"result","subtype":"success","session_id":"s","result":"Hi."}',
    ];
    const trace = await simulate(lines.join('\n'));
    expect(trace.freezes[0].why).toContain('API failed (status 529), and was asked again 2 times');
    expect(lengthOf(trace.freezes[0])).toBeGreaterThan(11_000);
    expect(warningsOf(trace)).toEqual([]);
    expect((await simulate(JSON.stringify(trace))).freezes).toEqual(trace.freezes);
  });

  test('text that a tail window skipped does not turn a silent model into a slow bot', async () => {
    const text = prose(40);
    const script = [
      [1500, content(text)],
      [30_000, final(`${text} End.`)],
    ];
    const trace = await play(script, { telegram: { strategy: 'tail', tail_window: 200 } });
    expect(trace.freezes.at(-1)).toMatchObject({ cause: 'model' });
    expect(warningsOf(trace)).toEqual([]);
  });
});

test('a long freeze with text waiting is a warning, and a problem past a set limit', async () => {
  const short = await play(streamed(prose(150)), onEdit(3, 'flood', 6));
  expect(warningsOf(short)).toEqual(['flood']);
  const long = await play(streamed(prose(150)), onEdit(3, 'flood', 12));
  expect(warningsOf(long)).toEqual(['freeze', 'flood']);
  expect(withMaxFreeze(long, 20)).toBe(long);
  expect(withMaxFreeze(long, 5).verdict).toMatchObject({
    ok: false,
    problems: [{ kind: 'freeze' }],
    warnings: [{ kind: 'flood' }],
  });
});

test('a reply that never finished has no lag and no finish, and its freeze does not end', async () => {
  const { metrics, freezes } = await simulate(REVIEW, { settings: onEdit(5, 'flood', 700) });
  expect(metrics).toMatchObject({
    unfinished: 1,
    finishMs: null,
    lagMedianMs: null,
    lagP95Ms: null,
  });
  expect(freezes.at(-1)).toMatchObject({ unended: true, cause: 'flood' });
});

test('a bot that gives up is blamed for that, and not for the wait for its model', async () => {
  const { freezes } = await play([[8000, final('The answer.')]], onEdit(1, 'blocked'));
  expect(freezes).toMatchObject([
    { cause: 'model', end: 8000 },
    { title: 'The bot gave up', setting: 'faults', start: 8000, unended: true },
  ]);
});
