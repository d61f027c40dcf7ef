import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { explainLog } from '../../library/explain/explain-log.ts';
import { backlogLevel } from '../timeline/lanes/levels.ts';
import { replyWith, runWith } from '../timeline/testing/traces.ts';
import { describeCounts, describeFigure, FIGURE_GROUPS } from './figures.ts';

const read = (name) => readFileSync(`fixtures/logs/${name}`, 'utf8');

function figuresOf(log) {
  const trace = explainLog(log);
  return Object.fromEntries(
    FIGURE_GROUPS.flat().map((each) => [each.name, describeFigure(each, trace)]),
  );
}

test('a log of errors gives its 429s and the least length of its freeze, and no other figure', () => {
  const known = Object.entries(figuresOf(read('ptb-errors-1.log'))).filter(
    ([, shown]) => shown !== 'unknown',
  );
  expect(known).toEqual([
    ['Freeze', expect.stringMatching(/^≥ \d/)],
    ['429s', expect.stringMatching(/^[1-9]/)],
  ]);
});

test('stalls are counted only where the log has the time of every call to one chat', () => {
  const number = expect.stringMatching(/^\d/);
  expect(figuresOf(read('ptb-debug-1.log'))).toMatchObject({
    Stalls: number,
    Calls: number,
    Freeze: number,
  });
  expect(figuresOf(read('two-chats-ptb-info.log'))).toMatchObject({
    Stalls: 'unknown',
    Calls: number,
  });
  expect(figuresOf('grammy:core Calling sendMessage\n'.repeat(3))).toMatchObject({
    Stalls: 'unknown',
    Freeze: 'unknown',
    Calls: '3',
  });
});

test('the header does not count the sends that a log of errors leaves out', () => {
  expect(describeCounts(explainLog(read('ptb-errors-1.log')))).toMatch(/^[1-9]\d* failed calls?$/);
  expect(describeCounts(explainLog(read('ptb-debug-1.log')))).toMatch(/^[1-9]\d* sends? · /);
});

test("neither a log nor a watched bot's run can tell the reader's lag", () => {
  const { trace } = runWith({ replies: [replyWith({ sourceUnknown: true })] });
  expect(backlogLevel(trace, 0).caption).toBe('unknown');
  expect(backlogLevel(explainLog(read('ptb-debug-1.log')), 0).caption).toBe('unknown');
});
