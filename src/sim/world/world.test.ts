import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../core/limits.ts';
import type { Fault } from '../../core/settings/world.ts';
import { chatAt } from '../trace/chat-at.ts';
import { replyLog, SOURCE_END } from '../verdict/testing/chat-log.ts';
import { discord, FIRST_ID, harness, telegram } from './testing/harness.ts';
import type { WireRequest } from './wire.ts';

const send = telegram('sendMessage', { text: 'first' });
const edit = (text: string) =>
  telegram('editMessageText', { message_id: FIRST_ID, text, parse_mode: 'HTML' });
const edits = (count: number, ms: number) =>
  Array.from({ length: count }, (_, index): [number, WireRequest] => [
    1000 + index * ms,
    edit(`text ${index}`),
  ]);

describe('the network', () => {
  test('a request is applied halfway through its round trip', async () => {
    const { call, log } = harness('telegram', { latency_ms: 200 });
    await call(send);
    expect([log.changes[0]?.at, log.calls[0]?.doneAt]).toEqual([100, 200]);
  });

  test('jitter stays within its bounds, and lets overlapping calls land out of order', async () => {
    const { play, log } = harness('telegram', { latency_ms: 200, jitter_ms: 100 });
    await play([[0, send], ...edits(50, 10)]);
    expect(log.calls.filter(({ at, doneAt }) => Math.abs(doneAt - at - 200) > 100)).toEqual([]);
    const landed = log.changes.map(({ call }) => call);
    expect(landed).not.toEqual(landed.toSorted((a, b) => a - b));
  });

  test('giving up on a slow request does not recall it', async () => {
    const { play, log } = harness('telegram', { faults: [{ on: 'edit', nth: 1, do: 'slow' }] });
    await play([
      [0, send],
      [1000, edit('stale'), 2000],
      [3000, edit('last')],
    ]);
    expect(log.calls[1]).toMatchObject({ status: 0, doneAt: 2000, fault: 'slow' });
    expect(chatAt(log, 6000).messages).toMatchObject([
      { editedAt: 6000, content: { text: 'stale' } },
    ]);
  });

  test('past the limit of calls, the world refuses and says why', async () => {
    const { world, call, log } = harness('telegram');
    await call(send);
    log.calls.length = LIMITS.callsPerRun;
    await expect(world.request(send, { reply: 0 })).rejects.toThrow('50,000 calls');
    expect(world.refusal?.name).toBe('InputError');
  });
});

describe('faults', () => {
  test.each<[Fault['do'], object, string | undefined, number]>([
    ['flood', { status: 429, retryAfter: 5 }, 'first', 200],
    ['server_error', { status: 502 }, 'first', 200],
    ['timeout_lost', { status: 0, doneAt: 151_000 }, 'first', 200],
    ['timeout_delivered', { status: 0, doneAt: 151_000 }, 'second', 200],
    ['slow', { status: 200, doneAt: 6000 }, 'second', 200],
    ['parse_error', { status: 400, error: expect.stringContaining("can't parse") }, 'first', 200],
    ['too_old', { error: "Bad Request: message can't be edited" }, 'first', 400],
    ['deleted', { error: 'Bad Request: message to edit not found' }, undefined, 400],
  ])('%s on an edit', async (action, call, shown, nextStatus) => {
    const { play, log } = harness('telegram', { faults: [{ on: 'edit', nth: 1, do: action }] });
    await play([
      [0, send],
      [1000, edit('second')],
      [9000, edit('third')],
    ]);
    expect(log.calls[1]).toMatchObject({ ...call, fault: action });
    expect(log.calls[1]?.invalidPayload).toBeUndefined();
    expect(chatAt(log, 8000).messages[0]?.content.text).toBe(shown);
    expect(log.calls[2]?.status).toBe(nextStatus);
  });

  test('a fault that cannot apply is passed over for the next', async () => {
    const actions = ['parse_error', 'too_old', 'deleted', 'server_error'] as const;
    const faults = actions.map((action): Fault => ({ on: 'any', nth: 1, do: action }));
    const onTelegram = harness('telegram', { faults });
    await onTelegram.call(send);
    const onDiscord = harness('discord', { faults });
    await onDiscord.call(discord('POST', '/messages', { content: '**a**' }));
    expect([onTelegram, onDiscord].map(({ log }) => log.calls[0]?.fault)).toEqual([
      'server_error',
      'server_error',
    ]);
  });

  test('final counts the calls from the last arrival on', async () => {
    const { play, log } = harness('telegram', {
      faults: [{ on: 'final', nth: 2, do: 'server_error' }],
    });
    log.replies = replyLog('text').replies;
    await play([-2, -1, 0, 1, 2].map((ms) => [SOURCE_END + ms, send]));
    expect(log.calls.map(({ status }) => status)).toEqual([200, 200, 200, 502, 200]);
  });

  test('a rate hits the same calls whatever their pace or the other faults, and others with another seed', async () => {
    const fault: Fault = { on: 'edit', rate: 0.25, do: 'server_error' };
    async function hits(seed: number, ms: number, others: Fault[] = []) {
      const { play, log } = harness('telegram', { seed, faults: [...others, fault] });
      await play([[0, send], ...edits(200, ms)]);
      return log.calls.filter(({ status }) => status === 502).map(({ nth }) => nth);
    }
    const first = await hits(1, 100);
    expect(Math.abs(first.length - 50)).toBeLessThan(20);
    expect(await hits(1, 700, [{ on: 'typing', rate: 0.5, do: 'flood' }])).toEqual(first);
    expect(await hits(2, 100)).not.toEqual(first);
  });
});
