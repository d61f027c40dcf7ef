import { describe, expect, it } from 'vitest';
import type { PayloadKind } from './detect.ts';
import { lintPayload } from './lint.ts';

const HTML = 'telegram-html';
const V2 = 'telegram-markdownv2';
const LEGACY = 'telegram-markdown';
const DISCORD = 'discord-markdown';
const JSON_BODY = 'request-json';

/** Each finding as `kind:the text at its place`, and the repaired payloads. */
function lint(text: string, kind: PayloadKind) {
  const report = lintPayload(text, kind);
  return {
    ...report,
    found: report.findings.map(
      ({ kind: name, range }) => `${name}:${range ? text.slice(range.start, range.end) : ''}`,
    ),
    payloads: report.repaired.map(({ payload }) => payload),
  };
}

describe('a repair of HTML', () => {
  it('writes the named references that Telegram lacks as their characters', () => {
    expect(lint('&copy; a &rarr; b &LT; c', HTML).payloads).toEqual(['© a → b &lt; c']);
  });

  it('takes no attribute from the value of another', () => {
    const link = '<a title="x href=y" href="https://a.com">a</a>';
    expect(lint(`${link}<br>b`, HTML).payloads).toEqual([`${link}\nb`]);
  });
});

describe('a refused payload', () => {
  it('gets the exact error, with its place in characters', () => {
    expect(lintPayload('<b>é</b>\n😀 Vec<T>', HTML)).toMatchObject({
      status: 'refused',
      error: `Bad Request: can't parse entities: Unsupported start tag "t" at byte offset 18`,
      findings: [{ severity: 'error', range: { start: 15, end: 18 }, line: 2, column: 6 }],
    });
  });

  it.each<[PayloadKind, string, string, string]>([
    [HTML, 'a < b', 'unsupported_tag:<', 'a &lt; b'],
    [HTML, '<h1>T</h1>a<br/>b', 'unsupported_tag:<h1>', '<b>T</b>\na\nb'],
    [HTML, '<pre><div>a</div></pre>', 'unsupported_tag:<div>', '<pre>&lt;div>a&lt;/div></pre>'],
    [HTML, '<code><b></code>', 'unmatched_end_tag:</code>', '<code>&lt;b></code>'],
    [HTML, '<b>a<i>b</b>c</i>', 'unmatched_end_tag:</b>', '<b>a<i>b</i></b><i>c</i>'],
    [HTML, '<b>a<i>b', 'unclosed_element:<i>', '<b>a<i>b</i></b>'],
    [HTML, 'a</b>', 'unexpected_end_tag:</b>', 'a'],
    [HTML, '<span style="x">a</span>', 'plain_span:<span style="x">', 'a'],
    [
      HTML,
      '<a href=https://x.com>a</a>',
      'unquoted_value:https://x.com',
      '<a href="https://x.com">a</a>',
    ],
    [HTML, '&#55357;&#56832;', 'surrogate_reference:&#55357;', '😀'],
    [V2, '*Done* (v1.2)!', 'reserved_character:(', '*Done* \\(v1\\.2\\)\\!'],
    [V2, '*my_file*', 'unclosed_entity:_', '*my\\_file*'],
    [V2, '[a_b](https://x.com)', 'reserved_character:_', '[a\\_b](https://x.com)'],
    [V2, '**Note** a.', 'reserved_character:.', '*Note* a\\.'],
    [V2, '```js\na', 'unclosed_entity:```js\n', '```js\na\n```'],
    [V2, '![a](https://x.com)', 'bad_emoji_link:![a](https://x.com)', '\\![a](https://x.com)'],
    [LEGACY, '*a* my_file', 'unclosed_entity:_', '*a* my\\_file'],
  ])('in %s, %j is placed and repaired', (kind, text, first, repaired) => {
    const { status, found, payloads } = lint(text, kind);
    expect([status, found[0], payloads]).toEqual(['refused', first, [repaired]]);
  });

  it('lists the errors and the damage that wait behind the first error', () => {
    expect(lint('a<br>b <T> c\td', HTML).found).toEqual([
      'unsupported_tag:<br>',
      'unsupported_tag:<T>',
      'tab:\t',
    ]);
  });

  it('says so when CRLF moves the byte offset', () => {
    const [finding] = lintPayload('a\r\nb\r\n<x>', HTML).findings;
    expect(finding).toMatchObject({
      line: 3,
      column: 1,
      why: expect.stringContaining('with LF it would be 4'),
    });
  });

  it.each<[PayloadKind, string, string]>([
    [HTML, '<pre><code class="language-js">', '</code></pre>'],
    [V2, '```js\n', '```'],
    [DISCORD, '```js\n', '\n```'],
  ])(
    'in %s is split between lines when too long, and its code block reopened',
    (kind, open, close) => {
      const code = Array.from({ length: 600 }, (_, line) => `line ${line}`).join('\n');
      const { found, repaired } = lint(open + code + close, kind);
      expect(found).toEqual([expect.stringMatching(/^too_long:/)]);
      expect(repaired.map(({ shown }) => shown.text).join('\n')).toBe(code);
      for (const { shown } of repaired) {
        expect(shown.entities).toEqual([
          { type: 'pre', language: 'js', offset: 0, length: shown.text.length },
        ]);
      }
    },
  );

  it('is never cut inside a character', () => {
    const { payloads } = lint('👩‍💻'.repeat(1000), DISCORD);
    expect(payloads.map((it) => it.replaceAll('👩‍💻', ''))).toEqual(['', '', '']);
  });

  it('is cut between code points when one character is longer than a message', () => {
    const { payloads } = lint(`a${'\u{e0100}'.repeat(2500)}`, DISCORD);
    expect(payloads.map((it) => it.isWellFormed())).toEqual([true, true, true]);
  });

  it('has no repair when nothing is left to send', () => {
    expect(lint('<b> </b>', HTML)).toMatchObject({ found: ['blank:'], payloads: [] });
    expect(lint(' ', DISCORD)).toMatchObject({ found: ['empty:'], payloads: [] });
  });
});

describe('an accepted payload', () => {
  it.each<[PayloadKind, string]>([
    [
      HTML,
      '<b>a</b> <a href="example.com">b</a> example.com <pre><code>**c** a.py</code></pre>\r\n&amp;nbsp;',
    ],
    [V2, '*a* _b_ [c](https://x.com) \\*\\*d\\*\\* `\\\\n`\n**>e||'],
    [LEGACY, '*a* `my_file_name` [b](https://x.com)'],
    [DISCORD, '**a** `@everyone` snake_case_name\n```\n| --- | --- |\n```'],
  ])('in %s has no findings when it is sound', (kind, text) => {
    expect(lint(text, kind)).toMatchObject({ status: 'accepted', found: [], payloads: [] });
  });

  it.each<[PayloadKind, string, string, string?]>([
    [HTML, 'x <a href="/docs">a</a>', 'dropped_link:<a href="/docs">a</a>', 'x a (/docs)'],
    [
      HTML,
      '<a href="mailto:a@b.c">a</a>',
      'misread_link:<a href="mailto:a@b.c">a</a>',
      'a (mailto:a@b.c)',
    ],
    [
      HTML,
      '<a href="README.md">a</a>',
      'misread_link:<a href="README.md">a</a>',
      'a (<code>README.md</code>)',
    ],
    [
      HTML,
      '<a href="x.com"><code>a</code></a>',
      'lost_formatting:<a href="x.com"><code>a</code></a>',
      '<a href="x.com">a</a>',
    ],
    [HTML, '*Done* at last', 'shown_as_typed:*Done*'],
    [V2, '```two words```', 'text_changed:two', '```\ntwo words```'],
    [V2, '~~old~~ new', 'doubled_asterisks:~~old~~', '~old~ new'],
    [HTML, '<pre>\ta</pre>', 'tab:\t', '<pre>    a</pre>'],
    [HTML, ' \r\n&lt; setup.py', 'file_name_linked:setup.py', ' \r\n&lt; <code>setup.py</code>'],
    [HTML, 'use @property', 'mention:@property'],
    [HTML, 'a\u030a', 'character_changed:\u030a'],
    [HTML, 'a&nbsp;b', 'shown_as_typed:&nbsp;', 'a\xa0b'],
    [HTML, 'a **b**', 'shown_as_typed:**b**'],
    [V2, '`C:\\temp`', 'backslash_lost:\\t', '`C:\\\\temp`'],
    [V2, 'list[0]', 'markers_eaten:[0]', 'list\\[0\\]'],
    [LEGACY, '*my\\_file*', 'shown_as_typed:\\_', '*my_file*'],
    [LEGACY, 'Done\\.', 'shown_as_typed:\\.'],
    [LEGACY, '**a**', 'doubled_asterisks:**a**', '*a*'],
    [DISCORD, 'hi @everyone', 'everyone:@everyone'],
    [DISCORD, '[a](docs/a.md)', 'dropped_link:[a](docs/a.md)'],
    [DISCORD, '__init__.py', 'markers_eaten:__init__', '\\_\\_init\\_\\_.py'],
    [DISCORD, '| a | b |\r\n|---|---|\r\n', 'shown_as_typed:|---|---|'],
  ])('in %s, %j has silent damage', (kind, text, finding, repaired) => {
    expect(lint(text, kind)).toMatchObject({
      status: 'accepted',
      found: [finding],
      payloads: repaired ? [repaired] : [],
    });
  });

  it('is split so as to keep formatting past 100 entities', () => {
    const { found, repaired } = lint(
      Array.from({ length: 130 }, (_, n) => `<b>${n}</b>`).join(' '),
      HTML,
    );
    expect(found).toEqual(['too_many_entities:100']);
    expect(repaired.flatMap(({ shown }) => shown.entities)).toHaveLength(130);
  });
});

describe('a request body', () => {
  const body = String.raw`{"chat_id": 1, "text": "\u00e9\n\"it's\" \u003cT>", "parse_mode": "html"}`;
  const repaired = { chat_id: 1, text: 'é\n"it\'s" &lt;T>', parse_mode: 'HTML' };

  it.each([
    ['alone', body, '\\u003cT>'],
    ['in a log line', `12:00 {"pid":4} sendMessage ${body} failed`, '\\u003cT>'],
    ['in a curl command', `curl -d '${body.replace("'", "'\\''")}' "$URL"`, '\\u003cT>'],
    ['as a string in other JSON', JSON.stringify({ level: 'error', body }), '\\\\u003cT>'],
  ])('is read %s, and placed through its escapes', (_, text, place) => {
    const { found, payloads } = lint(text, JSON_BODY);
    expect(found).toEqual([`unsupported_tag:${place}`]);
    expect(payloads.map((it) => JSON.parse(it))).toEqual([repaired]);
  });

  it.each([
    [
      { text: 'a', parse_mode: 'markdown_v2' },
      'bad_parse_mode:"markdown_v2"',
      { text: 'a', parse_mode: 'MarkdownV2' },
    ],
    [{ content: '@here' }, 'everyone:@here', { content: '@here', allowed_mentions: { parse: [] } }],
    [{ content: '@here', allowed_mentions: { parse: [] } }, undefined, undefined],
    [
      { content: 'a', allowed_mentions: { parse: ['all'] } },
      'bad_mentions:{"parse":["all"]}',
      undefined,
    ],
    [
      { content: 'a', allowed_mentions: { parse: ['users'], users: ['1'] } },
      'bad_mentions:{"parse":["users"],"users":["1"]}',
      undefined,
    ],
    [{ content: '', embeds: [{ title: 'a' }] }, undefined, undefined],
    [{ content: '', embeds: [] }, 'empty:""', undefined],
    [{ photo: 'x', caption: '' }, undefined, undefined],
    [{ photo: 'x', caption: `${'a'.repeat(1024)}b` }, 'too_long:b', undefined],
    [{ text: '<b>a' }, 'shown_as_typed:<b>', undefined],
  ])('%j is judged by its other fields too', (request, finding, better) => {
    const { found, payloads } = lint(JSON.stringify(request), JSON_BODY);
    expect(found).toEqual(finding ? [finding] : []);
    expect(payloads.map((it) => JSON.parse(it))).toEqual(better ? [better] : []);
  });

  it('loses a bad entity in the repair, and says so', () => {
    const entity = '{"type":"bold","offset":0,"length":2}';
    expect(lint(`{"text":"é","entities":[${entity}]}`, JSON_BODY)).toMatchObject({
      found: [`bad_entity:${entity}`, `not_kept:${entity}`],
      payloads: ['{"text":"é","entities":[]}'],
    });
  });

  it('has its entities checked in a caption, and where they are JSON text', () => {
    const entity = '{"type":"bold","offset":0,"length":2}';
    const caption = lint(`{"caption":"é","caption_entities":[${entity}]}`, JSON_BODY);
    expect(caption.found).toEqual([`bad_entity:${entity}`, `not_kept:${entity}`]);
    const quoted = lint(JSON.stringify({ text: 'é', entities: `[${entity}]` }), JSON_BODY);
    expect(quoted.status).toBe('refused');
  });

  it('is told from a message that the bot received', () => {
    const entities = [{ type: 'bot_command', offset: 0, length: 6 }];
    const received = JSON.stringify({ message: { date: 1, text: '/start', entities } });
    const sent = JSON.stringify({ chat_id: 1, text: '<b>a', parse_mode: 'HTML' });
    expect(lint(`in ${received}\nout ${sent}`, JSON_BODY).found).toEqual(['unclosed_element:<b>']);
  });

  it('is split so that no part overwrites another, or repeats the buttons', () => {
    const reply_markup = { inline_keyboard: [[{ text: 'Go', callback_data: 'go' }]] };
    const request = { chat_id: 1, message_id: 2, text: 'word '.repeat(1000), reply_markup };
    const { payloads } = lint(JSON.stringify(request), JSON_BODY);
    expect(payloads.map((it) => Object.keys(JSON.parse(it)))).toEqual([
      ['chat_id', 'message_id', 'text'],
      ['chat_id', 'text', 'reply_markup'],
    ]);
  });

  it('is refused for a button, and then has no repair', () => {
    const reply_markup = { inline_keyboard: [[{ text: 'Go', callback_data: 'é'.repeat(33) }]] };
    expect(lint(JSON.stringify({ text: 'a', reply_markup }), JSON_BODY)).toMatchObject({
      error: 'Bad Request: BUTTON_DATA_INVALID',
      payloads: [],
    });
  });

  it('has the fields that are not checked named', () => {
    const embeds = [{ title: 'a', url: 'x', footer: { text: 'b', icon_url: 'y' } }];
    const request = { content: 'a', tts: false, poll: {}, components: [], embeds };
    expect(lint(JSON.stringify(request), JSON_BODY).unchecked).toEqual([
      'poll',
      'the Markdown in embeds',
      'embeds[].url',
      'embeds[].footer.icon_url',
    ]);
    expect(lint('{"chat_id":1,"text":"a"}', JSON_BODY).unchecked).toBeUndefined();
  });

  const filled = (length) => ` ${'😀'.repeat(length)}\n`;
  const fields = (count) => Array.from({ length: count }, () => ({ name: 'a', value: 'b' }));
  it.each([
    ['embeds.0.title', 256, (n) => [{ title: filled(n) }]],
    ['embeds.0.description', 4096, (n) => [{ description: filled(n) }]],
    ['embeds.0.fields.0.name', 256, (n) => [{ fields: [{ name: filled(n), value: 'a' }] }]],
    ['embeds.0.fields.0.value', 1024, (n) => [{ fields: [{ name: 'a', value: filled(n) }] }]],
    ['embeds.0.footer.text', 2048, (n) => [{ footer: { text: filled(n) } }]],
    ['embeds.0.author.name', 256, (n) => [{ author: { name: filled(n) } }]],
    ['embeds.0.fields', 25, (n) => [{ fields: fields(n) }]],
    ['embeds', 10, (n) => Array.from({ length: n }, () => ({ title: 'a' }))],
    ['embeds', 6000, (n) => [{ description: filled(4000) }, { description: filled(n - 4000) }]],
  ])('has %s held to %i', (path, limit, embedsOf) => {
    const report = (size) => lintPayload(JSON.stringify({ embeds: embedsOf(size) }));
    expect(report(limit).status).toBe('accepted');
    expect(report(limit + 1)).toMatchObject({
      status: 'refused',
      error: expect.stringMatching(`: ${path}: .* ${limit}`),
    });
  });

  it('gets the error of an edit when it names a message', () => {
    const text = JSON.stringify({ message_id: 1, text: 'a'.repeat(4097) });
    expect(lintPayload(text, JSON_BODY)).toMatchObject({ error: 'Bad Request: MESSAGE_TOO_LONG' });
  });

  it.each([
    ['{"chat_id": 1,\n "text": "a" "b": 1}', /not valid JSON: comma expected/],
    ['{"text": "a"', /not valid JSON: close brace expected/],
    ['{"chat_id": 1}', /no JSON object here with "text"/],
    ['{"role": "user", "content": "a"}', /that a bot would send/],
    ['{"text": 1}', /"text" must be a string/],
    [`{"text": ${'['.repeat(100_000)}`, /nested too deeply/],
    ['a'.repeat(1_048_577), /at most 1,048,576 characters/],
  ])('that cannot be read names the cause (%#)', (text, cause) => {
    expect(lintPayload(text, JSON_BODY)).toMatchObject({
      status: 'unreadable',
      findings: [{ why: expect.stringMatching(cause) }],
    });
  });
});

describe('a text whose dialect is not given', () => {
  it('is not accepted on a guess, but judged in each dialect', () => {
    expect(lintPayload('*Done* Version 1.2 is out!')).toMatchObject({
      status: 'unjudged',
      dialects: [
        { kind: HTML, status: 'accepted', detail: expect.stringContaining('shows as typed') },
        { kind: V2, status: 'refused', detail: expect.stringContaining("'.' is reserved") },
        { kind: LEGACY, status: 'accepted' },
        { kind: DISCORD, status: 'accepted' },
      ],
    });
    expect(lintPayload('Salt &amp; pepper.').status).toBe('unjudged');
  });

  it('is repaired in the likeliest dialect, which is called a guess', () => {
    expect(lintPayload('Box<U>')).toMatchObject({
      status: 'refused',
      readAs: 'Telegram HTML, which is a guess',
      dialects: { length: 4 },
      repaired: [{ payload: 'Box&lt;U>' }],
    });
  });

  it.each(['<b>Done</b>.', '*Done*\\.'])('is accepted where %j plainly shows it', (text) => {
    expect(lintPayload(text)).toMatchObject({ status: 'accepted', shown: { text: 'Done.' } });
  });
});

describe('a tag that a cut left open', () => {
  it.each([
    '<b>a</b> and the <b>',
    'the <b>',
    'a <i> b',
    'See <code>.env',
    'a <u>\nb',
    'the <b>mai',
  ])('is said to be never closed: %j', (text) => {
    const rich = JSON.stringify({ rich_message: { html: text } });
    for (const { findings } of [lintPayload(text, HTML), lintPayload(rich)])
      expect(findings.map(({ why }) => why).join('\n')).toMatch(/^This <\w+> is never closed/m);
  });

  it('is not repaired into text where the message uses that tag', () => {
    const { findings, repaired } = lintPayload('<b>a</b> and the <b>', HTML);
    expect(findings[0].why).not.toContain('&lt;');
    expect(repaired.map(({ shown }) => shown.text.trim())).toEqual(['a and the']);
  });
});
