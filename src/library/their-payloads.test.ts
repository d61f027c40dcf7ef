import fc from 'fast-check';
import { expect, test } from 'vitest';
import { payloadsIn } from './their-payloads.ts';

test.each([
  '["a", "b",]',
  '\uFEFF\r\n[\r\n  "a",\r\n  "b",\r\n]\r\n\r\n',
  '```json\n["a", "b"]\n```\n',
  '```\r\n["a", "b",]\r\n```\r\n',
  '~~~JSON\n\n["a", "b"]\n~~~',
])('%j is an array of two payloads', (output) => {
  expect(payloadsIn(output, 'a\n\nb')).toEqual(['a', 'b']);
});

test.each([
  ["['a', 'b']", 'not valid JSON'],
  ['["a\nb"]', 'not valid JSON'],
  ['["<a href="x">a</a>"]', 'not valid JSON'],
  ['["a" "b"]', 'not valid JSON'],
  ['["a", "b', 'not valid JSON'],
  ['["a", "b"]\nDone.', 'not valid JSON'],
  ['[{"text": "a",}]', 'not valid JSON'],
  ['[“a”, “b”]', 'not valid JSON'],
  ['["a", null]', 'Item 2'],
  ['Loaded 3 rules\n["a", "b"]', 'standard error'],
  [JSON.stringify(Array(1001).fill('a')), '1,000 payloads'],
])('malformed array %# is refused with its cause', (output, cause) => {
  expect(() => payloadsIn(output, 'a\n\nb')).toThrow(cause);
});

test.each([
  ['[docs](https://a.example)'],
  ['["Dune", "Emma"](https://a.example) are books'],
  ['["Dune"][1] and [2]', '["Dune"](https://a.example) and [2]'],
  ['[1, 2]'],
  ['[]'],
  ['["a", "b"]'],
  ["['a', 'b']"],
  ['["**a**", "b",]', '["<b>a</b>", "b",]'],
  ['```json\n["a", "b"]\n```'],
  ['Use this:\n["a", "b"]'],
])('the answer %j stays one payload, bare or in an array', (markdown, payload = markdown) => {
  expect(payloadsIn(payload, markdown)).toEqual([payload]);
  expect(payloadsIn(JSON.stringify([payload]), markdown)).toEqual([payload]);
});

test('an answer that is passed on is one payload, however much it looks like an array', () => {
  const piece = fc.constantFrom('[', ']', '"', "'", '{', '}', ',', ':', 'text', ' ', '\n', '```');
  const answers = fc.array(piece, { maxLength: 12 }).map((pieces) => `[${pieces.join('')}`.trim());
  fc.assert(
    fc.property(answers, (answer) => {
      expect(payloadsIn(answer, answer)).toEqual([answer]);
      expect(payloadsIn(JSON.stringify([answer]), answer)).toEqual([answer]);
    }),
    { seed: 5, numRuns: 500 },
  );
});
