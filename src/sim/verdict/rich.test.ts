import { describe, expect, it } from 'vitest';
import { formatMessages } from '../../library/format-messages.ts';
import { receiveRichMessage } from '../../platforms/telegram/mock/rich/receive.ts';
import { verdictOn } from './testing/chat-log.ts';

function judge(source: string, ...sent: (string | object)[]) {
  const messages = (sent.length > 0 ? sent : [source]).map((each) => {
    const json = JSON.stringify(typeof each === 'string' ? { markdown: each } : each);
    const { faults, message } = receiveRichMessage({ json, isDraft: false });
    expect(faults).toEqual([]);
    return message;
  });
  const { problems, warnings } = verdictOn(source, messages);
  return [...problems, ...warnings].map(({ why }) => why);
}

describe('Markdown that Telegram draws rightly', () => {
  it.each([
    '# Title\n\nSome **bold** text, `code` and [a link](https://t.me/a).\n\n---\n\n> A quote\n>\n> - in a list',
    '| Name | Size |\n|:--|--:|\n| a | 1 |\n| **b** | |\n| | `x \\| y` |\n| c | $|x|$ |'.replace(
      '$|x|$',
      '$x^2$',
    ),
    '| a | b |\n|-|-|\n| 1 | 2 |\n\n| c | d |\n|-|-|\n| 3 | 4 |',
    'Name | Size\n--|--\na | 1\nb<br>c | 2',
    '3. Three\n1. Four\n   - [x] Done\n   - [ ] Open\n\n     ```js\n     if (a) {\n       b();\n     }\n     ```',
    '1. ```sh\n   ls\n   ```\n2. [x] Both',
    'For the $n$th case $a+b$, $x_1 * x_2 * y$ and $f[i](x)$ hold, at $5 to $10.',
    'So:\n\n$$\n\\begin{aligned}\n    a &= b \\\\\n- c &= \\frac{1}{2}\\,d\n\\end{aligned}\n$$\n\nand $$e^{i\\pi}$$ too.',
    '> So\n>\n> $$\n> a = b\n> + c\n> $$',
    '```math\nE = mc^2\n```',
    'One[^1] and two[^2].\n\n[^1]: First, see [this](https://t.me/x).\n[^2]: Smith.',
    'One[^b] and 2020[^a], again[^b].\n\n[^a]: Of $x$ and **y**.\n\nMore text here.\n\n[^b]: Second note.\n\n    It goes on.\n\nThe end.',
    'One[^2] and two[^1].\n\n[^1]: First.\n[^2]: Second.',
    '<details>\n<summary>More <b>here</b></summary>\n\nHidden text.\n\n- a\n- b\n\n</details>\n\nAfter.',
    'Some ==marked== text, a ||secret||, 10<sup>6</sup> and H<sub>2</sub>O.',
    'Look:\n\n![A chart](https://t.me/a.png "Sales")\n\nand ![](https://t.me/b.png) here.',
    'This paragraph was wrapped by its author at a width of about eighty, and\nso its line breaks mean nothing at all to a reader, who wants it to flow.\nThat is all.',
    'Write to [us](mailto:a@b.com) or a@b.com.  \nSee https://t.me/a_b and #tag.',
  ])('passes: %j', (source) => {
    expect(judge(source)).toEqual([]);
  });

  it('takes the text before a header for a title', () => {
    const table = '| Item | Cost |\n|-|-|\n| Tea | 3 |';
    expect(judge(`Prices: ${table}`, `Prices:\n\n${table}`)).toEqual([]);
  });

  it('takes a pipe in a formula for a part of its cell', () => {
    const table = (formula: string) => `| Rule | Use |\n|-|-|\n| $${formula}$ | often |`;
    expect(judge(table('P(A|B)'), table('P(A\\|B)'))).toEqual([]);
  });

  it('passes with other delimiters, and with a header that is repeated after a cut', () => {
    expect(judge('Let \\( x \\) be:\n\\[\nx^2\n\\]', 'Let $x$ be:\n\n$$x^2$$')).toEqual([]);
    const head = '| Name | Size |\n|-|-|\n';
    expect(judge(`${head}| a | 1 |\n| b | 2 |`, `${head}| a | 1 |`, `${head}| b | 2 |`)).toEqual(
      [],
    );
  });
});

describe('silent damage', () => {
  it.each([
    ['It returns Vec<String> here.', /lacks/],
    ['Use $HOME/$USER here.', /lacks “\$/],
    ['It costs $5-$10 now.', /lacks “\$/],
    ['Pay $5 or 5$ now.', /lacks “\$/],
    ['It is $5, or \\$6 now.', /\$|backslash/],
    ['**Name:** Ann\n**Age:** 30', /runs lines together/],
    ['> npm install\n> npm test', /runs lines together/],
    ['Tags:\n\n#release is out', /lacks “#/],
    ['Go a &rarr; b now.', /entity as typed/],
    ['If a \\< b, stop.', /backslash/],
    ['Test a==b==c now.', /lacks “=/],
    ['Test a||b||c now.', /lacks “\|/],
    ['So 2*3*4 is 24.', /lacks “\*/],
    ['Open pkg/__init__.py now.', /lacks “_/],
    ['| a | b |\n|-|-|\n| one | two | three |', /three/],
    ['| a | b | c |\n|-|-|-|\n| one || three |', /another column/],
    ['| a | b |\n|-|-|\n| `x|y` | two |', /two/],
    ['Add <script>alert(1)</script> there.', /alert/],
    ['Wrap it in a <table> element.', /table/],
    [`${'слово за словом '.repeat(1300)}и конец`, /lacks \d+ words/],
  ])('is a problem: %#', (source, why) => {
    expect(judge(source).join('\n')).toMatch(why);
  });

  it.each<[string, string | object, RegExp]>([
    ['So $a+b$ holds.', 'So $a-b$ holds.', /in place of|lacks/],
    ['So $a+b$ and $c$ hold.', 'So a+b and $c$ hold.', /lacks “\$/],
    ['- [x] Done\n- [ ] Open', '- [ ] Done\n- [ ] Open', /☐/],
    ['3. Three\n4. Four', '1. Three\n2. Four', /renumbers|in place of/],
    ['Text[^1].\n\n[^1]: Up by -5%.', 'Text[^1].\n\n[^1]: Up by 5%.', /lacks “-/],
    ['Text[^1].\n\n[^1]: The only note.', 'Text<sup>1</sup>.', /only note/],
    ['Text[^a] here.\n\n[^a]: The note.', 'Text here.\n\n[^a]: The note.', /lacks/],
    [
      'A[^1].\n\n[^1]: See [it](https://t.me/a).',
      'A[^1].\n\n[^1]: See [it](https://t.me/b).',
      /another address/,
    ],
    [
      'See [it](<https://t.me/a b>).',
      { html: 'See <a href="https://t.me/a b">it</a>.' },
      /address/,
    ],
    ['One\nTwo', { html: 'One\nTwo' }, /runs lines together/],
    [
      '<details><summary>S</summary>\n\nHidden words.\n\n</details>',
      '<details><summary>S</summary></details>',
      /Hidden/,
    ],
  ])('in what a bot made of %j is a problem', (source, sent, why) => {
    expect(judge(source, sent).join('\n')).toMatch(why);
  });
});

describe('a % in a formula', () => {
  const ours = (source: string) =>
    formatMessages(source, {
      platform: 'telegram',
      settings: { telegram: { format: 'rich' } },
    }).map((payload) => JSON.parse(payload));

  it.each([
    'Growth is $g = 5% + x$ a year',
    'It is $5\\% + 6%$ now',
    '$$\n\\text{margin} = 20% \\times \\text{price}\n$$',
    '$$\na \\\\% b\n$$',
    '```math\nr = a % b + 1\\%\n```',
    '| a | b |\n|-|-|\n| $x = 5%$ | 6% |',
  ])('hides text unless it is escaped, as our formatter does: %j', (source) => {
    expect(judge(source)).toEqual([expect.stringContaining('hides a %')]);
    expect(JSON.stringify(ours(source))).toContain('mathematical_expression');
    expect(judge(source, ...ours(source))).toEqual([]);
  });

  it('may be escaped already, and may not be lost', () => {
    expect(judge('So $g = 5\\% + x$ and `a\\%` at 5%.')).toEqual([]);
    expect(judge('So $g = 5% + x$.', 'So $g = 5 + x$.')).not.toEqual([]);
  });
});
