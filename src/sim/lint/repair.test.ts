import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { markupIn } from '../markup/testing/telegram-markup.ts';
import { tdlibParse } from '../testing/tdlib.ts';
import { lintPayload } from './lint.ts';
import type { LintReport } from './report.ts';

const numRuns = Number(process.env.MARKUP_RUNS ?? 160);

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

describe.each(DIALECTS)('a repair of $mode', ({ kind, mode, noise }) => {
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

  it('falls back to plain text when there are thousands of faults', () => {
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
