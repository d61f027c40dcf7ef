import { InputError } from '../../core/input-error.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { rangeOfMatch } from '../../sim/markup/scan.ts';
import type { RichText } from '../../sim/rich-text.ts';
import type { WireRequest } from '../../sim/world/wire.ts';
import type { LogLines } from './calls/sighting.ts';
import type { PayloadKind } from './detect.ts';
import type { Edit } from './edits.ts';
import type { SnippetWriter } from './snippets.ts';

/** A text to send. Each platform adds what else bears on it. */
export interface Payload {
  platform: Platform;
  text: string;
}

/** A fault or a piece of damage, placed in the payload's text or at another field of the request, or in that field's string. */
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

/** Libraries drop the "Bad Request: " and change the case, so a pattern asks for neither. */
export type KnownError = [kind: string, pattern: RegExp, why: string];

export const NOT_THE_TEXT = 'The text is not the cause.';
export const FLOOD = `The bot made too many calls, and must wait as long as it is told to. ${NOT_THE_TEXT} To find the pace that cures it, run streamscope explain on this log, or let the app detect its format.`;

/** What the debugger knows of one platform. */
export interface Debugger<Kind extends Payload = Payload> {
  /** The payload of a bare text, in each dialect. One with a `basis` is a model, and is never guessed. */
  dialects: [kind: PayloadKind, read: (text: string) => Kind, basis?: string][];
  examine(payload: Kind): Examination<Kind>;
  /** Why it would be refused. Faults of markup are of the kind `markup`. */
  refusalOf(payload: Kind): { kind: string; error: string } | undefined;
  /** The fields that may hold a request's text, and the others that are checked. */
  textFields: string[];
  checkedFields: string[];
  /** Of a request's body whose text is at `key`. */
  readBody(body: JsonObject, key: string): Omit<Envelope, 'placeOf' | 'write'>;
  /** The request that sends a bare text in the dialect `kind`, or a body that may lack its chat. */
  sendRequest(
    chatId: number | string,
    payload: string | JsonObject,
    kind: PayloadKind,
  ): WireRequest;
  /** The fields of a body that change when it is to send another payload. */
  changedFields(body: JsonObject, key: string, payload: Kind): JsonObject;
  /** When a text is split, only the last message has these. */
  attachments: string[];
  /** Of a text that a log prints among other fields. Its own field is the first. */
  readPrinted(text: string, fields: string[], mode?: string): { payload: Kind; readAs: string };
  /** If the text's field has a common name, what shows that a log is of this platform. */
  logSign?: RegExp;
  howToLog: string;
  /** How its clients log their calls. */
  logLines: LogLines;
  /** Code that keeps a safe pace, for each of its clients. */
  snippets: SnippetWriter[];
  errors: KnownError[];
  /** Where a library puts the words of any other error. */
  otherError: RegExp;
  /** The head of an error whose details follow it. */
  errorHead?: string;
  /** A logged error in the platform's own words, and the parse mode that alone gives it. */
  readError(kind: string, words: string): { words: string; mode?: string };
  /** The dialect of a request, if it was refused because its markup does not parse. */
  unparsedDialect?(body: JsonObject, error: string): PayloadKind | undefined;
  /** The parse mode that a name stands for, however it is spelt. */
  modeNamed?(name: string): string;
}

/** Throws an `InputError` if the field holds something else than text. */
export function textIn(body: JsonObject, key: string): string {
  const text = body[key] ?? '';
  if (typeof text !== 'string') throw new InputError(`"${key}" must be a string.`);
  return text;
}

/** Whether a field holds anything. Libraries send `null` and empty lists for what was not given. */
export function isGiven(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : (value ?? '') !== '';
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
