import { systemClock } from '../../library/system-clock.ts';

const FIRST_AFTER_MS = 1000;
const EVERY_MS = 250;
const CLEAR_LINE = '\r\u001b[K';

/**
 * On a terminal, shows what long `work` says of itself on one line, which is gone when it ends. A
 * simulation never yields to the event loop, so no timer could do this.
 */
export async function withProgress<Result>(
  work: (show: (status: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let dueAt = systemClock.now() + FIRST_AFTER_MS;
  let isShown = false;
  try {
    return await work((status) => {
      if (!stderr.isTTY || systemClock.now() < dueAt) return;
      stderr.write(CLEAR_LINE + status);
      dueAt = systemClock.now() + EVERY_MS;
      isShown = true;
    });
  } finally {
    if (isShown) stderr.write(CLEAR_LINE);
  }
}
