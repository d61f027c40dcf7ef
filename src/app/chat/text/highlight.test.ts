import fc from 'fast-check';
import { languages } from 'sugar-high/lang';
import { expect, it } from 'vitest';
import { highlight } from './highlight.ts';

function coloured(code, language) {
  return highlight(code, language)
    .filter(({ colour }) => colour)
    .map(({ start, end, colour }) => `${colour} ${code.slice(start, end)}`);
}

it('colours code by any name of its language', () => {
  expect(coloured('return f(42, "a") # why', 'py')).toEqual([
    'keyword return',
    'function f',
    'number 42',
    'string "a"',
    'comment # why',
  ]);
});

it('leaves a language that it does not know plain', () => {
  expect(highlight('return 1', 'constructor')).toEqual([{ start: 0, end: 8 }]);
});

it('covers the whole of any code, finished or not', () => {
  const unit = fc.constantFrom(
    ...'a1 \n\r\t"\'`\\/*#<>{}()$=:-!'.split(''),
    '😀',
    'if',
    '${',
    '<a',
    '</',
  );
  fc.assert(
    fc.property(
      fc.string({ unit, minLength: 1 }),
      fc.constantFrom(...languages),
      (code, { id }) => {
        const pieces = highlight(code, id).map(({ start, end }) => code.slice(start, end));
        expect(pieces.join('')).toBe(code);
        expect(highlight(code, id).at(-1).end).toBe(code.length);
      },
    ),
    { seed: 1, numRuns: 5000 },
  );
});
