import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runsOf, textOf } from './document.ts';
import { IncrementalParser } from './incremental-parser.ts';
import { nested, runs, snapshotsOf } from './testing/arbitraries.ts';

const options = { toolOutput: 'full', foldsToolOutput: false, canLink: () => true };

test.each([
  ['paragraphs', '', 'One **more** paragraph.\n\n'],
  ['one fence', '```ts\n', 'let a = 1;\n\n'],
  ['one list', '', '- an *item*\n'],
  ['one table', '| a | b |\n|-|-|\n', '| cell | cell |\n'],
  ['one wide table', '| a | b |\n|-|-|\n', `| cell | ${'wide '.repeat(10)}|\n`],
  ['one paragraph of many lines', '', '**Key** value\n'],
  ['one line', '', 'A **long** line goes on. '],
  ['one line of Chinese', '', '这句话很长，没有空格。'],
  ['a line with an open style', 'An *open ', '**long** line goes on. '],
  ['lines with many open styles', '', 'Take _p and ~~q\n'],
  ['a line with an open backtick', 'The ` key ', 'and **more** words ', 3000],
  ['a line with an open bracket', 'In [0, 1) ', 'and [a](/b) words ', 3000],
  ['open details', '<details>\n\n', 'One **more** paragraph.\n\n'],
  ['a line of breaks', '', 'A **long** line goes on and on. '.repeat(5) + '<br>'],
  ['a list of signs', '', '- old\n+ new\n'],
  ['glued fences', '', 'Run: ```sh\nls```\n\nThat lists them.\n\n'],
  ['text after a link definition', '[a]\n\n[a]: /b\n\n', 'One [a] paragraph.\n\n'],
  ['text with many link definitions', '', 'See [a#].\n\n[a#]: /b\n\n'],
  ['a quote of many lines', '', '> Some **words** here\n'],
  ['a quote of many paragraphs', '', '> Some **words** here\n>\n'],
  ['a quote of one line', '> ', 'A **long** line goes on. '],
  ['a quote without its later markers', '> ', 'Some **words** here\n'],
  ['a list under one item', '1. Steps\n', '   - an *item*\n'],
  ['a list deep in a quote', '> - a\n>   1. b\n', '>      - an *item*\n'],
  ['one long item', '- Label — ', 'a **long** line goes on. '],
  ['a fence in an item', '1. Run:\n   ```sh\n', '   echo #\n'],
  ['a fence whose rows lie further out', '  ```sh\n', 'echo #\n'],
  ['a table in a quote', '> | a | b |\n> |-|-|\n', '> | cell | cell |\n'],
  ['one line of code', '```json\n', '{"id":#},'],
  ['indented code', '', '    let a = 1;\n'],
  ["a tool's result", '⎿ Read\n', '    line #\n'],
  ["one line of a tool's result", '⎿ ', '{"id":#},'],
  ["a session at Python's prompt", '', '>>> a = #\n'],
  ['one word', '', 'QUJD+/#'],
  ['a line of code spans', '', '`a#` '],
  ['a line with pipes', '', 'one | two '],
  ['lines that start with a link', '', '[a](/b#)\n'],
  ['lines of a log', '', '[INFO]: started job #\n'],
  ['indented lines', 'Tree\n', '  └ file#\n'],
])('in %s, only the end is read again as it grows', (_, head, piece, most = 900) => {
  const pieces = Array.from({ length: 6000 / piece.length }, (_, n) => piece.replaceAll('#', n));
  const text = head + pieces.join('');
  const parser = new IncrementalParser(options);
  for (let end = 37; end < text.length; end += 37) {
    const { lines, changed } = parser.read({ content: text.slice(0, end), partial: true });
    const reread = lines[changed.line]?.spans[changed.span]?.start ?? end;
    expect(end - reread).toBeLessThan(most);
  }
  const shown = ({ lines }) =>
    lines.map(({ breaks, spans }) => [breaks, spans.map((span) => span.text).join('')]);
  const whole = { content: text, partial: false };
  expect(shown(parser.read(whole))).toEqual(shown(new IncrementalParser(options).read(whole)));
});

const RICH = { nesting: true, tableColumns: 20, math: true, footnotes: true };

test.each(['$x^#$ ', '$$a_#$$, ', '\\(a+#\\) ', '\\[a=#\\] ', '[^#]', '[^#] '])(
  'in a paragraph of nothing but %j, only the end is read again as it grows',
  (piece) => {
    const text = `See ${Array.from({ length: 600 }, (_, n) => piece.replace('#', n)).join('')}`;
    const parser = new IncrementalParser({ ...options, draws: RICH });
    for (let end = 37; end < text.length; end += 37) {
      const { lines, changed } = parser.read({ content: text.slice(0, end), partial: true });
      expect(end - (lines[changed.line]?.spans[changed.span]?.start ?? end)).toBeLessThan(900);
    }
  },
);

test('formulas and marks among other markup read as they do afresh', () => {
  const piece = fc.constantFrom(
    '$x^2$ ',
    '$$a$$ ',
    '\\(a\\) ',
    '\\[a=b\\] ',
    '[^1]',
    '[^1][^b]',
    '$5 ',
  );
  const noise = fc.constantFrom(
    ...'$\\*_`[]()^/ \n'.split(''),
    '$$',
    '\\d',
    '\\)',
    '\\]',
    '(/a)',
    ': ',
    '**',
  );
  const stretch = fc.tuple(piece, fc.integer({ min: 1, max: 150 }), noise, noise);
  const texts = fc
    .array(stretch, { minLength: 4, maxLength: 8 })
    .map((all) => `See ${all.map(([own, times, a, b]) => own.repeat(times) + a + b).join('')}`);
  const shown = (parser, content) =>
    JSON.stringify(
      parser
        .read({ content, partial: true })
        .lines.map(({ spans }) =>
          runsOf(spans).map(({ text, style, href }) => [text, style, href]),
        ),
    );
  fc.assert(
    fc.property(snapshotsOf(texts), fc.constantFrom(undefined, RICH), (snapshots, draws) => {
      const create = () => new IncrementalParser({ ...options, draws });
      const parser = create();
      for (const content of snapshots)
        expect(shown(parser, content)).toBe(shown(create(), content));
    }),
    runs(20),
  );
});

const FAR = 'some words here '.repeat(200);

test.each([
  ['a style closes', `a **b ${FAR}c** d`],
  ['one star of three closes', `a ***b** ${FAR}中*文 d`],
  ['a style never closes', `a *b ${FAR}\n\nc`],
  ['a code span closes', `a \`b *c* ${FAR}d\` e`],
  ['the outer of two brackets closes', `a [b [c ${FAR}] ${FAR}](/d) e`],
  ["a link's title closes", `a [b](/c "${FAR}") d`],
  [
    'a definition arrives',
    `a [b]\n\n${FAR}\n\n[b]: https://a.com/a/target/that/takes/several/steps/to/arrive`,
  ],
  ['a plus follows minuses', `${'- some words\n'.repeat(300)}+ ${'b '.repeat(20)}\n+ c`],
  [
    'a fence proves not to be closed',
    `\`\`\`\na\`\`\`\n\n${FAR}\n\nb\n\`\`\`\n\n${'c '.repeat(20)}`,
  ],
  ['a definition is used', `[b]: /c\n\n${FAR}\n\n${FAR}[b] d`],
  ["a definition's title closes", `[b] c\n\n[b]: /c\n"d\ne\nf ${FAR}"\n\ng`],
])('text far back is read again when %s, and when that is undone', (_, text) => {
  const shown = (parser, end) =>
    parser
      .read({ content: text.slice(0, end), partial: true })
      .lines.map(({ breaks, marker, code, spans }) => [
        breaks,
        marker,
        code?.start,
        runsOf(spans).map(({ text, style, href }) => style + text + href),
      ]);
  const parser = new IncrementalParser(options);
  const ends = [1000, 3000, ...[60, 30, 9, 0, 9, 60].map((left) => text.length - left), 2000];
  for (const end of ends)
    expect(shown(parser, end)).toEqual(shown(new IncrementalParser(options), end));
});

test('long blocks in quotes and items read as they do afresh, after any series of snapshots', () => {
  const shown = ({ lines, toolResults }) => [
    toolResults,
    lines.map(({ spans, ...line }) => ({
      ...line,
      code: line.code?.start,
      runs: runsOf(spans).map(({ text, style, href }) => [text, style, href]),
      end: spans.at(-1).end,
    })),
  ];
  const anyOptions = fc.record({
    toolOutput: fc.constantFrom('full', 'full', 'off'),
    foldsToolOutput: fc.boolean(),
    draws: fc.constantFrom(undefined, { nesting: true, tableColumns: 20, math: true }),
  });
  fc.assert(
    fc.property(snapshotsOf(nested), anyOptions, (snapshots, own) => {
      const create = () => new IncrementalParser({ ...options, ...own });
      const parser = create();
      for (const content of snapshots) {
        const input = { content, partial: content.length % 5 > 0 };
        expect(JSON.stringify(shown(parser.read(input)))).toBe(
          JSON.stringify(shown(create().read(input))),
        );
      }
    }),
    runs(40),
  );
});

const hrefsOf = ({ lines }) =>
  lines.flatMap(({ spans }) => spans.flatMap(({ href }) => (href ? [href] : [])));

test.each([
  ['last', (links, definitions) => links + definitions],
  ['first', (links, definitions) => definitions + links],
])('with definitions %s, a long reply is not read again for each link', (_, join) => {
  const each = (piece) => Array.from({ length: 1000 }, (_, n) => piece(n)).join('');
  const content = join(
    each((n) => `See [page ${n}][p${n}] for more.\n\n`),
    `${each((n) => `[p${n}]: https://example.com/${n}\n`)}\n`,
  );
  const parser = new IncrementalParser(options);
  let rewritten = 0;
  for (let end = 100; end < content.length; end += 100) {
    const { lines, changed } = parser.read({ content: content.slice(0, end), partial: true });
    rewritten += lines.length - changed.line;
  }
  expect(rewritten).toBeLessThan(5000);
  const whole = parser.read({ content, partial: false });
  expect(whole.lines).toHaveLength(1000);
  expect(hrefsOf(whole)).toEqual(
    each((n) => `https://example.com/${n} `)
      .trim()
      .split(' '),
  );
});

test('a long reply links to a near definition at once, and to a far one when it ends', () => {
  const content = `[far]\n\n${FAR.repeat(3)}\n\n[near]\n\n[far]: /f\n[near]: /n\n[unused]: /u\n\nEnd`;
  const parser = new IncrementalParser(options);
  const read = (partial, hasStopped) => {
    const document = parser.read({ content, partial, hasStopped });
    return [hrefsOf(document), document.lines.at(-2).spans[0].text];
  };
  expect(read(true)).toEqual([['/n'], 'near']);
  expect(read(false)).toEqual([['/f', '/n'], '[unused]: /u']);
  expect(read(true)).toEqual([['/n'], 'near']);
  expect(read(true, true)).toEqual(read(false));
});

test.each([
  ['a definition that is used often', (url) => `${'[a] '.repeat(500)}\n\n[a]: ${url}`],
  ['a label of many lines', (url) => `[${'a\n'.repeat(500)}a](${url})`],
  ["a table's heading", (url) => `|[a](${url})|b|\n|-|-|\n${'|a|b|\n'.repeat(500)}`],
])('%s repeats a long target only in proportion to the reply', (_, make) => {
  const url = `https://example.com/${'x'.repeat(2000)}`;
  const content = make(url);
  for (const canLink of [() => true, () => false]) {
    const { lines } = new IncrementalParser({ ...options, canLink }).read({
      content,
      partial: false,
    });
    const all = lines.flatMap(({ spans }) => spans.map(({ text, href }) => text + href)).join('');
    expect(all).toContain(url);
    expect(all.length).toBeLessThan(5 * content.length);
  }
});

test('lines start in order, and each word is placed where it stands in the source', () => {
  const content = [
    '<details><summary>w1 <b>w2</b></summary>w3</details>',
    '> [!NOTE] w4<br>w5',
    '  w6 \x1b[1mw7\n    w8 <https://a.com/w9> [w10](/w11)',
    'w12: ```sh\n\x1b[1mw13```',
    'w14 | A | B |\n|-|-|\n| w15 | w16<br>w17 |',
  ]
    .join('\n\n')
    .replaceAll('\n', '\r\n');
  const parser = new IncrementalParser({ ...options, canLink: () => false });
  const { lines } = parser.read({ content, partial: false });
  const starts = lines.map(({ start }) => start);
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  const places = ({ text, start }) =>
    Array.from(text.matchAll(/w\d+/g), ({ 0: word, index }) => [word, start + index]);
  expect(lines.flatMap(({ spans }) => spans.flatMap(places))).toEqual(
    places({ text: content, start: 0 }),
  );
});

test('a tool call that no longer waits is read again', () => {
  const parser = new IncrementalParser({ ...options, toolOutput: 'off' });
  const count = (waiting) => {
    const toolRanges = [{ kind: 'call', start: 0, end: 3, waiting }];
    return parser.read({ content: 'Run\n\nDone', partial: true, toolRanges }).lines.length;
  };
  expect([count(true), count(false)]).toEqual([2, 1]);
});

test.each(['● **Ask**', '● Bash(ls *.ts)'])(
  'a call that waits shows though tools are off: %s',
  (call) => {
    const toolRanges = [{ kind: 'call', start: 5, end: 5 + call.length, waiting: true }];
    const content = `Hi.\n\n${call}\n\n● **Other**`;
    const parser = new IncrementalParser({ ...options, toolOutput: 'off' });
    const { lines } = parser.read({ content, partial: false, toolRanges });
    expect(lines.map(({ spans }) => textOf(spans))).toEqual(['Hi.', call.replaceAll('**', '')]);
  },
);

test.each([
  ['```md\na\n- [x', '- [x'],
  ['1. Run:\n   ```\n   a\n   ###', '###'],
  ['```\nping <@12', 'ping <@12'],
  ['```\na <br', 'a <br'],
  ['```\na\n``', 'a'],
  ['```\na\ud83d', 'a'],
  ['```\na\n```\n- [x', 'a'],
  ['a\n\n~~~', 'a'],
])('a reply that broke off holds back markup, but no code: %j', (content, last) => {
  const parser = new IncrementalParser(options);
  parser.read({ content, partial: true });
  const { lines } = parser.read({ content, partial: true, hasStopped: true });
  expect(textOf(lines.at(-1).spans)).toBe(last);
});

test('a text too long to parse at once reads the same as when it arrives in small steps', () => {
  const rows = Array.from({ length: 1500 }, (_, n) => `| ${n * n} | b |\n`).join('');
  const content = `${'A **long** line. '.repeat(6000)}\n\n| a | b |\n|-|-|\n${rows}\n${'- *item*\n'.repeat(3000)}`;
  const shown = ({ lines }) =>
    lines.map(({ start, breaks, spans }) => [
      start,
      breaks,
      runsOf(spans).map(({ text, style }) => style + text),
    ]);
  const parser = new IncrementalParser(options);
  for (let end = 0; end < content.length; end += 9000)
    parser.read({ content: content.slice(0, end), partial: true });
  const whole = { content, partial: false };
  expect(shown(new IncrementalParser(options).read(whole))).toEqual(shown(parser.read(whole)));
});
