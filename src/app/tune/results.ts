import { messageOf } from '../../core/input-error.ts';
import type { Tuning } from '../../library/sweep/chats.ts';
import { comparePaces } from '../../library/sweep/paces.ts';
import { recommend } from '../../library/sweep/recommend.ts';
import { createTrials, sweep, valuesToSweep } from '../../library/sweep/sweep.ts';
import type { Measure, Trials } from '../../library/sweep/sweep.ts';
import { useTune } from '../state/tune.ts';
import { connect, type Connection } from '../worker/connection.ts';
import type { WorkerInput } from '../worker/source.ts';
import { isFresh, pacesBasis, sweepBasis, type Question } from './question.ts';

/** Each worker holds a copy of the recording. */
const MOST_WORKERS = 4;

/** Workers that each read `source`, and live until `signal` fires. A run goes to the first free one. */
async function openPool(source: WorkerInput, signal: AbortSignal): Promise<Measure> {
  const length = Math.min(MOST_WORKERS, navigator.hardwareConcurrency);
  const workers = Array.from({ length }, connect);
  const idle = [...workers];
  const waiting: ((worker: Connection) => void)[] = [];
  signal.addEventListener('abort', () => workers.forEach((worker) => worker.close()));

  const measure: Measure = async (platform, settings) => {
    const worker = idle.pop() ?? (await new Promise<Connection>((take) => waiting.push(take)));
    const outcome = await worker.call((engine) => engine.measure(platform, settings));
    const next = waiting.shift();
    if (next) next(worker);
    else idle.push(worker);
    return outcome;
  };

  await Promise.all(workers.map((worker) => worker.call<unknown>((engine) => engine.read(source))));
  return measure;
}

/** Comparing the paces takes about as long as this many points of a sweep. */
const POINTS_FOR_PACES = 6;

let running: AbortController | undefined;

export function stopTuning(): void {
  running?.abort();
  useTune.setState({ progress: undefined });
}

function advance(points: number): void {
  useTune.setState(({ progress }) => ({
    progress: progress && { ...progress, done: progress.done + points },
  }));
}

async function refreshSweep(trials: Trials, question: Question, key: keyof Tuning): Promise<void> {
  const points = await sweep(trials, question.chat, key, () => advance(1));
  const result = { basis: sweepBasis(question, key), points };
  useTune.setState(({ sweeps }) => ({
    sweeps: { ...sweeps, [`${question.chat} ${key}`]: result },
  }));
}

async function refreshPaces(trials: Trials, question: Question): Promise<void> {
  const recommendation = await recommend(trials, question.chat);
  const paces = await comparePaces(trials, recommendation);
  advance(POINTS_FOR_PACES);
  useTune.setState({ compared: { basis: pacesBasis(question), recommendation, paces } });
}

/** Works out whichever of the sweep and the paces is missing or stale. */
export async function startTuning(question: Question): Promise<void> {
  stopTuning();
  const { source, settings, chat } = question;
  const { key, sweeps, compared } = useTune.getState();
  const needsSweep = !isFresh(sweeps[`${chat} ${key}`], sweepBasis(question, key));
  const needsPaces = !isFresh(compared, pacesBasis(question));
  const total =
    (needsSweep ? valuesToSweep(chat, key, settings).length : 0) +
    (needsPaces ? POINTS_FOR_PACES : 0);
  if (total === 0) return;

  const { signal } = (running = new AbortController());
  useTune.setState({ progress: { done: 0, total }, failure: undefined });
  try {
    const trials = createTrials(settings, await openPool(source, signal));
    await Promise.all([
      needsPaces && refreshPaces(trials, question),
      needsSweep && refreshSweep(trials, question, key),
    ]);
  } catch (error) {
    if (!signal.aborted) useTune.setState({ failure: messageOf(error) });
  }
  if (!signal.aborted) stopTuning();
}
