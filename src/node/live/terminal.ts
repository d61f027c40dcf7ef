import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import type { Pace } from '../../sources/recorder.ts';
import type { LiveRun } from './live-run.ts';
import { lendTerminal, ownSize } from './own-terminal.ts';
import { ScreenFeed } from './screen-feed.ts';

type Pty = typeof import('@lydell/node-pty');

interface Exit {
  exitCode: number;
  signal?: number;
}

async function loadPty(): Promise<Pty> {
  try {
    return await import('@lydell/node-pty');
  } catch {
    throw new InputError(
      'Running a command in a terminal needs the optional package @lydell/node-pty, which is not installed or does not load here. Install it with: npm install @lydell/node-pty. The other live sources work without it.',
    );
  }
}

/** The pseudo-terminal would start all the same, and tell of it only by status 1. */
function checkExists(file: string): void {
  const folders = file.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  if (process.platform === 'win32' || folders.some((folder) => existsSync(resolve(folder, file))))
    return;
  throw new InputError(`There is no command ${file}.`);
}

function whyFailed({ exitCode, signal }: Exit): string | undefined {
  const [name] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? [];
  if (name) return `was ended by ${name}`;
  return exitCode === 0 ? undefined : `exited with status ${exitCode}`;
}

/** Checks that the program can run. The returned function runs it in the user's terminal. */
export async function openTerminal(
  run: LiveRun,
  [file = '', ...args]: readonly string[],
  pace: Pace,
): Promise<() => Promise<void>> {
  checkExists(file);
  const { spawn } = await loadPty();
  const { columns, rows } = ownSize();
  const feed = new ScreenFeed(run, { columns, rows }, pace);

  return async () => {
    const program = spawn(file, args, { cols: columns, rows });
    const terminal = lendTerminal({
      type: (keys) => program.write(keys),
      resize(size) {
        program.resize(size.columns, size.rows);
        feed.resize(size);
      },
    });
    program.onData((output) => {
      terminal.show(output);
      feed.write(output);
    });
    const failure = whyFailed(await new Promise<Exit>((onExit) => program.onExit(onExit)));
    terminal.takeBack();
    await feed.end();
    if (failure) throw new InputError(`${run.status.source} ${failure}.`);
    run.end(`${run.status.source} has exited.`);
  };
}
