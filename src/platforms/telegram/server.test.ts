import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { Api, Bot, InlineKeyboard, InputFile, webhookCallback } from 'grammy';
import { expect, onTestFinished, test } from 'vitest';
import { MOST_CHATS } from '../../node/mock-api/chats.ts';
import { startMocks, TOKEN } from '../../node/mock-api/testing/mocks.ts';

const nextPoll = (updates) => new Promise((resolve) => (updates.onReady = resolve));

test('a grammY bot starts, gets a command and answers it', async () => {
  const { url, updates, traceOf } = await startMocks();
  const bot = new Bot(TOKEN, { client: { apiRoot: url } });
  const answered = new Promise((resolve) =>
    bot.command('start', (ctx) => resolve(ctx.reply('Hi'))),
  );
  const commands = [{ command: 'start', description: 'Begin' }];
  await bot.api.setMyCommands(commands);
  const running = bot.start();
  await nextPoll(updates);
  updates.say({ chatId: '42', text: '/start' });

  expect(await answered).toMatchObject({ text: 'Hi', chat: { id: 42, type: 'private' } });
  await bot.stop();
  await running;
  expect(updates.pending).toBe(0);
  expect(await bot.api.getMyCommands()).toEqual(commands);
  expect(await bot.api.answerCallbackQuery('1')).toBe(true);
  expect(JSON.stringify(traceOf('telegram', 42))).not.toContain('secret-token');
});

test('an update stays until a higher offset confirms it, or deleteWebhook drops it', async () => {
  const { newApi, updates } = await startMocks();
  const api = newApi();
  const texts = async (poll) => (await api.getUpdates(poll)).map(({ message }) => message.text);
  for (const text of ['a', 'b', 'c', 'd']) updates.say({ chatId: '1', text });
  expect(await texts({ limit: 2 })).toEqual(['a', 'b']);
  const [{ update_id: first }] = await api.getUpdates();
  expect(await texts({ offset: first + 1 })).toEqual(['b', 'c', 'd']);
  expect(await texts({ offset: -1 })).toEqual(['d']);
  await api.deleteWebhook();
  expect(await texts({})).toEqual(['d']);
  await api.deleteWebhook({ drop_pending_updates: true });
  expect(await texts({})).toEqual([]);
});

test('a second poll ends the first with a 409 only if it waits too', async () => {
  const { newApi, updates } = await startMocks();
  const longPoll = () =>
    newApi()
      .getUpdates({ timeout: 50 })
      .catch((error) => error);
  const first = longPoll();
  await nextPoll(updates);
  const second = longPoll();
  expect(await first).toMatchObject({ error_code: 409 });
  expect(await newApi().getUpdates()).toEqual([]);
  updates.say({ chatId: '1', text: 'a' });
  expect(await second).toMatchObject([{ message: { text: 'a' } }]);
});

test('getChat has the fields that ChatFullInfo requires, in the test environment too', async () => {
  const { url } = await startMocks();
  expect(await new Api(TOKEN, { apiRoot: url, environment: 'test' }).getChat(-5)).toMatchObject({
    id: -5,
    accent_color_id: expect.any(Number),
    max_reaction_count: expect.any(Number),
    accepted_gift_types: { unique_gifts: false },
  });
});

test('each chat has its own messages, and a negative id is a group', async () => {
  const { newApi, traceOf } = await startMocks();
  const api = newApi();
  const { message_id } = await api.sendMessage(1, 'one');
  await api.sendChatAction(1, 'typing');
  await api.sendMessageDraft(1, 5, 'draft');
  const entities = [{ type: 'bold', offset: 0, length: 3 }];
  expect(await api.editMessageText(1, message_id, 'two', { entities })).toMatchObject({ entities });
  await expect(api.deleteMessage(-1, message_id)).rejects.toThrow('message to delete not found');
  await expect(api.sendMessageDraft(-1, 5, 'draft')).rejects.toThrow('TEXTDRAFT_PEER_INVALID');
  expect(await api.deleteMessage(1, message_id)).toBe(true);

  expect(traceOf('telegram', 1).metrics.calls).toEqual({
    send: 1,
    typing: 1,
    draft: 1,
    edit: 1,
    delete: 1,
  });
  expect(traceOf('telegram', -1).settings.telegram.chat).toBe('group');
});

test('JSON, form, multipart and query parameters mean the same', async () => {
  const { url } = await startMocks();
  const fields = {
    chat_id: '1',
    text: 'né & 1',
    entities: '[{"type":"bold","offset":0,"length":2}]',
  };
  const multipart = new FormData();
  for (const [name, value] of Object.entries(fields)) multipart.set(name, value);
  const method = `${url}/bot${TOKEN}/sendMessage`;
  const headers = { 'content-type': 'application/json' };
  for (const response of [
    await fetch(method, { method: 'POST', headers, body: JSON.stringify(fields) }),
    await fetch(method, { method: 'POST', body: new URLSearchParams(fields) }),
    await fetch(method, { method: 'POST', body: multipart }),
    await fetch(`${method}?${new URLSearchParams(fields).toString()}`),
  ]) {
    const { result } = await response.json();
    expect(result).toMatchObject({ text: 'né & 1', entities: JSON.parse(fields.entities) });
  }
});

test('grammY gets the errors and the 429, and the verdict judges what it can', async () => {
  const faults = [{ on: 'send', nth: 3, do: 'flood', seconds: 600 }];
  const { newApi, traceOf } = await startMocks({ faults });
  const api = newApi();
  const { message_id } = await api.sendMessage(1, 'same');
  expect(traceOf('telegram', 1).verdict).toEqual({ ok: true, problems: [], warnings: [] });

  await expect(api.editMessageText(1, message_id, 'same')).rejects.toThrow('is not modified');
  await expect(api.sendMessage(1, 'a < b', { parse_mode: 'HTML' })).rejects.toThrow("can't parse");
  await expect(api.sendMessage(1, 'more')).rejects.toMatchObject({
    error_code: 429,
    parameters: { retry_after: 600 },
  });
  await expect(api.sendMessage(1, 'too soon')).rejects.toMatchObject({ error_code: 429 });
  const kinds = traceOf('telegram', 1).verdict.problems.map(({ kind }) => kind);
  expect(kinds).toEqual(['invalid_payload', 'early_retry']);
});

test.each([
  ['sendPhoto', '{}', 404, 'sendPhoto is not simulated'],
  ['setWebhook', '{"url":"ftp://bot.example"}', 400, 'invalid webhook URL specified'],
  ['setWebhook', '{"url":"https://bot.example","secret_token":"a b"}', 400, 'unallowed characters'],
  ['sendDocument', '{"chat_id":1}', 400, 'there is no document in the request'],
  ['leaveChat', '{}', 404, 'leaveChat is not simulated'],
  ['setMyCommands', '{"commands":{}}', 400, 'expected an Array of BotCommand'],
  ['setMyCommands', '{"commands":[{"command":"a"}]}', 400, "can't parse BotCommand"],
  ['snedMessage', '{}', 404, /^Not Found: method not found$/],
  ['sendMessage', '{"text":"a"}', 400, 'chat_id is empty'],
  ['sendMessage', '{"text":"a","chat_id":"name"}', 400, 'chat not found'],
  ['sendMessage', '{"text":', 400, 'not a JSON object'],
  ['sendMessage', `{"a":${'['.repeat(100)}${']'.repeat(100)}}`, 400, 'limit of 64 levels'],
  ['sendMessage', `{"text":"${'a'.repeat(2 ** 21)}"}`, 413, 'limit of 1 MB'],
])('a bad request to %s is refused by name (%#)', async (method, body, status, words) => {
  const { url } = await startMocks();
  const response = await fetch(`${url}/bot${TOKEN}/${method}`, { method: 'POST', body });
  expect(response.status).toBe(status);
  expect((await response.json()).description).toMatch(words);
});

test('a GET may carry its parameters in a body', async () => {
  const { url } = await startMocks();
  const body = JSON.stringify({ chat_id: 1, text: 'a' });
  const call = request(`${url}/bot${TOKEN}/sendMessage`, {
    headers: { 'content-length': body.length },
  });
  const [response] = await once(call.end(body), 'response');
  expect(await json(response)).toMatchObject({ ok: true, result: { text: 'a' } });
});

test('a chat past the limit is refused, and the others go on', async () => {
  const { newApi, chats } = await startMocks();
  for (let id = 1; id <= MOST_CHATS; id++) chats.open({ platform: 'telegram', id: String(id) });
  await expect(newApi().sendMessage(-1, 'a')).rejects.toThrow('limit of 1,000 chats');
  expect(await newApi().sendMessage(1, 'a')).toMatchObject({ text: 'a' });
});

test('a prompt in a group mentions the bot, comes from the named user, and can be replied to', async () => {
  const { newApi, updates } = await startMocks();
  const api = newApi();
  updates.say({ chatId: '-5', userId: '77', text: 'Hello' });
  updates.say({ chatId: '-5', text: 'Hello', command: 'ask' });
  const [{ message }, command] = await api.getUpdates();
  expect(message).toMatchObject({
    text: '@mock_bot Hello',
    entities: [{ type: 'mention', offset: 0, length: 9 }],
    from: { id: 77 },
  });
  expect(await api.getChatMember(-5, 77)).toEqual({ status: 'member', user: message.from });
  expect(command.message.text).toBe('/ask@mock_bot Hello');
  const reply = () => api.sendMessage(-5, 'Hi', { reply_to_message_id: message.message_id });
  expect(await reply()).toMatchObject({ text: 'Hi' });
  await api.deleteMessage(-5, message.message_id);
  await expect(reply()).rejects.toThrow('message to be replied not found');
  expect(() => updates.say({ chatId: '1', userId: 'me', text: 'a' })).toThrow('user id');
});

test('a button, and the Stop under a draft, reach a bot that allows such updates', async () => {
  const { newApi, updates } = await startMocks();
  const api = newApi();
  const reply_markup = new InlineKeyboard().text('Allow', 'yes').url('Docs', 'https://example.com');
  const { message_id } = await api.sendMessage(1, 'May I?', { reply_markup });
  const press = (label) => updates.press({ chatId: '1', messageId: message_id, label });
  expect(['Docs', 'Deny', 'Allow'].map(press)).toEqual([false, false, true]);
  await api.sendMessageDraft(1, 9, 'So', { can_stop: true });
  expect([updates.stopDraft({ chatId: '1' }), updates.stopDraft({ chatId: '1' })]).toEqual([
    true,
    false,
  ]);
  expect(await api.getUpdates({ allowed_updates: ['message'] })).toMatchObject([
    { callback_query: { data: 'yes', from: { id: 1 }, message: { message_id, text: 'May I?' } } },
    { stopped_message_generation: { chat: { id: 1 }, draft_id: 9 } },
  ]);
  press('Allow');
  expect(updates.pending).toBe(2);
  expect(updates.problem).toContain('allowed_updates');
});

test('a document is kept by name and size, and only its caption counts as shown', async () => {
  const { newApi, traceOf } = await startMocks();
  const api = newApi();
  const send = (caption, text = 'The answer') =>
    api.sendDocument(1, new InputFile(Buffer.from(text), 'answer.md'), { caption });
  const sent = await send('See the file');
  expect(sent).toMatchObject({ caption: 'See the file', document: { file_name: 'answer.md' } });
  expect(traceOf('telegram', 1).changes).toMatchObject([
    { content: { text: 'See the file', documents: [{ name: 'answer.md', bytes: 10 }] } },
  ]);
  await expect(send('a'.repeat(1025))).rejects.toThrow('caption is too long');
  await expect(send('a', '')).rejects.toThrow('file must be non-empty');
  await expect(api.editMessageText(1, sent.message_id, 'a')).rejects.toThrow('no text in the');
});

test('a channel can be named by its username, and a topic once it is created', async () => {
  const api = (await startMocks()).newApi();
  const { chat, message_id } = await api.sendMessage('@My_News', 'one');
  expect(chat.type).toBe('channel');
  expect(await api.editMessageText('@my_news', message_id, 'two')).toMatchObject({ chat });
  expect(await api.deleteMessage(chat.id, message_id)).toBe(true);
  const { message_thread_id } = await api.createForumTopic(-1, 'Work');
  expect(await api.sendMessage(-1, 'a', { message_thread_id })).toMatchObject({
    message_thread_id,
  });
});

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/hook`;
}

test.each([
  ['the address that it registers', (own) => own, false],
  ['the address given in place of a public one', () => 'https://bot.example/hook', true],
])(
  'a webhook bot gets its prompt at %s, and may answer in the response',
  async (_, urlOf, isGiven) => {
    const { url, updates, traceOf } = await startMocks();
    const bot = new Bot(TOKEN, { client: { apiRoot: url, canUseWebhookReply: () => true } });
    bot.on('message', (ctx) => ctx.reply(`You said ${ctx.message.text}`));
    const own = await listen(webhookCallback(bot, 'http', { secretToken: 's3' }));
    updates.onReady = () => updates.say({ chatId: '1', text: 'hi' });
    if (isGiven) updates.useWebhook(own);
    await bot.api.setWebhook(urlOf(own), { secret_token: 's3' });
    await expect
      .poll(() => traceOf('telegram', 1).messages)
      .toMatchObject([{ text: 'You said hi' }]);
    expect(updates.pending).toBe(0);
    await expect(bot.api.getUpdates()).rejects.toThrow('while webhook is active');
  },
);

test('a webhook gets nothing off loopback, and a redirect is a failure that is tried again', async () => {
  const { newApi, updates } = await startMocks();
  expect(() => updates.useWebhook('http://bot.example/')).toThrow('127.0.0.1 or localhost');
  await newApi().setWebhook('https://bot.example/hook');
  expect([updates.isConnected, updates.problem]).toEqual([
    false,
    expect.stringContaining('--webhook'),
  ]);

  const paths = [];
  const own = await listen(({ url }, response) => {
    paths.push(url);
    response.writeHead(paths.length === 1 ? 307 : 200, { location: '/elsewhere' }).end('ok');
  });
  await newApi().setWebhook(own);
  updates.say({ chatId: '1', text: 'hi' });
  await expect.poll(() => updates.pending).toBe(0);
  expect(paths).toEqual(['/hook', '/hook']);
});
