import { readFileSync } from 'node:fs';
import { Client, Events, GatewayIntentBits } from 'discord.js';
import { streamToDiscord } from 'streamscope';
import { askClaude } from './ask-claude.ts';

const settings = readFileSync(new URL('settings.yaml', import.meta.url), 'utf8');

export const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages],
  rest: {
    api: process.env.DISCORD_API_ROOT ?? 'https://discord.com/api',
    // Leave the waits and retries of messages to streamscope, which then sends the newest text.
    rejectOnRateLimit: ['/channels/:id/messages', '/channels/:id/typing'],
    retries: 0,
  },
});

client.on(Events.MessageCreate, ({ id, author, channelId, content, mentions }) => {
  if (author.bot || !mentions.has(client.user?.id ?? '')) return;
  streamToDiscord(client.rest, channelId, askClaude(content), { settings, replyTo: id }).then(
    ({ error, undelivered }) => {
      if (error || undelivered.length > 0) console.error({ error, undelivered });
    },
    console.error,
  );
});
