import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, jsonLines, parsedLines, read, readReply, scriptAnswer } from './testing/read.ts';

const frames = parsedLines(fixture('review.gateway.jsonl'));

const event = (name, payload) => ({ type: 'event', event: name, payload });
const agent = (stream, data, fields = {}) =>
  event('agent', { runId: 'r', stream, data, ...fields });
const chat = (state, text, fields = {}) => {
  const message = text === undefined ? undefined : { content: [{ type: 'text', text }] };
  return event('chat', { runId: 'r', state, message, ...fields });
};
const call = agent('tool', { phase: 'start', name: 'exec', toolCallId: 't', args: { cmd: 'ls' } });
const replyOf = (...lines) => readReply(jsonLines(...lines));

test('a real run has its prompt, thinking, tools and times, and not the token', async () => {
  const { timing, replies, recording } = await read(jsonLines(...frames));
  expect(timing).toBe('recorded');
  expect(replies[0].prompt).toBe('Why is the cart total off by a cent, and how do I fix it?');
  expect(replies[0].thinking).toMatch(/^The total is off .* old orders\.$/);
  expect(replies[0].content).toContain('● **exec** `seq 0.10 0.10 1.60`\n⎿ 0.10\n  0.20');
  expect(replies[0].arrivals[0].at).toBe(1688);
  expect(JSON.stringify(recording)).not.toContain('TOKEN');
});

test.each([
  ['only agent events', frames.filter((frame) => frame.event === 'agent')],
  ['only chat events', frames.filter((frame) => frame.event === 'chat')],
  ['chat and tool events', frames.filter((frame) => frame.payload?.stream !== 'assistant')],
  ['bare payloads', frames.flatMap((frame) => (frame.payload?.runId ? frame.payload : []))],
  ['frames inside log lines', frames.map((frame) => ({ direction: 'in', frame }))],
  ['its end alone', frames.slice(-12)],
])('the same run gives the same answer from %s', async (_, lines) => {
  expect(await replyOf(...lines)).toMatchObject({
    answer: scriptAnswer('review'),
    ending: 'final',
  });
});

test('interleaved runs are replies that overlap', async () => {
  const say = (runId, ts, text) => agent('assistant', { text, itemId: '1' }, { runId, ts });
  const { replies } = await read(
    jsonLines(
      say('a', 1000, 'A'),
      say('b', 1200, 'B'),
      agent('assistant', { text: 'NO_REPLY' }, { runId: 'h', isHeartbeat: true }),
      say('a', 1500, 'AA'),
      chat('final', 'BB', { runId: 'b' }),
      chat('final', undefined, { runId: 'a' }),
    ),
  );
  expect(replies).toMatchObject([
    { startAt: 0, content: 'AA', ending: 'final' },
    { startAt: 200, content: 'BB', ending: 'final' },
  ]);
});

test('replace overwrites an item, even with nothing', async () => {
  const reply = await replyOf(
    agent('assistant', { text: 'Wrong', itemId: '1' }),
    agent('assistant', { text: '', itemId: '1', replace: true }),
    agent('assistant', { text: 'Draft', itemId: '2' }),
    chat('final', 'Right'),
  );
  expect(reply.content).toBe('Right');
});

test("an item's last words go before the tool call that overtook them", async () => {
  const delta = (text) => chat('delta', text, { deltaText: '' });
  const reply = await replyOf(delta('Let me'), call, delta('Let me look.\n\nDone'));
  expect(reply.content).toBe('Let me look.\n\n● **exec** `ls`\n\nDone');
});

test('an abort keeps the text, and the error that follows it is ignored', async () => {
  const reply = await replyOf(
    agent('assistant', { text: 'Ha', itemId: '1' }),
    chat('aborted', 'Half'),
    agent('lifecycle', { phase: 'end', aborted: true }),
    agent('lifecycle', { phase: 'error', error: 'aborted' }),
  );
  expect(reply).toMatchObject({ content: 'Half', ending: 'aborted', error: undefined });
});

test('an error that comes twice ends the reply once', async () => {
  const error = chat('error', undefined, { errorMessage: 'Model is down' });
  expect((await replyOf(error, error)).arrivals).toMatchObject([{ error: 'Model is down' }]);
});

test('a prompt that the gateway refuses is a reply that failed', async () => {
  const reply = await replyOf(
    { type: 'req', id: '2', method: 'chat.send', params: { message: 'Hi', idempotencyKey: 'k' } },
    { type: 'res', id: '2', ok: false, error: { message: 'missing scope' } },
  );
  expect(reply).toMatchObject({ prompt: 'Hi', error: 'missing scope' });
});

test('February 2026: items without ids, thinking in italics, chat with the last item', async () => {
  const texts = ['Let me', 'Let me look.', 'Found', 'Found it.'];
  const both = texts.flatMap((text) => [agent('assistant', { text }), chat('delta', text)]);
  const thoughts = ['_One_', '_One a_b_\n\n_Two_'].map((text) =>
    agent('thinking', { text: `Reasoning:\n${text}` }),
  );
  for (const lines of [both, both.filter((frame) => frame.event === 'chat')]) {
    expect(await replyOf(...thoughts, ...lines, chat('final', 'Found it. Bye.'))).toMatchObject({
      thinking: 'One a_b\n\nTwo',
      content: 'Let me look.\n\nFound it. Bye.',
    });
  }
});

test('a lifecycle error stands, unless the run starts again', async () => {
  const failed = [
    agent('assistant', { text: 'A first try' }),
    agent('lifecycle', { phase: 'error', error: '503' }),
  ];
  expect(await replyOf(...failed)).toMatchObject({ content: 'A first try', error: '503' });
  const retried = [...failed, agent('lifecycle', { phase: 'start' })];
  expect(await replyOf(...retried)).toMatchObject({ content: '', error: undefined });
  const end = agent('lifecycle', { phase: 'end', stopReason: 'length' });
  const reply = await replyOf(...retried, agent('assistant', { text: 'Second' }), end);
  expect(reply).toMatchObject({ content: 'Second', ending: 'final' });
  expect(reply.arrivals.at(-1).cutoff).toEqual({ reason: 'max_tokens' });
});

test('a final text that was tidied takes the place of the streamed one', async () => {
  const streamed = agent('assistant', { text: '[[reply_to_current]] Hello' });
  expect((await replyOf(streamed, chat('final', 'Hello'))).content).toBe('Hello');
});

const callNumber = (n) => agent('tool', { phase: 'start', name: 'exec', toolCallId: `t${n}` });

test('however items are cut into frames and whichever stream has them, the answer is the same', async () => {
  const pieces = fc.array(fc.stringMatching(/^[a-z]{1,6} ?$/), { minLength: 1, maxLength: 4 });
  const streams = fc.constantFrom('assistant', 'deltas', 'whole chat', 'latest chat');
  await fc.assert(
    fc.asyncProperty(
      fc.array(pieces, { minLength: 1, maxLength: 5 }),
      streams,
      async (items, stream) => {
        const texts = [];
        const lines = items.flatMap((item, n) => [
          ...[`Item ${n}: `, ...item, '.'].map((delta) => {
            const text = (texts[n] = (texts[n] ?? '') + delta);
            if (stream === 'assistant') return agent('assistant', { text, itemId: `${n}` });
            if (stream === 'deltas') return agent('assistant', { delta, itemId: `${n}` });
            if (stream === 'latest chat') return chat('delta', text);
            return chat('delta', texts.join('\n\n'), { deltaText: delta });
          }),
          callNumber(n),
        ]);
        const { answer, ending } = await replyOf(...lines, chat('final'));
        expect([answer, ending]).toEqual([texts.join('\n\n'), 'final']);
      },
    ),
    { seed: 19, numRuns: 60 },
  );
});

test('frames are read however deep they nest, and a reply past the limit is refused', async () => {
  const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  const tool = agent('tool', {
    phase: 'start',
    name: 'exec',
    args: { a: 'X' },
    result: { b: 'X' },
  });
  const lines = jsonLines(tool, chat('final', 'Done.')).replaceAll('"X"', deep);
  expect((await readReply(lines)).answer).toBe('Done.');
  await expect(replyOf(chat('final', 'a'.repeat(2 ** 20 + 1)))).rejects.toThrow('limit of 1 MB');
});
