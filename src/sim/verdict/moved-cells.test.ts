import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBack } from '../../core/format/testing/read-back.ts';
import { formatMessages } from '../../library/format-messages.ts';
import { PLATFORMS } from '../../platforms/index.ts';
import { verdictOn } from './testing/chat-log.ts';

const tableOf = (head, ...rows) => [head, '|---|---|---|', ...rows].join('\n');
const PLANS = tableOf('| Plan | Free | Pro |', '| SSO | | yes |');
const CORNER = tableOf('| | Free | Pro |', '| SSO | no | yes |');
const pre = (text) => ({ text, entities: [{ type: 'pre', offset: 0, length: text.length }] });
const causesOf = (source, ...shown) => verdictOn(source, shown).problems.map(({ why }) => why);

test.each([
  [PLANS, pre('Plan  Free  Pro\nSSO   yes')],
  [PLANS, pre('Plan  Free  Pro\n────  ────  ───\n SSO   yes')],
  [PLANS, pre('│ Plan │ Free │ Pro │\n│ SSO  │ yes  │     │')],
  [PLANS, 'Plan | Free | Pro\nSSO | yes'],
  [PLANS, 'Plan  Free  Pro\nSSO   yes'],
  [PLANS.replace('SSO', 'A'), 'Plan Free Pro\nA yes'],
  [PLANS, 'Plan\tFree\tPro\nSSO\tyes'],
  [PLANS.replace('yes', '✓'), pre('Plan  Free  Pro\nSSO   ✓')],
  [CORNER, pre('Free  Pro\nSSO   no   yes')],
  [`${PLANS}\n| API | a | b |`, 'Plan: SSO\nFree: yes\n\nPlan: API\nFree: a\nPro: b'],
])('a cell that moved because an empty one was dropped is a problem: %#', (source, shown) => {
  expect(causesOf(source, shown)).toEqual(['The chat has a cell in another column.']);
});

test.each([
  [PLANS, pre('Plan  Free  Pro\nSSO         yes')],
  [PLANS, pre('Plan  Free  Pro\nSSO   -     yes')],
  [PLANS, 'Plan | Free | Pro\nSSO |  | yes'],
  [PLANS, 'Plan  Free  Pro\nSSO         yes'],
  [PLANS, 'Plan\tFree\tPro\nSSO\t\tyes'],
  [PLANS, PLANS],
  [PLANS, 'Plan: SSO\nFree:\nPro: yes'],
  [CORNER, pre('     Free  Pro\nSSO  no    yes')],
  [tableOf('| Plan | Free | Pro |', 'SSO | | yes'), '| Plan | Free | Pro |\nSSO | | yes'],
])('a cell in its own column passes: %#', (source, shown) => {
  expect(causesOf(source, shown)).toEqual([]);
});

test('our formatter moves no cell', () => {
  const cell = fc.constantFrom('', '', 'a', 'yes', '日本語', '✅', '-', '**b**', 'x'.repeat(30));
  const row = fc.tuple(cell, cell, cell).map((cells) => `| ${cells.join(' | ')} |`);
  const rule = fc.constantFrom('|-|-|-|', '|-:|:-:|-:|', '|-|-:|-|');
  const head = fc.constantFrom('| Plan | Free | Pro |', '| | Free | Pro |', '| Plan | | Pro |');
  fc.assert(
    fc.property(head, rule, fc.array(row, { minLength: 1, maxLength: 3 }), (...lines) => {
      const source = lines.flat().join('\n');
      for (const platform of PLATFORMS) {
        const shown = formatMessages(source, { platform }).map((each) => readBack(platform, each));
        expect(causesOf(source, ...shown).join()).not.toContain('another column');
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});
