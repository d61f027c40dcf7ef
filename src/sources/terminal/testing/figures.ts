// Prints the figures of docs/terminal.md: node --expose-gc --import tsx src/sources/terminal/testing/figures.ts
import { readAsciicast } from '../read.ts';
import { answersOf, CASTS, castText, eventsOf, PACE, readCast, scriptOf } from './casts.ts';
import { wordFigures } from './words.ts';

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

for (const name of CASTS) {
  const { words, recall, precision } = wordFigures(
    scriptOf(name),
    answersOf(await readCast(name)).join('\n\n'),
  );
  console.log(`| \`${name}\` | ${words} | ${percent(recall)} | ${percent(precision)} |`);
}

/** One cast played again and again, each time on a fresh screen. */
function repeated(name: string, minutes: number) {
  const events = eventsOf(name);
  const seconds = events.at(-1)?.[0] ?? 1;
  const rounds = Array.from({ length: Math.ceil((minutes * 60) / seconds) }, (_, round) =>
    [[0, 'o', '\x1b[?1049l'] as const, ...events].map(([time, ...rest]) =>
      JSON.stringify([round * seconds + time, ...rest]),
    ),
  );
  return [castText(name).split('\n', 1), ...rounds].flat().join('\n');
}

function heapMb() {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

for (const minutes of [15, 60]) {
  const text = repeated('review.fullscreen-80x24', minutes);
  const [heap, cpu] = [heapMb(), process.cpuUsage()];
  const { replies } = await readAsciicast(text, PACE);
  const seconds = process.cpuUsage(cpu).user / 1e6;
  console.log(
    `${minutes} min, ${(text.length / 1e6).toFixed(1)} M characters: ${seconds.toFixed(1)} s of CPU, ${(heapMb() - heap).toFixed(1)} MB kept, ${replies.length} replies`,
  );
}
