import type { JsonObject } from '../../core/json.ts';
import type { Recording } from '../../core/recording/recording.ts';

const KIND = 'streamscope-recording';
/** Of saved recordings, and of the traces that can be read as one. */
export const VERSION = 1;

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
