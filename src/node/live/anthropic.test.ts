import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createVirtualClock } from '../../sim/virtual-clock.ts';
import { anthropicAnswerer } from './anthropic.ts';
import { SECRET, startApi } from './testing/stand-ins.ts';

let api;
beforeEach(async () => {
  api = await startApi();
  vi.stubEnv('ANTHROPIC_BASE_URL', api.env.ANTHROPIC_BASE_URL);
});
afterEach(() => {
  api.close();
  vi.unstubAllEnvs();
});

function ask() {
  const clock = createVirtualClock();
  const [news, deltas] = [[], []];
  const question = { prompt: 'Hello', history: [], tell: (words) => news.push(words) };
  const sink = { push: (delta) => deltas.push(delta), close() {} };
  const failure = anthropicAnswerer(SECRET, 'a-model', clock)
    .answer(question, sink, new AbortController().signal)
    .catch((error) => error.message);
  return { clock, news, deltas, failure };
}

it.each(['before it answers', 'in the middle'])('tells of an API that hangs %s', async (when) => {
  const { clock, news, deltas, failure } = ask();
  const call = await api.nextCall();
  if (when === 'in the middle') {
    call.say('Half');
    await vi.waitUntil(() => deltas.at(-1)?.content === 'Half', 30_000);
  }
  await clock.run();
  expect(await failure).toBe(
    'The Messages API has sent nothing for 2 min, so the request was ended.',
  );
  expect(news[0]).toMatch(/^The Messages API has sent nothing for 5 s\./);
  expect(news.filter((words) => words?.includes('again'))).toEqual([]);
  expect(news.at(-1)).toBeUndefined();
});

it('tells of each retry, and keeps a long error short', async () => {
  const { news, failure } = ask();
  for (let attempt = 0; attempt < 3; attempt++) {
    (await api.nextCall()).refuse(529, 'Overloaded. '.repeat(500), { 'retry-after-ms': '1' });
  }
  expect(await failure).toMatch(/^The Messages API answered 529: Overloaded\..{0,300}…$/);
  expect(news.filter(Boolean)).toEqual([
    'The Messages API answered 529. The prompt is sent again: attempt 2 of 3.',
    'The Messages API answered 529. The prompt is sent again: attempt 3 of 3.',
  ]);
});
