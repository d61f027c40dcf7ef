import { InputError } from '../core/input-error.ts';
import { type Format, FORMATS } from './formats.ts';
import { findRecords, jsonRecords } from './json/records.ts';
import { lineAt } from './json/scan.ts';

/** How far down the data may begin: room for a long command, response headers or a cut line. */
const LONGEST_PREAMBLE = 100_000;

const CODE_FENCE = /^[ \t>*+\d.)-]*(?:```|~~~)/m;
/** A line of three words or more that is neither JSON nor a field of a server-sent event. */
const PROSE_LINE = /\n(?!event:|data:)[^\s{}[\]":]\S* +\S+ +\S.*/g;

function proseLength(text: string): number {
  let length = 0;
  for (const [line] of text.matchAll(PROSE_LINE)) length += line.length;
  return length;
}

/** The format that claims the first record that any does. Throws where the JSON is at fault. */
function claimingFormat(text: string, from: number): Format {
  const context = { inArray: text[from] === '[' };
  const notes: string[] = [];
  let keys: string[] | undefined;
  for (const { value } of jsonRecords(text, from, (note) => notes.push(note))) {
    const format = FORMATS.find((row) => 'claims' in row && row.claims(value, context));
    if (format) return format;
    keys ??= Object.keys(value).slice(0, 5);
  }
  const found = `This JSON is of no known kind (its keys begin ${keys?.join(', ').slice(0, 100)}).`;
  const remedy = 'To send it as a reply, choose the format "Text or Markdown".';
  throw new InputError([found, ...notes, remedy].join(' '), lineAt(text, from));
}

/** Undefined where the text has no JSON, or is an answer that only quotes some. */
function jsonFormat(text: string): Format | undefined {
  const from = findRecords(text.slice(0, LONGEST_PREAMBLE));
  const above = text.slice(0, from).trim();
  if (from < 0 || CODE_FENCE.test(above)) return undefined;
  const below = proseLength(text.slice(from));
  if (below > 0 && above.length + below > text.length / 2) return undefined;
  try {
    return claimingFormat(text, from);
  } catch (error) {
    const isAllData = below === 0 && above.length < text.length / 10;
    if (isAllData || !(error instanceof InputError)) throw error;
    return undefined;
  }
}

function textFormat(text: string): Format | undefined {
  return FORMATS.find((row) => 'matches' in row && row.matches(text));
}

/** Goes by the content alone. Throws an `InputError` for JSON that is broken or of no known kind. */
export function detectFormat(text: string): Format | undefined {
  return jsonFormat(text) ?? textFormat(text);
}
