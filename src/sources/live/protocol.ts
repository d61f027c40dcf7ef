/** What the local server and the page say to each other about a live feed. */

import type { Platform } from '../../core/platform.ts';
import type { Arrival, RecordedReply, Recording, Splice } from '../../core/recording/recording.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';

export const OPENING_PATH = '/streamscope/opening';
export const OPENING_FILE_PATH = '/streamscope/file';
export const FORMATTER_PATH = '/streamscope/formatter';
export const FEED_PATH = '/streamscope/feed';

/** What the command line asks the page to show. */
export interface Opening {
  /** It stays the same when the page is reloaded, so that the file is not opened again. */
  id: string;
  /** Its text is at `OPENING_FILE_PATH`. */
  file?: { name: string; readAs?: string };
  isLive?: boolean;
  /** Absent unless an option of the command chose it. */
  platform?: Platform;
  settings: SettingsInput;
  /** The user's own formatter, which a POST of `{markdown}` to `FORMATTER_PATH` runs. */
  formatter?: { command: string };
}

/** A payload that the formatter printed as an object is its JSON text. `error` is a sentence. */
export type FormatterAnswer = { payloads: string[] } | { error: string };

export const PROMPT_LIMITS = { length: 100_000, perMinute: 20 } as const;

export interface LiveStatus {
  /** The source's name, such as `standard input`. */
  source: string;
  /** Prompts can be typed in the app. */
  prompts?: { to: string; isAnswering: boolean };
  /** What the user could do to see more. */
  hint?: string;
  /** Why the source, or the last prompt, failed. */
  problem?: string;
  /** Why nothing more will come, where that is no failure. */
  ending?: string;
  isOver: boolean;
}

/** An update builds on the last one of the same socket. The first brings a page up to date. */
export interface LiveUpdate {
  type: 'update';
  status: LiveStatus;
  patch: RecordingPatch;
  /** More lines of a terminal run's asciicast. */
  cast: string;
}

export type ServerMessage = LiveUpdate | { type: 'refusal'; why: string };

/** All that a page can ask for. */
export type PageMessage = { type: 'prompt'; text: string } | { type: 'stop' };

type ReplyPatch = Omit<RecordedReply, 'arrivals'> & { arrivals: Splice<Arrival[]> };

/** A growing recording as its difference from an earlier state of itself. */
type RecordingPatch = Omit<Recording, 'replies'> & { replies: Splice<ReplyPatch[]> };

export const NO_RECORDING: Recording = {
  origin: { format: 'live', label: 'Live', timing: 'recorded', notes: [], shortenedGaps: [] },
  replies: [],
};

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Readers revise only the end of a reply, so all before the last match is taken to match too. */
function arrivalsSplice(before: Arrival[], after: Arrival[]): Splice<Arrival[]> {
  let keep = Math.min(before.length, after.length);
  while (keep > 0 && !isSame(before[keep - 1], after[keep - 1])) keep--;
  return { keep, add: after.slice(keep) };
}

function outlineOf({ arrivals, ...head }: RecordedReply): unknown {
  return [head, arrivals.length, arrivals.at(-1)];
}

export function patchBetween(before: Recording, after: Recording): RecordingPatch {
  const firstChanged = after.replies.findIndex((reply, index) => {
    const earlier = before.replies[index];
    return !earlier || !isSame(outlineOf(earlier), outlineOf(reply));
  });
  const keep = firstChanged < 0 ? after.replies.length : firstChanged;
  const add = after.replies.slice(keep).map((reply, index) => ({
    ...reply,
    arrivals: arrivalsSplice(before.replies[keep + index]?.arrivals ?? [], reply.arrivals),
  }));
  return { ...after, replies: { keep, add } };
}

export function applyPatch(before: Recording, patch: RecordingPatch): Recording {
  const { keep, add } = patch.replies;
  const changed = add.map(({ arrivals, ...head }, index) => {
    const kept = before.replies[keep + index]?.arrivals.slice(0, arrivals.keep) ?? [];
    return { ...head, arrivals: kept.concat(arrivals.add) };
  });
  return { ...patch, replies: [...before.replies.slice(0, keep), ...changed] };
}
