import { simulate } from '../src/sim/simulate.ts';
import { readInput } from '../src/sources/read-input.ts';
import { SHAPES } from './answers.ts';
import { atLeast, atMost, figure, settledHeap, type Result } from './measure.ts';

interface Cost {
  playsMs: number;
  takesMs: number;
  keptBytes: number;
}

/** The best of `rounds` runs of a reply at the default pace and settings, verdict and metrics included. */
async function costOf(length: number, rounds: number): Promise<Cost> {
  const recording = await readInput(SHAPES.answers(length), { charsPerSecond: 300 });
  let takesMs = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await simulate(recording);
    takesMs = Math.min(takesMs, performance.now() - start);
  }
  const before = settledHeap();
  const traces = [];
  while (traces.length < Math.max(3, rounds / 3)) traces.push(await simulate(recording));
  const keptBytes = (settledHeap() - before) / traces.length;
  return { playsMs: traces[0]?.durationMs ?? 0, takesMs, keptBytes };
}

function growthRows(work: string, small: Cost, large: Cost): Result[] {
  const time = large.takesMs / small.takesMs;
  const memory = large.keptBytes / small.keptBytes;
  const megabytes = (cost: Cost): string => `${figure(cost.keptBytes / 1e6)} MB`;
  return [
    {
      work: `${work}: time`,
      measured: `${figure(small.takesMs)} ms → ${figure(large.takesMs)} ms: ${figure(time)} ×`,
      target: atMost(15, time),
    },
    {
      work: `${work}: memory of the trace`,
      measured: `${megabytes(small)} → ${megabytes(large)}: ${figure(memory)} ×`,
      target: atMost(15, memory),
    },
  ];
}

export default async function* suite(): AsyncGenerator<Result> {
  const small = await costOf(10_000, 150);
  const speed = small.playsMs / small.takesMs;
  yield {
    work: 'Simulate a 10 kB reply',
    measured: `plays for ${figure(small.playsMs / 1000)} s, takes ${figure(small.takesMs)} ms: ${figure(speed)} ×`,
    target: atLeast(1000, speed),
  };
  const medium = await costOf(100_000, 15);
  yield* growthRows('10 kB → 100 kB', small, medium);
  yield* growthRows('100 kB → 1 MB', medium, await costOf(1_000_000, 3));
}
