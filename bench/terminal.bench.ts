import { readFileSync } from 'node:fs';
import { readInput } from '../lib/sources/read-input.js';
import { figure, settledHeap, type Result } from './measure.ts';

const CAST = 'fixtures/terminal/review.fullscreen-80x24.cast';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/** One cast played again and again without pause, each time on a fresh screen. */
function castOf(minutes: number): string {
  const [header, ...lines] = readFileSync(CAST, 'utf8').trim().split('\n');
  const events: [number, string, string][] = [
    [0, 'o', LEAVE_ALTERNATE_SCREEN],
    ...lines.map((line) => JSON.parse(line)),
  ];
  const seconds = events.at(-1)?.[0] ?? 1;
  const rounds = Array.from({ length: Math.ceil((minutes * 60) / seconds) }, (_, round) =>
    events.map(([time, ...rest]) => JSON.stringify([round * seconds + time, ...rest])),
  );
  return [header, ...rounds.flat()].join('\n');
}

export default async function* suite(): AsyncIterable<Result> {
  const text = castOf(60);
  const [heap, before] = [settledHeap(), process.cpuUsage()];
  const { replies } = await readInput(text, { charsPerSecond: 300 });
  const { user, system } = process.cpuUsage(before);
  yield {
    work: `Read an hour of terminal capture, ${figure(text.length / 1e6)} M characters`,
    measured: `${figure((settledHeap() - heap) / 1e6)} MB kept for ${replies.length} replies, in ${figure((user + system) / 1e6)} s`,
  };
}
