import { expect, test } from 'vitest';
import { scriptAnswer } from '../../sources/testing/read.ts';
import { streamscope } from '../testing/streamscope.ts';

const simulate = (...options) =>
  streamscope('simulate', 'fixtures/recordings/review.stream.jsonl', ...options);

test.each(['telegram', 'discord'])('the whole review is delivered on %s', async (platform) => {
  expect(await simulate('--platform', platform)).toEqual({
    status: 0,
    output: expect.stringMatching(/^✓.*whole answer delivered/),
  });
});

test('--json gives the trace, with the answer as the model wrote it', async () => {
  const trace = JSON.parse((await simulate('--json')).output);
  expect(trace.replies[0].answer).toBe(scriptAnswer('review'));
  expect(trace).toMatchObject({ version: 1, platform: 'telegram', verdict: { ok: true } });
});

test('a failed verdict exits with 1 and says what is missing', async () => {
  expect(await simulate('--set', 'simulation.bot=naive')).toEqual({
    status: 1,
    output: expect.stringMatching(/Problems[^]*missing at/),
  });
});

test('an answer that max_chunks cuts short gets no tick', async () => {
  expect(await simulate('--platform=discord', '--set=discord.max_chunks=1')).toEqual({
    status: 0,
    output: expect.stringMatching(/^! Discord: answer delivered, but truncated/),
  });
});
