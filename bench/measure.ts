/** What every suite shares: timing, memory, and the table of results. */

interface Target {
  text: string;
  isMet: boolean;
}

export interface Result {
  work: string;
  /** The figures behind the verdict, in words. */
  measured: string;
  /** Absent on a row that only informs. */
  target?: Target;
}

/** The default export of each `*.bench.ts` file. Results are printed as they come. */
export type Suite = () => Iterable<Result> | AsyncIterable<Result>;

const LEAST_BATCH_MS = 20;

/** Processor time, which other programs on the machine disturb less than they do the clock. */
export function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/**
 * Each job's best time in milliseconds. The jobs take turns, so all meet the same conditions, and a
 * quick one runs several times in a row.
 */
export function bestTimes<Name extends string>(
  jobs: Record<Name, () => unknown>,
  rounds = 10,
): Record<Name, number> {
  const names = Object.keys(jobs) as Name[];
  const best = Object.fromEntries(names.map((name) => [name, Infinity])) as Record<Name, number>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) {
      const repeats = Math.max(Math.ceil(LEAST_BATCH_MS / best[name]), 1);
      const total = cpuMs(() => {
        for (let count = 0; count < repeats; count++) jobs[name]();
      });
      best[name] = Math.min(best[name], Math.max(total / repeats, 0.01));
    }
  }
  return best;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** The compiler's own time counts as processor time, so both jobs first run until it has finished. */
const WARM_UP_BATCHES = 40;

export interface Paired {
  /** Median times in milliseconds. */
  first: number;
  second: number;
  /** The median, over the pairs, of the second job's time divided by the first's. */
  ratio: number;
}

/**
 * Times two jobs in pairs, in which they take turns to go first. A pair meets the same conditions,
 * so its ratio is far steadier than either time. Each timing repeats its job for about `batchMs`, so
 * that it includes the job's share of garbage collection, after warming it up.
 */
export function pairedTimes(
  first: () => unknown,
  second: () => unknown,
  pairs: number,
  batchMs = 100,
): Paired {
  const timerOf = (job: () => unknown): (() => number) => {
    let ms = 0;
    for (let spent = 0; spent < WARM_UP_BATCHES * batchMs; spent += ms)
      ms = Math.max(cpuMs(job), 0.01);
    const repeats = Math.ceil(batchMs / ms);
    return () =>
      cpuMs(() => {
        for (let count = 0; count < repeats; count++) job();
      }) / repeats;
  };
  const [timeFirst, timeSecond] = [timerOf(first), timerOf(second)];
  const times = Array.from({ length: pairs }, (_, pair) =>
    pair % 2 === 0 ? { a: timeFirst(), b: timeSecond() } : { b: timeSecond(), a: timeFirst() },
  );
  return {
    first: median(times.map(({ a }) => a)),
    second: median(times.map(({ b }) => b)),
    ratio: median(times.map(({ a, b }) => b / a)),
  };
}

export function settledHeap(): number {
  if (!globalThis.gc)
    throw new Error('Run the benchmarks with --expose-gc, as npm run bench does.');
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** Bytes of heap that one result of `make` keeps alive, averaged over several. */
export function retainedBytes(make: () => unknown, copies = 3): number {
  make();
  const before = settledHeap();
  const kept = Array.from({ length: copies }, make);
  return (settledHeap() - before) / kept.length;
}

export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en-US');
}

export function atLeast(least: number, value: number, unit = '×'): Target {
  return { text: `≥ ${least} ${unit}`, isMet: value >= least };
}

export function atMost(most: number, value: number, unit = '×'): Target {
  return { text: `≤ ${most} ${unit}`, isMet: value <= most };
}

export const TABLE_HEAD = '| Work | Measured | Target |\n| --- | --- | --- |';

export function tableRow({ work, measured, target }: Result): string {
  const verdict = target ? `${target.text}: ${target.isMet ? 'met' : '**missed**'}` : '';
  return `| ${work} | ${measured} | ${verdict} |`;
}
