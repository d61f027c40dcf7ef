import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { rangeOfMatch } from '../../sim/markup/scan.ts';
import type { RichText } from '../../sim/rich-text.ts';
import { applyEdits, type Edit } from './edits.ts';

/** A text to send. Each platform adds what else bears on it. */
export interface Payload {
  platform: Platform;
  text: string;
}

/** A fault or a piece of damage. Its `range` is in the payload's text or, with a `field`, in that field of the request. */
export interface Note {
  kind: string;
  why: string;
  range?: Range | undefined;
  field?: (string | number)[];
  /** What puts it right, where that can be done without a guess at the author's meaning. */
  edits?: Edit[];
}

/** A cause for which the platform refuses a request, with its words. */
export type Fault = Note & { error: string };

/** A payload, and the way between it and the input that it was given in. */
export interface Envelope {
  payload: Payload;
  readAs: string;
  placeOf: (note: Note) => Range | undefined;
  /** Another payload in the same form, as one of the `count` messages that replace this one. */
  write: (payload: Payload, index: number, count: number) => string;
  /** What is wrong with the request's other fields. */
  faults?: Fault[];
  /** The fields that nothing checks. */
  unchecked?: string[];
}

/** What a platform makes of a payload. */
export interface Examination<Kind extends Payload = Payload> {
  outcome: { status: 'accepted'; shown: RichText } | { status: 'refused'; error: string };
  errors: Note[];
  warnings: Note[];
  /** Messages that the platform accepts, to send in its place. */
  repaired: { payload: Kind; shown: RichText }[];
}

/** Longer texts get the platform's error alone. It is TDLib's own limit for markup. */
export const MAX_REPAIRED_LENGTH = 65_536;

/** A note for each match of a global pattern that `describe` has one for. */
export function notesAt(
  pattern: RegExp,
  text: string,
  describe: (range: Range, match: RegExpExecArray) => Note | undefined,
): Note[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const range = rangeOfMatch(match);
    const note = describe(range, match);
    return note ? [{ range, ...note }] : [];
  });
}

/** The source with the edits of all the notes made. */
export function withEdits(source: string, notes: readonly Note[]): string {
  return applyEdits(
    source,
    notes.flatMap(({ edits = [] }) => edits),
  );
}
