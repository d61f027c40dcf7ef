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
