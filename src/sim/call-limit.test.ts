import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { replies, runs } from '../core/format/testing/arbitraries.ts';
import { resolveSettings } from '../library/settings/resolve.ts';
import { simulate } from '../library/simulate.ts';
import { mustCall, previewsExceed } from './call-limit.ts';
import { final, prose, recordingOf, streamed } from './testing/scenario.ts';
import { createVirtualClock } from './virtual-clock.ts';

vi.mock('../core/limits.ts', async (original) => ({
  LIMITS: { ...(await original()).LIMITS, callsPerRun: 90 },
}));

/** Each reply makes three calls: typing, the placeholder and an edit. */
function tinyReplies(length) {
  const replies = Array.from({ length }, (_, index) => ({
    ...recordingOf([[index * 10_000 + 2000, final('Hi')]]).replies[0],
    startAt: index * 10_000,
  }));
  return { ...recordingOf([]), replies };
}

test.each([
  [91, 0],
  [88, 20_000],
])('%i replies are refused as soon as their calls are certain to be too many', async (n, at) => {
  const clock = createVirtualClock();
  await expect(simulate(tinyReplies(n), { clock })).rejects.toThrow('limit of 90 calls');
  expect(clock.now()).toBe(at);
});

test('a run that just reaches the limit is played', async () => {
  expect((await simulate(tinyReplies(30))).calls).toHaveLength(90);
});

test.each([
  [{ edit_rate_limit: 30 }, { limits: 'none' }, 150],
  [{ edit_rate_limit: 30, strategy: 'tail' }, { limits: 'none', latency_ms: 0 }, 100],
  [{}, {}, 1200],
])(
  'a long reply under %j and %j is refused before it is played',
  async (telegram, simulation, n) => {
    const clock = createVirtualClock();
    const run = simulate(recordingOf(streamed(prose(n))), {
      clock,
      settings: { telegram, simulation },
    });
    await expect(run).rejects.toThrow('limit of 90 calls');
    expect(clock.now()).toBe(0);
  },
);

test.each([
  ['floods slow it', prose(150), {}, 'measured'],
  ['it shows no preview', prose(150), { strategy: 'final' }, 'none'],
  [
    "it is mostly links' targets",
    `[a](https://example.com/${'x1/'.repeat(600)}) `.repeat(3),
    {},
    'none',
  ],
  ['it is hidden', `A\n⎿ a\n${'   some output\n'.repeat(400)}`, { tool_output: 'off' }, 'none'],
  ['its window stays the same', 'ab '.repeat(2000), { strategy: 'tail', tail_window: 200 }, 'none'],
])('a reply of many snapshots is played if %s', async (_, text, own, limits) => {
  const settings = {
    telegram: { edit_rate_limit: 30, ...own },
    simulation: { limits, latency_ms: 0 },
  };
  expect((await simulate(recordingOf(streamed(text)), { settings })).verdict.ok).toBe(true);
});

test('no run is expected to make more calls than it does', async () => {
  const own = fc.record({
    edit_rate_limit: fc.constantFrom(0.9, 5, 30),
    strategy: fc.constantFrom('rollover', 'tail', 'draft'),
    chunk_size: fc.constantFrom(200, 4096),
    send_delay_ms: fc.constantFrom(0, 100, 2000),
  });
  const world = fc.record({
    limits: fc.constant('none'),
    latency_ms: fc.constantFrom(0, 120, 500),
  });
  await fc.assert(
    fc.asyncProperty(replies, own, world, async (text, telegram, simulation) => {
      const recording = recordingOf(streamed(text.slice(0, 1500)));
      const { calls, settings } = await simulate(recording, { settings: { telegram, simulation } });
      expect(
        previewsExceed(calls.length, recording.replies, settings.telegram, settings.simulation, []),
      ).toBe(false);
    }),
    runs(25),
  );
});

test('replies that a long wait gives up without a call are not counted', async () => {
  const simulation = { faults: [{ on: 'send', nth: 1, do: 'flood', seconds: 3600 }] };
  const { calls } = await simulate(tinyReplies(91), { settings: { simulation } });
  expect(calls.map(({ kind }) => kind)).toEqual(['typing', 'send']);
});

test.each(['', ' \n', '```js\n```', '&nbsp;'])('%j may show nothing, so owes no call', (text) => {
  const [reply] = recordingOf([[0, final(text)]]).replies;
  expect(mustCall(reply, resolveSettings().simulation)).toBe(false);
});
