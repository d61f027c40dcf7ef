import { markdownToFormattable } from '@gramio/format/markdown';
import telegramify from 'telegramify-markdown';
import type { Platform } from '../lib/core/platform.js';
import { createFormatter, formatMessages } from '../lib/library/format-messages.js';
import { PLATFORM_NAMES, PLATFORMS } from '../lib/platforms/index.js';
import { oneLongDefinition, SHAPES, STREAMED_SHAPES } from './answers.ts';
import {
  atLeast,
  atMost,
  cpuMs,
  figure,
  pairedTimes,
  retainedBytes,
  settledHeap,
  type Paired,
  type Result,
} from './measure.ts';

const KB = 1000;
const STEP = 40;
const REPEATS = 50_000;
// prettier-ignore
const MARKERS = [
  '*', '**', '*a ', '**a', '_', '_a ', '~~', '~~a ', '`', '`a ', '```', '```\n', '[', '[a](', '![', ']', '](', '(', '<', '<a ', '>',
  '> ', '>\n', '#', '# a\n', '-', '- ', '-\n', '- a\n', '1. ', '|', '|a', '|-', '|a|\n|-|\n', '\\', '\\(', '\\[', '&', '&a', '$', '$a ', '$$\n',
  '⎿', '⎿ a\n', '● ', ' ', '\t', '\n', '\r', '=', ':', '.', 'a.py', 'http://', '[a]: b\n', '\u0301', '\u200b', '🇧',
  '<br>', '<details>\n', '> [!NOTE]\n', '@here ', '<@', '\x1b[', '* ', '+ a\n', '    ```\n', '[1]', '%_',
];

function inOnePiece(text: string, platform: Platform = 'telegram'): string[] {
  const payloads = formatMessages(text, { platform });
  // An engine joins a string's parts only when it is read, and that is part of the work.
  for (const payload of payloads) payload.indexOf('\0');
  return payloads;
}

function inSteps(text: string, format: (snapshot: string) => unknown): void {
  for (let end = STEP; end < text.length + STEP; end += STEP) format(text.slice(0, end));
}

function streamed(text: string, platform: Platform = 'telegram'): void {
  const formatter = createFormatter({ platform });
  inSteps(text, (snapshot) => formatter.update(snapshot).at(-1)?.indexOf('\0'));
}

function beside(work: string, { first, second, ratio }: Paired, least: number): Result {
  const measured = `${figure(first)} ms beside ${figure(second)} ms: ${figure(ratio)} × the speed of @gramio/format`;
  return { work, measured, target: atLeast(least, ratio) };
}

const gramio = (text: string): number => markdownToFormattable(text).text.indexOf('\0');

function* wholeText(text: string): Iterable<Result> {
  const work = '100 kB in one piece';
  for (const platform of PLATFORMS) {
    const times = pairedTimes(
      () => inOnePiece(text, platform),
      () => gramio(text),
      31,
    );
    yield beside(`${work}, ${PLATFORM_NAMES[platform]}`, times, 1.1);
  }
  const { second } = pairedTimes(
    () => inOnePiece(text),
    () => telegramify(text, 'escape'),
    3,
  );
  yield { work: `${work}, telegramify-markdown`, measured: `${figure(second)} ms` };
}

/** A peer formats each snapshot whole, so the middle one of every `every` tells its time for all. */
function inSampledSteps(text: string, format: (snapshot: string) => unknown, every: number): void {
  const stride = every * STEP;
  for (let end = stride / 2; end < text.length; end += stride) format(text.slice(0, end));
}

function* arrivingText(text: string): Iterable<Result> {
  const work = `100 kB in ${STEP}-character steps`;
  const EVERY = 50;
  for (const platform of PLATFORMS) {
    const { first, second, ratio } = pairedTimes(
      () => streamed(text, platform),
      () => inSampledSteps(text, gramio, EVERY),
      15,
    );
    const times = { first, second: second * EVERY, ratio: ratio * EVERY };
    yield beside(`${work}, ${PLATFORM_NAMES[platform]}`, times, 150);
  }
  const slow =
    5 * EVERY * cpuMs(() => inSampledSteps(text, (part) => telegramify(part, 'escape'), 5 * EVERY));
  yield { work: `${work}, telegramify-markdown`, measured: `about ${figure(slow)} ms` };
}

function growth(
  work: string,
  small: number,
  large: number,
  unit: string,
  ratio = large / small,
): Result {
  const measured = `${figure(small)} → ${figure(large)} ${unit}: ${figure(ratio)} ×`;
  return { work, measured, target: atMost(15, ratio) };
}

function heldKb(text: string): number {
  const bytes = retainedBytes(() => {
    const formatter = createFormatter({ platform: 'telegram' });
    return [formatter, formatter.update(text)];
  });
  return bytes / KB;
}

function timeGrowth(
  work: string,
  run: (text: string) => unknown,
  short: string,
  long: string,
): Result {
  const { first, second, ratio } = pairedTimes(
    () => run(short),
    () => run(long),
    7,
    25,
  );
  return growth(work, first, second, 'ms', ratio);
}

function* tenTimes(name: string, make: (length: number) => string): Iterable<Result> {
  const [small, medium, large] = [make(10 * KB), make(100 * KB), make(1000 * KB)];
  yield timeGrowth(`${name}, 100 kB → 1 MB, time`, inOnePiece, medium, large);
  yield growth(`${name}, 100 kB → 1 MB, memory`, heldKb(medium), heldKb(large), 'kB');
  yield timeGrowth(`${name} in steps, 10 → 100 kB, time`, streamed, small, medium);
}

/** The slowest update near the end of a reply at the limit of 1 MB, over all the shapes. */
function slowestUpdate(): Result {
  const times = Object.entries({ ...SHAPES, ...STREAMED_SHAPES }).map(([name, make]) => {
    const text = make(1000 * KB);
    const formatter = createFormatter({ platform: 'telegram' });
    const start = text.length - 200 * STEP;
    formatter.update(text.slice(0, start));
    settledHeap();
    let ms = 0;
    for (let end = start + STEP; end <= text.length; end += STEP) {
      ms = Math.max(
        ms,
        cpuMs(() => formatter.update(text.slice(0, end))),
      );
    }
    return { name, ms };
  });
  const worst = times.reduce((a, b) => (b.ms > a.ms ? b : a));
  return {
    work: `The last 200 updates of 1 MB, in each of ${times.length} shapes`,
    measured: `at worst ${figure(worst.ms)} ms, for “${worst.name}”`,
    target: atMost(100, worst.ms, 'ms'),
  };
}

function* repeatedTarget(): Iterable<Result> {
  const [medium, large] = [oneLongDefinition(100 * KB), oneLongDefinition(1000 * KB)];
  const work = 'One long definition with many links, 100 kB → 1 MB';
  const outputKb = (text: string): number => inOnePiece(text).join('').length / KB;
  yield timeGrowth(`${work}, time`, inOnePiece, medium, large);
  yield growth(`${work}, output`, outputKb(medium), outputKb(large), 'kB');
}

function repeatedMarkers(): Result {
  const times = MARKERS.flatMap((marker) =>
    PLATFORMS.flatMap((platform) =>
      [false, true].map((partial) => {
        const text = `a\n\n${marker.repeat(REPEATS)}${partial ? 'a' : ''}`;
        return { marker, ms: cpuMs(() => formatMessages(text, { platform, partial })) };
      }),
    ),
  );
  const worst = times.reduce((a, b) => (b.ms > a.ms ? b : a));
  return {
    work: `${figure(REPEATS)} repeats of each of ${MARKERS.length} markers`,
    measured: `at worst ${figure(worst.ms)} ms, for ${JSON.stringify(worst.marker).replaceAll('|', '\\|')}`,
    target: atMost(1000, worst.ms, 'ms'),
  };
}

export default function* formatSuite(): Iterable<Result> {
  const answers = SHAPES.answers(100 * KB);
  yield* wholeText(answers);
  yield* arrivingText(answers);
  for (const [name, make] of Object.entries(SHAPES)) {
    yield* tenTimes(name === 'answers' ? 'Answers' : `One ${name}`, make);
  }
  for (const [name, make] of Object.entries(STREAMED_SHAPES)) {
    yield timeGrowth(
      `${name} in steps, 10 → 100 kB, time`,
      streamed,
      make(10 * KB),
      make(100 * KB),
    );
  }
  yield* repeatedTarget();
  yield slowestUpdate();
  yield repeatedMarkers();
}
