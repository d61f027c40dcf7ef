import type { Clock } from '../clock.ts';
import { messageOf } from '../input-error.ts';
import { endsReply } from '../recording/snapshot.ts';
import { formatDuration } from '../units.ts';
import type { StreamDelta } from './delta.ts';
import { interruptible } from './dispatch.ts';

const QUEUE_LIMIT = 100;

/** Where a run puts its snapshots. */
export interface DeltaSink {
  /** A `final` or an `error` ends the run. */
  push(delta: StreamDelta): void;
  /** Ends a run that has neither. */
  close(): void;
}

export interface ProviderOptions<Request> {
  /** Starts a run, and returns its clean-up. That is called once, however the run ends. */
  start: (request: Request, sink: DeltaSink) => () => void;
  clock: Clock;
  breaker?: BreakerOptions;
}

export interface StreamProvider<Request> {
  triggerStream: (request: Request, signal?: AbortSignal) => AsyncGenerator<StreamDelta>;
}

/** Each snapshot holds all the earlier ones, so a slow reader loses nothing by missing the oldest. */
class SnapshotQueue implements DeltaSink {
  /** The reader has left before the run's end. */
  wasLeft = false;
  readonly #waiting: StreamDelta[] = [];
  #isClosed = false;
  #notify: (() => void) | undefined;

  push(delta: StreamDelta): void {
    if (this.#isClosed) return;
    if (this.#waiting.length === QUEUE_LIMIT) this.#waiting.shift();
    this.#waiting.push(delta);
    this.#isClosed = endsReply(delta);
    this.#notify?.();
  }

  close(): void {
    this.#isClosed = true;
    this.#notify?.();
  }

  leave(): void {
    this.wasLeft = true;
    this.close();
  }

  /** Undefined once the queue is closed and empty. */
  async take(): Promise<StreamDelta | undefined> {
    if (this.#waiting.length === 0 && !this.#isClosed) {
      await new Promise<void>((resolve) => (this.#notify = resolve));
    }
    return this.#waiting.shift();
  }
}

/** Turns a source that pushes snapshots into generators of them, behind a circuit breaker. */
export function createProvider<Request>(
  options: ProviderOptions<Request>,
): StreamProvider<Request> {
  const breaker = createCircuitBreaker(options.clock, options.breaker);

  async function* run(
    request: Request,
    queue: SnapshotQueue,
    signal?: AbortSignal,
  ): AsyncGenerator<StreamDelta> {
    if (signal?.aborted) return;
    const waitMs = breaker.admit();
    if (waitMs > 0) {
      const error = `The provider keeps failing; it will be tried again in ${formatDuration(waitMs)}`;
      yield { phase: 'error', error };
      return;
    }

    const close = (): void => queue.leave();
    let cleanUp: (() => void) | undefined;
    try {
      cleanUp = options.start(request, queue);
    } catch (error) {
      queue.push({ phase: 'error', error: messageOf(error) });
    }
    signal?.addEventListener('abort', close);

    try {
      for (let delta = await queue.take(); delta; delta = await queue.take()) {
        const isLast = endsReply(delta);
        if (isLast) breaker.record(delta.phase === 'final');
        yield delta;
        if (isLast) return;
      }
      // A reader who leaves early says nothing about the provider; a run that just stops does.
      if (!queue.wasLeft) breaker.record(false);
    } finally {
      signal?.removeEventListener('abort', close);
      close();
      cleanUp?.();
    }
  }

  return {
    triggerStream(request, signal) {
      const queue = new SnapshotQueue();
      return interruptible(run(request, queue, signal), () => queue.leave());
    },
  };
}

interface BreakerOptions {
  /** Failures in a row that open the circuit. */
  failuresToOpen?: number;
  /** How long it stays open before one trial is let through. */
  pauseMs?: number;
}

interface CircuitBreaker {
  /** Returns how long a run must wait. At 0 it may start, and counts as the trial if one is due. */
  admit(): number;
  record(succeeded: boolean): void;
}

function createCircuitBreaker(
  clock: Clock,
  { failuresToOpen = 3, pauseMs = 30_000 }: BreakerOptions = {},
): CircuitBreaker {
  let failures = 0;
  let trialAt = 0;
  return {
    admit() {
      if (failures < failuresToOpen) return 0;
      const waitMs = Math.max(0, trialAt - clock.now());
      // Half open: the others stay out while the trial runs.
      if (waitMs === 0) trialAt = clock.now() + pauseMs;
      return waitMs;
    },
    record(succeeded) {
      failures = succeeded ? 0 : failures + 1;
      trialAt = clock.now() + pauseMs;
    },
  };
}
