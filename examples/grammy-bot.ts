import { readFileSync } from 'node:fs';
import { Bot } from 'grammy';
import { streamToTelegram } from 'streamscope';
import { askClaude } from './ask-claude.ts';

const settings = readFileSync(new URL('settings.yaml', import.meta.url), 'utf8');
const bot = new Bot(process.env.TELEGRAM_BOT_TOKEN ?? '', {
  client: { apiRoot: process.env.TELEGRAM_API_ROOT ?? 'https://api.telegram.org' },
});

bot.on('message:text', ({ api, chat, message }) => {
  // Not awaited: grammY handles one update at a time, and other chats should not wait for this reply.
  streamToTelegram(api, chat.id, askClaude(message.text), {
    settings,
    replyTo: message.message_id,
    threadId: message.is_topic_message ? message.message_thread_id : undefined,
  }).then(({ error, undelivered }) => {
    if (error || undelivered.length > 0) console.error({ error, undelivered });
  }, console.error);
});

await bot.start();
