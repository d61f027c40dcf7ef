import { describe, expect, test } from 'vitest';
import { PLATFORMS } from '../../platforms/index.ts';
import { format, readBack } from './testing/read-back.ts';

describe('styles', () => {
  test.each([
    ['**b** *i* ~~s~~ `c`', '<b>b</b> <i>i</i> <s>s</s> <code>c</code>', '**b** *i* ~~s~~ `c`'],
    ['__b__ and _i_', '<b>b</b> and <i>i</i>', '**b** and *i*'],
    ['_id_, _a_b_, *int*', '<i>id</i>, <i>a_b</i>, <i>int</i>', '*id*, *a_b*, *int*'],
    [
      '_user_id is set_, *as int*',
      '<i>user_id is set</i>, <i>as int</i>',
      '*user_id is set*, *as int*',
    ],
    ['_/start_, _^C quits_', '<i>/start</i>, <i>^C quits</i>', '*/start*, *^C quits*'],
    ['*see _this one_*', '<i>see this one</i>', '*see this one*'],
    ['*_a_*', '<i>a</i>', '*a*'],
    ['**a *b* c**', '<b>a <i>b</i> c</b>', '**a *b* c**'],
    ['**a\nb**', '<b>a\nb</b>', '**a**\n**b**'],
    ['**in**/**out**', '<b>in</b>/<b>out</b>', '**in**/**out**'],
    [
      '**src/** **/help** **.env**',
      '<b>src/</b> <b>/help</b> <b>.env</b>',
      '**src/** **/help** **.env**',
    ],
    [
      '**B**old, un**believ**able',
      '<b>B</b>old, un<b>believ</b>able',
      '**B**old, un**believ**able',
    ],
    ['**Note:**text', '<b>Note:</b>text', '**Note:**text'],
    ['**`Map`**s, **9%**off', '<b><code>Map</code></b>s, <b>9%</b>off', '**`Map`**s, **9%**off'],
    ['**_a_**, **b) c**', '<b><i>a</i></b>, <b>b) c</b>', '***a***, **b) c**'],
    ['**"중요"**합니다', '<b>"중요"</b>합니다', '**"중요"**합니다'],
    ['这是**（重要）**的', '这是<b>（重要）</b>的', '这是**（重要）**的'],
    ['**$5** or **$x**', '<b>$5</b> or <b>$x</b>', '**$5** or **$x**'],
    ['**https://a.com/b_c**', '<b>https://a.com/b_c</b>', '**https://a.com/b_c**'],
    ['\\*not\\* &amp; &copy;', '*not* &amp; ©', '\\*not\\* & ©'],
    ['a  \nb\\\nc', 'a\nb\nc', 'a\nb\nc'],
  ])('%j', (markdown, telegram, discord) => {
    expect(format('telegram', markdown)).toBe(telegram);
    expect(format('discord', markdown)).toBe(discord);
  });
});

describe.each(PLATFORMS)('what a programmer meant literally stays so on %s', (platform) => {
  test.each([
    'pkg/__init__.txt and pkg/__main__.txt',
    'if __name__ == "__main__" then obj.__foo__ or __bar__()',
    'self._x and other._y_ in logs/_all_/',
    "name LIKE '%_x_%'",
    'src/**/*.ts, **/*.js, **/dist/** and lib/*, test/*, *.log',
    '2*3*4, 2**8 + 3**2, width*height*depth, (a+b)*(c+d)*e, x**y + a**b',
    'COUNT(*) and COUNT(*), /* a */ b /* c */, */5 * * * *',
    'f(*args, **kwargs) takes (char*, int*)',
    '__post_init__, __aenter__, __contains__ and __FILE__',
    '*.{ts,tsx} in build/* and *_test.go or *.* on feature/*.',
    'pass **kwargs. Call f(**opts), g(a, **rest) or {**a, **b} in O(n*log(n)) or x**y',
    '^\\d+\\.\\d+$ in ..\\..\\src, .\\bin\\*.ps1 and dir\\_sub\\file',
    'match .*foo.* or \\d+\\.bak',
    'https://a.com/_x_/*/y/*?q=a_b&copy=1, then https://a.com/~u/~~v',
    'C:\\Users\\_me\\*.txt and \\\\server\\share\\_x',
    'C:\\Program Files\\_x and C:\\Program Files (x86)\\.old\\My Games\\*.sav',
    'D:\\Users\\José Q. Núñez\\.config or \\\\server\\new folder\\#1',
    '$a_{1} * b_{1}$, $\\{x \\\\ y\\}$, \\(a_1 + b_2\\) and \\[x^2\\]',
    '$$\na_1\n- b_2\n=\nc \\\\\n$$',
    'Vec<std::string>, <b>x</b>, <br>, <a href="x">, <!-- note -->',
    'handlers[name](event) and a[0][1]',
    'a || b || c, ~5 to ~7',
    'match ^\\[.*\\]$, ^_a*b_$, \\[.*\\] or [a-z]*[0-9]*',
    'AWS_* or GH_*, MY_*_KEY',
    '__/__/____ ^_^ ^_^',
    '>= 5 is required',
    '>50% of them, and\n>$10 each',
    '>>> a*b*c\n[1, 2]',
    '* * * * * /usr/bin/backup\n* */2 * * MON-FRI run',
    '* * * * *',
    'app/\n└── src/\n    └── views/',
    'docker run \\\n  -e A=1 image',
    's/\\./-/g, a\\|b, \\$\\d+, "{\\"a\\": 1}" or write \\+ for a plus',
    '%APPDATA%\\_x\\*.ini',
    'user:*:name, cache:*:ttl, //*[@id]/*[1], *::before, *::after',
    '**/test_*.txt, **/build/**, base**exp or other**power',
    'int *p = 0; char **argv; void *ptr; and char* name',
    '****-****-1234, ***-***-1234, -_- and >_<',
    '__radd__, __format__, __sizeof__ and __restrict__',
    '[a-z](foo|bar), [1, 2](3) and [text](url)',
    '[a-z](x*_y_*), [0-9](a\\)\\:) and [a](b&amp;c)',
    '<a href="?a&amp;b" title="\\*"> and <img alt=\'*x*\'>',
    '[INFO] up\n\n[INFO]: started',
    'the <br> tag, and <summary> or </details> alone',
    '[^1]: footnote',
    '[unused]: https://a.com/x',
  ])('%j', (text) => {
    const { text: shown, entities } = readBack(platform, format(platform, text));
    expect(shown).toBe(text);
    expect(entities.filter(({ type }) => type !== 'url')).toEqual([]);
  });
});

test.each([
  ['C:\\temp is **not** \\*it\\*', 'C:\\temp is <b>not</b> *it*'],
  ['In C:\\temp, see a\\_b', 'In C:\\temp, see a_b'],
  ['C:\\temp is full\\\nof files', 'C:\\temp is full\nof files'],
])('the prose after a Windows path is Markdown again: %j', (text, payload) => {
  expect(format('telegram', text)).toBe(payload);
});

describe('links', () => {
  test.each([
    [
      '[a](https://a.com/?b&c="d")',
      '<a href="https://a.com/?b&amp;c=&quot;d&quot;">a</a>',
      '[a](https://a.com/?b&c="d")',
    ],
    [
      '![a](https://a.com/i.png "Title")',
      '<a href="https://a.com/i.png">a</a>',
      '[a](https://a.com/i.png)',
    ],
    [
      '[![b](https://a.com/b.svg)](https://a.com)',
      '<a href="https://a.com">b</a>',
      '[b](https://a.com)',
    ],
    ['[`a`](https://a.com)', '<a href="https://a.com">a</a>', '[`a`](https://a.com)'],
    ['[a][r]\n\n[r]: https://a.com', '<a href="https://a.com">a</a>', '[a](https://a.com)'],
    [
      '[https://a.com](https://a.com)',
      '<a href="https://a.com">https://a.com</a>',
      'https://a.com',
    ],
    [
      '[a]\n\n[a]: https://a.com\nb',
      '<a href="https://a.com">a</a>\n\nb',
      '[a](https://a.com)\n\nb',
    ],
    ['[a](http://localhost:3000)', 'a (http://localhost:3000)', '[a](http://localhost:3000)'],
    ['[a](README.md)', 'a (<code>README.md</code>)', 'a (README.md)'],
    ['[a](#b) [c](/d)', 'a (#b) c (/d)', 'a (#b) c (/d)'],
    ['[a](javascript:b())', 'a (javascript:b())', 'a (javascript:b())'],
    ['[write](mailto:a@b.org) <c@d.org>', 'write (a@b.org) c@d.org', 'write (a@b.org) c@d.org'],
    ['<https://a.com/b>.', 'https://a.com/b.', '<https://a.com/b>.'],
    ['[a](<https://a.com>)', '<a href="https://a.com">a</a>', '[a](<https://a.com>)'],
    [
      'a [1][2]\n\n[1]: https://a.com\n[2]: https://b.com',
      'a <a href="https://a.com">[1]</a><a href="https://b.com">[2]</a>',
      'a [[1]](https://a.com)[[2]](https://b.com)',
    ],
    ['a[1](https://a.com)', 'a<a href="https://a.com">[1]</a>', 'a[[1]](https://a.com)'],
    ['![](https://a.com/i.png)', 'https://a.com/i.png', 'https://a.com/i.png'],
  ])('%j', (markdown, telegram, discord) => {
    expect(format('telegram', markdown)).toBe(telegram);
    expect(format('discord', markdown)).toBe(discord);
  });
});

describe.each(PLATFORMS)('a label that is an address on %s', (platform) => {
  const shown = (label, target) => readBack(platform, format(platform, `[${label}](${target})`));

  test.each([
    ['https://shop.example', 'https://other.example'],
    ['shop.example', 'https://other.example/shop.example'],
    ['Sign in at Shop.com', 'https://shop.com.other.example'],
    ['www.shop.com', 'https://www.shop.com@other.example'],
    ['shop.com', 'https://myshop.com'],
    ['a.com/b/c', 'https://a.com/b/d'],
    ['10.0.0.1', 'https://10.0.0.2'],
  ])('%s shows %s too', (label, target) => {
    const { text, entities } = shown(label, target);
    expect(text).toBe(`${label} (${target})`);
    expect(entities.map(({ type }) => type)).not.toContain('text_link');
  });

  test.each([
    ['python.org', 'https://docs.python.org/3'],
    ['www.a.com/b/', 'https://a.com/b?c'],
    ['a.com/long/pa…', 'https://a.com/long/path'],
    ['Node.js v1.2', 'https://a.com/'],
    ['README.md', 'https://a.com/'],
    ['asyncio.run', 'https://a.com/#asyncio.run'],
  ])('%s stays a link to %s', (label, url) => {
    expect(shown(label, url)).toMatchObject({
      text: label,
      entities: [{ type: 'text_link', url }],
    });
  });
});

describe('while text is arriving', () => {
  test.each([
    ['a **b', 'a <b>b</b>'],
    ['a **b*', 'a <b>b</b>'],
    ['a ***b', 'a <b><i>b</i></b>'],
    ['a **b *c', 'a <b>b <i>c</i></b>'],
    ['a **b\n', 'a <b>b</b>'],
    ['a ~~b', 'a <s>b</s>'],
    ['a `b *c', 'a <code>b *c</code>'],
    ['a `b` [', 'a <code>b</code>'],
    ['a `b `', 'a <code>b</code>'],
    ['[a ](https://a.com) ![', '<a href="https://a.com">a</a>'],
    ['a **', 'a'],
    ['a\\', 'a'],
    ['see [the gu', 'see the gu'],
    ['see [the **guide**](https://exa', 'see the <b>guide</b>'],
    ['see <ht', 'see ht'],
    ['see <https://exa', 'see https://exa'],
    ['see <x', 'see &lt;x'],
    ['a<br', 'a'],
    ['a <@1000', 'a'],
    ['a \x1b[3', 'a'],
    ['a\n\n<details>\n<summary>b</summ', 'a\n\n<b>b</b>'],
    ['a\n\n> [!WARN', 'a'],
    ['```\na``', '<pre>a</pre>'],
    ['Run: ```sh\nls', '<b>Run:</b>\n<pre><code class="language-sh">ls</code></pre>'],
    ['a\n\n##', 'a'],
    ['a\n-', 'a'],
    ['- a\n- [x', '• a'],
    ['a\n\n```ts', 'a'],
    ['```\na\n``', '<pre>a</pre>'],
    ['| a | b', '<pre>a  b\n─  ─</pre>'],
    ['| a | b |\n|-|-|\n| `c | d', '<pre>a      b\n─────  ─\nc | d</pre>'],
    ['Note:', 'Note:'],
    ['a \ud83d', 'a'],
    ['a *b\n\nc', 'a *b\n\nc'],
    ['- a *b\n- c', '• a *b\n• c'],
  ])('%j shows as %j', (markdown, payload) => {
    expect(format('telegram', markdown, true)).toBe(payload);
  });

  test('a stray backtick does not keep a long paragraph in code', () => {
    const text = `a \`b ${'word '.repeat(600)}c`;
    expect(format('telegram', text, true)).toBe(text);
  });

  test('a marker that never closes shows once the text is finished', () => {
    expect(format('telegram', 'a **b `c')).toBe('a **b `c');
  });
});
