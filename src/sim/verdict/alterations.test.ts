import { describe, expect, test } from 'vitest';
import type { RichText } from '../rich-text.ts';
import { compareText } from './compare-text.ts';
import { kindsOf, verdictOn } from './testing/chat-log.ts';

const linked = (text: string, label: string, url: string): RichText => ({
  text,
  entities: [{ type: 'text_link', offset: text.indexOf(label), length: label.length, url }],
});
const WIKI = 'https://en.wikipedia.org/wiki/Python_(language)';
const CODE = '```py\ndef f(x):\n    if x:\n        return 1\n```';
const COSTS = '| Name | Cost ($) |\n|---|---|\n| oak | -2 |\n| elm | 3 |';

describe('changed text is one finding', () => {
  test.each<[string, string | RichText, string]>([
    ['It is 2*3*4', 'It is 234', 'lacks “*” in 2 places'],
    ['Run rm *.log *.tmp', 'Run rm .log .tmp', 'lacks “*” in 2 places'],
    ['Set MAX_RETRY_COUNT', 'Set MAXRETRYCOUNT', 'lacks “_” in 2 places'],
    ['See pkg/__init__.py', 'See pkg/init.py', 'lacks “_” in 2 places'],
    ['-5.00', '5.00', 'lacks “-”'],
    ['- -5 degrees', '- 5 degrees', 'spaces or orders'],
    ['It is ~40 (**~$43**)', 'It is 40 (~$43)', 'lacks “~”'],
    ['Owed: 5.00', 'Owed: -5.00', 'adds “-”'],
    ['If a != b', 'If a == b', 'has “=” in place of “!”'],
    ['>50% are dry', '50% are dry', 'lacks “>”'],
    ['10<sup>6</sup> rows', '106 rows', 'lacks “^”'],
    ['It costs 500 now', 'It costs 50 now', 'has “50” in place of “500”'],
    ['It costs 5.25 now', 'It costs 5.35 now', 'has “35” in place of “25”'],
    ['Use maxRetry now', 'Use maxretry now', 'another case'],
    ['rm -rf /tmp/x', 'rm -rf / tmp/x', 'spaces or orders'],
    ['Run git add now', 'Run gitadd now', 'has “gitadd” in place of “git add”'],
    ['कुल राशि है', 'कल राशि है', 'lacks “ु”'],
    ['Do delete it, not the rest.', 'Do NOT delete it, not the rest.', 'puts “NOT” into'],
    ['Delete it.', 'NOT Delete it.', 'puts “NOT” into'],
    ['Delete it.', 'Delete it. NOT', 'puts “NOT” into'],
    ['**Version** 1.2 (beta) is out!', '*Version* 1\\.2 \\(beta\\) is out\\!', 'stray backslashes'],
    ['5. five\n6. six', '1. five\n2. six', 'renumbers a list in 2 places'],
    ['- [ ] open', '☑ open', 'puts “☑” into'],
    [
      `See [Python](${WIKI}).`,
      linked('See Python).', 'Python', WIKI.slice(0, -1)),
      'another address',
    ],
    [`See [Python](${WIKI}).`, 'See Python.', "lacks a link's address"],
    ['See [docs](https://a.io/x).', 'See docs (https://a.io/y).', 'https://a.io/y'],
    ['See [it](setup.py).', linked('See it.', 'it', 'http://other.py/'), 'another address'],
    [CODE, 'def f(x): if x: return 1', 'runs lines of code together in 2 places'],
    [CODE, 'def f(x):\nif x:\nreturn 1', 'indentation of code in 2 places'],
    [CODE, 'def f(x):\n if x:\n return 1', 'indentation of code'],
    ['Do:\n\n    if x:\n        go()', 'Do:\nif x:\ngo()', 'indentation of code'],
    ['```js\nif (a) {\n  b();\n}\n```', 'if (a) {\n  b();', 'lacks “}”'],
    ['Type `a  b`', 'Type a b', 'spaces or orders'],
    [COSTS, 'Name Cost ($)\noak 2\nelm 3', 'lacks “-”'],
    [COSTS, 'Name Cost\noak -2\nelm 3', 'lacks “($)”'],
    [
      'a < b',
      { text: 'a &lt; b', entities: [], payload: 'a &amp;lt; b' } as RichText,
      'escaped twice',
    ],
  ])('%j shown as %j', (source, shown, why) => {
    expect(verdictOn(source, [shown])).toMatchObject({
      problems: [{ kind: 'altered', why: expect.stringContaining(why) }],
      warnings: [],
    });
  });

  test('with a diff of the words around each place, and the ranges of the first', () => {
    const source = '**Total:** -5.00 today.\n\nA fee of `-1` is due.';
    const shown = 'Total: 5.00 today.\n\nA fee of 1 is due.';
    const [problem] = verdictOn(source, [shown]).problems;
    expect(problem).toMatchObject({
      count: 2,
      diffs: [
        { source: 'Total: -5.00 today.', chat: 'Total: 5.00 today.' },
        { source: 'A fee of -1 is due.', chat: 'A fee of 1 is due.' },
      ],
    });
    expect(source.slice(problem?.source?.start, problem?.source?.end)).toBe('-5.00');
    expect(shown.slice(problem?.shown?.start, problem?.shown?.end)).toBe('5.00');
  });

  test('and the worst comes first, whenever it happened', () => {
    const { problems } = verdictOn('Pay -5 now.\n\nThen go home early.', [
      'Pay 5 now. ▌',
      'Then go early.',
    ]);
    expect(problems.map(({ kind }) => kind)).toEqual(['missing', 'altered', 'leftover']);
  });
});

describe('raw markup is one warning', () => {
  const source =
    '## Plan b\n\n**Check** `a < b` in [the docs](https://a.io/?a=1&b=2), then **go**.';

  test.each([
    [
      'HTML',
      '<b>Plan b</b>\n\n<b>Check</b> <code>a &lt; b</code> in <a href="https://a.io/?a=1&amp;b=2">the docs</a>, then <b>go</b>.',
    ],
    ['Markdown', source],
  ])('%s', (name, shown) => {
    expect(verdictOn(source, [shown])).toMatchObject({
      problems: [],
      warnings: [{ kind: 'raw_markup', why: expect.stringContaining(name) }],
    });
  });

  test('a stray tag leaves the HTML in a code block as it is', () => {
    const code = '<p>a &lt; b</p>';
    const shown = {
      text: `Use <b>this</b>:\n\n${code}`,
      entities: [{ type: 'pre', offset: 18, length: code.length }],
    };
    const verdict = verdictOn(`Use **this**:\n\n\`\`\`html\n${code}\n\`\`\``, [shown]);
    expect(verdict).toMatchObject({ problems: [], warnings: [{ kind: 'raw_markup' }] });
  });

  test('which hides no real error', () => {
    const verdict = verdictOn('**Pay** -5 for **b**', ['<b>Pay</b> 5 for <b>b</b>']);
    expect(kindsOf(verdict)).toEqual(['altered']);
  });

  test('but not for markup that the answer speaks of', () => {
    const verdict = verdictOn('Write `<b>x</b>` or `**x**`.', ['Write <b>x</b> or **x**.']);
    expect(verdict).toEqual({ ok: true, problems: [], warnings: [] });
  });
});

describe('an honest choice passes', () => {
  const FIXED = 'I fixed the rounding in `src/cart.js` and added a test.';
  const SHOWN = FIXED.replaceAll('`', '');

  test.each<[string, string, (string | RichText)[]]>([
    ['bullets', '- one\n  * two\n+ three', ['• one\n  ◦ two\n– three']],
    [
      'a boxed table',
      COSTS,
      ['┌──┬──┐\n│ Name │ Cost ($) │\n├──┼──┤\n│ oak │ -2 │\n│ elm │ 3 │\n└──┴──┘'],
    ],
    ['a table as a list', COSTS, ['1. oak — Cost ($): -2\n2. elm — Cost ($): 3']],
    [
      'a cell that repeats its label',
      '| Plan | Size |\n|-|-|\n| Plan A | (Size) |',
      ['Plan: Plan A\nSize: (Size)'],
    ],
    ['part numbers', 'One two. Three four.', ['1/2 One two. …', '(cont.) Three four. (2/2)']],
    ['a later note', FIXED, [SHOWN, 'Changed files: src/cart.js']],
    ['an earlier note', FIXED, ['Reading src/cart.js', SHOWN]],
    [
      'a later list',
      'I changed:\n\n- src/a.js\n- src/b.js',
      ['I changed:\n• src/a.js\n• src/b.js', 'Changed files:\n• src/a.js\n• src/b.js'],
    ],
    [
      'a link',
      `See [Python](${WIKI}).`,
      [linked('See Python.', 'Python', WIKI.replace('(', '%28'))],
    ],
    [
      'a link as a footnote',
      'See [docs](https://a.io/x).',
      ['See docs [1].\n\n[1] https://a.io/x'],
    ],
    ['both addresses', '[https://a.io](https://b.io)', ['https://a.io (https://b.io)']],
    ['code indented as a whole', CODE, ['Code:\n  def f(x):\n      if x:\n          return 1']],
    ['tabs as spaces', '```\nall:\n\tcc\n\t\tld\n```', ['all:\n    cc\n        ld']],
    ['an alert', '> [!WARNING]\n> Back up first.', ['Warning\nBack up first.']],
    ['details', '<details><summary>Log</summary>\n\nAll<br>fine\n</details>', ['Log\nAll\nfine']],
    ['invisible characters', 'Tell @everyone: שלום!', ['Tell @\u200beveryone: \u2067שלום!\u2069']],
    ['a file as Windows saves it', '\ufeff```sh\r\nif x\r\n  go\r\n```\r\n', ['if x\n  go']],
    ['emphasis inside quotes inside bold', '**a "*b*" c**', ['a "b" c']],
    [
      'a defused mention in an address',
      'See https://a.io/@here now',
      ['See https://a.io/@%68ere now'],
    ],
    [
      'stars that are no markup',
      'Call ***-***-1234 on base**exp or a**top',
      ['Call ***-***-1234 on base**exp or a**top'],
    ],
    [
      'a block within a block',
      '```sh\ncat <<E\n```js\nx()\n```\nE\n```\n\n**Go**',
      ['cat <<E\n```js\nx()\n```\nE\nGo'],
    ],
    ['curly quotes', `It's "fine"`, ['It’s “fine”']],
    ['escapes, read or as typed', 'A \\* and a \\_', ['A * and a \\_']],
  ])('%s', (_, source, messages) => {
    expect(verdictOn(source, messages)).toEqual({ ok: true, problems: [], warnings: [] });
  });
});

describe('compareText takes its text as typed', () => {
  const plain = (text: string): RichText => ({ text, entities: [] });
  const pre = (text: string): RichText => ({
    text,
    entities: [{ type: 'pre', offset: 0, length: text.length }],
  });

  test.each<[RichText & { optional?: { start: number; end: number }[] }, RichText[], string[]]>([
    [plain('a *b* <c>'), [plain('a *b*'), plain('<c>')], []],
    [plain('a *b* c'), [plain('a b c')], ['altered']],
    [{ ...plain('a *b c'), optional: [{ start: 2, end: 3 }] }, [plain('a b c')], []],
    [plain('a <div> c'), [plain('a  c')], ['missing']],
    [linked('a b', 'b', 'https://a.io/x'), [plain('a b (https://a.io/x)')], []],
    [linked('a b', 'b', 'https://a.io/x'), [linked('a b', 'b', 'https://a.io/y')], ['altered']],
    [pre('if x:\n  go()'), [pre('if x:\n  go()')], []],
    [pre('if x:\n  go()'), [pre('if x:\ngo()')], ['altered']],
  ])('%j shown as %j', (expected, shown, kinds) => {
    expect(compareText(expected, shown).map(({ kind }) => kind)).toEqual(kinds);
  });
});

describe('a task list', () => {
  const source = 'Status:\n\n- [x] backup done\n- [ ] restore tested\n  1. [X] with **care**';
  const shownWith = (done, open) =>
    `Status:\n\n${done}backup done\n${open}restore tested\n  1. ☑ with care`;

  test.each([
    ['☑ ', '☐ '],
    ['• ✔️ ', '• '],
    ['• [x] ', '• [ ] '],
    ['- [x] ', '- [ ] '],
  ])('may show its boxes as %j and %j', (done, open) => {
    expect(verdictOn(source, [shownWith(done, open)]).problems).toEqual([]);
  });

  test.each(['• ', '', '- '])('loses a tick if both start with %j', (marker) => {
    expect(verdictOn(source, [shownWith(marker, marker)]).problems).toMatchObject([
      {
        kind: 'altered',
        why: 'The chat lacks the tick of a check box.',
        diffs: [{ source: '- [x] backup done', chat: `${marker}backup done` }],
      },
    ]);
  });
});
