// What every example needs around a reply: its settings, a Stop button, and a clean shutdown.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ReplyResult } from 'streamscope';

// An argument names other settings, such as examples/rich.yaml.
const settings = readFileSync(process.argv[2] ?? new URL('settings.yaml', import.meta.url), 'utf8');

export interface CommonOptions {
  settings: string;
  signal: AbortSignal;
  stopButton: string;
}

/** By the data of their Stop buttons. */
const open = new Map<string, { userId: string; stopper: AbortController; done: Promise<void> }>();
let isClosing = false;

function logTrouble({ error, undelivered, warnings }: ReplyResult): void {
  const lost = undelivered.map(({ why }) => why);
  if (error || lost.length + warnings.length > 0) console.error({ error, lost, warnings });
}

/** Starts a reply without waiting for it, since other chats must not wait either. */
export function startReply(
  userId: number | string,
  stream: (options: CommonOptions) => Promise<ReplyResult>,
): void {
  const stopButton = `stop:${randomUUID()}`;
  const stopper = new AbortController();
  if (isClosing) stopper.abort();
  const done = stream({ settings, signal: stopper.signal, stopButton })
    .then(logTrouble, console.error)
    .finally(() => open.delete(stopButton));
  open.set(stopButton, { userId: String(userId), stopper, done });
}

/** Only the user who asked may stop a reply. */
export function pressStop(button: string, userId: number | string): void {
  const reply = open.get(button);
  if (reply?.userId === String(userId)) reply.stopper.abort();
}

/** Each open reply keeps its text so far, loses its Stop button and says that it was stopped. */
export function finishOnShutdown(stopUpdates: () => Promise<void>): void {
  async function finish(): Promise<void> {
    isClosing = true;
    for (const { stopper } of open.values()) stopper.abort();
    await stopUpdates().catch(console.error);
    while (open.size > 0) await Promise.all(Array.from(open.values(), ({ done }) => done));
    process.exit();
  }
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => void finish());
}
