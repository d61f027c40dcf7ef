import { readFileSync } from 'node:fs';
import { Client, GatewayIntentBits } from 'discord.js';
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

export async function reply(channelId: string, prompt: string, replyTo?: string): Promise<void> {
  const options = { settings, replyTo };
  const { error, undelivered } = await streamToDiscord(
    client.rest,
    channelId,
    askClaude(prompt),
    options,
  );
  if (error || undelivered.length > 0) console.error({ error, undelivered });
}
