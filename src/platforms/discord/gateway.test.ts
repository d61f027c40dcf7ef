import { EventEmitter, once } from 'node:events';
import { Client, GatewayIntentBits } from 'discord.js';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CHANNEL, startMocks, TOKEN } from '../../node/mock-api/testing/mocks.ts';
import { Session } from './gateway.ts';

const { Guilds, GuildMessages } = GatewayIntentBits;
const STOP = [{ type: 1, components: [{ type: 2, style: 4, label: 'Stop', custom_id: 'stop' }] }];

async function logIn(intents = [Guilds, GuildMessages]) {
  const mocks = await startMocks();
  const inbox = mocks.inboxes.discord;
  const client = new Client({ intents, rest: { api: `${mocks.url}/api` } });
  onTestFinished(() => client.destroy());
  const ready = new Promise((resolve) => (inbox.onReady = resolve));
  await client.login(TOKEN);
  await ready;
  const next = async (event, act) => (await Promise.all([once(client, event), act()]))[0][0];
  return { ...mocks, inbox, client, next, trace: () => mocks.traceOf('discord', CHANNEL) };
}

test('a discord.js bot is mentioned, answers in a thread, and hears a press of its button', async () => {
  const { inbox, client, next, trace, unsimulated } = await logIn();
  const prompt = await next('messageCreate', () =>
    inbox.say({ chatId: CHANNEL, userId: '42', text: 'Hello' }),
  );
  expect(prompt.mentions.has(client.user)).toBe(true);
  expect([prompt.author.id, prompt.content]).toEqual(['42', `<@${client.user.id}> Hello`]);
  await prompt.react('👀');
  await prompt.reply('On it');
  const thread = await prompt.startThread({ name: 'Hello' });
  await expect(prompt.startThread({ name: 'Again' })).rejects.toThrow('already');
  const sent = await thread.send({ embeds: [{ description: '**Working**' }], components: STOP });

  const press = (label) => inbox.press({ chatId: CHANNEL, messageId: sent.id, label });
  expect(press('Go')).toBe(false);
  const pressed = await next('interactionCreate', () => press('Stop'));
  expect([pressed.customId, pressed.channel.isThread()]).toEqual(['stop', true]);
  await pressed.update({ content: 'Stopped', components: [] });
  expect(press('Stop')).toBe(false);
  expect(trace().messages.map(({ text }) => text)).toEqual(['On it', 'Stopped\nWorking']);
  expect([[...unsimulated], inbox.problem]).toEqual([[], undefined]);
});

test('a slash command waits to be registered, and is answered through its webhook', async () => {
  const { inbox, client, next, trace } = await logIn([Guilds]);
  const register = (name) =>
    client.application.commands.set([
      { name, description: 'Ask', options: [{ type: 3, name: 'question', description: 'What' }] },
    ]);
  await expect(register('Ask')).rejects.toThrow('Command name is invalid');
  const interaction = await next('interactionCreate', () => {
    inbox.say({ chatId: CHANNEL, text: 'Why?', command: 'ask' });
    return register('ask');
  });
  expect(interaction.options.getString('question')).toBe('Why?');
  await interaction.deferReply({ withResponse: true });
  await interaction.editReply('Be');
  await interaction.editReply('Because');
  const more = await interaction.followUp({
    content: 'And',
    files: [{ name: 'a.md', attachment: Buffer.from('abc') }],
  });
  await interaction.editReply({ message: more, content: 'And so' });
  expect((await interaction.fetchReply()).content).toBe('Because');

  const { calls, messages, changes } = trace();
  expect(calls.map(({ kind }) => kind)).toEqual(['typing', 'send', 'edit', 'send', 'edit']);
  expect(messages.map(({ text }) => text)).toEqual(['Because', 'And so']);
  expect(changes.at(-1).content.documents).toEqual([{ name: 'a.md', bytes: 3 }]);
  expect(JSON.stringify(trace())).not.toContain(interaction.token);

  inbox.say({ chatId: CHANNEL, text: 'Hello' });
  expect(inbox.problem).toContain('did not ask for GuildMessages');
});

function exchange(frames) {
  const [sent, closes] = [[], []];
  const socket = Object.assign(new EventEmitter(), {
    send: (text) => sent.push(JSON.parse(text)),
    close: (code) => closes.push(code),
  });
  const session = new Session(socket, new URL('ws://127.0.0.1/'), {
    guild: () => ({}),
    onReady() {},
  });
  for (const frame of frames) {
    socket.emit('message', typeof frame === 'string' ? frame : JSON.stringify(frame));
  }
  socket.emit('close');
  return { sent, closes, session };
}

const IDENTIFY = { op: 2, d: { token: 'a', intents: 1 } };

test('the gateway greets, acknowledges a heartbeat, and has a resuming client identify again', () => {
  const { sent, closes } = exchange([{ op: 1 }, { op: 6 }, IDENTIFY]);
  expect(sent.map(({ op, t }) => t ?? op)).toEqual([10, 11, 9, 'READY', 'GUILD_CREATE']);
  expect(closes).toEqual([]);
});

test.each([
  [4001, [{ op: 99 }]],
  [4002, ['{']],
  [4002, [{ op: 1, d: 'x'.repeat(4096) }]],
  [4003, [{ op: 3 }]],
  [4005, [IDENTIFY, IDENTIFY]],
  [4008, Array.from({ length: 121 }, () => ({ op: 1 }))],
  [4013, [{ op: 2, d: { token: 'a' } }]],
])('the gateway closes with %i', (code, frames) => {
  expect(exchange(frames).closes).toEqual([code]);
});

test('whatever a client sends, events are numbered in order and it is closed at most once', () => {
  const op = fc.record({ op: fc.nat(11), d: fc.jsonValue() });
  const frames = fc.array(fc.oneof(fc.constant(IDENTIFY), fc.constant({ op: 8 }), op, fc.string()));
  const property = fc.property(frames, (given) => {
    const { sent, closes } = exchange(given);
    const numbers = sent.filter((frame) => frame.op === 0).map(({ s }) => s);
    expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    expect(closes.length).toBeLessThan(2);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
