import { expect, test, vi } from 'vitest';
import { content, final } from '../../sim/testing/scenario.ts';
import { createVirtualClock } from '../../sim/virtual-clock.ts';
import { createProvider } from './provider.ts';

async function collect(deltas) {
  const all = [];
  for await (const delta of deltas) all.push(delta);
  return all;
}

function providerOf(clock, run) {
  const cleanUp = vi.fn();
  const start = vi.fn((request, sink) => (run(sink, request), cleanUp));
  return { ...createProvider({ clock, start }), start, cleanUp };
}

test('holds at most 100 snapshots, dropping the oldest previews', async () => {
  const { triggerStream } = providerOf(createVirtualClock(), (sink) => {
    for (let n = 1; n <= 250; n++) sink.push(content(`${n}`));
    sink.push(final('all'));
    sink.push(content('too late'));
  });
  const deltas = await collect(triggerStream());
  expect(deltas).toHaveLength(100);
  expect([deltas[0], deltas.at(-1)]).toEqual([content('152'), final('all')]);
});

test('cleans up once when the consumer returns early or aborts', async () => {
  const { triggerStream, cleanUp } = providerOf(createVirtualClock(), (sink) =>
    sink.push(content('a')),
  );
  for await (const _ of triggerStream()) break;
  expect(cleanUp).toHaveBeenCalledTimes(1);

  const controller = new AbortController();
  for await (const _ of triggerStream(undefined, controller.signal)) controller.abort();
  expect(cleanUp).toHaveBeenCalledTimes(2);
});

test('opens its circuit after three failures, and half-opens after the pause', async () => {
  const clock = createVirtualClock();
  const { triggerStream, start } = providerOf(clock, (sink, works) =>
    sink.push(works ? final('ok') : { phase: 'error', error: 'down' }),
  );
  const ask = async (works) => (await collect(triggerStream(works)))[0];
  const pause = () => (clock.at(clock.now() + 30_000, () => {}), clock.run());

  for (let n = 0; n < 3; n++) await ask(false);
  expect((await ask(true)).error).toContain('tried again in 30 s');
  expect(start).toHaveBeenCalledTimes(3);

  await pause();
  expect((await ask(false)).error).toBe('down');
  expect((await ask(true)).error).toContain('keeps failing');

  await pause();
  const [trial, other] = await Promise.all([ask(true), ask(true)]);
  expect([trial.phase, other.phase]).toEqual(['final', 'error']);
  expect(await ask(true)).toEqual(final('ok'));
});
