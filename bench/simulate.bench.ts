import type { Recording } from '../lib/core/recording/recording.js';
import { simulate } from '../lib/sim/simulate.js';
import { createVirtualClock } from '../lib/sim/virtual-clock.js';
import { readInput } from '../lib/sources/read-input.js';
import { SHAPES } from './answers.ts';
import { atLeast, atMost, figure, settledHeap, type Result } from './measure.ts';

interface Cost {
  playsMs: number;
  takesMs: number;
  liveBytes: number;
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
  const playsMs = (await simulate(recording)).durationMs;
  return { playsMs, takesMs, liveBytes: await liveBytesAt(playsMs * 0.99, recording, rounds) };
}

/** The heap that a run holds at `time`. Several are stopped there, as one short run is lost in the noise. */
async function liveBytesAt(time: number, recording: Recording, rounds: number): Promise<number> {
  const before = settledHeap();
  const stopped = [];
  while (stopped.length < rounds) {
    // The clock's pending timers keep the whole run alive.
    const clock = createVirtualClock();
    const trace = await simulate({ ...recording, openUntil: time }, { clock });
    stopped.push({ clock, trace });
  }
  return (settledHeap() - before) / stopped.length;
}

function growthRows(work: string, small: Cost, large: Cost): Result[] {
  const time = large.takesMs / small.takesMs;
  const memory = large.liveBytes / small.liveBytes;
  const megabytes = (cost: Cost): string => `${figure(cost.liveBytes / 1e6)} MB`;
  return [
    {
      work: `${work}: time`,
      measured: `${figure(small.takesMs)} ms → ${figure(large.takesMs)} ms: ${figure(time)} ×`,
      target: atMost(15, time),
    },
    {
      work: `${work}: memory`,
      measured: `${megabytes(small)} → ${megabytes(large)}: ${figure(memory)} ×`,
      target: atMost(15, memory),
    },
  ];
}

export default async function* suite(): AsyncGenerator<Result> {
  const small = await costOf(10_000, 100);
  const speed = small.playsMs / small.takesMs;
  yield {
    work: 'Simulate a 10 kB reply',
    measured: `plays for ${figure(small.playsMs / 1000)} s, takes ${figure(small.takesMs)} ms: ${figure(speed)} ×`,
    target: atLeast(1000, speed),
  };
  const medium = await costOf(100_000, 15);
  yield* growthRows('10 kB → 100 kB', small, medium);
  yield* growthRows('100 kB → 1 MB', medium, await costOf(1_000_000, 2));
}
