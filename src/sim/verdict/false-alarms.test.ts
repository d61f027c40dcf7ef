import { tests as examples } from 'commonmark-spec';
import { describe, expect, test } from 'vitest';
import { readBack } from '../../core/format/testing/read-back.ts';
import { formatMessages } from '../../library/format-messages.ts';
import { PLATFORMS } from '../../platforms/index.ts';
import { kindsOf, verdictOn } from './testing/chat-log.ts';

const problemsIn = (platform, markdown) =>
  verdictOn(
    markdown,
    formatMessages(markdown, { platform }).map((payload) => readBack(platform, payload)),
  ).problems;

describe.each(PLATFORMS)("the formatter's output for %s passes", (platform) => {
  test('on every CommonMark example', () => {
    const failing = examples.filter(
      ({ markdown }) => problemsIn(platform, markdown.replaceAll('→', '\t')).length > 0,
    );
    expect(failing.map(({ number }) => number)).toEqual([]);
  });

  test.each([
    'Text:\n\n    ```js\n    let a = 1;\n\nThat is **all**.\n\n- one\n- two',
    'Text:\n\n    ```\n    let a = 1;\n\nThat is **all**.',
    'a\n\n    ```sh\n    ls\n\nNext **x**:\n\n```js\nb\n```\n\nEnd *y*',
    '1. Run:\n   ```sh\n   ls\n\nThat is **all**.',
    '1. a\n    ```sh\n    ls\n\nNext **x**:\n```\nb\n```\n\nEnd *y*',
    '- a\n\t```sh\n\tls\n\t\tb\n- c *d*',
    '- ```sh\n  a\n- *b*',
    '> - a\n>   ```\n>   b\n>\n> c **d**',
    '1. a\n   ```sh\nls *a*\n  b\n```\nc *d*',
  ])('where text leaves the indent of a fence: %j', (markdown) => {
    expect(problemsIn(platform, markdown)).toEqual([]);
  });

  test.each([900, 2000, 10_000])('where an address of %i characters is used often', (length) => {
    const markdown = `${'See [it][a]. '.repeat(200)}\n\n[a]: https://example.com/${'x'.repeat(length)}`;
    expect(problemsIn(platform, markdown)).toEqual([]);
  });
});

test('code that leaves its item is still compared as code if a fence closes it', () => {
  expect(kindsOf(verdictOn('1. a\n   ```\nls *a*\n```', ['1. a\nls a']))).toEqual(['altered']);
});

test('a diff holds no half of a character', () => {
  const squares = '🟩'.repeat(100);
  const [{ diffs }] = verdictOn(`${squares}a_b${squares}`, [`${squares}a-b${squares}`]).problems;
  expect(JSON.stringify(diffs)).not.toContain('\\ud');
});

test('an address that is used a few times is owed each time', () => {
  const url = 'https://example.com/a';
  const entities = [{ type: 'text_link' as const, offset: 0, length: 3, url }];
  const verdict = verdictOn(`[one][a] and [two][a]\n\n[a]: ${url}`, [
    { text: 'one and two', entities },
  ]);
  expect(kindsOf(verdict)).toEqual(['altered']);
});

test.each([
  ['1. 1️⃣1️⃣1️⃣1️⃣', '1️⃣1️⃣1️⃣1️⃣'],
  ['1. 1 1 1', '1 1 1'],
  ['1. 1', '1'],
])('a footer may start with the last word of %j', (source, shown) => {
  const kindsWith = (...messages) => kindsOf(verdictOn(`Votes\n\n${source}`, messages));
  expect(kindsWith(`Votes\n\n${shown}\n\n1 steps · 3s`)).toEqual([]);
  expect(kindsWith(`Votes\n\n${shown}`, '1 steps · 3s')).toEqual([]);
  expect(kindsWith(`Votes\n\n${shown} steps`)).not.toEqual([]);
});

describe('a pipe in a formula in a table', () => {
  const table = (row) => `| Name | Formula | Note |\n|---|---|---|\n${row}`;

  test.each([
    ['| Bayes | $P(A|B)$ | given |', '$P(A|B)$'],
    ['|Norm|$|x|$|size|', '$|x|$'],
    ['| Set | \\(\\{x | x > 0\\}\\) | some |', 'x | x > 0'],
    ['| Both | $$|a|+|b|$$ | `c|d` |', '$$|a|+|b|$$'],
    ['| Short | $P(A|B)$ |', '$P(A|B)$'],
    ['| Short | $|x|$ |', '$|x|$'],
  ])('stays in its cell: %s', (row, formula) => {
    for (const platform of PLATFORMS) {
      const [payload] = formatMessages(table(row), { platform });
      expect(readBack(platform, payload).text).toContain(formula);
      expect(problemsIn(platform, table(row))).toEqual([]);
    }
  });

  test.each(['|Tea|$5|$6|', '|Tea|5$|6$|', '| Tea | $5 | 6$ |', '|Tea|$|$|'])(
    'is not seen between prices: %s',
    (row) => {
      expect(formatMessages(table(row), { platform: 'telegram' })[0]).not.toContain('|');
      expect(problemsIn('telegram', table(row))).toEqual([]);
    },
  );

  test.each([
    ['| Bayes | $P(A|B)$ | given |', 'Name: Bayes\n• Formula: $P(A\n• Note: B)$\n• given'],
    ['| Norm | $|x|$ | size |', 'Name  Formula  Note\nNorm  $        x     $  size'],
  ])('is missed where a bot parts cells at it: %s', (row, shown) => {
    expect(kindsOf(verdictOn(table(row), [shown]))).toEqual(['altered']);
  });
});

describe('where a reply breaks off', () => {
  const kindsWith = (end, shown, breaksOff = true) =>
    kindsOf(verdictOn(`Steps\n\n${end}`, [`Steps\n\n${shown}`], { breaksOff }));

  test.each(['- [x', '1. [X', '> [!NOT', '<details op', '<t:170', '<@12', '<:ok:1', '\x1b[31;1'])(
    'the half-written markup %j may be shown or left out',
    (end) => {
      expect(kindsWith(end, '')).toEqual([]);
      expect(kindsWith(end, end)).toEqual([]);
      expect(kindsWith(end, '', false)).toEqual(['missing']);
    },
  );

  test('the name of a tool may be the start of its call', () => {
    expect(kindsWith('● **Bash** ', '')).toEqual([]);
    expect(kindsWith('● **Bash**\n  ⎿ done', '', false)).toEqual([]);
    expect(kindsWith('● **Bash**', '', false)).toEqual(['missing']);
    expect(kindsWith('● **Bash**\nso', 'so')).toEqual(['missing']);
  });

  test.each(['- [xy', '- x', 'See [x', '```\n- [x', '- [x\nso'])('%j is text', (end) => {
    expect(kindsWith(end, '')).toEqual(['missing']);
  });
});

test("a terminal's escape that chooses a character set may be left out", () => {
  expect(problemsIn('telegram', 'red\x1b(B\x1b[m and plain')).toEqual([]);
});
