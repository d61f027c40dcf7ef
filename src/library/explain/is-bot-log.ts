import { InputError } from '../../core/input-error.ts';
import { HAS_LEVEL, logEntriesOf, type LogEntry } from '../../platforms/debugger/calls/entries.ts';
import { readEntry } from '../../platforms/debugger/calls/read-entry.ts';
import { detectFormat } from '../../sources/detect.ts';

/** A log shows what it is well within this. */
const SAMPLE_LENGTH = 60_000;
/** The formats that take any text, a log included. */
const PLAIN_FORMATS = ['markdown', 'ansi-log', 'copied-screen'];

const FENCE = /^ {0,8}(?:```|~~~).*$/gm;
const ERROR_HEAD = /^(?:Traceback \(|[\w.]{0,80}(?:Error|Exception|RetryAfter)\b\S{0,80}[: ])/;
/** A line with Markdown's marks, or one that reads as a sentence or leads in to something. */
const PROSE = /^(?:#{1,6}|[-*>●⏺]|\d+\.) |`[^`]+`|\*\*\w|^\S+(?: \S+){2,}[.:?!]$/;
const LEAST_ENTRIES = 3;

function isRecording(text: string): boolean {
  try {
    return !PLAIN_FORMATS.includes(detectFormat(text).id);
  } catch (error) {
    // JSON of no known kind may be a logger's.
    if (error instanceof InputError) return false;
    throw error;
  }
}

function headOf({ text }: LogEntry): string {
  return text.split('\n', 1)[0]?.slice(0, 1000).trimEnd() ?? '';
}

function isProse(entry: LogEntry): boolean {
  const head = headOf(entry);
  const isLogged = entry.time !== undefined || entry.fields || ERROR_HEAD.test(head);
  return !isLogged && !/^\W?[A-Z]{4,8}\W/.test(head) && PROSE.test(head);
}

/**
 * Whether a text is a program's log, and not an answer that quotes one or a recording of Claude. A
 * title may stand above it, and a code fence around it.
 */
export function isBotLog(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const fences = sample.match(FENCE)?.length ?? 0;
  const entries = logEntriesOf(sample.replace(FENCE, '')).filter(
    (it) => it.text.trim() || it.fields,
  );
  const logged = entries.filter((entry) => !isProse(entry));
  const prose = entries.length - logged.length;
  // An answer says something after the log that it quotes, or quotes more than one.
  const hasMore =
    fences > 2 || (fences === 2 && /(?:```|~~~)\s*[^\s`~][^`~]*$/.test(sample.slice(-2000)));
  if (prose > 1 && prose > logged.length / (fences > 0 ? 20 : 2)) return false;
  if (hasMore && prose > 0 && prose > logged.length / 20) return false;

  const stamped = logged.filter(
    (it) => it.time !== undefined && (HAS_LEVEL.test(it.text) || it.fields?.level !== undefined),
  );
  const isStamped = stamped.length >= Math.max(LEAST_ENTRIES, entries.length / 2);
  return (isStamped || logged.some(readEntry)) && !isRecording(text);
}
