import { type JsonObject, objectOf } from '../../core/claude/json.ts';
import { InputError, messageOf } from '../../core/input-error.ts';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { type Extent, lineAt, scanObject } from './scan.ts';

export interface JsonRecord extends Range {
  value: JsonObject;
}

/** A line on which a JSON object opens: bare, first in an array, or as a server-sent event. */
const RECORD_LINE = /(?<=^\uFEFF?[ \t]*|\n {0,3})(?:(?:event:.*\s+)?data: ?|\[\s*)?\{\s*"/g;

/** What may stand between records: an array's punctuation, and the fields of server-sent events. */
const FILLER = /[\s,[\]]+|data:(?: ?\[DONE\])?|(?:event|id|retry|):.*/y;

/** Where the first record at or after `from` begins, or -1. */
export function findRecords(text: string, from = 0): number {
  RECORD_LINE.lastIndex = from;
  return RECORD_LINE.exec(text)?.index ?? -1;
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

/** Whether a stretch that is no complete record can be left out: only at the end of the input. */
function checkIsLast(text: string, { start, end }: Range, cause: string): void {
  if (findRecords(text, Math.max(end, start + 1)) >= 0) {
    throw new InputError(cause, lineAt(text, end));
  }
}

/** A document that is cut short is all there is, so its complete members are worth reading. */
function salvage(text: string, { start, end, lastComma }: Extent): JsonRecord {
  if (lastComma === undefined) throw new InputError('The JSON is cut short.', lineAt(text, end));
  return { start, end, value: parse(text, { start, end: lastComma }, '}') };
}

/**
 * The JSON objects from `from` on: one a line, pretty-printed, in an array, or as server-sent
 * events. What is left out around them is told to `note`; a fault between them is an error.
 */
export function* jsonRecords(
  text: string,
  from: number,
  note: (sentence: string) => void,
): Generator<JsonRecord> {
  const above = text
    .slice(0, from)
    .split('\n')
    .filter((line) => line.trim() !== '').length;
  if (above > 0) note(`Skipped ${countOf(above, 'line')} above the data.`);
  const first = skipFiller(text, from);
  for (let start = first; start < text.length;) {
    if (text[start] !== '{') {
      checkIsLast(text, { start, end: start }, 'This is not JSON, though the lines around it are.');
      return note(`Skipped the text after the data, from line ${lineAt(text, start)}.`);
    }
    const extent = scanObject(text, start);
    if (!extent.closed) {
      checkIsLast(text, extent, 'The JSON breaks off before its end.');
      note(`The last record, from line ${lineAt(text, start)}, is cut short.`);
      if (start === first) yield salvage(text, extent);
      return;
    }
    yield { start, end: extent.end, value: parse(text, extent) };
    start = skipFiller(text, extent.end);
  }
}
