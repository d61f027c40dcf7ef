import { Events } from 'discord.js';
import { client, reply } from './discord-reply.ts';

client.on(Events.MessageCreate, ({ id, author, channelId, content, mentions }) => {
  if (author.bot || !mentions.has(client.user?.id ?? '')) return;
  reply(channelId, content, id).catch(console.error);
});

await client.login(process.env.DISCORD_BOT_TOKEN);
