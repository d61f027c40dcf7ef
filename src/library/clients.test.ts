import { once } from 'node:events';
import { Client, GatewayIntentBits } from 'discord.js';
import { Bot } from 'grammy';
import { Telegraf } from 'telegraf';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHANNEL, LEAVE_RETRIES, startMocks, TOKEN } from '../node/mock-api/testing/mocks.ts';
import { prose } from '../sim/testing/scenario.ts';
import { streamToDiscord, streamToInteraction, streamToTelegram } from './index.ts';
import { manualSource } from './testing/chat.ts';

const ANSWER = prose(10);
const QUICK = { edit_rate_limit: 30, send_delay_ms: 0, chunk_size: 200 };
const settings = { telegram: QUICK, discord: QUICK };
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const wordsIn = ({ messages }) => messages.flatMap(({ text }) => wordsOf(text));

/** A source that gives its start, and does `next` once a message has shown that. */
function inTwoSteps(next = (source) => (source.put(ANSWER.slice(50)), source.end())) {
  const source = manualSource();
  const failures = [];
  let hasShown = false;
  source.put(ANSWER.slice(0, 50));
  function onEvent({ type, call, outcome }) {
    if (type !== 'call') return;
    if (!outcome.ok) failures.push(outcome.failure);
    else if (!hasShown && call.body?.payload.includes(ANSWER.slice(0, 9))) {
      hasShown = true;
      next(source);
    }
  }
  return { source, failures, options: { settings, onEvent } };
}

const telegraf = (apiRoot) => new Telegraf(TOKEN, { telegram: { apiRoot } }).telegram;
const bare = (apiRoot) => ({ token: `${TOKEN}\n`, apiRoot });

describe.each([
  ['Telegraf', 'telegram', 21, streamToTelegram, telegraf],
  ['a Telegram token', 'telegram', 22, streamToTelegram, bare],
  ['a Discord token', 'discord', CHANNEL, streamToDiscord, (url) => bare(`${url}/api`)],
])('%s', (_, platform, id, stream, clientFor) => {
  test('carries the whole answer past a 429 and a deleted message', async () => {
    const faults = [
      { on: 'send', nth: 1, do: 'flood', seconds: 1 },
      { on: 'edit', nth: 1, do: 'deleted' },
    ];
    const mocks = await startMocks({ faults });
    const { source, failures, options } = inTwoSteps();
    const result = await stream(clientFor(mocks.url), id, source, options);
    const trace = mocks.traceOf(platform, id);
    expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
    expect(result.messageIds).toEqual(trace.messages.map((message) => message.id));
    expect(failures).toEqual(['flood', 'gone']);
    expect(trace.verdict.problems).toEqual([]);
  });
});

test('Telegraf sends drafts and rich messages, which it has no methods for', async () => {
  const mocks = await startMocks();
  const { source, options } = inTwoSteps();
  const telegram = { ...QUICK, strategy: 'draft', format: 'rich' };
  await streamToTelegram(telegraf(mocks.url), 23, source, { ...options, settings: { telegram } });
  const trace = mocks.traceOf('telegram', 23);
  const paths = new Set(trace.calls.map(({ request }) => request.path));
  expect(paths).toEqual(new Set(['/sendChatAction', '/sendRichMessageDraft', '/sendRichMessage']));
  expect(wordsIn(trace)).toEqual(wordsOf(ANSWER));
});

test.each([
  [new Bot(TOKEN), 'not a Telegram client'],
  [new Telegraf(TOKEN), 'not a Telegram client'],
  [{ token: undefined }, 'token is missing'],
  [{ token: 'a b/secret' }, /^The token is missing, or is not a bot token.$/],
  [{ token: TOKEN, apiRoot: 'localhost:8081' }, 'apiRoot must be an address'],
])('a client that cannot work is refused before any call: %#', async (client, why) => {
  await expect(streamToTelegram(client, 1, manualSource())).rejects.toThrow(why);
});

describe('a slash command', () => {
  const MINUTE = 60_000;

  async function command({ ageMs = 0, simulation } = {}) {
    const mocks = await startMocks(simulation);
    const rest = { ...LEAVE_RETRIES, api: `${mocks.url}/api` };
    const client = new Client({ intents: [GatewayIntentBits.Guilds], rest });
    onTestFinished(() => client.destroy());
    await Promise.all([once(client, 'clientReady'), client.login(TOKEN)]);
    mocks.inboxes.discord.say({ chatId: CHANNEL, text: 'Why?', command: 'ask:question' });
    const [interaction] = await once(client, 'interactionCreate');
    Object.defineProperty(interaction, 'createdTimestamp', { value: Date.now() - ageMs });
    const requests = [];
    client.rest.on('response', ({ method, route, data }) => {
      requests.push({ ...data.body, route: `${method} ${route}` });
    });
    return { interaction, requests, trace: () => mocks.traceOf('discord', CHANNEL) };
  }

  const ORIGINAL = 'PATCH /webhooks/:id/:token/messages/@original';
  const FOLLOW_UP = 'POST /webhooks/:id/:token';
  const routesOf = (requests) => [...new Set(requests.map(({ route }) => route))];

  test('is deferred, and answered in that reply and its follow-ups', async () => {
    const faults = [{ on: 'send', nth: 2, do: 'flood', seconds: 1 }];
    const { interaction, requests, trace } = await command({ simulation: { faults } });
    const { source, failures, options } = inTwoSteps();
    const result = await streamToInteraction(interaction, source, options);
    expect(wordsIn(trace())).toEqual(wordsOf(ANSWER));
    expect(result.messageIds).toEqual(trace().messages.map(({ id }) => id));
    expect(failures).toEqual(['flood']);
    expect(routesOf(requests)).toEqual([
      'POST /interactions/:id/:token/callback',
      ORIGINAL,
      'PATCH /webhooks/:id/:token/messages/:id',
      FOLLOW_UP,
    ]);
    for (const body of requests.slice(1)) expect(body.allowed_mentions).toEqual({ parse: [] });
  });

  test('that the bot has answered privately goes on in private follow-ups', async () => {
    const { interaction, requests, trace } = await command();
    await interaction.reply({ content: 'Wait.', flags: 64 });
    await streamToInteraction(interaction, ReadableStream.from([ANSWER]), { settings });
    expect(wordsIn(trace())).toEqual(['Wait.', ...wordsOf(ANSWER)]);
    const followUps = requests.filter(({ route }) => route === FOLLOW_UP);
    expect(new Set(followUps.map(({ flags }) => flags & 64))).toEqual(new Set([64]));
  });

  test('goes on in the channel before its token runs out', async () => {
    const { interaction, requests, trace } = await command({ ageMs: 14 * MINUTE });
    const source = manualSource();
    source.put('Early.');
    const reply = streamToInteraction(interaction, source, { settings });
    await expect
      .poll(() => wordsIn(trace()), { timeout: 20_000 })
      .toEqual(['Early.', 'Thinking...']);
    source.put(' Late.');
    source.end();
    await reply;
    expect(trace().messages.map(({ text }) => text)).toEqual(['Early.', 'Late.']);
    expect(requests.findLast(({ content }) => content).route).toMatch(/ \/channels\//);
  });

  test('goes to the channel if Discord refuses its token', async () => {
    const { interaction, trace } = await command();
    Object.defineProperty(interaction, 'deferReply', {
      value: () => Promise.reject(new Error('late')),
    });
    await streamToInteraction(interaction, ReadableStream.from([ANSWER]), { settings });
    expect(wordsIn(trace())).toEqual(wordsOf(ANSWER));
  });

  test('that is private ends with a note instead, and never shows in the channel', async () => {
    const { interaction, requests, trace } = await command({ ageMs: 14 * MINUTE });
    const source = manualSource();
    source.put('Early.');
    const result = await streamToInteraction(interaction, source, { settings, ephemeral: true });
    expect(result).toMatchObject({ text: 'Early.', cutoff: { reason: 'expired' } });
    expect(trace().messages[0].text).toMatch(/^Early\.\s+\(reply cut short: the time to answer/);
    expect(requests[0].data.flags).toBe(64);
    expect(routesOf(requests).join()).not.toContain('/channels/');
    expect(source.isClosed).toBe(true);
  });
});
