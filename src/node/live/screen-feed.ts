import { systemClock } from '../../library/system-clock.ts';
import type { Pace } from '../../sources/recorder.ts';
import { TerminalPipeline } from '../../sources/terminal/pipeline.ts';
import type { Size } from '../../sources/terminal/screen/emulator.ts';
import type { LiveRun } from './live-run.ts';

const NAME = { format: 'asciicast', label: 'Live terminal' };

/**
 * Gives a run what a program draws: as an asciicast (v2), and through the terminal pipeline.
 * Past a limit the run fails, and the program is left to go on.
 */
export class ScreenFeed {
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
