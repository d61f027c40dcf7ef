import type { Chunk, Composer } from '../../core/chunk/chunk.ts';
import { InputError, messageOf } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import type { Recording, RecordingOrigin } from '../../core/recording/recording.ts';
import type { Settings, SettingsInput } from '../../core/settings/schema.ts';
import { explainLog } from '../../library/explain/explain-log.ts';
import { isBotLog } from '../../library/explain/is-bot-log.ts';
import { createComposer } from '../../library/format-messages.ts';
import { readTraceText } from '../../library/read-trace.ts';
import { judgeOutput } from '../../library/judge-output.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { reportingClock, simulate } from '../../library/simulate.ts';
import { sustainedRates, type SustainedRate } from '../../library/sweep/bounds.ts';
import { chatKindOf } from '../../library/sweep/chats.ts';
import { measureHere } from '../../library/sweep/measure-here.ts';
import type { Outcome, Measure } from '../../library/sweep/sweep.ts';
import { COLOUR } from '../../platforms/debugger/calls/entries.ts';
import {
  guessPayloadKind,
  PAYLOAD_KINDS,
  type PayloadKind,
} from '../../platforms/debugger/detect.ts';
import { lintPayload } from '../../platforms/debugger/lint.ts';
import type { LintReport } from '../../platforms/debugger/report.ts';
import { byPlatform } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import type { MessageContent, Trace } from '../../sim/trace/trace.ts';
import { detectFormat } from '../../sources/detect.ts';
import { FORMATS, MARKDOWN } from '../../sources/formats.ts';
import { readInput } from '../../sources/read-input.ts';
import { lacksSource } from '../state/linked.ts';
import { ANY_PAYLOAD, logOptionsIn, type WorkerInput } from './source.ts';
import { splitTrace, type TracePart } from './trace-parts.ts';

/** One code block, under at most a title. */
const LONE_BLOCK = /^\s*(?:[^\s`~].*\r?\n\s*)?(```|~~~).*\r?\n((?:(?!\1)[^])*)\1\s*$/;
/** A longer text is no log of one request, and is not searched at each keystroke. */
const LONGEST_LOG = 100_000;

/** The kind of payload that a text is, a log in a terminal's colours or a chat's fence included. */
function payloadToOffer(text: string): PayloadKind | undefined {
  const plain = text.slice(0, LONGEST_LOG).replace(COLOUR, '');
  const bare = LONE_BLOCK.exec(plain)?.[2] ?? plain;
  const isLog = bare !== text && guessPayloadKind(bare) === 'bot-log';
  return isLog ? 'bot-log' : guessPayloadKind(text);
}

/** What the input turned out to be. `looksLike` is the kind of payload that it may be instead. */
export type ReadResult =
  | { kind: 'empty' }
  | { kind: 'unreadable'; message: string; line?: number; looksLike?: PayloadKind }
  | { kind: 'payload'; report: LintReport; looksLike?: PayloadKind }
  | {
      kind: 'recording';
      origin: RecordingOrigin;
      looksLike?: PayloadKind;
      /** How a saved trace was run. */
      saved?: { platform: Platform; settings: Settings };
    };

export type FormattedMessage = Pick<Chunk, 'payload' | 'dialect' | 'length' | 'source' | 'cut'> &
  Pick<MessageContent, 'cap'>;

/** The ways to read an input, each with its label. */
export interface Readers {
  formats: readonly { id: string; label: string }[];
  payloadKinds: Partial<Record<PayloadKind, string>>;
}

export type FloodRates = Partial<Record<Platform, SustainedRate>>;

export interface Engine {
  /** The finished messages for Markdown, with no simulation. Undefined for any other input. */
  format(
    input: Pick<WorkerInput, 'text' | 'readAs'>,
    platform: Platform,
    settings: SettingsInput,
  ): FormattedMessage[] | undefined;
  /** Judges what another formatter made of a text. */
  judge: typeof judgeOutput;
  readers(): Readers;
  /** The fastest pace of small edits that the mock's flood limits allow for good. */
  floodRates(settings: SettingsInput): FloodRates;
  /** Keeps what it read, for any number of runs. */
  read(source: WorkerInput): Promise<ReadResult>;
  recording(): Recording | undefined;
  /**
   * Plays the last input, once it has been read. Of a long trace, `head` is only the start, and
   * `nextPart` gives the rest.
   */
  simulate(
    platform: Platform,
    settings: SettingsInput,
  ): Promise<{ head: Trace; isWhole: boolean } | undefined>;
  nextPart(): TracePart | undefined;
  /** For a sweep, which has no use for a copy of the whole trace. */
  measure(platform: Platform, settings: SettingsInput): Promise<Outcome>;
  /** `listener` hears how far a run has come, from 0 to 1. */
  onProgress(listener: (progress: number) => void): void;
}

/** A run reports its progress each time that it has fired this many timers. */
const TIMERS_PER_REPORT = 1000;

function isPayloadKind(id: string | undefined): id is PayloadKind {
  return id !== undefined && Object.hasOwn(PAYLOAD_KINDS, id);
}

function isMarkdown({ text, readAs }: Pick<WorkerInput, 'text' | 'readAs'>): boolean {
  try {
    return (readAs ?? detectFormat(text).id) === MARKDOWN.id;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isRunOf(trace: Trace, platform: Platform, settings: SettingsInput): boolean {
  const [saved, wanted] = [trace.settings, settings].map((each) => resolveSettings(each));
  return trace.platform === platform && JSON.stringify(saved) === JSON.stringify(wanted);
}

function readPayload(text: string, readAs?: PayloadKind): ReadResult {
  const report = lintPayload(text, readAs);
  const guess = payloadToOffer(text);
  return { kind: 'payload', report, looksLike: readAs && guess !== readAs ? guess : undefined };
}

/** All that the worker does. */
export function createEngine(): Engine {
  let kept: { recording: Recording; saved?: Trace; measure?: Measure } | undefined;
  /** Kept between keystrokes, since it parses again only from the change on. */
  let formatter: { key: string; composer: Composer } | undefined;
  let lastRead: Promise<ReadResult> | undefined;
  let unsent: TracePart[] = [];
  let report: (progress: number) => void = () => {};

  async function readRecording({ text, readAs, charsPerSecond }: WorkerInput): Promise<ReadResult> {
    const format = FORMATS.find(({ id }) => id === readAs)?.id;
    const recording = await readInput(text, { charsPerSecond, format });
    const { origin } = recording;
    if (origin.format !== 'trace') {
      kept = { recording };
      const isText = origin.format === 'markdown' || origin.format === 'ansi-log';
      const looksLike = isText && !readAs ? payloadToOffer(text) : undefined;
      return { kind: 'recording', origin, looksLike };
    }
    const saved = readTraceText(text, recording);
    const { platform, settings } = saved;
    kept = { recording, saved };
    return { kind: 'recording', origin, saved: { platform, settings } };
  }

  function readLog(text: string, options: { chat?: string } = {}): ReadResult {
    const saved = explainLog(text, options);
    const { origin, platform, settings, calls } = saved;
    kept = { recording: { origin, replies: saved.replies }, saved };
    const hasRefusal = calls.some(({ status }) => status >= 400 && status < 429);
    const looksLike = hasRefusal ? 'bot-log' : undefined;
    return { kind: 'recording', origin, looksLike, saved: { platform, settings } };
  }

  async function read(source: WorkerInput): Promise<ReadResult> {
    const { text, readAs, live } = source;
    kept = live && { recording: live };
    if (live)
      return live.replies[0] ? { kind: 'recording', origin: live.origin } : { kind: 'empty' };
    if (text.trim() === '') return { kind: 'empty' };
    try {
      if (readAs ? logOptionsIn(readAs) : isBotLog(text))
        return readLog(text, logOptionsIn(readAs));
      if (readAs === ANY_PAYLOAD) return readPayload(text);
      return isPayloadKind(readAs) ? readPayload(text, readAs) : await readRecording(source);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const looksLike = readAs ? undefined : payloadToOffer(text);
      return { kind: 'unreadable', message: messageOf(error), line: error.line, looksLike };
    }
  }

  async function play(platform: Platform, settings: SettingsInput): Promise<Trace> {
    if (!kept) throw new Error('No recording has been read.');
    const { recording, saved } = kept;
    // Without the model's text there is nothing to play again.
    if (saved && (lacksSource(saved) || isRunOf(saved, platform, settings))) return saved;
    let timers = 0;
    const clock = reportingClock(recording, (share) => {
      if (++timers % TIMERS_PER_REPORT === 0) report(share);
    });
    return simulate(recording, { platform, settings, clock });
  }

  return {
    format(input, platform, settings) {
      if (!isMarkdown(input)) return undefined;
      const own = resolveSettings(settings)[platform];
      const key = JSON.stringify([platform, own]);
      if (formatter?.key !== key) formatter = { key, composer: createComposer(platform, own) };
      const { chunks } = formatter.composer.compose({ content: input.text, partial: false });
      return chunks.map(({ payload, dialect, length, source, cut }) => {
        // The chunker's count of a rich message is only an upper bound.
        const shown = dialect
          ? MOCKS[platform].contentOf({ payload, dialect, plain: false })
          : undefined;
        return { payload, dialect, length: shown?.length ?? length, cap: shown?.cap, source, cut };
      });
    },

    judge: judgeOutput,

    readers: () => ({
      formats: FORMATS.map(({ id, label }) => ({ id, label })),
      payloadKinds: PAYLOAD_KINDS,
    }),

    floodRates(given) {
      const settings = resolveSettings(given);
      return byPlatform(
        (_, platform) => sustainedRates(chatKindOf(platform, settings), settings)[0],
      );
    },
    read: (source) => (lastRead = read(source)),

    async simulate(platform, settings) {
      await lastRead;
      if (!kept) return undefined;
      const { head, rest } = splitTrace(await play(platform, settings));
      unsent = rest;
      return { head, isWhole: rest.length === 0 };
    },

    recording: () => kept?.recording,

    nextPart: () => unsent.shift(),

    measure(platform, settings) {
      if (!kept) throw new Error('No recording has been read.');
      kept.measure ??= measureHere(kept.recording);
      return kept.measure(platform, settings);
    },

    onProgress(listener) {
      report = listener;
    },
  };
}
