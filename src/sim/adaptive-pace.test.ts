import { expect, test } from 'vitest';
import { resolveSettings } from '../library/settings/resolve.ts';
import { callsOf, decisionsOf, final, gapsOf, play, prose, streamed } from './testing/scenario.ts';

const GROUP = { chat: 'group' };
const FIXED = { ...GROUP, edit_rate_limit: 0.3 };
const textOf = (length) => prose(length / 30).slice(0, length);
const troubleIn = ({ metrics, verdict }) => [metrics.floods, metrics.stalls, verdict.problems];
const NONE = [0, 0, []];

async function lagBesideFixed(length) {
  const script = streamed(textOf(length), 0);
  const trace = await play(script, { telegram: GROUP });
  const fixed = await play(script, { telegram: FIXED });
  return { trace, ratio: trace.metrics.lagMedianMs / fixed.metrics.lagMedianMs };
}

test.each([
  [{ telegram: GROUP }, 'adaptive'],
  [{ telegram: FIXED }, 'fixed'],
  [{ telegram: { ...FIXED, pace: 'adaptive' } }, 'adaptive'],
  [{ telegram: GROUP, preset: 'edit-in-place' }, 'fixed'],
  [{}, 'fixed'],
])('under %j the pace is %s', (settings, pace) => {
  expect(resolveSettings(settings).telegram.pace).toBe(pace);
});

test.each([300, 3000])('a reply of %i characters has half the lag', async (length) => {
  const { trace, ratio } = await lagBesideFixed(length);
  expect(ratio).toBeLessThan(0.5);
  expect(troubleIn(trace)).toEqual(NONE);
});

test('a reply that outlasts the minute keeps up, and each hold names its gate', async () => {
  const { trace, ratio } = await lagBesideFixed(20_000);
  expect(ratio).toBeLessThan(1.3);
  expect(trace.metrics.longestFreezeMs).toBeLessThan(7000);
  expect(troubleIn(trace)).toEqual(NONE);
  const reasons = decisionsOf(trace, 'hold').map(({ gate, setting }) => `${gate} ${setting}`);
  expect(new Set(reasons)).toEqual(new Set(['adaptive pace']));
});

test('four replies at once stay within the limits', async () => {
  const scenario = { telegram: GROUP, simulation: { concurrent_replies: 4, jitter_ms: 120 } };
  expect(troubleIn(await play(streamed(textOf(6000)), scenario))).toEqual(NONE);
});

test.each(['html', 'rich'])(
  'as %s, text that needs too many heavy calls comes in light parts',
  async (format) => {
    const script = [[0, final(textOf(45_000))]];
    const trace = await play(script, { telegram: { ...GROUP, format } });
    const fixed = await play(script, { telegram: { ...FIXED, format } });
    expect(fixed.metrics.floods).toBeGreaterThan(0);
    expect(troubleIn(trace)).toEqual(NONE);
    expect(trace.metrics.longestFreezeMs).toBeLessThan(7000);
    expect(trace.messages.map(({ text }) => text)).toEqual(fixed.messages.map(({ text }) => text));
    expect(decisionsOf(trace, 'hold').map(({ gate }) => gate)).toContain('heavy');
  },
);

test('a light part shows no hidden tool result and no piece of a key', async () => {
  const key = `sk-ant-${'Zq7Lm2Xw9Rt4Vb8N'.repeat(4)}`;
  const [call, result] = [`● **Bash** \`deploy ${key}\``, `⎿ ${'private '.repeat(60)}`];
  const step = `${call}\n${result}\n\nA step is done.\n\n`;
  const toolRanges = Array.from({ length: 300 }, (_, index) => index * step.length).flatMap(
    (start) => [
      { kind: 'call', start, end: start + call.length },
      {
        kind: 'result',
        start: start + call.length + 1,
        end: start + call.length + 1 + result.length,
      },
    ],
  );
  const trace = await play([[0, { ...final(step.repeat(300)), toolRanges }]], { telegram: GROUP });
  expect(
    trace.decisions.filter(({ why }) => why.includes('without a heavy call')).length,
  ).toBeGreaterThan(2);
  expect(trace.calls.map(({ payload }) => payload).join()).not.toMatch(/private|Zq7/);
  expect(troubleIn(trace)).toEqual(NONE);
});

test('under a tighter limit it draws one 429, and learns the limit from it', async () => {
  const simulation = { limits: [{ calls: 15, seconds: 60 }] };
  const trace = await play(streamed(textOf(50_000)), { telegram: GROUP, simulation });
  expect(troubleIn(trace)).toEqual([1, 0, []]);
  expect(decisionsOf(trace, 'slow_down')).toMatchObject([
    { why: expect.stringContaining('counts on 15 instead of 20'), setting: 'pace' },
  ]);
});

test('429s that it did not cause never slow it past one call in ten seconds', async () => {
  const faults = [1, 2, 3, 4, 5, 6, 7, 8].map((nth) => ({
    on: 'edit',
    nth,
    do: 'flood',
    seconds: 6,
  }));
  const slow = streamed(textOf(3000)).map(([at, delta]) => [at * 20, delta]);
  const trace = await play(slow, { telegram: GROUP, faults });
  expect(Math.max(...gapsOf(callsOf(trace, 'edit')))).toBeLessThan(10_500);
  expect(trace.verdict.problems).toEqual([]);
});
