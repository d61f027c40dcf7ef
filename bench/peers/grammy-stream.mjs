// @grammyjs/stream as its README sets it up. With `plain` it streams text in place of Markdown.
import { createAnthropic } from '@ai-sdk/anthropic';
import { autoRetry } from '@grammyjs/auto-retry';
import { stream } from '@grammyjs/stream';
import { streamText } from 'ai';
import { Bot } from 'grammy';

const { ANTHROPIC_BASE_URL, TELEGRAM_API_ROOT, TELEGRAM_BOT_TOKEN } = process.env;
const model = createAnthropic({ baseURL: `${ANTHROPIC_BASE_URL}/v1` })('claude-opus-5-6');
const bot = new Bot(TELEGRAM_BOT_TOKEN, { client: { apiRoot: TELEGRAM_API_ROOT } });

bot.api.config.use(autoRetry());
bot.use(stream());
bot.on('message:text', async (ctx) => {
  const { textStream } = streamText({ model, prompt: ctx.message.text });
  if (process.argv.includes('plain')) await ctx.replyWithStream(textStream);
  else await ctx.replyWithMarkdownStream(textStream);
});
bot.catch(({ error }) => console.error(error));

await bot.start();
