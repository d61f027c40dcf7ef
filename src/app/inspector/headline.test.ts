import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { explainLog } from '../../library/explain/explain-log.ts';
import { headlineOf } from './headline.ts';

function verdictOf(problems, warnings = []) {
  const findings = (kinds) => kinds.map((kind) => ({ kind, at: 0, why: '' }));
  return { ok: problems.length === 0, problems: findings(problems), warnings: findings(warnings) };
}

it.each([
  [[], [], 'whole answer', 'ok'],
  [[], ['flood', 'plain_fallback'], 'whole answer', 'ok'],
  [[], ['flood', 'truncated'], 'truncated', 'warning'],
  [[], ['source_error'], 'answer incomplete', 'warning'],
  [[], ['raw_markup'], 'raw markup shown', 'warning'],
  [['leftover', 'altered'], ['raw_markup'], 'text altered + 1 more', 'danger'],
  [['missing'], ['truncated'], 'text missing', 'danger'],
  [['leftover', 'duplicate', 'leftover'], [], 'text doubled + 2 more', 'danger'],
])('problems %j with warnings %j read as "%s"', (problems, warnings, words, tone) => {
  expect(headlineOf({ verdict: verdictOf(problems, warnings), replies: [] })).toEqual({
    words,
    tone,
  });
});

it('does not call an answer whole while the run goes on', () => {
  expect(headlineOf({ verdict: verdictOf([]), replies: [], openUntil: 0 }).words).toBe(
    'no problem so far',
  );
});

it('does not call an answer whole whose source is not known', () => {
  const { words } = headlineOf({ verdict: verdictOf([]), replies: [{ sourceUnknown: true }] });
  expect(words).toBe('valid calls, words not compared');
});

it('tells of a long freeze', () => {
  const trace = {
    verdict: verdictOf([], ['freeze']),
    replies: [],
    freezes: [{ start: 0, end: 16_600 }],
  };
  expect(headlineOf(trace)).toEqual({ words: 'whole answer, froze for 16.6 s', tone: 'warning' });
});

it('never gives a log a green tick, nor calls its calls valid', () => {
  const quiet = readFileSync('fixtures/logs/ptb-info-1.log', 'utf8').split('\n').slice(0, 8);
  expect(headlineOf(explainLog(quiet.join('\n')))).toEqual({
    words: 'a log, words not compared',
    tone: 'neutral',
  });
});
