import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { InputError, messageOf } from '../../core/input-error.ts';
import { systemClock } from '../../library/system-clock.ts';
import type { Pace } from '../../sources/recorder.ts';
import { TerminalPipeline } from '../../sources/terminal/pipeline.ts';
import type { Size } from '../../sources/terminal/screen/emulator.ts';
import { describeEnding } from '../processes.ts';
import type { LiveRun } from './live-run.ts';
import { lendTerminal, ownSize } from './own-terminal.ts';

const NAME = { format: 'asciicast', label: 'Live terminal' };

/**
 * Gives a run what a program draws: as an asciicast (v2), and through the terminal pipeline.
 * Past a limit the run fails, and the program is left to go on.
 */
class ScreenFeed {
  readonly #run: LiveRun;
  readonly #pipeline: TerminalPipeline;
  readonly #startedAt = systemClock.now();

  constructor(run: LiveRun, size: Size, pace: Pace) {
    this.#run = run;
    this.#pipeline = new TerminalPipeline(size);
    run.addToCast(`${JSON.stringify({ version: 2, width: size.columns, height: size.rows })}\n`);
    run.claim((isOpen) =>
      this.#pipeline.recording(NAME, { ...pace, openUntil: isOpen ? this.#now() : undefined }),
    );
  }

  write(output: string): void {
    void this.#take('o', output, (receivedAt) => this.#pipeline.write(output, { receivedAt }));
  }

  resize(size: Size): void {
    void this.#take('r', `${size.columns}x${size.rows}`, () => this.#pipeline.resize(size));
  }

  end(): Promise<void> {
    return this.#pipeline.end();
  }

  #now(): number {
    return Math.round(systemClock.now() - this.#startedAt);
  }

  async #take(code: 'o' | 'r', data: string, apply: (time: number) => void): Promise<void> {
    if (this.#run.status.isOver) return;
    try {
      const time = this.#now();
      apply(time);
      this.#run.addToCast(`${JSON.stringify([time / 1000, code, data])}\n`);
      await this.#pipeline.settled();
      this.#run.changed();
    } catch (error) {
      this.#run.fail(error);
    }
  }
}

/** Optional, so it is imported by a name that the compiler does not look up, and typed here. */
const PTY_PACKAGE = '@lydell/node-pty';

interface Pty {
  spawn(
    file: string,
    args: string[],
    size: { cols: number; rows: number },
  ): {
    write(keys: string): void;
    resize(columns: number, rows: number): void;
    onData(listener: (output: string) => void): void;
    onExit(listener: (exit: Exit) => void): void;
  };
}

interface Exit {
  exitCode: number;
  signal?: number;
}

function loadPty(): Promise<Pty> {
  return import(PTY_PACKAGE).catch((error: unknown) => {
    const [cause] = messageOf(error).split('\n');
    throw new InputError(
      [
        `Running a command in a terminal needs the optional package ${PTY_PACKAGE}, which did not load.`,
        cause,
        "Install streamscope again with npm's --include=optional.",
        'All else works without it: pipe claude into streamscope live, give --follow its transcript, or open a recording made with asciinema.',
      ].join('\n  '),
    );
  });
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
  return name || exitCode !== 0 ? describeEnding(exitCode, name) : undefined;
}

/** Checks that the program can run. The returned function runs it in the user's terminal. */
export async function openTerminal(
  run: LiveRun,
  [file = '', ...args]: readonly string[],
  pace: Pace,
): Promise<() => Promise<void>> {
  checkExists(file);
  const pty = await loadPty();
  const { columns, rows } = ownSize();
  const feed = new ScreenFeed(run, { columns, rows }, pace);

  return async () => {
    const program = pty.spawn(file, args, { cols: columns, rows });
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
