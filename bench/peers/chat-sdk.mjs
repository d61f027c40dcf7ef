// Vercel's Chat SDK on Telegram as its docs set it up, with the option that keeps long answers whole.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createMemoryState } from '@chat-adapter/state-memory';
import { createTelegramAdapter } from '@chat-adapter/telegram';
import { streamText } from 'ai';
import { Chat } from 'chat';

const { ANTHROPIC_BASE_URL, TELEGRAM_API_ROOT: apiUrl } = process.env;
const model = createAnthropic({ baseURL: `${ANTHROPIC_BASE_URL}/v1` })('claude-opus-5-6');
const telegram = createTelegramAdapter({ apiUrl, mode: 'polling', longMessages: 'split' });
const bot = new Chat({ adapters: { telegram }, state: createMemoryState() });

async function answer(thread, message) {
  const { fullStream } = streamText({ model, prompt: message.text, abortSignal: thread.signal });
  await thread.post(fullStream);
}
bot.onDirectMessage(answer);
bot.onNewMention(answer);

await bot.initialize();
