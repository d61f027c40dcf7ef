import { pythonSnippet, type SnippetWriter } from '../../debugger/snippets.ts';

function grammy(seconds: number, size: number): string {
  return String.raw`const GAP_MS = ${Math.round(seconds * 1000)};
const PART = /\S[^]{0,${size - 1}}(?=\s|$)|\S{${size}}/gu;
const nextCallAt = new Map(); // One throttle for each chat.

export async function streamReply(api, chatId, pieces) {
  const shown = [];
  let text = '';
  let isDone = false;
  async function read() {
    for await (const piece of pieces) text += piece;
  }
  async function write() {
    for (;;) {
      const parts = (text.match(PART) ?? []).map((part) => part.trim());
      const n = parts.findIndex((part, index) => part !== shown[index]?.part);
      if (n < 0 && isDone) return;
      if (n < 0 || Date.now() < (nextCallAt.get(chatId) ?? 0)) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        continue;
      }
      nextCallAt.set(chatId, Date.now() + GAP_MS);
      try {
        const message = shown[n]
          ? await api.editMessageText(chatId, shown[n].id, parts[n])
          : await api.sendMessage(chatId, parts[n]);
        shown[n] = { id: message.message_id, part: parts[n] };
      } catch (error) {
        if (!error.parameters?.retry_after) throw error;
        nextCallAt.set(chatId, Date.now() + error.parameters.retry_after * 1000);
      }
    }
  }
  await Promise.all([read().finally(() => (isDone = true)), write()]);
}`;
}

const PYTHON_TELEGRAM_BOT = pythonSnippet({
  client: 'python-telegram-bot',
  imports: 'from telegram.error import RetryAfter\n',
  chat: 'chat',
  put: `        try:
            put = messages[n].edit_text if n in messages else chat.send_message
            messages[n] = await put(parts[n])
            shown[n] = parts[n]
        except RetryAfter as error:
            wait = error.retry_after  # Seconds, or a timedelta.
            wait = wait.total_seconds() if hasattr(wait, "total_seconds") else wait
            next_call_at[chat.id] = time.monotonic() + wait`,
});

export const TELEGRAM_SNIPPETS: SnippetWriter[] = [
  { client: 'grammY', language: 'js', write: grammy },
  PYTHON_TELEGRAM_BOT,
];
