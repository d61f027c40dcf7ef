/** The recommended pace in words and as code, for a bot that does not use the library. */

import type { ChatKind, Platform } from '../../core/platform.ts';
import { CHATS, type Tuning } from './chats.ts';

export const ASSUMPTIONS =
  'This holds only for a bot that shares one throttle among all its replies to a chat, makes no call there until a retry_after has run out, and always sends the finished text at the end.';

export const SNIPPET_NOTE =
  'The snippet sets the pace alone: it sends the text as it is, and cuts it at spaces.';

/** Rounded up to a tenth, so that it is never faster than the rate. */
export function secondsBetweenEdits(rate: number): number {
  return Math.ceil(Number((10 / rate).toFixed(6))) / 10;
}

export function describePace(rate: number): string {
  return `Leave at least ${secondsBetweenEdits(rate)} s between edits (edit_rate_limit: ${rate}).`;
}

export interface Snippet {
  client: string;
  language: 'js' | 'python';
  code: string;
}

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

/** What differs between the Python clients. */
interface PythonClient {
  imports: string;
  /** The name of the object that messages are sent to. */
  chat: string;
  /** Sends or edits `parts[n]`, and notes it in `shown`. */
  put: string;
}

function python({ imports, chat, put }: PythonClient, seconds: number, size: number): string {
  return String.raw`import asyncio, re, time
${imports}
GAP = ${seconds}
PART = re.compile(r"\S.{0,${size - 1}}(?=\s|\Z)|\S{${size}}", re.S)
next_call_at = {}  # One throttle for each ${chat}.

async def stream_reply(${chat}, pieces):
    text, messages, shown = "", {}, {}
    async def read():
        nonlocal text
        async for piece in pieces:
            text += piece
    reading = asyncio.create_task(read())
    while True:
        parts = [part.strip() for part in PART.findall(text)]
        n = next((n for n, part in enumerate(parts) if shown.get(n) != part), None)
        if n is None and reading.done():
            return await reading
        if n is None or time.monotonic() < next_call_at.get(${chat}.id, 0):
            await asyncio.sleep(0.05)
            continue
        next_call_at[${chat}.id] = time.monotonic() + GAP
${put}`;
}

const PYTHON_TELEGRAM_BOT: PythonClient = {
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
};

const DISCORD_PY: PythonClient = {
  imports: 'from discord import AllowedMentions\n',
  chat: 'channel',
  put: `        # discord.py itself waits out a retry_after, and then calls again.
        put = messages[n].edit if n in messages else channel.send
        messages[n] = await put(content=parts[n], allowed_mentions=AllowedMentions.none())
        shown[n] = parts[n]`,
};

type Writer = Omit<Snippet, 'code'> & { write(seconds: number, size: number): string };

const WRITERS: Record<Platform, Writer[]> = {
  telegram: [
    { client: 'grammY', language: 'js', write: grammy },
    {
      client: 'python-telegram-bot',
      language: 'python',
      write: (...pace) => python(PYTHON_TELEGRAM_BOT, ...pace),
    },
  ],
  discord: [
    { client: 'discord.py', language: 'python', write: (...pace) => python(DISCORD_PY, ...pace) },
  ],
};

/** For each client of the chat's platform, a function that streams pieces of text at this pace. */
export function snippetsFor(chat: ChatKind, { edit_rate_limit, chunk_size }: Tuning): Snippet[] {
  return WRITERS[CHATS[chat].platform].map((writer) => ({
    client: writer.client,
    language: writer.language,
    code: writer.write(secondsBetweenEdits(edit_rate_limit), chunk_size),
  }));
}
