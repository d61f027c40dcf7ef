/** What a bot, a formatter and a live command share as child processes. */

import { stripVTControlCharacters } from 'node:util';
import { maskSecrets } from '../core/secrets/find.ts';
import { shorten } from '../core/text.ts';

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const QUOTED_LINES = 12;

/** A child that is spawned with this as `detached` leads a process group of its own. */
export const HAS_GROUPS = process.platform !== 'win32';

/**
 * A child in a group of its own is out of the reach of Ctrl+C. While `work` runs, Ctrl+C therefore
 * fires its signal and does not end this process, so that `work` can end its children.
 */
export async function interruptible<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of INTERRUPTIONS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of INTERRUPTIONS) process.off(name, abort);
  }
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader) process.kill(HAS_GROUPS ? -leader : leader, signal);
  } catch {
    // The process has already ended.
  }
}

export function describeEnding(status: unknown, signal: string | null | undefined): string {
  return signal ? `was ended by ${signal}` : `exited with status ${String(status)}`;
}

/** The end of a program's output, without colours, secrets and the frames of a stack. */
export function lastLinesOf(output: string): string | undefined {
  const lines = maskSecrets(stripVTControlCharacters(output)).split(/\r?\n/);
  const said = lines.filter((line) => line.trim() !== '' && !/^\s+at \S/.test(line));
  const last = said.slice(-QUOTED_LINES).map((line) => shorten(line, 300));
  return last.join('\n') || undefined;
}

export function quoteOutput(output: string): string {
  return `The command printed:\n${output.replace(/^/gm, '  │ ')}`;
}
