import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { newestOnly } from './newest-only.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function schedulerOf(jobMs: number) {
  const signals: AbortSignal[] = [];
  const scheduler = newestOnly((signal) => {
    signals.push(signal);
    return new Promise((resolve) => setTimeout(resolve, jobMs));
  });
  return { ...scheduler, aborted: () => signals.map(({ aborted }) => aborted) };
}

test('many requests during a quick job lead to one more run', async () => {
  const { request, aborted } = schedulerOf(20);
  for (let move = 0; move < 10; move++) request();
  await vi.runAllTimersAsync();
  expect(aborted()).toEqual([false, false]);
});

test('a slow job is aborted when it is overtaken, and the newest runs to its end', async () => {
  const { request, aborted } = schedulerOf(60_000);
  request();
  request();
  await vi.runAllTimersAsync();
  expect(aborted()).toEqual([true, false]);
});

test('cancelling aborts the job and forgets the request behind it', async () => {
  const { request, cancel, aborted } = schedulerOf(20);
  request();
  request();
  cancel();
  await vi.runAllTimersAsync();
  expect(aborted()).toEqual([true]);
});
