import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { guessPayloadKind } from '../../debugger/detect.ts';
import { lintPayload } from '../../debugger/lint.ts';
import { isClean, type LintReport } from '../../debugger/report.ts';

const lint = (markdown: string) => lintPayload(markdown, 'telegram-rich-markdown');
const places = ({ findings }: LintReport, input: string) =>
  findings.map(({ kind, range }) => [kind, input.slice(range?.start, range?.end)]);

describe('rich Markdown', () => {
  it.each([
    ['It gives Vec<String>.', 'tag_eaten', '<String>', 'It gives Vec<String>.'],
    ['Use a <b> tag.', 'tag_eaten', '<b>', 'Use a <b> tag.'],
    ['In $HOME/$USER now', 'false_formula', '$HOME/$', 'In $HOME/$USER now'],
    ['So $g = 5% + x$ holds', 'formula_comment', '$g = 5% + x$', 'So g = 5\\% + x holds'],
    ['$$\na = 2% b\n$$', 'formula_comment', '$$\na = 2% b\n$$', 'a = 2\\% b'],
    ['From $5%-$10%', 'false_formula', '$5%-$', 'From $5%-$10%'],
    ['It is $5, where $x = 2$', 'false_formula', '$5, where $x = 2$', 'It is $5, where x = 2'],
    ['$5 is 10% of $x$', 'false_formula', '$5 is 10% of $x$', '$5 is 10% of x'],
    ['Pay $5 and $$x^2$$ more', 'false_formula', '$5 and $$', 'Pay $5 and x^2 more'],
    ['One\r\nTwo', 'lines_joined', '\n', 'One\nTwo'],
    ['#release is out', 'false_heading', '#', '#release is out'],
    ['So 2*3*4', 'markers_eaten', '*3*', 'So 2*3*4'],
    ['If a==b==c', 'markers_eaten', '==b==', 'If a==b==c'],
    ['Run on *.ts and src/*', 'markers_eaten', '*.ts and src/*', 'Run on *.ts and src/*'],
    ['See __init__.py', 'markers_eaten', '__init__', 'See __init__.py'],
    ['a \\< b', 'shown_as_typed', '\\', 'a < b'],
    ['a &rarr; b', 'shown_as_typed', '&rarr;', 'a → b'],
    ['```\n\tx\n```', 'tab', '\t', '    x'],
    ['|a|b|c|\n|-|-|-|\n|1||3|', 'pipes_merged', '||', 'a | b | c\n1 |  | 3'],
    ['See [it](/src/a.ts).', 'rich_local_link', '[it](/src/a.ts)', 'See it (/src/a.ts).'],
    ['![Plot](plot.png)', 'rich_bad_image', '![Plot](plot.png)', 'Plot (plot.png)'],
  ])('%j has %s, and is repaired', (input, kind, place, text) => {
    const report = lint(input);
    expect(places(report, input)).toEqual([[kind, place]]);
    expect(report.status).toBe(kind.startsWith('rich_') ? 'refused' : 'accepted');
    expect(report.repaired.map(({ shown }) => shown.text)).toEqual([text]);
    expect(isClean(lint(report.repaired[0]?.payload ?? ''))).toBe(true);
  });

  it('finds nothing wrong with what is meant, and says that it is a model', () => {
    const report = lint('# T\n\n**Bold**, *it*, ==new==, $x^2$ and $5.  \nNext[^1]\n\n[^1]: Note.');
    expect(isClean(report)).toBe(true);
    expect(report.readAs).toContain('modelled on published observations');
  });

  it('compares the text where no check names the change', () => {
    expect(lint('Take width*height and cost*count').findings).toMatchObject([
      { kind: 'text_changed', column: 6 },
    ]);
  });

  it('shows where a long text is cut, and splits it between blocks', () => {
    const input = Array.from({ length: 40 }, (_, at) => `${at} ${'я'.repeat(500)}`).join('\n\n');
    const { status, findings, repaired } = lint(input);
    expect([status, findings.map(({ kind, line }) => [kind, line])]).toEqual([
      'accepted',
      [['cut', 69]],
    ]);
    expect(repaired.map(({ shown }) => shown.text).join('\n\n')).toBe(input);
  });

  it('offers only repairs that are accepted', () => {
    const piece = fc.constantFrom(
      ...'a, ,\n,\n\n,*,__,$,#,<T>,<b>,</b>,[a](/b),`,|,\\<,\t,- '.split(','),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) =>
        lint(pieces.join('')).repaired.every(({ payload }) => lint(payload).status === 'accepted'),
      ),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('a request', () => {
  it('has its refusal and its damage placed in the JSON, and is repaired as JSON', () => {
    const input = JSON.stringify(
      { chat_id: 1, rich_message: { markdown: 'A "b"\n\nVec<T> ![x](x.png)' } },
      null,
      2,
    );
    expect(guessPayloadKind(input)).toBe('request-json');
    const report = lintPayload(input);
    expect(report).toMatchObject({
      status: 'refused',
      error: 'Bad Request: RICH_MESSAGE_PHOTO_URL_INVALID',
    });
    expect(places(report, input)).toEqual([
      ['rich_bad_image', '![x](x.png)'],
      ['tag_eaten', '<T>'],
    ]);
    expect(JSON.parse(report.repaired[0]?.payload ?? '')).toEqual({
      chat_id: 1,
      rich_message: { markdown: 'A "b"\n\nVec&lt;T> x (`x.png`)' },
    });
  });

  it.each([
    { type: 'paragraph', txt: 'hi' },
    { type: 'paragraph', text: { type: 'bold', content: 'hi' } },
    { type: 'table', cells: [[{ value: 'hi' }, { align: 'left' }]] },
    { type: 'details', title: 'hi', blocks: [{ type: 'paragraph', text: 'a' }] },
  ])('has a warning where its text is in a field of another name: %j', (block) => {
    const input = JSON.stringify({ blocks: [block, { type: 'paragraph', text: 'ok' }] });
    expect(places(lintPayload(input), input)).toEqual([
      ['text_missing', expect.stringContaining('"hi"')],
    ]);
  });

  it('may be pasted in a code fence', () => {
    const { findings } = lintPayload('```json\n{"rich_message": {"markdown": "Vec<T>"}}\n```');
    expect(findings).toMatchObject([{ kind: 'tag_eaten', line: 2 }]);
  });

  it.each([undefined, 'telegram-rich-markdown'] as const)(
    'may be blocks alone, read as %s',
    (kind) => {
      const input =
        '{"blocks": [{"type": "pre", "text": "a\\tb"}, {"type": "thinking", "text": "c"}], "html": "d"}';
      expect(places(lintPayload(input, kind), input)).toEqual([
        ['rich_thinking_in_message', '{"type": "thinking", "text": "c"}'],
        ['tab', '\\t'],
        ['field_ignored', '"d"'],
      ]);
    },
  );

  it.each([
    "payload: {\n  chat_id: 1,\n  rich_message: { markdown: 'See [it](/a.ts)' }\n}",
    '{"chat_id":1,"rich_message":{"markdown":"See [it](/a.ts)"}}',
  ])('is found in a log: %j', (request) => {
    const input = `GrammyError: Call to 'sendRichMessage' failed! (400: Bad Request: RICH_MESSAGE_URL_INVALID)\n${request}`;
    expect(places(lintPayload(input), input)).toEqual([['rich_local_link', '[it](/a.ts)']]);
  });
});
