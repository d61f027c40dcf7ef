import { RateLimitError } from '@discordjs/rest';
import { expect, test } from 'vitest';
import { CHANNEL, startMocks } from '../../node/mock-api/testing/mocks.ts';

const MESSAGES = `/channels/${CHANNEL}/messages`;
const TYPING = `/channels/${CHANNEL}/typing`;
const saying = (content, more = {}) => ({ body: { content, ...more } });

test('discord.js sends, edits, types and deletes, and a nonce stops a double', async () => {
  const { newRest, traceOf } = await startMocks();
  const rest = newRest();
  const once = saying('one', { nonce: 'n', enforce_nonce: true, flags: 4 });
  const { id } = await rest.post(MESSAGES, once);
  expect(await rest.post(MESSAGES, once)).toMatchObject({ id });
  await rest.post(TYPING);
  const edited = await rest.patch(`${MESSAGES}/${id}`, saying('two'));
  expect(edited).toMatchObject({
    id,
    content: 'two',
    flags: 4,
    author: { avatar: null, global_name: null },
  });
  const files = [{ name: 'a.txt', data: 'a' }];
  const multipart = await rest.post(MESSAGES, { ...saying('three'), files });
  expect(traceOf('discord', CHANNEL).messages.map(({ text }) => text)).toEqual(['two', 'three']);

  await rest.delete(`${MESSAGES}/${multipart.id}`);
  await expect(rest.delete(`${MESSAGES}/${multipart.id}`)).rejects.toMatchObject({ code: 10008 });
  await expect(rest.post(MESSAGES, saying('a'.repeat(2001)))).rejects.toThrow('2000 or fewer');
  await expect(rest.post(MESSAGES, saying(' '))).rejects.toMatchObject({ code: 50006 });
});

test('discord.js reads the rate-limit headers, and holds a call back itself', async () => {
  const { newRest, traceOf } = await startMocks({ limits: [{ calls: 2, seconds: 600 }] });
  const rest = newRest();
  // The first response names the bucket, and the client counts from the next.
  await rest.post(MESSAGES, saying('one'));
  await rest.post(MESSAGES, saying('two'));
  await expect(rest.post(MESSAGES, saying('three'))).rejects.toMatchObject({ limit: 2 });
  expect(traceOf('discord', CHANNEL).calls).toHaveLength(2);
});

test.each([
  ['send', (rest) => rest.post(MESSAGES, saying('more'))],
  ['edit', (rest, id) => rest.patch(`${MESSAGES}/${id}`, saying('more'))],
  ['delete', (rest, id) => rest.delete(`${MESSAGES}/${id}`)],
  ['typing', (rest) => rest.post(TYPING)],
])('the routes of rejectOnRateLimit cover a 429 on a %s', async (_, call) => {
  const { newRest } = await startMocks({
    faults: [{ on: 'any', nth: 2, do: 'flood', seconds: 600 }],
  });
  const rest = newRest();
  const { id } = await rest.post(MESSAGES, saying('one'));
  const error = await call(rest, id).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RateLimitError);
  expect(error.retryAfter).toBeGreaterThanOrEqual(600_000);
});

test('with its defaults, discord.js sits out a 429 and tries again in time', async () => {
  const faults = [{ on: 'send', nth: 1, do: 'flood', seconds: 1 }];
  const { newRest, traceOf } = await startMocks({ faults });
  await newRest({}).post(MESSAGES, saying('one'));
  const { calls, verdict } = traceOf('discord', CHANNEL);
  expect(calls.map(({ status }) => status)).toEqual([429, 200]);
  expect(verdict.ok).toBe(true);
});

test.each([
  ['{"content":', 400, 50109],
  [`{"content":"${'a'.repeat(2 ** 21)}"}`, 413, 40005],
])("bad body %# gets Discord's own code", async (body, status, code) => {
  const { url } = await startMocks();
  const response = await fetch(`${url}/api/v10${MESSAGES}`, { method: 'POST', body });
  expect([response.status, (await response.json()).code]).toEqual([status, code]);
});

test('a route that is not simulated is named, without its token', async () => {
  const { newRest, unsimulated } = await startMocks();
  const rest = newRest();
  expect(await rest.get('/users/@me')).toMatchObject({ bot: true });
  expect(await rest.get(`/channels/${CHANNEL}`)).toMatchObject({ id: CHANNEL });
  await expect(rest.get('/guilds/1/bans')).rejects.toThrow(
    'GET /guilds/{id}/bans is not simulated',
  );
  await expect(rest.post('/webhooks/1/secret')).rejects.toMatchObject({ code: 10015 });
  await expect(rest.post('/webhooks/a/secret')).rejects.toMatchObject({ status: 404 });
  expect([...unsimulated]).toEqual(['GET /guilds/{id}/bans', 'POST /webhooks']);
});
