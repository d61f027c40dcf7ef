import { expect, test } from 'vitest';
import { drawRun, failureOf } from './testing/random-run.ts';

test('200 random runs under recoverable faults lose nothing', async () => {
  for (let seed = 1; seed <= 200; seed++) {
    expect(await failureOf(drawRun(seed)), `seed ${seed}`).toBeUndefined();
  }
});

test('a run that does lose text prints the command that replays it', async () => {
  const settings = { simulation: { bot: 'naive' } };
  const failure = await failureOf({
    file: 'public/samples/review.md',
    platform: 'discord',
    settings,
  });
  expect(failure).toContain(
    `npx streamscope simulate public/samples/review.md --platform discord --set 'simulation={"bot":"naive"}'`,
  );
});
