import { InputError } from '../core/input-error.ts';
import type { Recording } from '../core/recording/recording.ts';
import { shorten } from '../core/text.ts';
import { checkDuration, checkFileSize } from './check-limits.ts';
import { detectFormat, quotedFormat, withoutFence } from './detect.ts';
import { type Format, type FormatId, FORMATS, MARKDOWN } from './formats.ts';
import { eachRecord, withWarnings } from './json-records.ts';
import { LineReader, type Pace } from './recorder.ts';

interface ReadOptions extends Pace {
  /** Overrules the format that the content suggests. */
  format?: FormatId;
}

function read(text: string, format: Format, pace: Pace): Recording | Promise<Recording> {
  const name = { format: format.id, label: format.label };
  if ('readText' in format) return format.readText(text, pace, name);
  const reader = new LineReader(name, format.Parser);
  const notes = eachRecord(text, ({ value, start, end, cut }) => {
    reader.push(value, { input: { start, end } });
    if (cut) reader.cutShort();
  });
  return withWarnings(reader.recording(pace), notes);
}

async function readAs(text: string, format: Format, pace: Pace): Promise<Recording> {
  const recording = await read(text, format, pace);
  if (recording.replies.length === 0) {
    const cause = `Read as "${format.label}", the input holds no reply.`;
    throw new InputError([cause, ...recording.origin.notes].join(' '));
  }
  checkDuration(recording);
  // Whatever follows the last change has been read too, once the last reply is over.
  const last = recording.replies.at(-1)?.arrivals.at(-1);
  if (last) last.inputEnd = text.length;
  return recording;
}

/** An answer may well hold JSON, so a recording inside one is only pointed out. */
function quoteNotes(answer: string): string[] {
  const format = quotedFormat(answer);
  if (!format) return [];
  return [
    `This text is sent as an answer, with the JSON that it quotes. To play that as "${format.label}", remove what is around it or read it as ${format.id}.`,
  ];
}

async function readText(text: string, { format: id, ...pace }: ReadOptions): Promise<Recording> {
  if (!/\S/.test(text)) throw new InputError('The input is empty.');
  if (id === undefined) {
    const found = detectFormat(text);
    return withWarnings(
      await readAs(text, found, pace),
      found === MARKDOWN ? quoteNotes(text) : [],
    );
  }
  const format = FORMATS.find((row) => row.id === id);
  if (format) return readAs((format.claims && withoutFence(text)) ?? text, format, pace);
  const known = FORMATS.map((row) => row.id).join(', ');
  throw new InputError(`There is no format "${shorten(String(id))}". The formats are ${known}.`);
}

/** Reads any recorded Claude output. Rejects with an `InputError` that names the cause. */
export async function readInput(text: string, options: ReadOptions): Promise<Recording> {
  checkFileSize(text);
  if (!text.startsWith('\uFEFF')) return readText(text, options);
  // `readFileSync(path, 'utf8')` leaves a byte-order mark in the string. Offsets still count it.
  const recording = await readText(text.slice(1), options);
  for (const arrival of recording.replies.flatMap(({ arrivals }) => arrivals)) {
    if (arrival.inputEnd !== undefined) arrival.inputEnd++;
  }
  return recording;
}
