import { expect, test } from 'vitest';
import { caretOfOffset, offsetOfCaret, segmentsOf, shownLines } from './lines.ts';

test('lines keep their offsets under any kind of line end', () => {
  expect(shownLines('a\r\nbc\rd\n')).toEqual([
    { text: 'a', start: 0, end: 1 },
    { text: 'bc', start: 3, end: 5 },
    { text: 'd', start: 6, end: 7 },
    { text: '', start: 8, end: 8 },
  ]);
});

test('a caret in the box finds its place in a text with CRLF', () => {
  const text = 'one\r\ntwo\r\nthree';
  expect(offsetOfCaret(shownLines(text), 'one\ntwo\nth'.length)).toBe(text.indexOf('ree'));
});

test('only the start of a huge text is shown, whether it has many lines or one', () => {
  expect(shownLines('x\n'.repeat(1_000_000))).toHaveLength(5000);
  expect(shownLines('x'.repeat(1_000_000))[0]?.end).toBe(200_000);
});

test('a line is split where a mark begins or ends, and at a cut', () => {
  const line = { text: 'abcdefgh', start: 10, end: 18 };
  const marks = [
    { kind: 'selected', start: 0, end: 14 },
    { kind: 'pending', start: 12, end: 99 },
  ] as const;
  expect(segmentsOf(line, marks, [16])).toEqual([
    { start: 0, end: 2, kinds: ['selected'] },
    { start: 2, end: 4, kinds: ['selected', 'pending'] },
    { start: 4, end: 6, kinds: ['pending'] },
    { start: 6, end: 8, kinds: ['pending'] },
  ]);
});

test('an offset becomes a caret that counts each line end once', () => {
  const lines = shownLines('a\r\nbc\r\nd');
  expect([0, 1, 3, 5, 7, 8].map((offset) => caretOfOffset(lines, offset))).toEqual([
    0, 1, 2, 4, 5, 6,
  ]);
});
