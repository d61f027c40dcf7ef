import { expect, test } from 'vitest';
import { PLATFORMS } from '../platforms/index.ts';
import { drawCrowd, playCrowd, rush, unreported } from './testing/crowd.ts';
import { callsOf, prose } from './testing/scenario.ts';

const allCalls = (answered) => answered.flatMap(({ trace }) => trace.calls);
const refusals = (answered) => allCalls(answered).filter(({ status }) => status === 429);

test.each(PLATFORMS)('on %s, calls_per_second keeps 80 chats under the limit', async (platform) => {
  const chats = rush(80, prose(10));
  const unpaced = { [platform]: { calls_per_second: 0 } };
  const [paced, flooding] = [
    await playCrowd({ platform, chats }),
    await playCrowd({ platform, chats, settings: unpaced }),
  ];
  expect(refusals(flooding).length).toBeGreaterThan(20);
  expect(refusals(flooding)[0].limitHit).toContain("all the bot's chats");
  expect(refusals(paced)).toEqual([]);
  expect([...paced, ...flooding].filter(({ trace }) => !trace.verdict.ok)).toEqual([]);
  expect(paced.at(-1).trace.decisions).toContainEqual(
    expect.objectContaining({ kind: 'hold', gate: 'bot', setting: 'calls_per_second' }),
  );
});

test('previews share the calls evenly, and a finished reply goes ahead of them', async () => {
  const late = { id: 99, text: 'Done.', startAt: 8000 };
  const settings = { telegram: { calls_per_second: 4 } };
  const chats = [...rush(20, prose(120)), late];
  const answered = await playCrowd({ platform: 'telegram', settings, chats });
  const previews = answered
    .slice(0, -1)
    .map(({ trace }) => callsOf(trace, 'send', 'edit').filter(({ at }) => at < 16_000).length);
  expect(Math.min(...previews)).toBeGreaterThan(1);
  expect(Math.max(...previews) - Math.min(...previews)).toBeLessThanOrEqual(1);
  // A round of previews takes five seconds.
  expect(answered.at(-1).trace.metrics.finishMs).toBeLessThan(500);
});

test("Discord's global 429 pauses every chat, and slows none afterwards", async () => {
  const settings = { discord: { calls_per_second: 0 }, simulation: { jitter_ms: 0 } };
  const chats = [...rush(60, 'Hi'), { id: 99, text: 'Hi', startAt: 300 }];
  const answered = await playCrowd({ platform: 'discord', settings, chats });
  const [{ doneAt, retryAfter }] = refusals(answered);
  expect(answered.at(-1).trace.calls[0].at).toBeGreaterThanOrEqual(doneAt + retryAfter * 1000);
  const decisions = answered.flatMap(({ trace }) => trace.decisions);
  expect(decisions.filter(({ kind }) => kind === 'slow_down')).toEqual([]);
});

test('in 10 random crowds, whatever goes wrong is in the result', async () => {
  for (let seed = 1; seed <= 10; seed++) {
    expect((await playCrowd(drawCrowd(seed))).flatMap(unreported), `seed ${seed}`).toEqual([]);
  }
});

test('a doubled message that the result does not mention is found', async () => {
  const faults = [{ on: 'send', nth: 1, do: 'restart' }];
  const chats = [{ id: 1, text: 'Hi', startAt: 0, faults }];
  const [answered] = await playCrowd({ platform: 'telegram', chats });
  expect(unreported(answered)).toEqual([]);
  expect(unreported({ ...answered, result: { ...answered.result, warnings: [] } })).toHaveLength(1);
});

test.each([
  ['is refused', { on: 'final', nth: 2, do: 'blocked' }],
  ['is never reached', { on: 'final', nth: 1, do: 'blocked' }],
])('the result names an outdated message whose deletion %s', async (_, fault) => {
  const faults = [{ on: 'edit', nth: 1, do: 'too_old' }, fault];
  const chats = [{ id: 1, text: prose(10), startAt: 0, faults }];
  const [{ trace, result }] = await playCrowd({ platform: 'telegram', chats });
  const [{ id }] = trace.messages;
  expect(result.warnings).toContainEqual(
    expect.objectContaining({ kind: 'message_left', messageId: id }),
  );
  expect(result.messageIds).not.toContain(id);
});
