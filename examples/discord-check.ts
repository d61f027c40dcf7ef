// What `streamscope check --platform discord` runs: the bot's reply path, without Discord's gateway.
import { client, reply } from './discord-reply.ts';

const { DISCORD_BOT_TOKEN = '', STREAMSCOPE_CHAT_ID, STREAMSCOPE_PROMPT = '' } = process.env;
if (!STREAMSCOPE_CHAT_ID) throw new Error('Run this under streamscope check.');

client.rest.setToken(DISCORD_BOT_TOKEN);
await reply(STREAMSCOPE_CHAT_ID, STREAMSCOPE_PROMPT);
