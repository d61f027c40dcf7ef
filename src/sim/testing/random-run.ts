import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import type { Chunk } from '../../core/chunk/chunk.ts';
import {
  replies,
  snapshotsOf,
  soup,
  structuredReplies,
} from '../../core/format/testing/arbitraries.ts';
import type { Platform } from '../../core/platform.ts';
import type { Recording } from '../../core/recording/recording.ts';
import { eachSnapshot, EMPTY_SNAPSHOT, snapshotAfter } from '../../core/recording/snapshot.ts';
import type { PlatformSettings, SettingsInput } from '../../core/settings/schema.ts';
import { FAULT_ACTIONS, FAULT_TARGETS, type Fault } from '../../core/settings/world.ts';
import { layOutOrNote } from '../../core/stream/ending-note.ts';
import { strategiesFor } from '../../core/stream/strategies.ts';
import { createComposer } from '../../library/format-messages.ts';
import { simulate } from '../../library/simulate.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { readInput } from '../../sources/read-input.ts';
import type { Trace, TraceReply } from '../trace/trace.ts';

const FILES = [
  'review.stream.jsonl',
  'short.stream.jsonl',
  'unicode.stream.jsonl',
  'review.md',
  'conversation.transcript.jsonl',
  'thinking.sse',
]
  .map((name) => `public/samples/${name}`)
  .concat('fixtures/answers/structures.md');

/** A sample's path, or generated text. Markup in random order has no one right reading. */
type RunInput =
  { file: string } | { text: string; format: 'markdown' | 'deltas'; isAmbiguous: boolean };

interface RandomRun {
  input: RunInput;
  platform: Platform;
  settings: Required<Pick<SettingsInput, 'simulation'>> & SettingsInput;
}

const oneOf = fc.constantFrom;
const whole = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });

/** StreamDelta lines, 150 ms apart, in which a snapshot may rewrite earlier text. */
function deltaLines(snapshots: string[]): string {
  const phaseOf = (index: number): string => (index < snapshots.length - 1 ? 'content' : 'final');
  return snapshots
    .map((content, index) => JSON.stringify({ phase: phaseOf(index), content, at: index * 150 }))
    .join('\n');
}

const hasLetters = (text = ''): boolean => /[a-z]/.test(text);

const wellFormed = (texts: fc.Arbitrary<string>): fc.Arbitrary<RunInput> =>
  texts.filter(hasLetters).map((text) => ({ text, format: 'markdown', isAmbiguous: false }));

const inputs = fc.oneof<fc.WeightedArbitrary<RunInput>[]>(
  { weight: 3, arbitrary: oneOf(...FILES).map((file) => ({ file })) },
  { weight: 2, arbitrary: wellFormed(replies) },
  { weight: 1, arbitrary: wellFormed(structuredReplies(25)) },
  {
    weight: 1,
    // A file cannot hold half a surrogate pair.
    arbitrary: soup.filter(hasLetters).map((text) => ({
      text: Buffer.from(text).toString(),
      format: 'markdown',
      isAmbiguous: true,
    })),
  },
  {
    weight: 1,
    arbitrary: snapshotsOf(fc.oneof(replies, soup))
      .filter((snapshots) => hasLetters(snapshots.at(-1)))
      .map((snapshots) => ({ text: deltaLines(snapshots), format: 'deltas', isAmbiguous: true })),
  },
);

/** A short run costs a small share of a full one, so far more orders of faults can be tried. */
const SCALES = {
  full: { inputs, leastFaults: 0, lastFaultyCall: 8, largestMessage: Infinity },
  short: {
    inputs: wellFormed(structuredReplies(5)),
    leastFaults: 2,
    lastFaultyCall: 3,
    largestMessage: 300,
  },
};
type Scale = (typeof SCALES)['full'];

/**
 * Telegram cannot tell a repeated send from a new one, so no bot recovers from one that landed
 * without its knowing. The crowd runs check that these, and a chat that is shut, are reported.
 */
function isRecoverable(platform: Platform, fault: Fault): boolean {
  const maySend = ['send', 'final', 'any'].includes(fault.on);
  const landsUnseen = fault.do === 'timeout_delivered' || fault.do === 'restart';
  return fault.do !== 'blocked' && (platform === 'discord' || !maySend || !landsUnseen);
}

function faultsOn(
  platform: Platform,
  { leastFaults, lastFaultyCall }: Scale,
): fc.Arbitrary<Fault[]> {
  const when = fc.oneof(
    fc.record({ nth: whole(1, lastFaultyCall) }),
    fc.record({ rate: oneOf(0.02, 0.1, 0.2) }),
  );
  const what = fc.record({ on: oneOf(...FAULT_TARGETS), do: oneOf(...FAULT_ACTIONS) });
  const fault = fc.tuple(what, when, whole(1, 40)).map(([kind, timing, seconds]): Fault => {
    // A slow edit may outlast the timeout; a slow send that does is an unanswered one.
    const longest = kind.do === 'slow' && kind.on !== 'edit' ? 4 : 40;
    return { ...kind, ...timing, seconds: Math.min(seconds, longest) };
  });
  return fc.array(
    fault.filter((drawn) => isRecoverable(platform, drawn)),
    { minLength: leastFaults, maxLength: 3 },
  );
}

const sizeUpTo = (cap: number, { largestMessage }: Scale): fc.Arbitrary<number> =>
  whole(200, Math.min(cap, largestMessage));

function platformSettings(
  platform: Platform,
  scale: Scale,
): fc.Arbitrary<Partial<PlatformSettings>> {
  const size = sizeUpTo(platform === 'telegram' ? 4096 : 2000, scale);
  return fc.record({
    strategy: oneOf(...strategiesFor(PLATFORM_ROWS[platform].chats[0])),
    pace: oneOf('fixed', 'adaptive'),
    edit_rate_limit: oneOf(0.05, 0.3, 0.9, 0.9, 3, 30),
    calls_per_second: oneOf(0, 1, 3, 27),
    chunk_size: size,
    last_chunk_size: size,
    tail_window: size,
    max_chunks: oneOf(0, 0, 0, 3, 10),
    send_delay_ms: oneOf(0, 100, 2000),
    footer: oneOf('', '', '{steps} steps · {seconds}s'),
    show_thinking: fc.boolean(),
    tool_output: oneOf('full', 'summary', 'off'),
    // Long enough that faults at these rates cannot add up to an outage.
    final_deadline_ms: oneOf(600_000),
  });
}

function runsOn(platform: Platform, scale: Scale): fc.Arbitrary<RandomRun> {
  return fc
    .record({
      input: scale.inputs,
      own: platformSettings(platform, scale),
      chat: oneOf('private', 'group'),
      simulation: fc.record({
        limits: oneOf('measured', 'measured', 'optimistic', 'none'),
        concurrent_replies: oneOf(1, 1, 1, 1, 2, 3),
        latency_ms: whole(0, 1000),
        jitter_ms: whole(0, 500),
        seed: whole(0, 1_000_000),
        faults: faultsOn(platform, scale),
      }),
      format: oneOf('html', 'rich'),
      rich_chunk_size: fc.oneof(sizeUpTo(4096, scale), oneOf(7500, 32_768)),
    })
    .map(({ input, own, simulation, ...telegram }) => ({
      input,
      platform,
      settings:
        platform === 'telegram'
          ? { telegram: { ...own, ...telegram }, simulation }
          : { discord: own, simulation },
    }));
}

const runsAt = (scale: Scale): fc.Arbitrary<RandomRun> =>
  fc.oneof(runsOn('telegram', scale), runsOn('discord', scale));
const RUNS = { full: runsAt(SCALES.full), short: runsAt(SCALES.short) };

export type RunScale = keyof typeof RUNS;

/** An input, a platform, settings and recoverable faults, all drawn from `seed`. */
export function drawRun(seed: number, scale: RunScale = 'full'): RandomRun {
  const [run] = fc.sample(RUNS[scale], { seed, numRuns: 1, unbiased: true });
  if (!run) throw new Error('Nothing was drawn');
  return run;
}

/** Generated text is saved first, so that the command has a file to read. */
function inputArguments(input: RunInput): string {
  if ('file' in input) return input.file;
  const file = join(mkdtempSync(join(tmpdir(), 'streamscope-run-')), 'input.txt');
  writeFileSync(file, input.text);
  return `${file} --as ${input.format}`;
}

function replayCommand({ input, platform, settings }: RandomRun): string {
  const sections = Object.entries(settings).map(
    ([section, values]) => `--set '${section}=${JSON.stringify(values)}'`,
  );
  return `npx streamscope simulate ${inputArguments(input)} --platform ${platform} ${sections.join(' ')}`;
}

/**
 * The finished reply, formatted in one piece. This is what `formatMessages` does, with the thinking,
 * the tool ranges and the footer's fields that it has no arguments for.
 */
function formatted(
  { platform, settings }: Trace,
  { arrivals, startAt }: TraceReply,
  { linksAsText, fellBack }: { linksAsText: boolean; fellBack: boolean },
): readonly Chunk[] {
  const own = settings[platform];
  const { content, toolRanges, meta } = snapshotAfter(arrivals);
  const first = [...eachSnapshot(arrivals)].find((each) => each.content.trim()) ?? EMPTY_SNAPSHOT;
  const isThoughtShown =
    own.show_thinking && first.thinking.trim() && first.thinkingMs >= own.thinking_min_ms;
  const seconds = Math.round(((arrivals.at(-1)?.at ?? startAt) - startAt) / 1000);
  const chosen = createComposer(platform, own);
  const composer = (fellBack && chosen.fallback) || chosen;
  const text = {
    content,
    toolRanges,
    partial: false,
    linksAsText,
    thought: isThoughtShown ? { text: first.thinking, durationMs: first.thinkingMs } : undefined,
    meta: { seconds, ...meta },
  };
  return layOutOrNote(text, (each) => composer.compose(each)).chunks;
}

/** An edit that is refused as "not modified" shows that the message already reads as its payload. */
function payloadsOf({ messages, calls }: Trace, reply: number): string[] {
  return messages
    .filter((message) => message.reply === reply)
    .map(({ id, payload }) => {
      const last = calls.findLast(({ messageId }) => messageId === id);
      return last?.error?.includes('not modified') ? last.payload : payload;
    });
}

interface Comparison {
  /** The messages that the finished chat must have. */
  messages: number;
  /** Those that hold the formatter's plain text or spelt-out links, since a fault refused markup. */
  plain: number;
  differences: string[];
}

/** Compares each message of the finished chat with the formatter's, byte for byte. */
export function compareWithFormatter(trace: Trace): Comparison {
  const comparison: Comparison = { messages: 0, plain: 0, differences: [] };
  for (const [reply, played] of trace.replies.entries()) {
    const shown = payloadsOf(trace, reply);
    const refused = trace.calls.filter(
      (call) => call.reply === reply && call.fault === 'parse_error',
    );
    const wasCutAgain = trace.decisions.some(
      (each) =>
        each.reply === reply && each.kind === 'plain_fallback' && each.setting === 'chunk_size',
    );
    const linksAsText = refused.length > 0 && wasCutAgain;
    // Only a fault may make a rich reply fall back: any other refusal is the formatter's doing.
    const fellBack =
      refused.length > 0 &&
      trace.decisions.some((each) => each.reply === reply && each.kind === 'format_fallback');
    const chunks = formatted(trace, played, { linksAsText, fellBack });
    comparison.messages += chunks.length;
    for (let index = 0; index < Math.max(chunks.length, shown.length); index++) {
      const [chunk, payload] = [chunks[index], shown[index]];
      const isExact = payload === chunk?.payload;
      if (isExact && !linksAsText) continue;
      if (isExact || (refused.length > 0 && payload === chunk?.toPlainText())) comparison.plain++;
      else
        comparison.differences.push(
          `Message ${index + 1} of reply ${reply + 1} is not the formatter's.`,
        );
    }
  }
  return comparison;
}

const samples = new Map<string, Promise<Recording>>();

export function recordingOf(input: RunInput): Promise<Recording> {
  const pace = { charsPerSecond: 300 };
  if ('text' in input) return readInput(input.text, { ...pace, format: input.format });
  const recording = samples.get(input.file) ?? readInput(readFileSync(input.file, 'utf8'), pace);
  samples.set(input.file, recording);
  return recording;
}

interface RunReport extends Omit<Comparison, 'differences'> {
  /** What went wrong, with the command that replays it. */
  failure?: string;
  /** An injected fault struck one of its calls. */
  metFault: boolean;
}

export async function checkRun(run: RandomRun): Promise<RunReport> {
  const trace = await simulate(await recordingOf(run.input), run);
  const { differences, ...compared } = compareWithFormatter(trace);
  const counts = { ...compared, metFault: trace.calls.some(({ fault }) => fault) };
  const isAmbiguous = 'text' in run.input && run.input.isAmbiguous;
  const faults = [
    ...trace.verdict.problems
      .filter(({ kind }) => !isAmbiguous || kind === 'invalid_payload' || kind === 'early_retry')
      .map(({ kind, why }) => `${kind}: ${why}`),
    ...trace.replies.flatMap(({ undelivered }) =>
      undelivered
        .filter(({ why }) => !why.includes('max_chunks'))
        .map(({ why }) => `undelivered: ${why}`),
    ),
    ...(trace.replies.some(({ doneAt }) => doneAt === undefined)
      ? ['A reply never finished.']
      : []),
    ...differences,
  ];
  if (faults.length === 0) return counts;
  return { ...counts, failure: `${faults.join('\n')}\nReplay: ${replayCommand(run)}` };
}
