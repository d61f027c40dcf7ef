import fc from 'fast-check';
import { expect, it } from 'vitest';
import { editDiff } from './edit-diff.ts';

function textWithout(pieces, kind) {
  return pieces
    .filter((piece) => piece.kind !== kind)
    .map(({ text }) => text)
    .join('');
}

it('shows an edit that appends as one addition', () => {
  expect(editDiff('One.\nTwo', 'One.\nTwo and three')).toEqual([
    { kind: 'same', text: 'One.\nTwo' },
    { kind: 'added', text: ' and three' },
  ]);
});

it('shows a sliding window as a loss at the start and a gain at the end', () => {
  expect(editDiff('one two three', 'two three four')).toEqual([
    { kind: 'removed', text: 'one ' },
    { kind: 'same', text: 'two three' },
    { kind: 'added', text: ' four' },
  ]);
});

it('shows a wholly rewritten end as replaced', () => {
  const [before, after] = ['a '.repeat(2000), 'b\n'.repeat(2000)];
  expect(editDiff(`Kept\n${before}`, `Kept\n${after}`)).toEqual([
    { kind: 'same', text: 'Kept\n' },
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ]);
});

it('holds both payloads exactly', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\r\n', '<b>', '😀', '😁') });
  fc.assert(
    fc.property(text, text, text, (start, before, after) => {
      const pieces = editDiff(start + before, start + after);
      expect(textWithout(pieces, 'added')).toBe(start + before);
      expect(textWithout(pieces, 'removed')).toBe(start + after);
    }),
    { seed: 1 },
  );
});
