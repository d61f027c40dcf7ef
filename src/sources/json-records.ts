/** Finds the JSON objects in a file, among server-sent events' fields and a program's logging. */

import { InputError, messageOf } from '../core/input-error.ts';
import { type JsonObject, objectOf } from '../core/json.ts';
import type { Range } from '../core/range.ts';
import type { Recording } from '../core/recording/recording.ts';
import { countOf } from '../core/units.ts';

export interface JsonRecord extends Range {
  value: JsonObject;
  /** The input ends inside it, so `value` has only the members that are complete. */
  cut?: boolean;
}

/** A line on which a JSON object opens: bare, first in an array, or as a server-sent event. */
const RECORD_LINE = /(?:^[ \t]*|\n {0,3})(?=(?:(?:event:.*\r?\n\s*)?data: ?|\[\s*)?\{\s*")/g;

const MIXED = 'This is logging with a record inside it. Give each record a line of its own.';

/** A later line that still belongs to some JSON. */
const JSON_LINE = /\n[ \t]*(?:data: ?)?[{}"]/;

/** What may stand between records: an array's punctuation, and the fields of server-sent events. */
const FILLER = /[\s,\]]+|\[(?=\s*(?:[{[\]]|$))|data:(?: ?\[DONE\])?|(?:event|id|retry|):.*/y;

/** Server-sent events may end their lines with a lone CR. Offsets stay as they are. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Where the first record at or after `from` begins, or -1. */
export function findRecords(text: string, from = 0): number {
  RECORD_LINE.lastIndex = from;
  return RECORD_LINE.test(text) ? RECORD_LINE.lastIndex : -1;
}

function countLines(text: string): number {
  return text.split('\n').filter((line) => line.trim() !== '').length;
}

function skipFiller(text: string, from: number): number {
  let at = from;
  FILLER.lastIndex = at;
  while (FILLER.test(text)) at = FILLER.lastIndex;
  return at;
}

function parse(text: string, { start, end }: Range, closing = ''): JsonObject {
  try {
    return objectOf(JSON.parse(text.slice(start, end) + closing));
  } catch (error) {
    const [cause = '', position = 0] = messageOf(error).split(/ (?:in JSON )?at position (\d+)/);
    const line = lineAt(text, start + Number(position));
    throw new InputError(
      `This is not valid JSON: ${cause.replace(/, (?:\.{3})?"[^]*/, '')}.`,
      line,
    );
  }
}

/** An incomplete record may be left out only at the end of the input. Anywhere else it is an error. */
function checkIsLast(text: string, offset: number, cause: string): void {
  if (JSON_LINE.test(text.slice(offset))) throw new InputError(cause, lineAt(text, offset));
}

/**
 * Recovers the complete members of a record that is cut short. A line's last members are mostly
 * bookkeeping, so the rest may hold all the text.
 */
function salvage(text: string, { start, end, lastComma }: Extent): JsonRecord {
  const value = lastComma === undefined ? {} : parse(text, { start, end: lastComma }, '}');
  return { start, end, value, cut: true };
}

/**
 * The JSON objects from `from` on: one a line, pretty-printed, in an array, or as server-sent
 * events. Logging, and what stands around them, is left out and told to `note`. Anything else
 * between them is an error.
 */
export function* jsonRecords(
  text: string,
  from: number,
  note: (sentence: string) => void = () => {},
): Generator<JsonRecord> {
  const above = countLines(text.slice(0, from));
  if (above > 0) note(`Skipped ${countOf(above, 'line')} above the data.`);
  let logged = 0;
  for (let start = skipFiller(text, from); start < text.length;) {
    if (text[start] !== '{') {
      const entry = text.slice(start, logEntryEnd(text, start) ?? start);
      if (RECORD_KEY.test(entry)) throw new InputError(MIXED, lineAt(text, start));
      if (entry === '') {
        checkIsLast(text, start, 'This is not JSON, though the lines around it are.');
        note(`Skipped the text after the data, from line ${lineAt(text, start)}.`);
        break;
      }
      logged += countLines(entry);
      start = skipFiller(text, start + entry.length);
      continue;
    }
    const extent = scanObject(text, start);
    if (!extent.closed) {
      checkIsLast(text, extent.end, 'The JSON breaks off before its end.');
      note(`The last record, from line ${lineAt(text, start)}, is cut short.`);
      yield salvage(text, extent);
      break;
    }
    yield { start, end: extent.end, value: parse(text, extent) };
    start = skipFiller(text, extent.end);
  }
  if (logged > 0) note(`Skipped ${countOf(logged, 'line')} of a program's logging.`);
}

/**
 * Hands each JSON record of a text to `read`, and gives the notes on what was left out.
 * An `InputError` from `read` gets the record's line; a record that is cut short may fail quietly.
 */
export function eachRecord(input: string, read: (record: JsonRecord) => void): string[] {
  const text = withLineFeeds(input);
  const from = findRecords(text);
  if (from < 0)
    throw new InputError('This format is made of JSON objects, and the input has none.');
  const notes: string[] = [];
  for (const record of jsonRecords(text, from, (note) => notes.push(note))) {
    try {
      read(record);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!record.cut) throw new InputError(error.message, lineAt(text, record.start));
    }
  }
  return notes;
}

export function withWarnings(recording: Recording, added: readonly string[]): Recording {
  if (added.length === 0) return recording;
  const { origin, warnings = [] } = recording;
  const notes = [...origin.notes, ...added];
  return { ...recording, origin: { ...origin, notes }, warnings: [...warnings, ...added] };
}

/** Where a JSON object stands in a text. */
interface Extent extends Range {
  /** False if the text, or the line, ended before the object did. */
  closed: boolean;
  /** The comma after the last member that is complete, if there is one. */
  lastComma?: number;
}

/** The offset of the quote that closes the string, or of the line end or text end that cuts it. */
function stringEnd(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') {
    at += text[at] === '\\' && text[at + 1] !== '\n' ? 2 : 1;
  }
  return Math.min(at, text.length);
}

/** Follows the braces of the object that opens at `start`, on one line or pretty-printed. */
function scanObject(text: string, start: number): Extent {
  let depth = 0;
  let lastComma: number | undefined;
  let at = start;
  for (; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      at = stringEnd(text, at);
      if (text[at] !== '"') break;
    } else if (char === '{' || char === '[') {
      depth++;
    } else if (char === '}' || char === ']') {
      if (--depth === 0) return { start, end: at + 1, closed: true };
    } else if (char === ',' && depth === 1) {
      lastComma = at;
    } else if (char === '\n' && /[{a-z]/.test(text[at + 1] ?? '')) {
      // A pretty-printer would have indented this line, so it is the next record.
      break;
    }
  }
  return { start, end: start + text.slice(start, at).trimEnd().length, closed: false, lastComma };
}

/** The line that holds `offset`, counted from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** How a line of a program's logging begins, after any colour. */
const LOG_LINE = new RegExp(
  String.raw`(?:\x1b\[[\d;]*m)*(?:${[
    // `[log_3fa21c]` or `[2026-01-31 …]`, but neither a link nor an array of JSON.
    String.raw`\[[^\s{["\]][^\]\n"]{0,60}\](?![(:])`,
    String.raw`(?:time=\W?)?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d`,
    // A level, perhaps after the program's name: `npm warn`, `bash: warning:`, `DEBUG`.
    String.raw`(?:[a-z][\w.-]{0,30}:? )?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR|!)|FATAL)(?!\w)`,
    String.raw`(?:npm|yarn|pnpm|[a-z][\w.-]{0,30}:) (?:debug|info|notice|warn(?:ing)?|error)\b`,
    String.raw`(?:[Dd]ebug|[Ii]nfo|[Ww]arn(?:ing)?|error|[\w.]{0,60}(?:Error|Warning|Exception)):`,
    // What Node and Python print by themselves.
    String.raw`\(node:\d+\)|\(Use \x60node |Traceback \(most|\S{1,200}\.py:\d+: `,
  ].join('|')}).*`,
  'y',
);

/** A stack trace or a printed object goes on in indented lines, and ends with its bracket. */
const CONTINUATION = /\s*\n(?:[ \t]+\S|[}\])]).*/y;

/** Logging may have been written into the middle of a record's line, which must not be lost. */
const RECORD_KEY = /"(?:session_id|sessionId|runId|phase|delta)"\s*:|"type"\s*:\s*"assistant"/;

/** Where the log entry that begins at `start` ends. Undefined unless it is plainly logging. */
export function logEntryEnd(text: string, start: number): number | undefined {
  LOG_LINE.lastIndex = start;
  if (!LOG_LINE.test(text)) return undefined;
  let end = LOG_LINE.lastIndex;
  CONTINUATION.lastIndex = end;
  while (CONTINUATION.test(text)) end = CONTINUATION.lastIndex;
  return end;
}
