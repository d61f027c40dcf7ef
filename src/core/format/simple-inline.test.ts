import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runsOf } from './document.ts';
import { parseInline } from './inline.ts';
import { References } from './references.ts';
import { simpleSpans } from './simple-inline.ts';
import { runs } from './testing/arbitraries.ts';

// prettier-ignore
const PARTS = [
  '*', '**', '**', ' ', ' ', ' ', 'a', 'word', 'args', 'char', '1', '`', '`c`', '**b**', '*i*', ':', '.', '!', '(', ')', ',', '%', '/', '<', '&', ';', '中',
];

test('a simple row reads as markdown-it reads it', () => {
  const context = { references: new References(), canLink: () => true, hasOmissions: false };
  const shown = (spans) => runsOf(spans).map(({ text, style }) => [text, style]);
  let simpleRows = 0;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PARTS), { minLength: 1 }), (parts) => {
      const text = parts.join('').trim();
      const spans = simpleSpans(text, 0);
      if (!spans) return;
      simpleRows += Number(spans.some(({ style }) => style));
      // A second row with an entity leaves the paragraph to markdown-it.
      const rows = [text, '&amp;'].map((row) => ({ text: row, start: 0 }));
      expect(shown(spans)).toEqual(shown(parseInline(rows, context, false)[0].spans));
    }),
    runs(5000),
  );
  expect(simpleRows).toBeGreaterThan(100);
});
