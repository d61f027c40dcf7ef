import { expect, test } from 'vitest';
import { buildTrace } from '../../../sim/trace/build-trace.ts';
import { chatAt } from '../../../sim/trace/chat-at.ts';
import { discord, harness } from '../../../sim/world/testing/harness.ts';
import { Upload } from '../../../sim/world/wire.ts';
import { DISCORD_MOCK } from './mock.ts';

const post = (body: Record<string, unknown>) => discord('POST', '/messages', body);
const button = (custom_id: string) => ({ type: 2, style: 1, label: 'Go', custom_id });
const row = (...components: object[]) => ({ type: 1, components });
const V2 = 1 << 15;

async function withMessage(body = {}) {
  const chat = harness('discord');
  const response = await chat.call(post({ content: '**Hello**', ...body }));
  return { ...chat, response, path: `/messages/${chat.log.calls[0]?.messageId}` };
}

test('a message gets a snowflake, and its Markdown is parsed', async () => {
  const { response, log } = await withMessage();
  expect(response?.body).toMatchObject({
    id: expect.stringMatching(/^\d{19}$/),
    channel_id: '1',
    content: '**Hello**',
    edited_timestamp: null,
  });
  expect(log.changes).toMatchObject([
    { content: { text: 'Hello', entities: [{ type: 'bold' }], length: 9 } },
  ]);
});

test.each<[Record<string, unknown>, number, string, boolean?]>([
  [{ content: ' \n' }, 50006, 'Cannot send an empty message', true],
  [{ content: 'x'.repeat(2001) }, 50035, 'Must be 2000 or fewer in length.', true],
  [{ content: 'x'.repeat(4001) }, 50035, 'Must be 4000 or fewer in length.', true],
  [{ content: 'a', nonce: 'n'.repeat(26) }, 50035, 'Must be 25 or fewer in length.'],
  [{ content: 'a', allowed_mentions: { parse: ['all'] } }, 50035, 'allowed_mentions'],
  [
    { content: 'a', allowed_mentions: { parse: ['users'], users: ['1'] } },
    50035,
    'mutually exclusive',
  ],
  [{ content: 'a', message_reference: { message_id: '5' } }, 50035, 'Unknown message'],
  [{ components: [row({ type: 2, style: 1, label: 'A' })] }, 50035, 'A custom id is required'],
  [{ components: [row(button('a')), row(button('a'))] }, 50035, 'cannot be duplicated'],
  [{ components: [row({ ...button('a'), style: 5, url: 'https://a.b' })] }, 50035, 'cannot both'],
  [{ components: [{ type: 10, content: 'a' }] }, 50035, 'must be one of'],
  [{ content: 'a', flags: V2, components: [row(button('a'))] }, 50035, 'IS_COMPONENTS_V2'],
  [{ embeds: [{ description: 'x'.repeat(4097) }] }, 50035, '4096 or fewer', true],
  [{ embeds: [1, 2].map(() => ({ description: 'x'.repeat(3001) })) }, 50035, 'size of 6000', true],
  [{ embeds: [{ fields: [{ name: 'a' }] }] }, 50035, 'This field is required'],
  [{ embeds: [{ color: 5 }] }, 50035, 'This field is required', true],
])('a bad body is refused (%#)', async (body, code, words, invalidPayload) => {
  const { call, log } = harness('discord');
  const response = await call(post(body));
  expect(response).toMatchObject({ status: 400, body: { code } });
  expect(JSON.stringify(response?.body)).toContain(words);
  expect(log.calls[0]?.invalidPayload).toBe(invalidPayload);
});

test('a file that an edit adds gets an id that no other has', async () => {
  const file = new Upload('a.txt', 1);
  const { call, path } = await withMessage({ 'files[0]': file, 'files[1]': file });
  await call(discord('PATCH', path, { attachments: [{ id: '2' }] }));
  const response = await call(discord('PATCH', path, { 'files[0]': file }));
  expect(response?.body).toMatchObject({ attachments: [{ id: '2' }, { id: '3' }] });
});

test('the text of embeds and of components counts as shown, unless embeds are suppressed', async () => {
  const { call, log } = harness('discord');
  const fields = [{ name: 'Cost', value: '`1`' }];
  const embeds = [
    { title: 'Plan', description: '*Go*', color: 255, fields, footer: { text: '*a*' } },
  ];
  await call(post({ content: 'Hi', embeds }));
  await call(post({ content: 'Hi', embeds, flags: 4 }));
  const inside = [{ type: 10, content: '**One**' }, row(button('a'))];
  await call(post({ flags: V2, components: [{ type: 17, components: inside }] }));
  const [shown, suppressed, laidOut] = chatAt(log, 0).messages.map(({ content }) => content);
  expect(shown).toMatchObject({ text: 'Hi\nPlan\nGo\nCost\n1\n*a*', length: 2 });
  expect(shown.entities.map(({ type, offset, length }) => `${type} ${offset}+${length}`)).toEqual([
    'embed 3+18',
    'bold 3+4',
    'italic 8+2',
    'bold 11+4',
    'code 16+1',
    'subtext 18+3',
  ]);
  expect(suppressed.text).toBe('Hi');
  expect(laidOut).toMatchObject({ text: 'One', buttons: [['Go']] });
});

test('a reply needs its target, which may be given as a number', async () => {
  const { call, log } = await withMessage();
  const id = log.calls[0]?.messageId;
  for (const message_reference of [
    { message_id: id },
    { message_id: Number(id) },
    { message_id: '5', fail_if_not_exists: false },
  ]) {
    expect(await call(post({ content: 'a', message_reference }))).toMatchObject({ status: 200 });
  }
});

test('an interaction must be acknowledged in 3 s, once, and its token lasts 15 minutes', async () => {
  const { world, play } = harness('discord');
  for (const id of ['8', '9'])
    world.announce({ t: 'INTERACTION_CREATE', d: { id, channel_id: '1' } });
  const defer = (id) => ({
    method: 'POST',
    path: `/interactions/${id}/${id}/callback`,
    body: { type: 5 },
  });
  const followUp = { method: 'POST', path: '/webhooks/1/8', body: { content: 'a' } };
  const responses = await play([
    [0, followUp],
    [3000, defer(8)],
    [3001, defer(8)],
    [3002, defer(9)],
    [900_000, followUp],
    [900_001, followUp],
  ]);
  expect(responses.map(({ status, body }) => body?.code ?? status)).toEqual([
    10015, 204, 40060, 10062, 200, 50027,
  ]);
});

test("a 429 holds only its own route, and never an interaction's callback", async () => {
  const faults = [{ on: 'send', nth: 1, do: 'flood', seconds: 9 }];
  const { world, play, log } = harness('discord', { faults });
  world.announce({ t: 'INTERACTION_CREATE', d: { id: '8', channel_id: '1' } });
  const body = { type: 4, data: { content: 'b' } };
  const responses = await play([
    [0, post({ content: 'a' })],
    [10, discord('POST', '/typing')],
    [20, { method: 'POST', path: '/interactions/8/8/callback', body }],
    [30, post({ content: 'a' })],
  ]);
  expect(responses.map(({ status }) => status)).toEqual([429, 204, 204, 429]);
  expect(buildTrace(log, DISCORD_MOCK).verdict.problems).toMatchObject([
    { kind: 'early_retry', call: 3 },
  ]);
});

test('the cap counts code points', async () => {
  expect(await harness('discord').call(post({ content: '🚀'.repeat(2000) }))).toMatchObject({
    status: 200,
  });
});

test('an edit keeps what it does not name', async () => {
  const components = [{ type: 1, components: [{ type: 2, label: 'Stop', custom_id: 's' }] }];
  const { call, log, path } = await withMessage({ components });
  await call(discord('PATCH', path, { content: 'Bye' }));
  await call(discord('PATCH', path, { components: [] }));
  const states = log.changes.map(
    (change) => 'content' in change && [change.content.text, change.content.buttons],
  );
  expect(states).toEqual([
    ['Hello', [['Stop']]],
    ['Bye', [['Stop']]],
    ['Bye', undefined],
  ]);
});

test('a deleted message is unknown', async () => {
  const { call, log, path } = await withMessage();
  expect(await call(discord('DELETE', path))).toMatchObject({ status: 204 });
  expect(await call(discord('PATCH', path, { content: 'a' }))).toMatchObject({
    status: 404,
    body: { code: 10008 },
  });
  expect(chatAt(log, 0).messages).toEqual([]);
});

test('an enforced nonce gives the earlier message back, for a few minutes', async () => {
  const { play, log } = harness('discord');
  const once = post({ content: 'a', nonce: 'n', enforce_nonce: true });
  await play([
    [0, once],
    [1000, once],
    [2000, post({ content: 'a', nonce: 'n' })],
    [400_000, once],
  ]);
  expect(log.changes.map(({ call }) => call)).toEqual([0, 2, 3]);
  expect(log.calls[1]?.messageId).toBe(log.calls[0]?.messageId);
});

test.each([
  [undefined, true],
  [{ parse: [] }, false],
])('with allowed_mentions %j, @everyone pings: %s', async (allowed_mentions, mention_everyone) => {
  const { response } = await withMessage({ content: 'Hi @everyone', allowed_mentions });
  expect(response?.body).toMatchObject({ mention_everyone });
});

test('typing lasts 10 s, and other routes and channels are not found', async () => {
  const { call, log } = harness('discord');
  await call(discord('POST', '/typing'));
  expect(log.changes).toMatchObject([{ kind: 'typing', until: 10_000 }]);
  expect(await call(discord('GET', '/pins'))).toMatchObject({ status: 404 });
  expect(await call({ method: 'POST', path: '/channels/2/typing', body: {} })).toMatchObject({
    body: { code: 10003 },
  });
});
