import { onTestFinished, vi } from 'vitest';
import { telegramApiOver } from '../../platforms/telegram/bot-clients.ts';

/** A Telegram chat in memory, on fake timers until the test ends. */
export function fakeChat() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const messages = new Map();
  const calls = [];
  const api = telegramApiOver(async (method, body) => {
    calls.push({ method, at: performance.now(), ...body });
    const id = body.message_id ?? calls.length;
    if (method === 'deleteMessage') messages.delete(id);
    else if (/^(send|edit)Message(Text)?$/.test(method)) messages.set(id, body);
    return { message_id: id };
  });
  return {
    api,
    calls,
    ids: () => [...messages.keys()],
    texts: () => Array.from(messages.values(), ({ text }) => text),
    buttons: () =>
      Array.from(messages.values(), (body) => body.reply_markup?.inline_keyboard[0][0].text),
  };
}

export const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** Lets fake time pass until the promise has settled, for at most a minute. */
export async function settled(promise) {
  let isSettled = false;
  const mark = () => (isSettled = true);
  promise.then(mark, mark);
  for (let step = 0; step < 600; step++) {
    if (isSettled) return promise;
    await pass(100);
  }
  throw new Error('The promise is still pending.');
}

/** A source that yields what a test puts in. As with a generator, `return` ends it for good. */
export function manualSource() {
  const waiting = [];
  let wake = () => {};
  const source = {
    isClosed: false,
    put(...items) {
      waiting.push(...items.map((value) => ({ value, done: false })));
      wake();
    },
    end() {
      waiting.push({ done: true });
      wake();
    },
    [Symbol.asyncIterator]: () => source,
    async next() {
      while (waiting.length === 0 && !source.isClosed) await new Promise((done) => (wake = done));
      return source.isClosed ? { done: true } : waiting.shift();
    },
    async return() {
      source.isClosed = true;
      wake();
      return { done: true };
    },
  };
  return source;
}
