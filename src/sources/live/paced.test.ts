import { expect, test } from 'vitest';
import { sleep } from '../../core/clock.ts';
import { createVirtualClock } from '../../sim/virtual-clock.ts';
import { paced } from './paced.ts';

test('requests are merged, the last is never lost, and a slow job rests twice as long', async () => {
  const clock = createVirtualClock();
  const starts = [];
  const request = paced(clock, 2, () => {
    starts.push(clock.now());
    return sleep(clock, 100);
  });
  for (let at = 0; at <= 350; at += 10) clock.at(at, request);
  await clock.run(() => true);
  expect(starts).toEqual([0, 300, 600]);
});
