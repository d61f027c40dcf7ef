import { InputError } from '../core/input-error.ts';
import { type Format, FORMATS, MARKDOWN } from './formats.ts';
import { findRecords, jsonRecords } from './json/records.ts';
import { lineAt } from './json/scan.ts';

/** How far down the data may begin: room for a long command, response headers or a cut line. */
const LONGEST_PREAMBLE = 100_000;

const CODE_FENCE = /^[ \t>*+\d.)-]*(?:```|~~~)/m;
const LONE_CODE_BLOCK = /^(\s*(```|~~~).*)(\r?\n[^]*\n)\2[`~]*\s*$/;
const SHELL_PROMPT = /^\S*[$%❯] /;
const SENTENCE_END = /\p{L}[.!?:。](?:\s*\n|$)/gu;
/** A line of three words or more that is neither JSON nor a field of a server-sent event. */
const PROSE_LINE = /\n *(?!event:|data:)[^\s{}[\]":]\S* +\S+ +\S.*/g;

function proseLength(text: string): number {
  let length = 0;
  for (const [line] of text.matchAll(PROSE_LINE)) length += line.length;
  return length;
}

/** The format that claims the first record that any does. Throws where the JSON is at fault. */
function claimingFormat(text: string, from: number): Format {
  const context = { text, inArray: text[from] === '[' };
  let keys: string | undefined;
  for (const { value, cut, end } of jsonRecords(text, from)) {
    const format = FORMATS.find((row) => row.claims?.(value, context));
    if (format) return format;
    if (cut && !keys) throw new InputError('The JSON is cut short.', lineAt(text, end));
    keys ??= Object.keys(value).slice(0, 5).join(', ').slice(0, 100);
  }
  const cause = `This JSON is of no known kind (its first keys: ${keys}).`;
  const remedy = `To send it as a reply, choose the format "${MARKDOWN.label}".`;
  throw new InputError(`${cause} ${remedy}`, lineAt(text, from));
}

/** Undefined where the text has no JSON, or is an answer that only quotes some. */
function jsonFormat(text: string): Format | undefined {
  const from = findRecords(text.slice(0, LONGEST_PREAMBLE));
  if (from < 0) return undefined;
  const above = text.slice(0, from).trim();
  if (CODE_FENCE.test(above)) return undefined;
  const proseBelow = proseLength(text.slice(from));
  const hasProse = proseBelow > 0 || (above.match(SENTENCE_END)?.length ?? 0) > 1;
  if (hasProse && above.length + proseBelow > text.length / 2) return undefined;
  try {
    return claimingFormat(text, from);
  } catch (error) {
    // One strange object under a line of text is more likely an answer than a broken log.
    const isLog = above === '' || SHELL_PROMPT.test(above) || findRecords(text, from + 1) >= 0;
    if ((isLog && !hasProse) || !(error instanceof InputError)) throw error;
    return undefined;
  }
}

/**
 * Where the whole text is one code block of JSON: the same with spaces for the fences, so that
 * offsets and line numbers hold.
 */
export function withoutFence(text: string): string | undefined {
  const [, opening, fence, inside = ''] = LONE_CODE_BLOCK.exec(text) ?? [];
  if (!opening || inside.includes(`\n${fence}`) || findRecords(inside) < 0) return undefined;
  return (opening.replace(/\S/g, ' ') + inside).padEnd(text.length);
}

/** Goes by the content alone. Throws an `InputError` for JSON that is broken or of no known kind. */
export function detectFormat(text: string): Format {
  if (text.slice(0, 1000).split('\0').length > 10) {
    throw new InputError('This is not UTF-8 text. If it is UTF-16, save it again as UTF-8.');
  }
  return jsonFormat(text) ?? FORMATS.find((row) => row.matches?.(text)) ?? MARKDOWN;
}
