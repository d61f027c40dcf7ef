import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createEngine } from './engine.ts';

const pace = { charsPerSecond: 300 };

const simulate = async (engine, ...run) => (await engine.simulate(...run)).head;

async function savedTrace() {
  const engine = createEngine();
  await engine.read({ text: 'A **saved** reply.', ...pace });
  return simulate(engine, 'discord', { discord: { chunk_size: 500 } });
}

test('an input is read once, and simulated under any settings', async () => {
  const engine = createEngine();
  await engine.read({ text: 'Some words here. '.repeat(40), ...pace });
  const whole = await simulate(engine, 'telegram', {});
  const cut = await simulate(engine, 'telegram', { telegram: { chunk_size: 400 } });
  expect([whole.messages.length, cut.messages.length]).toEqual([1, 2]);
});

test('a saved trace is shown as it is, until a setting or the platform changes', async () => {
  const saved = { ...(await savedTrace()), durationMs: 123_456 };
  const engine = createEngine();
  const reading = await engine.read({ text: JSON.stringify(saved), ...pace });
  expect(reading).toMatchObject({ saved: { platform: 'discord', settings: saved.settings } });

  const changed = { ...saved.settings, discord: { chunk_size: 600 } };
  expect((await simulate(engine, 'discord', saved.settings)).durationMs).toBe(123_456);
  expect((await simulate(engine, 'discord', changed)).durationMs).not.toBe(123_456);
  expect((await simulate(engine, 'telegram', saved.settings)).platform).toBe('telegram');
});

test("a watched bot's trace stays as saved, whatever is set", async () => {
  const trace = await savedTrace();
  const replies = trace.replies.map((reply) => ({ ...reply, arrivals: [], sourceUnknown: true }));
  const engine = createEngine();
  await engine.read({ text: JSON.stringify({ ...trace, replies }), ...pace });
  const shown = await simulate(engine, 'telegram', { telegram: { chunk_size: 600 } });
  expect(shown).toMatchObject({ platform: 'discord', messages: [{ text: 'A saved reply.' }] });
});

test('a damaged trace is unreadable, with the cause', async () => {
  const text = JSON.stringify({ ...(await savedTrace()), calls: undefined });
  expect(await createEngine().read({ text, ...pace })).toMatchObject({
    kind: 'unreadable',
    message: 'Not a valid saved trace: calls is missing.',
  });
});

test('a ready payload is suggested, and linted once the user agrees', async () => {
  const engine = createEngine();
  const source = { text: '<b>Total</b>: <code>1 < 2</code> and <i>more</i>', ...pace };
  const reading = await engine.read(source);
  const readAs = 'looksLike' in reading ? reading.looksLike : undefined;
  expect(await engine.read({ ...source, readAs })).toMatchObject({
    kind: 'payload',
    report: { findings: expect.arrayContaining([expect.objectContaining({ severity: 'error' })]) },
  });
});

const LOG = `GrammyError: 400: Bad Request: can't parse entities: Unsupported start tag "t" at byte offset 3
  payload: { chat_id: 1, text: 'Vec<T>', parse_mode: 'HTML' }`;

test.each([
  ['coloured', LOG.replaceAll(/GrammyError|'HTML'/g, '\x1b[31m$&\x1b[0m')],
  ['fenced', `\`\`\`\n${LOG}\n\`\`\`\n`],
  ['titled and fenced', `From last night:\r\n\r\n~~~log\r\n${LOG}\r\n~~~`],
])('a %s log is offered to the debugger, which reads it', async (_, text) => {
  const engine = createEngine();
  expect(await engine.read({ text, ...pace })).toMatchObject({ looksLike: 'bot-log' });
  expect(await engine.read({ text, readAs: 'bot-log', ...pace })).toMatchObject({
    kind: 'payload',
    looksLike: undefined,
  });
});

test('an answer that quotes a log is not offered', async () => {
  const text = `You would see:\n\n\`\`\`\n${LOG}\n\`\`\`\n\nEscape the bracket.`;
  expect(await createEngine().read({ text, ...pace })).toMatchObject({ looksLike: undefined });
});

test('a long run reports rising progress', async () => {
  const engine = createEngine();
  const reports: number[] = [];
  engine.onProgress((progress) => reports.push(progress));
  await engine.read({ text: 'A line of the reply.\n\n'.repeat(4000), ...pace });
  await simulate(engine, 'telegram', {});
  expect(reports[0]).toBeLessThan(0.5);
  expect(reports.at(-1)).toBeGreaterThan(0.5);
});

test("a bot's log is explained under any settings, and one with a refused text is offered too", async () => {
  const engine = createEngine();
  const text = readFileSync('fixtures/logs/discordpy-warn-1.log', 'utf8');
  expect(await engine.read({ text, ...pace })).toMatchObject({ looksLike: undefined });
  const run = await engine.simulate('telegram', { simulation: { bot: 'naive' } });
  expect(run?.head).toMatchObject({ platform: 'discord', metrics: { floods: 2 } });
  expect(await engine.read({ text: `${LOG}\n${LOG}`, ...pace })).toMatchObject({
    origin: { format: 'call-log' },
    looksLike: 'bot-log',
  });
});

test('a rich message has the same length in a preview as in a replay', async () => {
  const text = '# Title\n\nArea $x^2$.\n\n| a | b |\n|-|-|\n| 1 | 2 |';
  const settings = { telegram: { format: 'rich' } };
  const engine = createEngine();
  await engine.read({ text, ...pace });
  const { changes } = await simulate(engine, 'telegram', settings);
  const { payload, length } = changes.findLast(({ content }) => content?.blocks).content;
  expect(engine.format({ text }, 'telegram', settings)).toMatchObject([{ payload, length }]);
});

test.each([
  ['a private chat', {}, 1],
  ['a group', { telegram: { chat: 'group' } }, 20 / 60],
  ['the optimistic model', { simulation: { limits: 'optimistic' } }, 5],
  ["one's own windows", { simulation: { limits: [{ calls: 4, seconds: 2 }] } }, 2],
  ['no limits', { simulation: { limits: 'none' } }, undefined],
])('the mark on edit_rate_limit follows the limits of %s', (_, settings, rate) => {
  expect(createEngine().floodRates(settings).telegram?.rate).toBe(rate);
});
