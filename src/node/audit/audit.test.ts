import { expect, test } from 'vitest';
import { fillReplay, REPLAY_SLOT } from '../../library/replay-page.ts';
import { content, recordingOf } from '../../sim/testing/scenario.ts';
import { replyLog, traceOf, write } from '../../sim/verdict/testing/chat-log.ts';
import { judgeStop } from '../check/stop.ts';
import { ANSWERS, markdownOf } from './answers.ts';
import { lastWriteOf } from './audit-bot.ts';
import { junitOf } from './junit.ts';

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
    { ...scenario, result: 'fail', cause: MARKUP, problems: [{ kind: 'missing', why: MARKUP }] },
    { ...scenario, result: 'unjudged', cause: MARKUP, output: MARKUP, problems: [] },
  ],
};

test("a bot's words stay text in JUnit", () => {
  const xml = junitOf(report);
  const tags = Array.from(xml.matchAll(/<(\/?\w+)(?: \w+="[^"<]*")*>/g), ([, name]) => name);
  expect(tags.join(' ')).toBe(
    'testsuites testsuite testcase /testcase testcase failure /failure /testcase testcase error /error /testcase /testsuite /testsuites',
  );
  expect(xml.split('<')).toHaveLength(tags.length + 2);
  expect(xml).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}]|&(?!amp;|lt;|gt;|quot;|#10;)/u);
  expect(xml).toContain('tests="3" failures="1" errors="1" time="2"');
});

test("a bot's words stay data in the page", () => {
  const page = fillReplay(REPLAY_SLOT, report);
  const [, json] = /^<script [^<]*?>([^<]*)<\/script>$/.exec(page);
  expect(JSON.parse(json)).toEqual(report);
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
