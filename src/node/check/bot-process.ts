import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { InputError } from '../../core/input-error.ts';
import { causeOf } from '../files.ts';
import { describeEnding, HAS_GROUPS, signalGroup } from '../processes.ts';

/** How long a bot has to shut down by itself. */
const GRACE_MS = 2000;
const KEPT_OUTPUT = 16_000;

export interface BotProcess {
  /** Once it has ended: such as `exited with status 1`. */
  readonly ending: string | undefined;
  /** It has exited with status 0. */
  readonly hasSucceeded: boolean;
  /** The end of what it has printed, on either stream. */
  readonly output: string;
  /** Ends it and all that it started. */
  end(): Promise<void>;
}

/** The child's own group, and any that its descendants have started, as a bridge does for `claude`. */
async function groupsUnder({ pid, exitCode, signalCode }: ChildProcess): Promise<number[]> {
  if (pid === undefined) return [];
  const isRunning = exitCode === null && signalCode === null;
  if (!HAS_GROUPS) return isRunning ? [pid] : [];
  const listing = promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']);
  const { stdout } = await listing.catch(() => ({ stdout: '' }));
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(rows.flatMap(([id = 0, , group]) => (group === pid ? id : [])));
  // A set's iterator also visits what is added on the way.
  for (const member of family) {
    for (const [id = 0, parent] of rows) if (parent === member) family.add(id);
  }
  const leaders = rows.flatMap(([id = 0, , group]) => (id === group && family.has(id) ? id : []));
  return [...new Set([pid, ...leaders])];
}

/** With `echoes`, its output goes to standard error, so that standard output holds only the report. */
export async function startBot(
  [command = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  echoes: boolean,
): Promise<BotProcess> {
  const child = spawn(command, args, {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: HAS_GROUPS,
  });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new InputError(`Cannot start ${command}: ${causeOf(error)}.`);
  });
  const streams = [child.stdout, child.stderr];
  let output = '';
  for (const stream of streams) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      if (echoes) process.stderr.write(text);
    });
  }
  let ending: string | undefined;
  const exited = once(child, 'exit').then(([status, signal]) => {
    ending = describeEnding(status, signal);
  });

  return {
    get ending() {
      return ending;
    },
    get hasSucceeded() {
      return child.exitCode === 0;
    },
    get output() {
      return output;
    },
    async end() {
      const groups = await groupsUnder(child);
      for (const group of groups) signalGroup(group, 'SIGTERM');
      await Promise.race([exited, setTimeout(GRACE_MS, undefined, { ref: false })]);
      for (const group of groups) signalGroup(group, 'SIGKILL');
      await exited;
      for (const stream of streams) stream.destroy();
    },
  };
}
