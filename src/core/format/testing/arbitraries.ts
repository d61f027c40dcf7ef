import fc from 'fast-check';
import { PLATFORMS } from '../../../platforms/index.ts';

/** `FUZZ_RUNS=20000 FUZZ_SEED=7 npx vitest run …` searches further. */
export function runs(numRuns: number) {
  const { FUZZ_RUNS, FUZZ_SEED } = process.env;
  return { numRuns: Number(FUZZ_RUNS ?? numRuns), seed: Number(FUZZ_SEED ?? 1) };
}

export const platforms = fc.constantFrom(...PLATFORMS);
export const chunkSizes = fc.oneof(
  fc.integer({ min: 200, max: 400 }),
  fc.integer({ min: 200, max: 2000 }),
);

export const GRAPHEMES = ['👨‍👩‍👧‍👦', '🇧🇷', 'é', '👋🏽', '1️⃣'];

const listOf = <Item>(item: fc.Arbitrary<Item>, maxLength: number) =>
  fc.array(item, { minLength: 1, maxLength, size: 'max' });
const joined = (item: fc.Arbitrary<string>, maxLength: number, separator: string) =>
  listOf(item, maxLength).map((items) => items.join(separator));

// prettier-ignore
const FRAGMENTS = [
  '*', '**', '***', '_', '__', '~', '~~', '`', '``', '```', '```js\n', '\n```\n', '\n    ```\n', '~~~\n', '[', ']', '](', ')', '(', '![',
  '[a](https://example.com/a_b)', '[b](/x)', '[r]', '\n[r]: https://example.com/r\n', '<', '>', '<b>', '&', '&amp;', '&#10;', '\\', '|', '||',
  '| a | b |\n', '|---|--:|\n', '\n', '\n', '\n\n', '\n\n', '\r\n', '\r', ' ', ' ', '  ', '    ', '\t', '\n> ', '\n- ', '\n  - ', '\n1. ',
  '\n2. ', '\n# ', '#', '-', '\n---\n', '\n===\n', '[ ] ', '\n⎿ ', '\n  ', '\n● **Bash** `ls`', '$', '$$', '\\(', '\\)', ':', ' — ', '. ',
  'word', 'two words ', 'snake_case', 'setup.py', 'https://example.com/a_b_', '<https://example.com>', '中文。', '2', '\0', '\u200b',
  '\u00a0', '\ud83d', '\ude00', '\ufeff', '<@1>', '<br>', '\n<details>\n', '<summary>', '</summary>', '</details>', '\n> [!NOTE]', '\n+ ',
  '\n* * * * * ', '\n>>> ', '[1]', '\n[1]: https://example.com/1\n', '\x1b[31m', '@', 'here', 'א', ...GRAPHEMES,
];

/** Markers and text in any order, with stretches repeated so that blocks grow long. */
export const soup = joined(
  fc
    .tuple(joined(fc.constantFrom(...FRAGMENTS), 5, ''), fc.constantFrom(1, 1, 1, 1, 1, 2, 12, 90))
    .map(([text, times]) => text.repeat(times)),
  14,
  '',
);

/** `W` stands for a word, which `numberWords` makes unique. */
const words = (most: number) =>
  fc.integer({ min: 1, max: most }).map((count) => 'W '.repeat(count).trim());
const phrase = fc.oneof(
  { weight: 4, arbitrary: words(12) },
  words(12).map((text) => `${text}.`),
  fc
    .tuple(fc.constantFrom('**', '*', '_', '~~', '`', '***'), words(30))
    .map(([marker, text]) => marker + text + marker),
  words(5).map((text) => `[${text}](https://example.com/a_(b)?c&d)`),
  fc.constantFrom(
    '**W *W* `W` W**',
    '*W [W **W**](https://example.com) W*',
    'W < W && W',
    'W_W',
    'W*W*W',
    '\\*W\\*',
    'W.py',
  ),
  fc
    .tuple(fc.constantFrom(...GRAPHEMES), fc.integer({ min: 1, max: 60 }))
    .map(([one, times]) => one.repeat(times)),
);
const prose = (most: number) => joined(phrase, most, ' ');
const codeRows = joined(
  fc.tuple(fc.constantFrom('', '  ', '\t'), words(8)).map((parts) => parts.join('')),
  20,
  '\n',
);
const tableOf = (cell: fc.Arbitrary<string>) =>
  joined(
    fc.tuple(cell, cell).map(([a, b]) => `| ${a} | ${b} |`),
    25,
    '\n',
  ).map((rows) => `| Key | Value |\n|---|--:|\n${rows}`);

const block = fc.oneof(
  prose(25),
  joined(prose(3), 12, '\n'),
  words(4).map((text) => `## ${text}`),
  joined(
    fc
      .tuple(fc.constantFrom('- ', '- ', '  - ', '1. ', '- W — ', '- [x] '), prose(2))
      .map((parts) => parts.join('')),
    10,
    '\n',
  ),
  joined(prose(3), 4, '\n> ').map((text) => `> ${text}`),
  codeRows.map((rows) => `\`\`\`ts\n${rows}\n\`\`\``),
  joined(words(6), 10, '\n  ').map((rows) => `● **Bash** \`W\`\n⎿ ${rows}\n\nW`),
  tableOf(words(2)),
  tableOf(words(9)),
);

function numberWords(text: string): string {
  let count = 0;
  return text.replace(/W/g, () => `w${count++}x`);
}

/** Well-formed replies whose words are `w0x`, `w1x` and so on. */
export const replies = joined(block, 7, '\n\n').map(numberWords);

const shortPhrase = fc.oneof(
  { weight: 3, arbitrary: words(5) },
  // prettier-ignore
  fc.constantFrom(
    '**W W**', '*W*', '~~W~~', '`W`', '`W<W>`', '[W](https://example.com/W)', 'https://example.com/W_W', 'W.py', 'W_W', 'W < W', 'W & W',
    '$W^2$', '\\(W + 1\\)', '$5', '$W/$W', 'W[^1]', '@W', '#W', '-3.5%', '中文。', 'אב', ...GRAPHEMES,
  ),
);

/** Each `P` stands for a phrase. */
// prettier-ignore
const STRUCTURES = [
  'P', 'P P. P', 'P\nP', '## P', 'P:', '---', '- P\n- P', '1. P\n   - P\n2. P', '- [x] P\n- [ ] P', '- W — P', '> P', '> P\n>\n> - P',
  '> [!NOTE]\n> P', '```ts\nW(W);\n  W <= W\n```', '1. P\n   ```\n   W\n   ```', '$$\nW = \\frac{W}{W}\n$$', '[^1]: P',
  '| W | W |\n|---|--:|\n| P | P |\n| P | |', '<details>\n<summary>W W</summary>\n\nP\n\n</details>', '● **Bash** `W`\n⎿ W\n  W\n\nP',
];

const structure = fc
  .tuple(fc.constantFrom(...STRUCTURES), fc.array(shortPhrase, { minLength: 3, maxLength: 3 }))
  .map(([shape, phrases]) => shape.replace(/P/g, () => `W ${phrases.pop()}`));

/** Well-formed replies of up to `most` small blocks, among them all that a rich message draws. */
export const structuredReplies = (most: number) => joined(structure, most, '\n\n').map(numberWords);
export const WORD = /w\d+x/g;

const repeated = (most: number) =>
  fc
    .tuple(joined(fc.constantFrom(...FRAGMENTS, 'word ', 'word ', 'word'), 4, ''), fc.nat(most))
    .map(([text, times]) => text.repeat(times));

/** A block of each kind, long enough for checkpoints inside it. */
const longBlock = fc
  .tuple(
    fc.constantFrom<[string, string]>(
      ['', ''],
      ['', ' '],
      ['', '\n'],
      ['', '\n\n'],
      ['- ', '\n- '],
      ['```js\n', '\n'],
      ['```\n', ' '],
      ['  ```\n', '\n '],
      ['    ```js\n    ', '\n    '],
      ['    ', '\n    '],
      ['⎿ ', '\n   '],
      ['⎿ ', ' '],
      ['● a(', ' '],
      ['>>> ', '\n'],
      ['$$\n', '\n'],
      ['|a|b|\n|-|-|\n|', '|\n|'],
    ),
    joined(fc.constantFrom('some words', 'word', 'x_y', '**b**', '`c`', '[r]', '|', '1,'), 3, ' '),
    listOf(fc.tuple(fc.nat(70), repeated(2)), 3),
  )
  .map(([[head, joint], piece, runs]) =>
    runs.reduce((text, [times, noise]) => text + (piece + joint).repeat(times) + noise, head),
  );

/** Long blocks inside quotes and list items, whose later rows may lack the markers. */
export const nested = joined(
  fc
    .tuple(
      fc.array(
        fc.constantFrom<[string, string]>(
          ['> ', '> '],
          ['>', '>'],
          ['> ', ''],
          ['- ', '  '],
          ['- ', ''],
          ['10.  ', '     '],
          ['+\t', '\t'],
          ['-\n  ', '  '],
          ['* a\n\n  ', '  '],
        ),
        { maxLength: 3 },
      ),
      joined(longBlock, 2, '\n'),
    )
    .map(([containers, text]) =>
      containers.reduce(
        (inner, [first, later]) => first + inner.replaceAll('\n', `\n${later}`),
        text,
      ),
    ),
  2,
  '\n',
);

/** A text as it might arrive: mostly growing, now and then with an earlier part rewritten. */
export function snapshotsOf(texts: fc.Arbitrary<string>): fc.Arbitrary<string[]> {
  const share = fc.nat(1000);
  const rewrite = fc.tuple(share, fc.nat(3), fc.constantFrom('', ...FRAGMENTS));
  const step = fc.tuple(
    fc.oneof(fc.integer({ min: -3, max: 12 }), fc.integer({ min: 1, max: 700 })),
    fc.option(rewrite, { freq: 2 }),
    fc.nat(5),
  );
  return fc.tuple(texts, listOf(step, 30)).map(([first, steps]) => {
    let text = first;
    let length = 0;
    return steps.map(([growth, edit, rarely]) => {
      length = Math.min(Math.max(length + growth, 0), text.length);
      if (edit && rarely < 2) {
        const at = Math.floor((length * edit[0]) / 1000);
        text = text.slice(0, at) + edit[2] + text.slice(at + edit[1]);
      }
      return text.slice(0, length);
    });
  });
}
