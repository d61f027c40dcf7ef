import { expect, test } from 'vitest';
import { fixture, parsedLines, scriptAnswer } from '../../sources/testing/read.ts';
import { answerOf } from '../recording/snapshot.ts';
import * as make from './testing/events.ts';
import { toDeltas } from './to-deltas.ts';

/** Item n comes at n × 100 ms. */
async function deltasOf(items) {
  let now = 0;
  async function* source() {
    for (const item of items) {
      yield item;
      now += 100;
    }
  }
  const deltas = [];
  for await (const delta of toDeltas(source(), { now: () => now })) deltas.push(delta);
  return deltas;
}

const lastOf = async (items) => (await deltasOf(items)).at(-1);

test('text pieces add up, and end with a final', async () => {
  expect(await deltasOf(['Hel', '', 'lo'])).toMatchObject([
    { phase: 'content', content: 'Hel' },
    { phase: 'content', content: 'Hello' },
    { phase: 'final', content: 'Hello' },
  ]);
});

test('StreamDeltas pass through, with no final added', async () => {
  const deltas = [{ phase: 'content', content: 'Hi' }];
  expect(await deltasOf(deltas)).toEqual(deltas);
});

test('a tool loop of several messages is one reply, with its thinking timed', async () => {
  const deltas = await deltasOf([
    make.messageStart('m1'),
    ...make.streamed(0, 'thinking', 'Hm', 'm.'),
    make.blockStop(0),
    make.blockStart(1, { ...make.bash('t1', ''), input: {} }),
    make.blockDelta(1, { type: 'input_json_delta', partial_json: '{"command":"ls"}' }),
    make.blockStop(1),
    ...make.messageEnd('tool_use'),
    make.toolResult('t1', 'a.txt'),
    make.messageStart('m2'),
    ...make.streamed(0, 'text', 'One file.'),
    ...make.messageEnd(),
  ]);
  expect(deltas.filter(({ phase }) => phase === 'final')).toMatchObject([
    { content: '● **Bash** `ls`\n⎿ a.txt\n\nOne file.', thinking: 'Hmm.', thinkingDurationMs: 300 },
  ]);
});

test('events that are cut short end without a final', async () => {
  const first = [make.messageStart(), ...make.streamed(0, 'text', 'Hi')];
  expect(await lastOf(first)).toMatchObject({ phase: 'content' });
  const second = [...first, ...make.messageEnd('tool_use'), make.messageStart('m2')];
  expect(await lastOf(second)).toMatchObject({ phase: 'content', content: 'Hi' });
});

test('an error event ends the reply', async () => {
  const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const items = [make.messageStart(), error, ...make.streamed(0, 'text', 'Late')];
  expect(await deltasOf(items)).toEqual([{ phase: 'error', error: 'Overloaded' }]);
});

test.each(['review.stream.jsonl', 'review.v2.1.37-blocks.jsonl'])(
  '%s ends at its result, and only there',
  async (name) => {
    const lines = parsedLines(fixture(name));
    const last = await lastOf([...lines, make.assistant('later', make.text('Another turn'))]);
    expect(last.phase).toBe('final');
    expect(answerOf(last)).toBe(scriptAnswer('review'));
    expect((await lastOf(lines.slice(0, -1))).phase).toBe('content');
  },
);

test('a consumer that stops early closes the source', async () => {
  let closed = false;
  async function* source() {
    try {
      yield* ['a', 'b'];
    } finally {
      closed = true;
    }
  }
  const deltas = toDeltas(source(), { now: () => 0 });
  await deltas.next();
  await deltas.return(undefined);
  expect(closed).toBe(true);
});

test('items of another kind, such as raw bytes, are refused', async () => {
  await expect(deltasOf([new Uint8Array(2)])).rejects.toThrow('must yield strings');
});

const content = (words) => ({ phase: 'content', content: words });

test.each([[content('Hi')], ['Hi']])('an empty final keeps the text of %j', async (item) => {
  const last = await lastOf([item, { phase: 'final', content: ' ' }]);
  expect(last).toMatchObject({ phase: 'final', content: 'Hi' });
});

test('strings and deltas may be mixed only where no text is lost', async () => {
  await expect(deltasOf(['One ', content('two'), ' three'])).rejects.toThrow('mixed');
  await expect(deltasOf([content('One'), ' two'])).rejects.toThrow('mixed');
  const last = await lastOf(['One ', { phase: 'final', content: 'One two' }]);
  expect(last.content).toBe('One two');
});

const around = (...events) => [
  make.messageStart(),
  ...make.streamed(0, 'text', 'Half'),
  ...events,
  ...make.messageEnd(),
];

test.each([
  [make.blockDelta(0, { type: 'text_delta', text: 7 }), 'must be a string'],
  [make.blockDelta(0, { type: 'text_delta' }), 'must be a string'],
  [make.blockStart(1, { type: 'text', text: 7 }), 'must be a string'],
  [make.blockDelta(0, { text: 'lost' }), 'no delta with a type'],
  [{ type: 'content_block_delta', index: 0 }, 'no delta with a type'],
  [{ type: 'content_block_start', index: 1 }, 'no content_block'],
])('the malformed event %j is an error', async (event, message) => {
  await expect(deltasOf(around(event))).rejects.toThrow(message);
});

test('unknown events and deltas are passed over, and each delta goes to its own kind of block', async () => {
  const events = around(
    { type: 'new_event' },
    make.blockDelta(0, { type: 'new_delta', text: 7 }),
    make.blockDelta(0, { type: 'thinking_delta', thinking: 'Hm' }),
    make.blockDelta(1, { type: 'new_delta' }),
    make.blockDelta(1, { type: 'text_delta', text: 'Rest' }),
  );
  const whole = { phase: 'final', content: 'Half\n\nRest', thinking: 'Hm' };
  expect(await lastOf(events)).toMatchObject(whole);
});
