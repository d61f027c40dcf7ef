import { EventEmitter, on, once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../../library/system-clock.ts';
import { SECRET, startGateway } from '../testing/stand-ins.ts';
import { gatewayAnswerer } from './answerer.ts';

async function connect({ refusals = [], clock = systemClock } = {}) {
  const gateway = await startGateway(refusals);
  onTestFinished(() => gateway.close());
  const options = { url: new URL(gateway.url), token: SECRET, sessionKey: 's', clock, onLost() {} };
  const answerer = await gatewayAnswerer(options);
  await gateway.nextRequest();
  function ask() {
    const emitter = new EventEmitter();
    const sink = { push: (delta) => emitter.emit('delta', delta) };
    void answerer.answer({ prompt: 'Hi' }, sink, new AbortController().signal);
    const deltas = on(emitter, 'delta');
    return async () => (await deltas.next()).value[0];
  }
  return { gateway, ask };
}

test.each([
  ['INVALID_REQUEST', 'AUTH_TOKEN_MISMATCH', 'Check OPENCLAW_GATEWAY_TOKEN'],
  ['INVALID_REQUEST', 'PROTOCOL_MISMATCH', 'neither protocol 3 nor 4'],
  ['NOT_PAIRED', 'PAIRING_REQUIRED', 'paired device'],
  ['NEW_CODE', 'NEW_DETAIL', 'The gateway refused: its own words'],
])('the refusal %s, %s is put in plain words', async (code, detail, words) => {
  const refusals = [{ code, message: 'its own words', details: { code: detail } }];
  await expect(connect({ refusals })).rejects.toThrow(words);
});

test('a gateway that is starting is tried again', async () => {
  const { gateway } = await connect({ refusals: [{ code: 'UNAVAILABLE', retryAfterMs: 0 }] });
  expect((await gateway.nextRequest()).method).toBe('connect');
});

test('a frame over the limit ends the run, and the error names the limit', async () => {
  const { gateway, ask } = await connect();
  const nextDelta = ask();
  (await gateway.nextRequest()).socket.send(Buffer.alloc(50 * 2 ** 20 + 1));
  expect((await nextDelta()).error).toContain('over the limit of 50 MB');
});

test('two silent intervals end the run, and the next prompt connects again', async () => {
  const timers = new Set();
  const at = (time, task) => {
    const timer = { time, task };
    timers.add(timer);
    return () => timers.delete(timer);
  };
  const { gateway, ask } = await connect({ clock: { now: () => 0, at } });
  const nextDelta = ask();
  const { socket, agent } = await gateway.nextRequest();
  agent('assistant', { text: 'Some' });
  expect((await nextDelta()).content).toBe('Some');

  expect([...timers].map(({ time }) => time)).toEqual([60_000]);
  const closed = once(socket, 'close');
  [...timers][0].task();
  expect((await nextDelta()).error).toContain('silent for 60 s');
  expect((await closed)[0]).toBe(4000);

  const answer = ask();
  expect((await gateway.nextRequest()).method).toBe('connect');
  (await gateway.nextRequest()).finish();
  expect((await answer()).phase).toBe('final');
});
