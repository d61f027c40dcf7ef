import { describe, expect, test } from 'vitest';
import { discord, harness, telegram } from './testing/harness.ts';
import type { WireRequest } from './wire.ts';

const send = (chat_id = 1, length = 1) =>
  telegram('sendMessage', { chat_id, text: 'x'.repeat(length) });
const every = (ms: number, count: number, request: WireRequest) =>
  Array.from({ length: count }, (_, index): [number, WireRequest] => [index * ms, request]);

describe('Telegram, measured', () => {
  const measured = () => harness('telegram', { limits: 'measured' });

  test('a sixth call in 5 s is slow, not refused', async () => {
    const { play, log } = measured();
    await play(every(200, 6, send()));
    expect(log.calls.map(({ stalled }) => stalled).slice(4)).toEqual([
      undefined,
      { start: 1000, end: 5000 },
    ]);
    expect(log.calls[5]).toMatchObject({
      status: 200,
      doneAt: 5000,
      limitHit: expect.stringContaining('5 sends and edits in any 5 s'),
    });
  });

  test('a wait is at least 3 s, and waits that add up past 8 s end in a 429', async () => {
    const brief = measured();
    await brief.play(every(900, 6, send()));
    expect(brief.log.calls[5]?.stalled).toEqual({ start: 4500, end: 7500 });
    const burst = measured();
    await burst.play(every(0, 11, send()));
    expect(burst.log.calls[10]).toMatchObject({ status: 429, retryAfter: 5, doneAt: 5000 });
  });

  test('a private chat takes a call a second for good, and says that this is inferred', async () => {
    const { play, log } = measured();
    await play(every(1000, 70, send()));
    expect(log.calls.filter(({ limitHit }) => limitHit)).toEqual([]);
    expect(log.budgets[0]?.confidence).toBe('inferred');
  });

  test("a group's 21st call waits for the end of the minute that the first one opened", async () => {
    const { play, log } = measured();
    const responses = await play([...every(1500, 21, send(-1)), [60_000, send(-1)]]);
    expect(responses[20]).toEqual({
      status: 429,
      headers: { 'retry-after': '30' },
      body: {
        ok: false,
        error_code: 429,
        description: 'Too Many Requests: retry after 30',
        parameters: { retry_after: 30 },
      },
    });
    expect(responses[21]?.status).toBe(200);
    expect(log.budgets[1]?.used.slice(-3)).toEqual([
      { at: 28_500, value: 20 },
      { at: 60_000, value: 1 },
      { at: 120_000, value: 0 },
    ]);
  });

  test('in a group, 5 s hold one heavy call and a minute five', async () => {
    const close = measured();
    await close.play([
      [0, send(-1, 2110)],
      [500, send(-1, 2109)],
      [1000, send(-1, 2110)],
    ]);
    expect(close.log.calls.map(({ doneAt }) => doneAt)).toEqual([0, 500, 5000]);
    const spread = measured();
    await spread.play([...every(6000, 5, send(-1, 3000)), [30_000, send(-1)]]);
    expect(spread.log.calls.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200, 429]);
  });

  test('drafts and typing share a budget of their own, and wait for 2 s at most', async () => {
    const { play, log } = measured();
    const typing = telegram('sendChatAction', { action: 'typing' });
    await play([
      ...every(0, 20, typing),
      [100, send()],
      [200, telegram('sendMessageDraft', { draft_id: 1 })],
    ]);
    expect(log.calls.slice(20)).toMatchObject([
      { status: 200, doneAt: 100 },
      { status: 429, retryAfter: 5 },
    ]);
  });

  test('refused calls are free', async () => {
    const { play, log } = measured();
    await play([...every(0, 10, send(1, 0)), [0, send()]]);
    expect(log.calls[10]).toMatchObject({ status: 200, doneAt: 0 });
  });
});

test('Discord counts sends and edits apart, and tells of them in its headers', async () => {
  const { play, call, log } = harness('discord', { limits: 'measured' });
  const post = discord('POST', '/messages', { content: 'a' });
  const sent = await play(every(100, 5, post));
  expect(sent[4]?.headers).toMatchObject({
    'x-ratelimit-limit': '5',
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset-after': '4.600',
  });
  const edited = await call(
    discord('PATCH', `/messages/${log.calls[0]?.messageId}`, { content: 'b' }),
  );
  expect(edited?.headers['x-ratelimit-remaining']).toBe('4');
  expect(await call(post)).toMatchObject({
    status: 429,
    headers: { 'retry-after': '5', 'x-ratelimit-scope': 'user' },
    body: { retry_after: 4.6, global: false },
  });
});

test('until a wait is over, every call is refused with what is left of it', async () => {
  const { play, log } = harness('telegram', { limits: [{ calls: 1, seconds: 20 }] });
  const typing = telegram('sendChatAction', { action: 'typing' });
  await play([
    [0, send()],
    [0, send()],
    [17_500, typing],
    [20_000, send()],
  ]);
  expect(log.calls.map(({ retryAfter }) => retryAfter)).toEqual([undefined, 20, 3, undefined]);
});

test.each([
  ['optimistic', 200, 0],
  ['optimistic', 100, 5],
  ['none', 0, 0],
] as const)('under %s limits, of 10 calls %i ms apart %i are held up', async (limits, ms, held) => {
  const { play, log } = harness('telegram', { limits });
  await play(every(ms, 10, send()));
  expect(log.calls.filter(({ limitHit }) => limitHit)).toHaveLength(held);
});
