import { describe, expect, test, vi } from 'vitest';
import { resolveSettings } from '../library/settings/resolve.ts';
import { simulate } from '../library/simulate.ts';
import { CallForecast, mustCall } from './call-limit.ts';
import { final, recordingOf } from './testing/scenario.ts';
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

test('replies that a long wait gives up without a call are not counted', async () => {
  const simulation = { faults: [{ on: 'send', nth: 1, do: 'flood', seconds: 3600 }] };
  const { calls } = await simulate(tinyReplies(91), { settings: { simulation } });
  expect(calls.map(({ kind }) => kind)).toEqual(['typing', 'send']);
});

test.each(['', ' \n', '```js\n```', '&nbsp;'])('%j may show nothing, so owes no call', (text) => {
  const [reply] = recordingOf([[0, final(text)]]).replies;
  expect(mustCall(reply, resolveSettings().simulation)).toBe(false);
});

describe('the forecast of a run that has begun', () => {
  /** A reply that gains `size` characters every `everyMs`. */
  const replyOf = (count, everyMs, startAt = 0, size = 20) => ({
    startAt,
    arrivals: Array.from({ length: count }, (_, nth) => ({
      at: startAt + (nth + 1) * everyMs,
      content: { keep: nth * size, add: 'x'.repeat(size) },
    })),
  });
  const steadily = (count, everyMs, startAt = 0) =>
    Array.from({ length: count }, (_, nth) => startAt + (nth + 1) * everyMs);

  /** After how many of the calls at these times a limit of 20,000 refuses the run, if it does. */
  function refusedAfter(replies, times, own = {}) {
    const forecast = new CallForecast(replies, { ...resolveSettings().telegram, ...own });
    return times.findIndex((at, made) => forecast.exceeds(20_000, made, at));
  }

  test('refuses a run that goes on as it began', () => {
    expect(refusedAfter([replyOf(30_000, 500)], steadily(15_000, 1000))).toBe(-1);
    expect(refusedAfter([replyOf(30_000, 1000)], steadily(30_000, 1000))).toBe(3000);
  });

  test('lets a run go on that ends just at the limit', () => {
    expect(refusedAfter([replyOf(20_000, 1000)], steadily(20_000, 1000))).toBe(-1);
  });

  test('counts no calls for a long silence, a burst, or text past max_chunks', () => {
    const start = replyOf(4000, 1000);
    const times = steadily(4000, 1000);
    expect(refusedAfter([start, replyOf(10, 1e7, 4e6, 1e5)], times)).toBe(-1);
    expect(refusedAfter([start, replyOf(40_000, 1, 4e6)], times)).toBe(-1);
    expect(refusedAfter([replyOf(30_000, 1000)], times, { max_chunks: 20 })).toBe(-1);
  });

  test('does not take the calls around short replies for those of a long one', () => {
    const short = Array.from({ length: 1100 }, (_, nth) => replyOf(1, 100, nth * 300));
    const times = [...steadily(3300, 100), ...steadily(15_000, 1000, 330_000)];
    expect(refusedAfter([...short, replyOf(15_000, 1000, 330_000)], times)).toBe(-1);
  });
});
