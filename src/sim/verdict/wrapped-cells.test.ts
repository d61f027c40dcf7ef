import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verdictOn } from './testing/chat-log.ts';

const markdownOf = ([head, ...rows]) =>
  [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** Wraps at spaces, and cuts a word that is too long. */
const wrap = (cell, width) =>
  cell.match(new RegExp(`\\S(?:.{0,${width - 2}}\\S)?(?= |$)|\\S{${width}}`, 'g')) ?? [];

function draw(rows, { width = 10, bar = '', rule = '', isCentred = false }) {
  const blocks = rows.map((cells) => {
    const columns = cells.map((cell) => wrap(cell, width));
    const height = Math.max(...columns.map(({ length }) => length));
    return Array.from({ length: height }, (_, line) => {
      const parts = columns.map((own) => {
        const above = isCentred ? Math.floor((height - own.length) / 2) : 0;
        return (own[line - above] ?? '').padEnd(width);
      });
      return bar ? `${bar} ${parts.join(` ${bar} `)} ${bar}` : parts.join('  ').trimEnd();
    }).join('\n');
  });
  return blocks.join(rule ? `\n${rule.repeat(40)}\n` : '\n');
}

function causesOf(rows, text) {
  const shown = { text, entities: [{ type: 'pre' as const, offset: 0, length: text.length }] };
  return verdictOn(markdownOf(rows), [shown]).problems.map(({ why }) => why);
}

const STYLES = [
  { bar: '│', rule: '─' },
  { bar: '│', rule: '─', isCentred: true },
  { bar: '|', rule: '-' },
  { bar: '|' },
  {},
  { rule: '─' },
];
const ROWS = [
  ['Name', 'What it is for', 'When to use it'],
  ['max_retry_count', 'Tries again, up to -5 times', 'On a slow network'],
  ['timeout', '', 'Always set this one (really)'],
  ['tls', 'Encrypts all traffic', 'Yes'],
];

describe.each(STYLES)('a table that is drawn with %j', (style) => {
  test('passes where its cells wrap', () => {
    expect(causesOf(ROWS, draw(ROWS, style))).toEqual([]);
  });

  test.each([
    ['a lost word', ROWS.with(3, ['tls', 'Encrypts traffic', 'Yes'])],
    ['a lost sign', ROWS.with(1, ROWS[1].with(1, 'Tries again, up to 5 times'))],
    ['a lost underscore', ROWS.with(1, ROWS[1].with(0, 'maxretry_count'))],
    ['a cell in another column', ROWS.with(2, ['timeout', ROWS[2][2], ''])],
    ['swapped cells', ROWS.with(1, [ROWS[1][0], ROWS[1][2], ROWS[1][1]])],
    ['swapped rows', [ROWS[0], ROWS[3], ROWS[2], ROWS[1]]],
  ])('fails for %s', (_, rows) => {
    expect(causesOf(ROWS, draw(rows, style))).not.toEqual([]);
  });
});

test('wide characters keep their column', () => {
  const rows = [
    ['Name', 'Use', 'Note'],
    ['日本語の名前', 'tea time', 'ok then'],
  ];
  expect(causesOf(rows, 'Name    Use   Note\n日本語  tea   ok\nの名前  time  then')).toEqual([]);
});

test('any table passes at any width', () => {
  const word = fc.constantFrom(
    'a',
    'the',
    'cache',
    'is',
    '3.5',
    'n/a',
    'extraordinarily',
    '(x)',
    'ok,',
  );
  const cell = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
  const body = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 4 });
  const widths = fc.integer({ min: 5, max: 25 });
  fc.assert(
    fc.property(body, widths, fc.constantFrom(...STYLES), (cells, width, style) => {
      const rows = [ROWS[0], ...cells];
      expect(causesOf(rows, draw(rows, { ...style, width }))).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
