import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tdlibParse } from '../../sim/testing/tdlib.ts';
import { compareText } from '../../sim/verdict/compare-text.ts';
import { markupIn } from '../telegram/mock/markup/testing/arbitraries.ts';
import type { PayloadKind } from './detect.ts';
import { lintPayload } from './lint.ts';
import type { LintReport } from './report.ts';
import { dialectOf } from '../telegram/debugger/parse-modes.ts';

const numRuns = Number(process.env.MARKUP_RUNS ?? 120);

const MARKDOWN_NOISE = '* ** _ __ ~ || | ` \n```\n [ ] ![ ( ) \n> > . # \\ \n'.split(' ');
const DIALECTS = [
  {
    kind: 'telegram-html',
    mode: 'HTML',
    noise:
      '< > & <b> </b> <i> </i> <pre> </pre> <code> </code> <br> <p> </p> <T> <span> </ \n'.split(
        ' ',
      ),
  },
  { kind: 'telegram-markdownv2', mode: 'MarkdownV2', noise: MARKDOWN_NOISE },
  { kind: 'telegram-markdown', mode: 'Markdown', noise: MARKDOWN_NOISE },
] as const;

const wordsOf = (text: string) => text.match(/w\d+/g) ?? [];

/** Numbered words, with markers between them. */
function noisy(noise: readonly string[], wordsPerMarker: number) {
  return fc
    .array(fc.constantFrom(...noise), { minLength: 1, maxLength: 25, size: 'max' })
    .map((markers) => {
      let count = 0;
      const words = () => Array.from({ length: wordsPerMarker }, () => `w${count++}`).join(' ');
      return markers.map((marker) => `${words()}${marker}`).join(' ');
    });
}

function finalText(report: LintReport) {
  const kept = report.status === 'accepted' && report.repaired.length === 0;
  return kept ? report.shown.text : report.repaired.map(({ shown }) => shown.text).join(' ');
}

/** What TDLib makes of the repair, or of the payload itself if it has none. */
function sent(text: string, { repaired }: LintReport, mode: Parameters<typeof tdlibParse>[1]) {
  const payloads = repaired.length > 0 ? repaired.map(({ payload }) => payload) : [text];
  return payloads.map((payload) => {
    const parsed = tdlibParse(payload, mode);
    if (!parsed.ok) throw new Error(`${parsed.description}: ${payload}`);
    return parsed;
  });
}

const WIKI = 'https://example.org/Foo_(bar)';
/** Text that looks like markup in one dialect or another, and must show as it is. */
const LITERALS =
  String.raw`2 * 3 = 6; 2*3*4; 2**8; ~5 min; ~/.ssh; *.js; src/**/*.ts; count(*); *args;
  a || b; a|b; my_file_name; __init__; list[0]; [x]; f(x); C:\temp; -5.00; a != b; a < b; a<b;
  Box<U>; Map<K, V>; a <div> tag; AT&T; #1; >50%; x`.split(/;\s+/);
/** Markup as careless bots write it, and the text that it stands for. */
const MARKUP: Record<string, [markup: string, text: string, url?: string][]> = {
  HTML: [
    ['<b>bold</b>', 'bold'],
    ['<i>a <b>b</b></i>', 'a b'],
    ['<code><b>x</b></code>', '<b>x</b>'],
    ['<pre>if (a<b) {\n  <p>x</p>\n}</pre>', 'if (a<b) {\n  <p>x</p>\n}'],
    ['10<sup>6</sup>', '10⁶'],
    ['&lt;T&gt;', '<T>'],
    [`<a href="${WIKI}">wiki</a>`, 'wiki', WIKI],
  ],
  MarkdownV2: [
    ['*bold*', 'bold'],
    ['**bold v1.2**', 'bold v1.2'],
    ['_a *b* c_', 'a b c'],
    ['`a*b`', 'a*b'],
    ['```js\nf(`x`)\n```\n', 'f(`x`)\n\n'],
    ['end\\.', 'end.'],
    [`[wiki](${WIKI})`, 'wiki', WIKI],
  ],
  Markdown: [
    ['*bold*', 'bold'],
    ['**bold**', 'bold'],
    ['_snake_case_', 'snake_case'],
    ['`a*b`', 'a*b'],
    ['```js\nf(`x`)\n```\n', 'f(`x`)\n\n'],
    [`[wiki](${WIKI})`, 'wiki', WIKI],
  ],
};

describe('a repair says what the payload meant', () => {
  const [HTML, V2, LEGACY] = DIALECTS;

  it.each([
    [HTML, '10<sup>6</sup> rows', '10⁶ rows'],
    [HTML, 'H<sub>2</sub>O, x<sup>n</sup>', 'H₂O, x<sup>n</sup>'],
    [HTML, 'wrap it in a <div> or a <p>.'],
    [HTML, 'Box<U>'],
    [HTML, 'if a<b and c>d'],
    [HTML, 'a<b\n>50%'],
    [HTML, 'close it with </b>.'],
    [HTML, '<ol><li>Stop</li><li>Back up</li></ol>', '1. Stop\n2. Back up'],
    [HTML, '<ul>\n <li>a<ol start="3"><li>b<li>c</ol></li>\n</ul>d', '• a\n  3. b\n  4. c\nd'],
    [HTML, '<table><tr><td>1</td><td>000</td></tr></table>one<p>two</p>', '1 | 000\none\n\ntwo'],
    [HTML, '<code>a<br><i>b</i></code>', 'a<br><i>b</i>'],
    [HTML, '<b><code>a</b></code> b', 'a b'],
    [V2, '2 * 3 = 6 and 4 * 5 = 20'],
    [V2, '~5 min and ~2 GB.'],
    [V2, '*.js and *.ts'],
    [V2, '* first\n* second.'],
    [V2, 'a || b or c || d.'],
    [V2, 'a * b *bold*.', 'a * b bold.'],
    [V2, '```\nrun `ls` now\n```.', 'run `ls` now\n.'],
    [V2, '```md\n```js\nx\n```\n```\n.', '```js\nx\n```\n\n.'],
    [V2, '`\\d+\\.\\d+` `C:\\`.', '\\d+\\.\\d+ C:\\.'],
    [V2, 'https://x.com/_a_/b.'],
    [LEGACY, '*2*3*', '2*3'],
  ])('in row %#', ({ kind, mode }, text, shown = text) => {
    const report = lintPayload(text, kind);
    expect(report.status).toBe('refused');
    expect(sent(text, report, mode)).toMatchObject([{ text: shown }]);
  });

  it.each([V2, LEGACY])(
    'and keeps a link whose address has brackets, in $mode',
    ({ kind, mode }) => {
      const text = `[wiki](${WIKI}) now.`;
      const [{ text: shown, entities }] = sent(text, lintPayload(text, kind), mode);
      expect([shown, decodeURI(entities[0].url)]).toEqual(['wiki now.', WIKI]);
    },
  );

  it.each<[PayloadKind, string, string?]>([
    [HTML.kind, '<code><b>x</b></code>', '<b>x</b>'],
    [HTML.kind, 'Use <b> and </b> for bold'],
    [V2.kind, '2 * 3 and 4 * 5'],
    [V2.kind, '~5 min and ~2 GB'],
    [V2.kind, '* first\n* second'],
    [V2.kind, 'a || b or c || d'],
    [V2.kind, '>50% of 2**8'],
    [V2.kind, '```\nrun `ls` now```', 'run `ls` now'],
    [LEGACY.kind, 'my_file_name'],
    [LEGACY.kind, '*.js and *.ts'],
    ['discord-markdown', 'a || b or c || d'],
    ['discord-markdown', 'src/**/*.ts and lib/**/*.js'],
  ])('when %s accepts %j but loses characters, which is reported', (kind, text, shown = text) => {
    const report = lintPayload(text, kind);
    expect(report.status).toBe('accepted');
    expect(report.findings.map((finding) => finding.kind)).toContain('markers_eaten');
    expect(finalText(report)).toBe(shown);
  });

  it('and reports no loss in a code block whose fence is indented, or inside a line', () => {
    expect(lintPayload('see<pre>  a\n    b</pre>now', HTML.kind).findings).toEqual([]);
    const text = '1\\. Run\n   ```sh\n   for f in a; do\n     ls\n   done\n   ```';
    expect(lintPayload(text, V2.kind).findings).toEqual([]);
  });

  it('when a cut brings a marker to the start of a Discord message', () => {
    const text = `${'x'.repeat(1999)} - 5`;
    expect(lintPayload(text, 'discord-markdown').repaired[1]?.payload).toBe('\\- 5');
  });

  it.each([
    [HTML, '<mark>a</mark>', 'a', /keeps its text, but not its look/],
    [HTML, 'a\u030a <T>', 'a <T>', /could not keep this/],
    [V2, '*a\n>b*\n>[c](https://x.com/)', 'a\nb\nc (https://x.com/)', /the repair is plain text/],
  ])('or else says what it could not keep (%#)', ({ kind }, text, shown, why) => {
    const report = lintPayload(text, kind);
    expect(finalText(report)).toBe(shown);
    expect(report.findings).toContainEqual(
      expect.objectContaining({ kind: 'not_kept', why: expect.stringMatching(why) }),
    );
  });
});

describe.each(DIALECTS)('a repair of $mode', ({ kind, mode, noise }) => {
  it(
    'shows in TDLib the very text that the payload was built from',
    { timeout: numRuns * 50 },
    () => {
      const piece = fc.oneof(
        fc.constantFrom(...LITERALS).map((text) => [text, text]),
        fc.constantFrom(...MARKUP[mode]),
      );
      const pieces = fc.array(fc.tuple(fc.constantFrom(' and ', '\n', ', '), piece), {
        maxLength: 12,
      });
      fc.assert(
        fc.property(pieces, (parts) => {
          const joined = (side: number) =>
            `See${parts.map(([gap, part]) => gap + part[side]).join('')} now`;
          const report = lintPayload(joined(0), kind);
          const [{ text, entities }] = sent(joined(0), report, mode);
          expect(text).toBe(joined(1));
          expect(entities.flatMap(({ url }) => (url ? decodeURI(url) : []))).toEqual(
            parts.flatMap(([, part]) => part[2] ?? []),
          );
          expect(report.findings.filter((finding) => finding.kind === 'not_kept')).toEqual([]);
        }),
        { seed: 3, numRuns },
      );
    },
  );

  it(
    'passes the verdict’s comparison, or says what it could not keep',
    { timeout: numRuns * 50 },
    () => {
      fc.assert(
        fc.property(noisy(noise, 1), (text) => {
          const report = lintPayload(text, kind);
          const meant = dialectOf(mode).meaningOf(text);
          const shown = sent(text, report, mode).map((each) => ({ ...each, entities: [] }));
          const differences = compareText({ text: meant.text, entities: [] }, shown);
          const isAdmitted = report.findings.some(({ why }) => why.includes('could not keep'));
          expect(isAdmitted ? [] : differences).toEqual([]);
        }),
        { seed: 3, numRuns },
      );
    },
  );

  it('is accepted by TDLib, whatever was wrong', { timeout: numRuns * 20 }, () => {
    fc.assert(
      fc.property(markupIn[mode], (markup) => {
        // The line break keeps the word out of any tag. See the parser's test for the lone labels.
        const text = `word\n${mode === 'Markdown' ? markup.replace(/](?!\()/g, '') : markup}`;
        const { status, findings, repaired } = lintPayload(text, kind);
        expect(repaired.length > 0 || status === 'accepted').toBe(true);
        expect(findings.some(({ severity }) => severity === 'error')).toBe(status === 'refused');
        expect(
          findings.filter(
            ({ range }) => range && !(range.start <= range.end && range.end <= text.length),
          ),
        ).toEqual([]);
        for (const { payload } of repaired) expect(tdlibParse(payload, mode).ok).toBe(true);
      }),
      { seed: 3, numRuns },
    );
  });

  it.each([
    ['short', 1, numRuns],
    ['long', 150, numRuns / 20],
  ])(
    'shows every word of a %s text, in order',
    { timeout: numRuns * 20 },
    (_, wordsPerMarker, runs) => {
      fc.assert(
        fc.property(noisy(noise, wordsPerMarker), (text) => {
          expect(wordsOf(finalText(lintPayload(text, kind)))).toEqual(wordsOf(text));
        }),
        { seed: 3, numRuns: runs },
      );
    },
  );

  it('keeps the text when there are thousands of faults', { timeout: 30_000 }, () => {
    const text = `w1 ${(mode === 'HTML' ? '< ' : '[ ').repeat(12_000)}w2`;
    expect(finalText(lintPayload(text, kind))).toBe(text);
  });
});

describe('a repair of Discord Markdown', () => {
  it('shows every word of a long text, in messages that fit', () => {
    fc.assert(
      fc.property(noisy([...MARKDOWN_NOISE, '\n-', '\n#'], 100), (text) => {
        const report = lintPayload(text, 'discord-markdown');
        expect(wordsOf(finalText(report))).toEqual(wordsOf(text));
        expect(report.repaired.filter(({ payload }) => payload.length > 2000)).toEqual([]);
      }),
      { seed: 3, numRuns: 60 },
    );
  });
});
