import { Bot } from 'grammy';
import { streamToTelegram } from 'streamscope';
import { askClaude } from './ask-claude.ts';
import { finishOnShutdown, pressStop, startReply } from './open-replies.ts';

const bot = new Bot(process.env.TELEGRAM_BOT_TOKEN ?? '', {
  client: { apiRoot: process.env.TELEGRAM_API_ROOT ?? 'https://api.telegram.org' },
});

bot.on('message:text', ({ api, chat, from, message }) => {
  startReply(from.id, (options) =>
    streamToTelegram(api, chat.id, askClaude(message.text), {
      ...options,
      replyTo: message.message_id,
      threadId: message.is_topic_message ? message.message_thread_id : undefined,
    }),
  );
});

bot.on('callback_query:data', async (ctx) => {
  pressStop(ctx.callbackQuery.data, ctx.from.id);
  await ctx.answerCallbackQuery();
});

bot.catch(({ message }) => console.error(message));
finishOnShutdown(() => bot.stop());
await bot.start();
