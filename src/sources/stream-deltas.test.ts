import { expect, test } from 'vitest';
import { jsonLines, read } from './testing/read.ts';

const DELTAS = [
  { phase: 'thinking', thinking: 'Hm', thinkingElapsedMs: 2500 },
  { phase: 'content', content: 'Helo', thinking: null },
  { phase: 'final', content: 'Hello there', thinkingDurationMs: 2600, meta: { branch: 'main' } },
  { phase: 'error', error: 'Overloaded' },
];

test('snapshots may rewrite text, and each final or error ends a reply', async () => {
  const { format, timing, replies } = await read(jsonLines(...DELTAS));
  expect([format, timing]).toEqual(['deltas', 'paced']);
  expect(replies).toMatchObject([
    { thinking: 'Hm', thinkingMs: 2600, content: 'Hello there', meta: { branch: 'main' } },
    { content: '', error: 'Overloaded' },
  ]);
  expect(replies[0].arrivals.map(({ at }) => at)).toEqual([2500, 2513, 2537]);
});

test.each([
  ['milliseconds', (ms) => ({ at: 9000 + ms })],
  ['Unix seconds', (ms) => ({ ts: 1.8e9 + ms / 1000 })],
  ['ISO dates', (ms) => ({ timestamp: new Date(1.8e12 + ms).toISOString() })],
])('times on the lines are kept, as %s', async (_, timeAt) => {
  const lines = DELTAS.slice(0, 3).map((delta, index) => ({ ...delta, ...timeAt(index * 700) }));
  const { timing, replies } = await read(jsonLines(...lines));
  expect(timing).toBe('recorded');
  expect(replies[0].arrivals.map(({ at }) => at)).toEqual([0, 700, 1400]);
});

test.each([
  [{ phase: 'content' }, 'content is missing'],
  [{ phase: 'content', content: 7 }, 'content must be string'],
  [{ phase: 'done' }, 'phase must be'],
  [
    { phase: 'final', content: 'a', toolRanges: [{ kind: 'call', start: 0, end: 5 }] },
    'toolRanges',
  ],
])('%j is refused with its line', async (line, cause) => {
  await expect(read(jsonLines(DELTAS[0], line))).rejects.toThrow(
    `Line 2: Not a valid StreamDelta: ${cause}`,
  );
});
