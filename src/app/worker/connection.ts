import { wrap, type Remote } from 'comlink';
import type { Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { Engine } from './engine.ts';
// Inlined, so that a worker can still be started after the server has stopped.
import EngineWorker from './engine.worker.ts?worker&inline';
import { joinTrace, type TracePart } from './trace-parts.ts';

/** A worker, which answers its calls in order. */
export interface Connection {
  /** Rejects if the worker breaks or is closed first, where comlink alone would wait for ever. */
  call<Result>(ask: (engine: Remote<Engine>) => Promise<Result>): Promise<Result>;
  close(): void;
}

let ahead: Connection | undefined;

/** Starts the worker that the next call of `connect` gives. */
export function startAhead(): void {
  ahead = connect();
}

export function connect(): Connection {
  const started = ahead;
  ahead = undefined;
  return started ?? startWorker();
}

function startWorker(): Connection {
  const worker = new EngineWorker();
  const engine = wrap<Engine>(worker);
  let failure: Error | undefined;
  const pending = new Set<(error: Error) => void>();

  function fail(message: string): void {
    failure = new Error(message);
    worker.terminate();
    for (const reject of pending) reject(failure);
  }

  worker.addEventListener('error', ({ message }) =>
    fail(message ? `The simulator broke: ${message}` : 'The simulator could not be loaded.'),
  );

  return {
    call: (ask) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        pending.add(reject);
        void ask(engine)
          .then(resolve, reject)
          .finally(() => pending.delete(reject));
      }),
    close: () => fail('The simulator was stopped.'),
  };
}

/** A worker for one job, so that the page's own keeps the input that it holds. */
export async function withOwnWorker<Result>(
  job: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = connect();
  return job(connection).finally(() => connection.close());
}

type KeptWorker = <Result>(
  signal: AbortSignal,
  ask: (engine: Remote<Engine>) => Promise<Result>,
) => Promise<Result>;

/**
 * A worker that starts with the first call and is kept for the next. A call that fails or is
 * aborted ends it, since it may be broken or still busy, and the next call starts another.
 */
export function keptWorker(): KeptWorker {
  let kept: Connection | undefined;
  return async (signal, ask) => {
    signal.throwIfAborted();
    const connection = (kept ??= connect());
    function end(): void {
      connection.close();
      if (kept === connection) kept = undefined;
    }
    signal.addEventListener('abort', end);
    try {
      return await connection.call(ask);
    } catch (error) {
      end();
      throw error;
    }
  };
}

/** Simulates what the worker has read. Undefined where that is no recording. */
export function fetchTrace(
  connection: Connection,
  platform: Platform,
  settings: SettingsInput,
): Promise<Trace | undefined> {
  return connection.call(async (engine) => {
    const first = await engine.simulate(platform, settings);
    if (!first || first.isWhole) return first?.head;
    const rest: TracePart[] = [];
    for (let part = await engine.nextPart(); part; part = await engine.nextPart()) rest.push(part);
    return joinTrace(first.head, rest);
  });
}
