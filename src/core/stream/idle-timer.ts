import type { Cancel, Clock } from '../clock.ts';

/** Calls `onIdle` once nothing has been heard for `timeoutMs`. At 0 it never does. */
export class IdleTimer {
  readonly #clock: Clock;
  readonly #timeoutMs: number;
  readonly #onIdle: () => void;
  #heardAt = 0;
  #cancel: Cancel | undefined;

  constructor(clock: Clock, timeoutMs: number, onIdle: () => void) {
    this.#clock = clock;
    this.#timeoutMs = timeoutMs;
    this.#onIdle = onIdle;
  }

  /** Starts counting afresh. This runs for every delta, so a timer that is set is left to run out. */
  restart(): void {
    this.#heardAt = this.#clock.now();
    if (!this.#cancel && this.#timeoutMs > 0) this.#arm();
  }

  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }

  #arm(): void {
    const heardAt = this.#heardAt;
    this.#cancel = this.#clock.at(heardAt + this.#timeoutMs, () => {
      this.#cancel = undefined;
      if (this.#heardAt > heardAt) this.#arm();
      else this.#onIdle();
    });
  }
}
