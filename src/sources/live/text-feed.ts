import { isFiller, isResultLine } from '../../core/claude/turn-reader.ts';
import { isObject, type JsonObject, tryParseJson } from '../../core/json.ts';
import type { Recording } from '../../core/recording/recording.ts';
import { detectFormat, MOST_QUOTED } from '../detect.ts';
import { FORMATS, MARKDOWN } from '../formats.ts';
import { LineReader, Recorder, type Pace } from '../recorder.ts';
import { readInput } from '../read-input.ts';
import { timeOf, type Take } from '../timing.ts';

/** How JSON and server-sent events begin. Such text is not shown as an answer. */
const DATA_START = /^\s*(?:\{\s*(?:"|$)|\[\s*(?:\{|$)|event:|data:|$)/;
/** Blank lines, and the lines of a server-sent event that hold no data. */
const FILLER_LINE = /^\s*$|^(?:event|id|retry|):|^data: ?\[DONE\]/;
const PLAIN_TEXT = { format: MARKDOWN.id, label: MARKDOWN.label };

/** The line's record, if the line is one whole JSON object, bare or as a server-sent event's data. */
function recordOf(line: string): JsonObject | undefined {
  const value = tryParseJson(line.replace(/^data:/, ''));
  return isObject(value) ? value : undefined;
}

/**
 * Reads text that comes in pieces cut anywhere. It counts as a plain answer until a line shows it
 * to be one of the formats that go line by line. Any other format is read once it has ended.
 */
export class TextFeed {
  readonly #pace: Pace;
  readonly #plain = new Recorder();
  #take: Take | undefined;
  #shownLength = 0;
  /** All that has come, and its lines with their times, until there is a line reader. */
  #text = '';
  #lines: { line: string; receivedAt: number | undefined }[] | undefined = [];
  #lineStart = '';
  /** Records of a known kind that were taken for quotes in an answer. */
  #quoted = 0;
  #reader: LineReader | undefined;
  #whole: Recording | undefined;
  #hasPartialMessages: boolean | undefined;
  /** The time that lines from before the feed began took, by their own stamps. */
  #backlog: { ms: number; stamp?: number } = { ms: 0 };

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  /** Claude Code is printing whole messages, so no text is seen growing. */
  get lacksPartialMessages(): boolean {
    return this.#hasPartialMessages === false;
  }

  /** Without `receivedAt`, the text is from before the feed began, and goes by its own times. */
  write(text: string, receivedAt?: number): void {
    if (!this.#reader) this.#text += text;
    const [first = '', ...others] = text.split(/[\r\n]/);
    const lines = [this.#lineStart + first, ...others];
    this.#lineStart = lines.pop() ?? '';
    for (const line of lines) this.#readLine(line, receivedAt);
    if (!this.#reader) this.#showPlain(text, receivedAt);
  }

  /** Rejects with an `InputError` if what came cannot be read. */
  async end(receivedAt: number): Promise<void> {
    this.#readLine(this.#lineStart, receivedAt);
    if (this.#reader || !/\S/.test(this.#text)) return;
    if (this.#take && detectFormat(this.#text) === MARKDOWN) {
      this.#plain.moveTo({ receivedAt });
      this.#plain.add(this.#take, { phase: 'final' });
    } else {
      this.#whole = await readInput(this.#text, this.#pace);
    }
  }

  recording(openUntil: number | undefined): Recording {
    return (
      this.#whole ??
      this.#reader?.recording({
        ...this.#pace,
        openUntil: openUntil && this.#backlog.ms + openUntil,
      }) ??
      this.#plain.recording(PLAIN_TEXT, { ...this.#pace, openUntil })
    );
  }

  #showPlain(piece: string, receivedAt: number | undefined): void {
    // Searching a string that was joined from pieces copies it, so only its start is searched.
    if (!this.#take && DATA_START.test(this.#text.slice(0, 100))) return;
    const add = this.#take ? piece : this.#text;
    this.#plain.moveTo({ receivedAt: receivedAt ?? 0 });
    this.#take ??= this.#plain.startTake();
    const content = { keep: this.#shownLength, add };
    this.#plain.add(this.#take, { phase: 'content', content });
    this.#shownLength += add.length;
  }

  #readLine(line: string, receivedAt: number | undefined): void {
    if (FILLER_LINE.test(line)) return;
    if (this.#reader) return this.#push(line, receivedAt);
    this.#lines?.push({ line, receivedAt });
    const record = this.#lines && recordOf(line);
    const context = { text: line, inArray: false };
    if (record && FORMATS.some((format) => format.claims?.(record, context))) this.#decide();
  }

  /** The first few records of a known kind decide: an answer may only be quoting them. */
  #decide(): void {
    const lines = this.#lines ?? [];
    const format = detectFormat(lines.map(({ line }) => line).join('\n'));
    if (format === MARKDOWN && ++this.#quoted <= MOST_QUOTED) return;
    this.#lines = undefined;
    if (!('Parser' in format)) return;
    this.#reader = new LineReader({ format: format.id, label: format.label }, format.Parser);
    this.#text = '';
    for (const earlier of lines) this.#push(earlier.line, earlier.receivedAt);
  }

  #passTime(stamp: number | undefined): void {
    const { ms, stamp: last = stamp } = this.#backlog;
    if (stamp !== undefined && last !== undefined && stamp >= last)
      this.#backlog = { ms: ms + stamp - last, stamp };
  }

  #push(line: string, receivedAt: number | undefined): void {
    const record = recordOf(line);
    if (receivedAt === undefined) this.#passTime(timeOf(record?.timestamp));
    this.#reader?.push(record, { receivedAt: this.#backlog.ms + (receivedAt ?? 0) });
    if (record?.type === 'stream_event') this.#hasPartialMessages = true;
    if (!record || !('session_id' in record)) return;
    const isWhole = (record.type === 'assistant' && !isFiller(record)) || isResultLine(record);
    const isError = record.is_error === true || 'error' in record;
    if (isWhole && !isError) this.#hasPartialMessages ??= false;
  }
}
