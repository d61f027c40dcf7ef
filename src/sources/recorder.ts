import type { ReplySink } from '../core/claude/reply-writer.ts';
import { isObject, type JsonObject } from '../core/json.ts';
import type { Range } from '../core/range.ts';
import type { Recording, RecordingOrigin, ReplyChange } from '../core/recording/recording.ts';
import { endsReply } from '../core/recording/snapshot.ts';
import { countOf, formatDuration } from '../core/units.ts';
import { checkReplyCount, checkReplyLength, checkTextWritten } from './check-limits.ts';
import { arrange, arrangeLive, IDLE_MS, type Arrangement, type Step, type Take } from './timing.ts';

export type FormatName = Pick<RecordingOrigin, 'format' | 'label'>;

export interface Pace {
  /** For text whose times the input does not give. */
  charsPerSecond: number;
}

export interface RecordingOptions extends Pace {
  /** Set while a live input is still open. Without it, the input has ended. */
  openUntil?: number;
}

/** Where a line stood in a file, or when a live feed gave it. */
interface LinePlace {
  input?: Range;
  /** Milliseconds from the start of the feed. It overrules every time that the line itself has. */
  receivedAt?: number;
}

/** About what one tool range takes in memory. A rewrite stores all the later ones again. */
const RANGE_BYTES = 64;

function storedSizeOf({ content, thinking, toolRanges }: ReplyChange): number {
  const text = (content?.add.length ?? 0) + (thinking?.add.length ?? 0);
  return text + RANGE_BYTES * (toolRanges?.add.length ?? 0);
}

function hasEnded({ steps, aborted }: Take): boolean {
  return aborted || endsReply(steps.findLast(({ change }) => change)?.change);
}

function isEmpty({ steps, aborted, ending }: Take): boolean {
  return !aborted && !ending && !steps.some(({ change }) => change);
}

function timingNotes({ timing, shortenedGaps }: Arrangement, charsPerSecond: number): string[] {
  const pauses = countOf(shortenedGaps.length, 'pause');
  return [
    timing === 'paced' &&
      `Times are invented: text arrives at ${charsPerSecond} characters a second.`,
    timing === 'spread' && 'The input has only some times; the text is spread between them.',
    shortenedGaps.length > 0 &&
      `Shortened ${pauses} between replies to ${formatDuration(IDLE_MS)}.`,
  ].filter((note) => note !== false);
}

/** Collects the replies that a reader finds, line by line, and gives them as a recording. */
export class Recorder {
  readonly #takes = new Set<Take>();
  readonly #notes = new Set<string>();
  readonly #skipped = new Map<string, number>();
  #input: Range | undefined;
  #lineTime: number | undefined;
  /** The latest change that the current line made. */
  #lineStep: Step | undefined;
  #live = false;
  #written = 0;

  /** Call before reading each line. */
  moveTo({ input, receivedAt }: LinePlace): void {
    this.#input = input;
    this.#lineStep = undefined;
    this.#lineTime = receivedAt;
    this.#live ||= receivedAt !== undefined;
  }

  /** All that the current line holds happened at this time. */
  stampLine(time: number | undefined): void {
    this.#lineTime ??= time;
  }

  startTake(prompt = ''): Take {
    const take: Take = { prompt, steps: [], aborted: false };
    checkReplyCount(this.#takes.add(take).size);
    this.tick(take);
    return take;
  }

  /** Forgets a reply that will never come. */
  drop(take: Take): void {
    this.#takes.delete(take);
  }

  sinkFor(take: Take): ReplySink {
    return {
      change: (change, whole) => this.add(take, change, whole),
      note: (sentence) => this.note(sentence),
    };
  }

  add(take: Take, change: ReplyChange, whole = false): void {
    checkReplyLength(change);
    this.#written += storedSizeOf(change);
    if (!this.#live) checkTextWritten(this.#written);
    const time = this.#lineTime;
    this.#lineStep = { change, whole: whole && time === undefined, time, input: this.#input };
    take.steps.push(this.#lineStep);
  }

  /** The reply was still going at the current line's time. */
  tick(take: Take): void {
    take.steps.push({ time: this.#lineTime, input: this.#input });
  }

  retry(take: Take, retry: NonNullable<Step['retry']>): void {
    take.steps.push({ retry, time: this.#lineTime, input: this.#input });
  }

  /** What the reply holds so far was complete by this time. */
  mark(take: Take, when: Pick<Step, 'time' | 'elapsed'>): void {
    if (this.#live) this.tick(take);
    else if (this.#lineStep) Object.assign(this.#lineStep, when);
    else take.steps.push({ ...when, input: this.#input });
  }

  abort(take: Take): void {
    take.aborted = true;
    this.tick(take);
  }

  note(sentence: string): void {
    this.#notes.add(sentence);
  }

  /** Counts lines that are left out. `what` ends the sentence "Skipped 3 lines …". */
  skip(what: string, count = 1): void {
    this.#skipped.set(what, (this.#skipped.get(what) ?? 0) + count);
  }

  recording(name: FormatName, { charsPerSecond, openUntil }: RecordingOptions): Recording {
    const isOpen = openUntil !== undefined;
    const takes = [...this.#takes]
      .filter((take) => (isOpen ? take.steps.length > 0 : !isEmpty(take)))
      .map((take) => withEnding(take, isOpen));
    const arranged = (this.#live ? arrangeLive : arrange)(takes, charsPerSecond);
    const stopped = isOpen ? 0 : takes.filter((take) => !hasEnded(take)).length;
    const notes = [
      ...(takes.length > 0 ? timingNotes(arranged, charsPerSecond) : []),
      ...this.#notes,
      ...[...this.#skipped].map(([what, count]) => `Skipped ${countOf(count, 'line')} ${what}.`),
      ...(stopped > 0
        ? [`The input lacks the end of ${countOf(stopped, 'reply', 'replies')}.`]
        : []),
    ];
    const { replies, timing, shortenedGaps } = arranged;
    const origin = { ...name, timing, notes, shortenedGaps };
    return isOpen ? { origin, replies, openUntil } : { origin, replies };
  }
}

function withEnding(take: Take, isOpen: boolean): Take {
  const { ending, steps } = take;
  if (!ending || hasEnded(take) || (isOpen && !ending.certain)) return take;
  return { ...take, steps: [...steps, { change: ending.change, input: steps.at(-1)?.input }] };
}

/** Reads the lines of one format, in order, into a recorder. */
export interface LineParser {
  push(line: JsonObject): void;
  /** The input has ended inside the line that was pushed last. */
  cutShort?(): void;
}

export type LineParserClass = new (recorder: Recorder) => LineParser;

/** Takes parsed lines one at a time, from a file or a live feed, and gives the recording so far. */
export class LineReader {
  readonly #recorder = new Recorder();
  readonly #parser: LineParser;
  readonly #name: FormatName;

  constructor(name: FormatName, Parser: LineParserClass) {
    this.#name = name;
    this.#parser = new Parser(this.#recorder);
  }

  push(line: unknown, place: LinePlace = {}): void {
    this.#recorder.moveTo(place);
    if (isObject(line)) this.#parser.push(line);
    else this.#recorder.skip('of other kinds');
  }

  cutShort(): void {
    this.#parser.cutShort?.();
  }

  recording(options: RecordingOptions): Recording {
    return this.#recorder.recording(this.#name, options);
  }
}
