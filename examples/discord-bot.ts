import { client } from './discord-reply.ts';

await client.login(process.env.DISCORD_BOT_TOKEN);
