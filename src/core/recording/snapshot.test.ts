import { expect, test } from 'vitest';
import { eachSnapshot } from './snapshot.ts';

test('each snapshot has the content of its own time, before and after a rewrite', () => {
  const splices = [
    { keep: 0, add: 'One' },
    { keep: 3, add: ' too' },
    { keep: 5, add: 'wo' },
    undefined,
    { keep: 7, add: ' three' },
  ];
  const snapshots = eachSnapshot(splices.map((content) => ({ phase: 'content', content })));
  expect([...snapshots].map(({ content }) => content)).toEqual([
    'One',
    'One too',
    'One two',
    'One two',
    'One two three',
  ]);
});
