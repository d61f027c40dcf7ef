/** Writes and reads saved recordings. */

import * as v from 'valibot';
import { InputError } from '../core/input-error.ts';
import type { JsonObject } from '../core/json.ts';
import type { Range } from '../core/range.ts';
import type { RecordedReply, Recording } from '../core/recording/recording.ts';
import { checkReplyLength } from './check-limits.ts';
import { eachRecord, withWarnings, type JsonRecord } from './json-records.ts';
import { rangesFit, SHAPES, validate } from '../core/validate.ts';
import type { FormatName } from './recorder.ts';

const KIND = 'streamscope-recording';
/** The version of saved recordings, and of the traces that can be read as one. */
const VERSION = 1;

export function isSavedRecording(value: JsonObject): boolean {
  return value.kind === KIND;
}

export function isSavedTrace(value: JsonObject): boolean {
  return ['version', 'platform', 'replies'].every((key) => key in value);
}

/** The text of a file that `readInput` reads back, with the same replies and times. */
export function serializeRecording({ origin, replies }: Recording): string {
  const saved = replies.map(({ prompt, startAt, abortedAt, arrivals }) => ({
    prompt,
    startAt,
    abortedAt,
    // The offsets are into an input that is not saved.
    arrivals: arrivals.map((arrival) => ({ ...arrival, inputEnd: undefined })),
  }));
  return `${JSON.stringify({ kind: KIND, version: VERSION, origin, replies: saved })}\n`;
}

const { count, cutoff, ms, meta, toolRanges } = SHAPES;

const textSplice = v.optional(v.object({ keep: count, add: v.string() }));

const arrival = v.object({
  at: ms,
  phase: v.picklist(['thinking', 'content', 'final', 'error']),
  thinking: textSplice,
  content: textSplice,
  toolRanges: v.optional(v.object({ keep: count, add: toolRanges })),
  thinkingMs: v.optional(ms),
  meta: v.optional(meta),
  error: v.optional(v.string()),
  cutoff: v.optional(cutoff),
  retries: v.optional(v.object({ count, error: v.string() })),
});

/** What a saved recording and a saved trace both hold. Other fields are dropped. */
const RECORDING = v.object({
  origin: v.object({
    format: v.string(),
    label: v.string(),
    timing: v.picklist(['recorded', 'spread', 'paced']),
    notes: v.array(v.string()),
    shortenedGaps: v.array(v.object({ start: ms, end: ms, realMs: ms })),
  }),
  replies: v.array(
    v.object({
      prompt: v.string(),
      startAt: ms,
      arrivals: v.array(arrival),
      abortedAt: v.optional(ms),
    }),
  ),
});

/** The first arrival that cannot follow those before it, and why. */
function findFault({ startAt, arrivals }: RecordedReply): string | undefined {
  const lengths = { thinking: 0, content: 0 };
  const ranges: Range[] = [];
  for (const [index, arrival] of arrivals.entries()) {
    checkReplyLength(arrival);
    if (arrival.at < (arrivals[index - 1]?.at ?? startAt)) return `${index} goes back in time`;
    for (const field of ['thinking', 'content'] as const) {
      const { keep, add } = arrival[field] ?? { keep: lengths[field], add: '' };
      if (keep > lengths[field]) return `${index} keeps more ${field} than there is`;
      lengths[field] = keep + add.length;
    }
    const { keep, add } = arrival.toolRanges ?? { keep: ranges.length, add: [] };
    ranges.splice(keep);
    const changed = [...ranges.slice(-1), ...add];
    if (!rangesFit(changed, lengths.content)) return `${index} has tool ranges that do not fit`;
    for (const range of add) ranges.push(range);
  }
  return undefined;
}

/** Spreads the arrivals' `inputEnd` over the saved record, since their first input is gone. */
function placeInInput(replies: RecordedReply[], { start, end }: Range): void {
  const arrivals = replies.flatMap((reply) => reply.arrivals);
  arrivals.forEach((arrival, index) => {
    arrival.inputEnd = start + Math.round(((end - start) * (index + 1)) / arrivals.length);
  });
}

function readDocument(record: JsonRecord, name: FormatName): Recording {
  const what = name.label.toLowerCase();
  const { version } = record.value;
  if (version !== VERSION) {
    const found = typeof version === 'number' ? `version ${version}` : 'no version';
    throw new InputError(`This ${what} has ${found}; streamscope reads version ${VERSION}.`);
  }
  const { origin, replies } = validate(RECORDING, record.value, what);
  for (const [index, reply] of replies.entries()) {
    const fault = findFault(reply);
    if (fault) throw new InputError(`Not a valid ${what}: replies.${index}.arrivals.${fault}.`);
  }
  placeInInput(replies, record);
  return { origin: { ...origin, ...name }, replies };
}

/** Reads a saved recording, or the recording inside a saved trace. */
export function readSaved(text: string, name: FormatName): Recording {
  let recording: Recording | undefined;
  const notes = eachRecord(text, (record) => {
    if (recording) throw new InputError('A second document begins here; open one at a time.');
    recording = readDocument(record, name);
  });
  if (!recording) throw new InputError(notes.join(' '));
  return withWarnings(recording, notes);
}
