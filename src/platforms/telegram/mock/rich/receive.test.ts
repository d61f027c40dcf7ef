import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { LayoutBlock } from '../../../../sim/rich-text.ts';
import { FIRST_ID, harness, telegram } from '../../../../sim/world/testing/harness.ts';
import { readRich, receiveRichMessage } from './receive.ts';

const receive = (message: object, isDraft = false) =>
  receiveRichMessage({ json: JSON.stringify(message), isDraft });
const blocksOf = (message: object) => receive(message).returned.blocks;
const paragraph = (text: unknown) => ({ type: 'paragraph', text });
const times = <Item>(count: number, item: Item) => Array.from({ length: count }, () => item);
const nested = (levels: number): unknown =>
  levels === 0 ? 'x' : { type: 'bold', text: nested(levels - 1) };

describe('the methods', () => {
  it('answer with blocks, and keep the id from plain to rich and back', async () => {
    const { call, log } = harness('telegram');
    await call(telegram('sendMessage', { text: 'Hi' }));
    const edit = (body: object) =>
      call(telegram('editMessageText', { message_id: FIRST_ID, ...body }));
    const rich = await edit({ rich_message: { markdown: '# Hi' } });
    expect(rich?.body).toMatchObject({
      result: {
        message_id: FIRST_ID,
        rich_message: { blocks: [{ type: 'heading', size: 1, text: 'Hi' }] },
      },
    });
    expect(rich?.body).not.toHaveProperty('result.text');
    await edit({ rich_message: '{"html": "<h1>Hi</h1>"}' });
    await edit({ rich_message: { markdown: '## Hi' } });
    await edit({ text: 'Hi' });
    expect(log.calls.map(({ error }) => error?.slice(13, 36))).toEqual([
      undefined,
      undefined,
      'message is not modified',
      undefined,
      undefined,
    ]);
    expect(log.calls[1]).toMatchObject({
      payload: '{"markdown":"# Hi"}',
      jsonField: 'rich_message',
    });
    expect(log.changes.at(-1)).not.toHaveProperty('content.blocks');
  });

  it('take thinking only in a draft, which needs an id', async () => {
    const { call, log } = harness('telegram');
    const rich_message = { html: '<tg-thinking>Hm</tg-thinking>' };
    await call(telegram('sendRichMessageDraft', { rich_message, draft_id: 1 }));
    await call(telegram('sendRichMessageDraft', { rich_message, draft_id: 0 }));
    await call(telegram('sendRichMessage', { rich_message }));
    expect(log.calls.map(({ error }) => error)).toEqual([
      undefined,
      'Bad Request: RANDOM_ID_INVALID',
      'Bad Request: RICH_MESSAGE_BLOCK_UNSUPPORTED',
    ]);
    expect(log.changes).toMatchObject([
      { kind: 'draft', content: { text: 'Hm', blocks: [{ type: 'thinking' }] } },
    ]);
  });
});

describe('a limit', () => {
  it.each<[string, number, (size: number) => object]>([
    [
      'TEXT_TOO_LONG',
      32_768,
      (size) => ({ blocks: [paragraph('я'.repeat(16_000)), paragraph('a'.repeat(size - 16_000))] }),
    ],
    ['BLOCKS_TOO_MANY', 500, (size) => ({ blocks: times(size, paragraph('a')) })],
    ['BLOCKS_TOO_MANY', 499, (size) => ({ html: `<ul>${'<li>a</li>'.repeat(size)}</ul>` })],
    [
      'BLOCKS_TOO_MANY',
      499,
      (size) => ({ blocks: [{ type: 'table', cells: times(size, [{ text: 'a' }, {}]) }] }),
    ],
    ['DEPTH_INVALID', 15, (size) => ({ blocks: [paragraph(nested(size))] })],
    ['DEPTH_INVALID', 15, (size) => ({ markdown: `${'> '.repeat(size)}a` })],
    [
      'TABLE_COLS_TOO_MANY',
      20,
      (size) => ({ html: `<table><tr><td colspan="${size - 1}">a<td>b</table>` }),
    ],
    ['MEDIA_TOO_MANY', 50, (size) => ({ markdown: '![](https://t.me/a.png)\n\n'.repeat(size) })],
    ['TOO_LARGE', 5850, (size) => ({ blocks: [paragraph(times(size, nested(1)))] })],
  ])('gives %s past %i', (words, most, message) => {
    expect(receive(message(most)).faults).toEqual([]);
    expect(receive(message(most + 1)).faults[0]?.error).toBe(`Bad Request: RICH_MESSAGE_${words}`);
  });

  it.each([
    [1, 100_000, 'TABLE_COLS_TOO_MANY'],
    [5000, 20, 'BLOCKS_TOO_MANY'],
  ])('does not read all of %i rows of %i cells', (rows, columns, words) => {
    const cells = times(rows, times(columns, { text: 'a' }));
    const { faults, message } = receive({ blocks: [{ type: 'table', cells }] });
    expect(faults[0]?.error).toBe(`Bad Request: RICH_MESSAGE_${words}`);
    expect(message.length).toBeLessThan(30_000);
  });

  it.each([{ markdown: 'я'.repeat(18_000) }, { blocks: [paragraph('я'.repeat(18_000))] }])(
    'cuts a long string without an error',
    (message) => {
      expect(receive(message)).toMatchObject({
        faults: [],
        message: { length: 17_498 },
        changes: [{ kind: 'cut', range: { start: 17_498 } }],
      });
    },
  );
});

it.each<[object, string]>([
  [{}, 'rich message must be non-empty'],
  [{ markdown: '' }, 'MARKDOWN_INVALID'],
  [{ blocks: [], markdown: 'a' }, 'RICH_MESSAGE_EMPTY'],
  [{ markdown: '---' }, 'RICH_MESSAGE_EMPTY'],
  [{ html: '<h1></h1>' }, 'CONTENT_REQUIRED'],
  [{ blocks: [{ type: 'details', summary: 'a', blocks: [] }] }, 'CONTENT_REQUIRED'],
  [{ blocks: [{ type: 'list', items: [] }] }, 'list must be non-empty'],
  [
    {
      blocks: [
        {
          type: 'list',
          items: [{ blocks: [paragraph('a')], type: '1' }, { blocks: [paragraph('b')] }],
        },
      ],
    },
    'either ordered or unordered',
  ],
  [{ blocks: [{ type: 'x' }] }, 'can\'t parse InputRichBlock: type "x" is unsupported'],
  [{ blocks: [{ type: 'expandable_blockquote', text: 'a' }] }, 'Field "blocks"'],
  [{ markdown: '[a](/home/me/a.ts)' }, 'RICH_MESSAGE_URL_INVALID'],
  [{ markdown: '[a](mailto:root@host)' }, 'EMAIL_INVALID'],
  [{ markdown: 'See ![a](out/plot.png).' }, 'PHOTO_URL_INVALID'],
  [{ markdown: '![a](http://localhost:3000/a.png)' }, 'PHOTO_NO_MEDIA_FOUND'],
])('refuses %j', (message, words) => {
  expect(receive(message).faults[0]?.error).toContain(words);
});

describe('Markdown', () => {
  it.each([
    ['one\ntwo  \nthree\\\nfour', 'one two\nthree\nfour'],
    ['```\n\tx &lt;\n```', ' x &lt;'],
    ['#tag', 'tag'],
    ['a__b__c a==b==c a||b||c 2*3*4 a_b_c H~2~O', 'abc abc abc 234 a_b_c H~2~O'],
    ['Vec<String> \\<x> &lt;y> &rarr; &copy;', 'Vec \\ <y> &rarr; ©'],
    ['a <script>b</script> c', 'a  c'],
    ['$5 to $10', '$5 to $10'],
    ['$HOME/$USER', 'HOME/USER'],
    ['$5 or \\$6', '5 or \\6'],
    ['\\$5 or \\$6', '$5 or $6'],
    ['| a | b |\n|-|-|\n| 1 || 2 | 3 |\n| 4 |', 'a | b\n1 | 2\n4 | '],
    ['3. a\n1. b\n   - [x] c\n   - [ ] d', '3. a\n4. b\n  ☑ c\n  ☐ d'],
    ['[^n]: Note.\n\nText[^n].', 'Text1.\n\n1. Note. ↩'],
    ['<details><summary>**a**</summary>\n- b\n</details>\n\n<p>**c**</p>', 'a\n• b\n\n**c**'],
  ])('shows %j as %j', (markdown, text) => {
    expect(receive({ markdown })).toMatchObject({ faults: [], message: { text } });
  });

  it('lifts code out of styles, and finds links', () => {
    expect(blocksOf({ markdown: '**a `b`** [c](https://t.me?a&amp;b) @durov' })).toEqual([
      paragraph([
        { type: 'bold', text: 'a ' },
        { type: 'code', text: 'b' },
        ' ',
        { type: 'url', text: 'c', url: 'https://t.me/?a&amp;b' },
        ' ',
        { type: 'mention', text: '@durov', username: 'durov' },
      ]),
    ]);
    expect(blocksOf({ markdown: '@durov', skip_entity_detection: true })).toEqual([
      paragraph('@durov'),
    ]);
  });

  it.each(['$$a$$', '$$\na\n$$', '```math\na\n```', '<tg-math-block>a</tg-math-block>'])(
    'takes %j for a block of math',
    (markdown) => {
      expect(blocksOf({ markdown })).toEqual([
        { type: 'mathematical_expression', expression: 'a' },
      ]);
    },
  );

  it('accepts every prefix of an answer as a draft', () => {
    const answer =
      '# T\n\n- [x] a[^1]\n\n| a |\n|---|\n| $b$ |\n\n<details>\n<summary>s</summary>\n\n```js\nx\n```\n\n</details>\n\n[^1]: n';
    const refused = Array.from(answer, (_, at) => answer.slice(0, at + 1)).filter(
      (markdown) => receive({ markdown }, true).faults.length > 0,
    );
    expect(refused).toEqual([]);
  });
});

it('reads HTML', () => {
  const html =
    'a\nb<br>c<ol start="3" type="i" reversed><li>d<li>e</ol><a href="https://t.me/a b">f</a><table><tr><th>g</th></tr></table>';
  const { message, changes, returned } = receive({ html });
  expect(message.text).toBe('a b\nc\n\niii. d\nii. e\n\nf\n\ng');
  expect(changes.map(({ kind, range }) => [kind, html.slice(range?.start, range?.end)])).toEqual([
    ['line_joined', '\n'],
    ['dropped_link', '<a href="https://t.me/a b">'],
  ]);
  expect(returned.blocks.at(-1)).toEqual({
    type: 'table',
    cells: [[{ text: 'g', is_header: true, align: 'center', valign: 'middle' }]],
  });
});

it('finds the text of blocks in their JSON', () => {
  const json = JSON.stringify({
    blocks: [{ type: 'list', items: [{ blocks: [paragraph(['list "a', nested(1)])] }] }],
  });
  const { message, sourceRange } = readRich(json);
  expect(message.text).toBe('• list "ax');
  const { start, end } = sourceRange({ start: 2, end: 9 });
  expect(json.slice(start, end)).toBe('list \\"a');
});

it('keeps every block inside the text and its parent, whatever it is given', () => {
  const piece = fc.constantFrom(
    ...'a| |\n|\n\n|**|__|==|$|$$|`|```|#|- |1. |> |[|](https://t.me)|![|[^1]|[^1]: |&lt;|\\|\t|😀|<b>|</b>|<p>|<li>|<ul>|<td>|<tr>|<table>|<details>|</details>|<summary>|<pre>|<img src="https://t.me/a">|<x>'.split(
      '|',
    ),
    '|',
    '|a|\n|-|\n',
  );
  const markup = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
  const type = fc.constantFrom(
    'paragraph',
    'list',
    'table',
    'details',
    'photo',
    'buttons',
    'url',
    'button',
  );
  const { node } = fc.letrec((tie) => {
    const value = fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      tie('node'),
      fc.array(tie('node'), { maxLength: 2 }),
    );
    return {
      node: fc.record(
        { type, text: value, blocks: value, items: value, cells: value },
        { requiredKeys: [] },
      ),
    };
  });
  const fits = (blocks: LayoutBlock[], start: number, end: number): boolean =>
    blocks.every(
      (it, index) =>
        it.start >= (blocks[index - 1]?.end ?? start) &&
        it.end <= end &&
        fits(it.blocks ?? [], it.start, it.end),
    );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.record({ markdown: markup }),
        fc.record({ html: markup }),
        fc.record({ blocks: fc.array(node, { maxLength: 2 }) }),
      ),
      (given) => {
        const { blocks = [], text } = receive(given).message;
        return fits(blocks, 0, text.length);
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});
