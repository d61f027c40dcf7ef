import { readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { snippetsFor } from '../../library/sweep/snippets.ts';
import { startMocks, TOKEN } from '../mock-api/testing/mocks.ts';
import { streamscope, temporaryFile } from '../testing/streamscope.ts';

const LOG = 'fixtures/logs/ptb-info-1.log';

function load(code: string) {
  const file = temporaryFile(code);
  renameSync(file, `${file}.mjs`);
  return import(`${file}.mjs`);
}

test('the report of a log has no tick and no token, and its trace has the 429s', async () => {
  expect((await streamscope('explain', LOG)).output).not.toMatch(/✓|made-up-token/);
  expect(JSON.parse((await streamscope('explain', LOG, '--json')).output).metrics.floods).toBe(2);
});

test('a log of errors alone counts failed calls, and no sends or edits', async () => {
  const { output } = await streamscope('explain', 'fixtures/logs/telegraf-1.log');
  expect(output).toMatch(/^! Telegram group -\d+: 3 failed calls · 3 × 429\n/);
  expect(output).toContain('streamscope tune LOG --chat group --snippet grammY');
});

test("the manual's snippet writes lines that explain reads", async () => {
  const [, snippet] = /^```js\n(.*?)^```/ms.exec(readFileSync('docs/debugger.md', 'utf8'));
  const { url } = await startMocks({ faults: [{ on: 'edit', nth: 2, do: 'flood', seconds: 30 }] });
  const { callTelegram } = await load(snippet);
  const lines = [];
  const call = (method, body) =>
    callTelegram(`${url}/bot${TOKEN}`, method, { chat_id: -1001, ...body }, (it) => lines.push(it));
  const { message_id } = (await call('sendMessage', { text: 'One' })).result;
  await call('editMessageText', { message_id, text: '<b>One</b> two', parse_mode: 'HTML' });
  await call('editMessageText', { message_id, text: 'One two three' });
  const { output } = await streamscope('explain', temporaryFile(lines.join('\n')), '--json');
  expect(JSON.parse(output)).toMatchObject({
    settings: { telegram: { chat: 'group' } },
    calls: [{ kind: 'send' }, { status: 200 }, { status: 429, retryAfter: 30 }],
    messages: [{ text: 'One two' }],
  });
});

test("grammY's snippet waits out a 429, splits, and sends the end", async () => {
  const { newApi, traceOf } = await startMocks({
    faults: [{ on: 'send', nth: 2, do: 'flood', seconds: 1 }],
  });
  const [{ code }] = snippetsFor('private', { edit_rate_limit: 10, chunk_size: 10 });
  const { streamReply } = await load(code);
  await streamReply(newApi(), 1001, ['one two', ' three ', 'four']);
  const { messages, verdict, metrics } = traceOf('telegram', 1001);
  expect(messages.map(({ text }) => text)).toEqual(['one two', 'three four']);
  expect([metrics.floods, verdict.problems]).toEqual([1, []]);
});

test('--max-freeze fails a log or a run with a longer freeze', async () => {
  const run = ['public/samples/review.md', '--set', 'telegram.strategy=final'];
  for (const words of [
    ['explain', LOG],
    ['simulate', ...run],
  ]) {
    expect((await streamscope(...words, '--max-freeze', '60')).status).toBe(0);
    expect(await streamscope(...words, '--max-freeze', '5')).toMatchObject({
      status: 1,
      output: expect.stringMatching(/^✗[^]*limit\s+is\s+5\s+s/),
    });
    expect((await streamscope(...words, '--max-freeze', 'soon')).status).toBe(2);
  }
});

test('--max-freeze passes no log that cannot tell', async () => {
  const statusAt = async (seconds) =>
    (await streamscope('explain', 'fixtures/logs/telegraf-1.log', '--max-freeze', seconds)).status;
  expect([await statusAt('30'), await statusAt('60')]).toEqual([1, 3]);
});

test('simulate does not play a log as an answer unless it is told to', async () => {
  expect(await streamscope('simulate', LOG)).toMatchObject({
    status: 2,
    output: expect.stringContaining('streamscope explain'),
  });
  const short = 'fixtures/logs/grammy-1.log';
  expect((await streamscope('simulate', short, '--as', 'markdown')).status).toBe(0);
});
