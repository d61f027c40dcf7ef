import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { read, readReply, scriptAnswer } from './testing/read.ts';

const FOLDER = new URL('../../public/samples/', import.meta.url);
const sample = (name) => readFileSync(new URL(name, FOLDER), 'utf8');
const ascending = (values) => values.toSorted((a, b) => a - b);

/** Each sample's format, and how the answer to each of its prompts ends. */
const SAMPLES = {
  'approval.fullscreen-80x24.cast': ['asciicast', "I'll remove the old build output."],
  'review.fullscreen-80x24.cast': ['asciicast', '`src/cart.js` now?'],
  'build.deltas.jsonl': ['deltas', 'the `orders` table.'],
  'conversation.transcript.jsonl': ['transcript', 'on the way.', 'exact share.', 'commit it? 🙂'],
  'long-answer.md': ['markdown', sample('long-answer.md')],
  'query.deltas.jsonl': ['deltas', 'well under a second.'],
  'review.gateway.jsonl': ['gateway', scriptAnswer('review')],
  'review.md': ['markdown', `${scriptAnswer('review').replace(/^[^#]*/, '')}\n`],
  'review.stream.jsonl': ['stream-json', scriptAnswer('review')],
  'review.transcript.jsonl': ['transcript', scriptAnswer('review')],
  'short.stream.jsonl': ['stream-json', scriptAnswer('short')],
  'thinking.sse': ['api-stream', "toString('hex');\n```"],
  'unicode.stream.jsonl': ['stream-json', scriptAnswer('unicode')],
};

test.each(readdirSync(FOLDER))('%s plays in order to the end of its answers', async (name) => {
  const [format, ...endings] = SAMPLES[name];
  const text = sample(name);
  const { replies, ...origin } = await read(text);
  expect(origin.format).toBe(format);
  expect(replies.map(({ answer }, index) => answer.slice(-endings[index].length))).toEqual(endings);
  expect(replies.every(({ ending }) => ending === 'final')).toBe(true);
  const arrivals = replies.flatMap((reply) => reply.arrivals);
  for (const values of [arrivals.map(({ at }) => at), arrivals.map(({ inputEnd }) => inputEnd)]) {
    expect(values.every(Number.isInteger)).toBe(true);
    expect(values).toEqual(ascending(values));
  }
  expect(arrivals.at(-1).inputEnd).toBe(text.length);
});

test('the long answer streams for over a minute', async () => {
  expect((await readReply(sample('long-answer.md'))).arrivals.at(-1).at).toBeGreaterThan(60_000);
});
