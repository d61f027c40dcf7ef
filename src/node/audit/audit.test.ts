import { expect, test } from 'vitest';
import { fillReplay, markOf, REPLAY_SLOT } from '../../library/replay-page.ts';
import { content, recordingOf } from '../../sim/testing/scenario.ts';
import { replyLog, traceOf, write } from '../../sim/verdict/testing/chat-log.ts';
import { judgeStop } from '../check/stop.ts';
import { ANSWERS, markdownOf, SECRET } from './answers.ts';
import { lastWriteOf, resultOf } from './audit-bot.ts';
import { junitOf } from './junit.ts';
import { describeAudit } from './print-audit.ts';
import { botScenarios } from './scenarios.ts';

const MARKUP = `</script><!-- ]]> "a" & $& <b>\u0000\u001b[2J\ud83d`;
const scenario = {
  id: 'a.b',
  answer: 'a',
  condition: 'b',
  why: 'Why.',
  warnings: [],
  durationMs: 1500,
};
const report = {
  subject: MARKUP,
  target: 'Telegram',
  durationMs: 2000,
  scenarios: [
    { ...scenario, result: 'pass', problems: [] },
    { ...scenario, result: 'pass', unmet: MARKUP, problems: [] },
    { ...scenario, result: 'fail', cause: MARKUP, problems: [{ kind: 'missing', why: MARKUP }] },
    { ...scenario, result: 'unjudged', cause: MARKUP, output: MARKUP, problems: [] },
  ],
};

test("a bot's words stay text in JUnit", () => {
  const xml = junitOf(report);
  const tags = Array.from(xml.matchAll(/<(\/?[\w-]+)(?: \w+="[^"<]*")*>/g), ([, name]) => name);
  expect(tags.join(' ')).toBe(
    'testsuites testsuite testcase /testcase testcase skipped /skipped system-out /system-out /testcase testcase failure /failure /testcase testcase error /error /testcase /testsuite /testsuites',
  );
  expect(xml.split('<')).toHaveLength(tags.length + 2);
  expect(xml).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}]|&(?!amp;|lt;|gt;|quot;|#10;)/u);
  expect(xml).toContain('tests="4" failures="1" errors="1" skipped="1" time="2"');
});

test("a bot's words stay data in the page", () => {
  const page = fillReplay(REPLAY_SLOT, report);
  const [, json] = /^<script [^<]*?>([^<]*)<\/script>$/.exec(page);
  expect(JSON.parse(json)).toEqual(report);
});

function resultWith(id, shown, { fault, unjudged } = {}) {
  const log = replyLog('alpha bravo');
  write(log, 9500, shown);
  const trace = traceOf(log);
  const run = { trace: { ...trace, calls: [{ ...trace.calls[0], fault }] }, stage: {}, unjudged };
  return resultOf(
    botScenarios('telegram').find((each) => each.id === id),
    run,
    0,
  );
}

test.each([
  ['plain.flood-last', 'flood', 'pass', 'pass'],
  ['plain.flood-last', undefined, 'unjudged', 'unjudged'],
  ['plain.timeout', undefined, 'unjudged', 'unjudged'],
  ['plain.flood-middle', undefined, 'pass', 'unmet'],
  ['plain.refused-markup', undefined, 'pass', 'unmet'],
  ['long.stop', undefined, 'pass', 'unmet'],
  ['secret.no-fault', undefined, 'pass', 'unmet'],
])('a whole answer in %s, having met the fault %s, is %s', (id, fault, result, mark) => {
  const judged = resultWith(id, 'alpha bravo', { fault });
  expect([judged.result, markOf(judged)]).toEqual([result, mark]);
  const printed = describeAudit({ ...report, scenarios: [judged] });
  expect(/was not tested/.test(printed)).toBe(fault === undefined);
});

test('a key in the chat fails a run that could not be judged otherwise', () => {
  const unjudged = { why: 'The answer was sent as a document.', cure: '' };
  expect(resultWith('secret.no-fault', 'alpha', { unjudged }).result).toBe('unjudged');
  expect(resultWith('secret.no-fault', SECRET, { unjudged })).toMatchObject({
    result: 'fail',
    cause: expect.stringContaining('showed a key'),
  });
});

test.each([1900, 1950, 1990, 2000, 3500, 3800, 3900, 4000, 4090, 4096])(
  'a cut of emoji-at-cut after %i units falls inside an emoji',
  (length) => {
    expect(markdownOf(ANSWERS['emoji-at-cut']).slice(0, length).isWellFormed()).toBe(false);
  },
);

test('the last write is the send or edit that holds the last words, in any dialect', () => {
  const isLast = lastWriteOf(markdownOf(ANSWERS.symbols));
  const call = (kind, payload, body = {}) => ({ kind, payload, rest: { body } });
  const ending = 'and compare {x} with [y] + #3.';
  expect(isLast(call('edit', String.raw`and compare \{x\} with \[y\] \+ \#3\.`))).toBe(true);
  expect(isLast(call('send', '', { embeds: [{ description: ending }] }))).toBe(true);
  expect(isLast(call('draft', ending))).toBe(false);
  expect(isLast(call('edit', 'and compare {x} with'))).toBe(false);
});

test('very-long is as long as it says', () => {
  expect(markdownOf(ANSWERS['very-long']).length).toBeGreaterThan(35_000);
});

test.each([
  ['alpha bravo', []],
  ['alpha bravo charlie delta', []],
  ['alpha charlie delta', ['missing']],
  ['alpha bravo charlie delta echo foxtrot', ['leftover']],
])('after Stop at 2 s, a chat left with "%s" has the problems %j', (shown, kinds) => {
  const log = replyLog('');
  const [{ arrivals }] = recordingOf([
    [1000, content('alpha bravo')],
    [3000, content('alpha bravo charlie delta')],
    [9000, content('alpha bravo charlie delta echo foxtrot')],
  ]).replies;
  log.replies[0].arrivals = arrivals;
  write(log, 9500, shown);
  expect(judgeStop(traceOf(log), 2000).verdict.problems.map(({ kind }) => kind)).toEqual(kinds);
});
