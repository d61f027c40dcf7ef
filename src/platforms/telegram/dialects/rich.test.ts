import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isBlank } from '../../../core/format/characters.ts';
import {
  replies,
  runs,
  snapshotsOf,
  soup,
  WORD,
} from '../../../core/format/testing/arbitraries.ts';
import { composerWith, readBack } from '../../../core/format/testing/read-back.ts';
import { SAMPLES } from '../../../core/format/testing/samples.ts';
import { createFormatter, formatMessages } from '../../../library/format-messages.ts';
import { resolveSettings } from '../../../library/settings/resolve.ts';
import { receiveRichMessage } from '../mock/rich/receive.ts';

const optionsWith = (own = {}) => ({
  platform: 'telegram',
  settings: { telegram: { format: 'rich', ...own } },
});
const richComposer = (own = {}) => composerWith('telegram', { format: 'rich', ...own });

/** What a reader sees. It fails unless the mock takes the payload, and changes nothing in it. */
function received(json, isDraft = false) {
  const { faults, changes, message } = receiveRichMessage({ json, isDraft });
  const damage = changes.filter(({ kind }) => kind !== 'character_removed');
  expect([...faults, ...damage], json).toEqual([]);
  expect(isBlank(message.text)).toBe(false);
  return message;
}

function chunksOf(content, own = {}, partial = false) {
  const { chunks } = richComposer(own).compose({ content, partial });
  return chunks.map((chunk) => ({
    ...chunk,
    ...JSON.parse(chunk.payload),
    text: received(chunk.payload).text,
  }));
}

function blocksOf(content, partial = false) {
  const chunks = chunksOf(content, {}, partial);
  expect(chunks).toHaveLength(1);
  return chunks[0].blocks;
}

const p = (...text) => ({ type: 'paragraph', text: text.length > 1 ? text : text[0] });
const bold = (text) => ({ type: 'bold', text });
const code = (text) => ({ type: 'code', text });
const math = (expression) => ({ type: 'mathematical_expression', expression });
const list = (...items) => ({ type: 'list', items });
const item = (...blocks) => ({ blocks });
const numbered = (value, ...blocks) => ({ blocks, type: '1', value });
const quote = (...blocks) => ({ type: 'blockquote', blocks });
const folded = (...blocks) => ({ type: 'expandable_blockquote', blocks });
const rowsOf = ({ cells }) => cells.map((row) => row.map(({ text }) => text));
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

describe('blocks', () => {
  test.each([
    ['### A *b*', [{ type: 'heading', size: 3, text: ['A ', { type: 'italic', text: 'b' }] }]],
    ['one\ntwo\n\nthree', [p('one\ntwo'), p('three')]],
    ['a\n\n---\n\nb', [p('a'), { type: 'divider' }, p('b')]],
    ['```go\nif a {\n\tb\n\n}\n```', [{ type: 'pre', language: 'go', text: 'if a {\n    b\n\n}' }]],
    ['Edit **setup.py**', [p('Edit ', bold(code('setup.py')))]],
    [
      '[a `b`](<https://a.bc/d e"f>)',
      [p({ type: 'url', text: ['a ', code('b')], url: 'https://a.bc/d%20e%22f' })],
    ],
    ['[a](/b) ![c](d.png)', [p('a (/b) c (d.png)')]],
    ['- a\n  3. b\n\n     c\n  7. d\n- e', [list(item(p('a\n3. b'), p('c\n7. d')), item(p('e')))]],
    [
      '- a\n  1. b\n\n     c\n  7. d\n- e',
      [list(item(p('a'), list(numbered(1, p('b'), p('c')), numbered(7, p('d')))), item(p('e')))],
    ],
    [
      '- [x] a\n- [ ] b',
      [
        list(
          { ...item(p('a')), has_checkbox: true, is_checked: true },
          { ...item(p('b')), has_checkbox: true },
        ),
      ],
    ],
    ['1. ```\n   a\n   ```', [list(numbered(1, { type: 'pre', text: 'a' }))]],
    ['- a\n1. b', [list(item(p('a'))), list(numbered(1, p('b')))]],
    ['> a\n> > b\n\n> c', [quote(p('a'), quote(p('b'))), quote(p('c'))]],
    ['> [!TIP]\n> a', [quote(p(bold('Tip'), '\na'))]],
    ['⎿ **a**\n\n    $b$', [folded(p('**a**\n\n  $b$'))]],
    [
      '<details open><summary>A</summary>\n\nb\n\n<details><summary>C</summary>\nd\n</details>\n</details>\n\ne',
      [
        {
          type: 'details',
          summary: 'A',
          is_open: true,
          blocks: [p('b'), { type: 'details', summary: 'C', blocks: [p('d')] }],
        },
        p('e'),
      ],
    ],
  ])('%j', (source, blocks) => expect(blocksOf(source)).toEqual(blocks));

  test.each([
    ['42.', [p('42.')]],
    ['---', [p('──────────')]],
    ['<details><summary>A</summary></details>', [p(bold('A'))]],
    ['+ fast\n- dear', [p('+ fast\n- dear')]],
    ['007. Bond', [p('007. Bond')]],
    ['- a\n-\n- b', [list(item(p('a'))), p('•'), list(item(p('b')))]],
  ])('%j has no block of its own, and shows as text', (source, blocks) =>
    expect(blocksOf(source)).toEqual(blocks),
  );

  test('lists past the depth that Telegram allows keep their indent as text', () => {
    const [{ text }] = chunksOf(
      lines(14, (n) => `${'  '.repeat(n)}- ***~~[\`w${n}x\`](https://a.bc)~~***`),
    );
    expect(text.match(WORD)).toHaveLength(14);
    expect(text).toContain('\n  • w9x\n    • w10x');
  });

  test('a message in a right-to-left script says so', () => {
    expect(chunksOf('שלום לכולם, `x`')[0].is_rtl).toBe(true);
    expect(chunksOf('The word שלום means peace')[0].is_rtl).toBeUndefined();
  });

  test('the footer is small print, and reasoning in a draft is a thinking block', () => {
    expect(chunksOf('a', { footer: 'b' })[0].blocks).toEqual([
      p('a'),
      { type: 'footer', text: 'b' },
    ]);
    const text = [bold('Thinking…'), '\n• a\n\n', code('b')];
    const source = '- a\n\n```\nb\n```';
    const blocks = (chunk) => JSON.parse(chunk.payload).blocks;
    expect(blocks(richComposer().thinking(source, true))).toEqual([{ type: 'thinking', text }]);
    expect(blocks(richComposer().thinking(source))[0].type).toBe('expandable_blockquote');
  });
});

describe('tables', () => {
  test('keep their header, alignment, styles, breaks and surplus cells', () => {
    const [table] = blocksOf('| a | b | c |\n|---|:-:|--:|\n| **1**<br>2 |\n|| `x|y` | z | more |');
    expect(rowsOf(table)).toEqual([
      ['a', 'b', 'c'],
      [[bold('1'), '\n2'], '', ''],
      ['', code('x|y'), 'z', 'more'],
    ]);
    expect(table.cells[0].map(({ align, is_header }) => is_header && align)).toEqual([
      'left',
      'center',
      'right',
    ]);
    expect(table.cells[1][2]).toEqual({ text: '', align: 'right', valign: 'top' });
  });

  test('keep a formula whole that holds a pipe, but not two prices', () =>
    expect(rowsOf(blocksOf('| a | b |\n|-|-|\n| $P(A|B)$ | $|x|$ |\n|$5|6$|')[0]).slice(1)).toEqual(
      [
        [math('P(A|B)'), math('|x|')],
        ['$5', '6$'],
      ],
    ));

  test('have no blank header', () =>
    expect(rowsOf(blocksOf('| | |\n|-|-|\n| a | b |')[0])).toEqual([['a', 'b']]));

  test('never have more than 20 columns, and lose no cell', () => {
    const row = (count, name) => `|${lines(count, (n) => `${name}${n}|`).replaceAll('\n', '')}`;
    const table = (columns, cells) =>
      `${row(columns, 'h')}\n|${'-|'.repeat(columns)}\n${row(cells, 'c')}`;
    expect(rowsOf(blocksOf(table(20, 22))[0])[1].at(-1)).toBe('c19 | c20 | c21');
    expect(blocksOf(table(21, 21))[1].items.at(-1)).toEqual(item(p('h20: c20')));
  });

  test('repeat their header after a cut, by blocks or by size', () => {
    const source = `| K | V |\n|-|-|\n${lines(1200, (n) => `| w${n}x | 1 |`)}`;
    for (const [rich_chunk_size, budget] of [
      [32_768, 'blocks'],
      [1000, 'rich_chunk_size'],
    ]) {
      const chunks = chunksOf(source, { rich_chunk_size });
      expect(chunks[0].cut.budget).toBe(budget);
      for (const { blocks } of chunks) expect(rowsOf(blocks[0])[0]).toEqual(['K', 'V']);
      expect(chunks.flatMap(({ text }) => text.match(WORD))).toEqual(source.match(WORD));
    }
  });

  test('move whole if they fit a message', () => {
    const source = `${'word '.repeat(30)}\n\n| K |\n|-|\n${lines(20, (n) => `| w${n}x |`)}`;
    const [first, second] = chunksOf(source, { rich_chunk_size: 200 });
    expect(first.cut.why).toContain('the edge of a table');
    expect(second.blocks[0].cells).toHaveLength(21);
  });

  test('keep a cell in its column when its row is longer than a message', () => {
    const chunks = chunksOf(`| K | V |\n|-|-|\n| a | ${'word '.repeat(90)}|`, {
      rich_chunk_size: 200,
    });
    expect(rowsOf(chunks.at(-1).blocks[0])).toEqual([
      ['K', 'V'],
      ['', expect.stringMatching(/^word/)],
    ]);
  });
});

describe('formulas', () => {
  test.each([
    ['Let $x_1^2$ be', [p('Let ', math('x_1^2'), ' be')]],
    ['\\(a\\)\\(b\\), $[0, 1)$', [p(math('a'), math('b'), ', ', math('[0, 1)'))]],
    ['So:\n$$E = mc^2$$\nand', [p(bold('So:')), math('E = mc^2'), p('and')]],
    ['$$\na\n- b\n$$', [math('a\n- b')]],
    ['\\[\n\\frac{a}{b}\n\\]', [math('\\frac{a}{b}')]],
    ['```math\na\n```', [math('a')]],
    ['\\begin{align}\na &= b\n\\end{align}', [math('\\begin{align}\na &= b\n\\end{align}')]],
  ])('%j', (source, blocks) => expect(blocksOf(source)).toEqual(blocks));

  test.each([
    '$HOME/$USER',
    '${HOME}/${USER} and $(pwd)/$(date)',
    '$5 to $10, or $5-$10',
    '$5 for one, or 10$ for all',
    'between $$ and $$$',
    '$@/$* and $a=$"b"',
    's/\\(a\\)/b/ and \\([a-z]\\) and \\[.*\\]',
    '$$\n\\frac{a',
    '\\begin{document}\nHello\n\\end{document}',
    'Vec<String> a==b==c ||x|| <b>y</b> #tag &lt',
    'Match [^abc], [^0-9] or [^1] here',
  ])('%j shows as typed', (source) => expect(blocksOf(source)).toEqual([p(source)]));

  test('a cut does not fall inside one', () => {
    const source = `${'word '.repeat(37)}$a + b + c + d + e + f$ end`;
    const [, second] = chunksOf(source, { rich_chunk_size: 200 });
    expect(second.blocks).toEqual([p(math('a + b + c + d + e + f'), ' end')]);
  });
});

describe('footnotes', () => {
  const mark = (text) => ({
    type: 'superscript',
    text: { type: 'reference_link', text, reference_name: `fn-${text}` },
  });
  const note = (label, text) => ({
    type: 'footer',
    text: [`${label}. `, { type: 'reference', text, name: `fn-${label}` }],
  });

  test('link to their notes', () =>
    expect(blocksOf('So.[^1][^why]\n\n[^1]: One\n[^why]: **Two**')).toEqual([
      p('So.', mark('1'), ' ', mark('why')),
      note('1', 'One'),
      note('why', bold('Two')),
    ]));

  test('have no link to a note in another message', () => {
    const chunks = chunksOf(`So[^1] ${'word '.repeat(37)}\n\n[^1]: The first note`, {
      rich_chunk_size: 200,
    });
    expect(chunks[0].blocks[0].text[1]).toEqual({ type: 'superscript', text: '1' });
    expect(chunks[1].blocks).toEqual([note('1', 'The first note')]);
  });
});

describe('limits', () => {
  test('a message stays short of the fold, unless a size is set', () => {
    const sizeWith = (own) => resolveSettings({ telegram: own }).telegram.rich_chunk_size;
    expect([{}, { chunk_size: 4096 }, { chunk_size: 900 }].map(sizeWith)).toEqual([
      7500, 7500, 900,
    ]);
    expect(chunksOf('word '.repeat(1490))).toHaveLength(1);
    expect(chunksOf('word '.repeat(1510))).toHaveLength(2);
  });

  test.each([
    ['rich_chunk_size', 'w0x '.repeat(9000)],
    ['payload_bytes', 'w0x 漢字漢字漢字漢字漢字漢字'.repeat(1500)],
    ['payload_bytes', `\`\`\`\n${lines(1500, () => 'w0x строка строка')}\n\`\`\``],
    ['blocks', lines(600, () => '- w0x')],
    ['blocks', lines(600, () => 'w0x\n')],
    ['entities', '***~~w0x~~*** '.repeat(2500)],
  ])('%s forces a cut at the largest size', (budget, source) => {
    const chunks = chunksOf(source, { rich_chunk_size: 32_768 });
    expect(chunks[0].cut.budget).toBe(budget);
    expect(chunks.flatMap(({ text }) => text.match(WORD))).toEqual(source.match(WORD));
  });

  test('a list goes on with its numbers and its depth', () => {
    const source = `1. a\n${lines(12, (n) => `   - w${n}x ${'word '.repeat(3)}`)}\n2. b`;
    const [, second] = chunksOf(source, { rich_chunk_size: 200 });
    expect(second.blocks).toMatchObject([list(item({ type: 'list' })), list(numbered(2, p('b')))]);
  });
});

describe('any text', () => {
  // prettier-ignore
  const STRUCTURES = [
    '\n- ', '\n  - ', '\n    1. ', '- ', '> ', '\n> ', '\n\n', '\n', '\n  ', '[x] ', '\n---\n', '\n## ', '\n+ ', 'word ', 'two words. ',
    '\n<details><summary>', '</summary>\n', '\n</details>\n', '\n$$\n', '$a + b$', '\\(x\\)', '[^1]', '\n[^1]: ', '[^n]', '\n[^n]: ',
    '\n| a | b |\n|-|-|\n', '| ', '| c | d |\n', '<br>', '\n```\n', '\n```math\n', '\n⎿ ', '**', '`', '[a](https://a.bc)', '\u200b',
  ];
  const nested = fc
    .array(
      fc.tuple(
        fc.array(fc.constantFrom(...STRUCTURES), { minLength: 1, maxLength: 5 }),
        fc.constantFrom(1, 1, 1, 2, 20, 150),
      ),
      { minLength: 1, maxLength: 12, size: 'max' },
    )
    .map((parts) => parts.map(([pieces, times]) => pieces.join('').repeat(times)).join(''));
  const anyText = fc.oneof(soup, replies, nested);
  const sizes = fc.oneof(fc.integer({ min: 200, max: 1000 }), fc.constantFrom(7500, 32_768));
  const anySettings = fc.record({
    rich_chunk_size: sizes,
    tail_window: fc.integer({ min: 200, max: 4096 }),
    max_chunks: fc.constantFrom(0, 0, 1, 3),
    footer: fc.constantFrom('', '{steps} steps', '*'.repeat(200)),
  });

  test('gives chunks, windows and drafts that Telegram takes unchanged', () => {
    const extras = fc.record(
      {
        partial: fc.boolean(),
        note: soup,
        thought: fc.record({ text: soup, durationMs: fc.nat() }),
      },
      { requiredKeys: ['partial'] },
    );
    fc.assert(
      fc.property(anyText, anySettings, extras, (content, own, extra) => {
        const composer = richComposer(own);
        const reply = { content, ...extra };
        const chunks = [
          ...composer.compose(reply).chunks,
          composer.tail(reply),
          composer.thinking(content),
        ];
        for (const { payload, length } of chunks.filter(Boolean)) {
          expect(received(payload).length).toBeLessThanOrEqual(length);
          expect(length).toBeLessThanOrEqual(own.rich_chunk_size);
        }
        received(composer.thinking(content, true).payload, true);
      }),
      runs(40),
    );
  });

  test('shows all that HTML does, in the same order', () => {
    const signs = (texts) => texts.join('').replace(/[\s\p{DI}•─☐☑.)]/gu, '');
    // Tables, formulas and footnotes are what the two show differently.
    const common = fc.oneof(soup, nested).map((text) => text.replace(/[|$^]|\\[([]/g, ''));
    fc.assert(
      fc.property(common, sizes, (content, rich_chunk_size) => {
        const html = formatMessages(content, { platform: 'telegram' });
        expect(signs(chunksOf(content, { rich_chunk_size }).map(({ text }) => text))).toBe(
          signs(html.map((payload) => readBack('telegram', payload).text)),
        );
      }),
      runs(40),
    );
  });

  test('has each word in the chunk whose source holds it, with CRLF too', () => {
    fc.assert(
      fc.property(replies, sizes, fc.boolean(), (reply, rich_chunk_size, isSaved) => {
        const content = isSaved ? `\ufeff${reply.replaceAll('\n', '\r\n')}` : reply;
        for (const { source, text } of chunksOf(content, { rich_chunk_size })) {
          expect(text.match(WORD)).toEqual(content.slice(source.start, source.end).match(WORD));
        }
      }),
      runs(40),
    );
  });

  test('is formatted the same after any series of snapshots as in one piece', () => {
    fc.assert(
      fc.property(snapshotsOf(anyText), anySettings, (snapshots, own) => {
        const formatter = createFormatter(optionsWith(own));
        for (const snapshot of snapshots) {
          const whole = formatMessages(snapshot, { ...optionsWith(own), partial: true });
          expect(formatter.update(snapshot)).toEqual(whole);
        }
      }),
      runs(40),
    );
  });

  test('is valid at every prefix', () => {
    const answer = readFileSync('fixtures/answers/structures.md', 'utf8');
    for (const text of [answer, SAMPLES.find(({ name }) => name === 'unicode.md').text]) {
      const formatter = createFormatter(optionsWith({ rich_chunk_size: 400 }));
      for (let end = 1; end <= text.length; end++) {
        const last = formatter.update(text.slice(0, end)).at(-1);
        expect(last ? received(last).length : 0).toBeLessThanOrEqual(400);
      }
    }
  });
});
