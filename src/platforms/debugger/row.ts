import { InputError } from '../../core/input-error.ts';
import type { JsonObject } from '../../core/json.ts';
import type { WireRequest } from '../../sim/world/wire.ts';
import type { LogLines } from './calls/sighting.ts';
import type { Envelope, Examination, Payload } from './payload.ts';
import type { SnippetWriter } from './snippets.ts';

/** Libraries drop the "Bad Request: " and change the case, so a pattern asks for neither. */
export type KnownError = [kind: string, pattern: RegExp, why: string];

/** A logged error, without what a library has added to it. */
export interface ErrorWords {
  words: string;
  /** Of a fault of markup: the parse mode that alone gives it. */
  mode?: string;
  /** Of a fault of markup: the parser's own words, spelt the same however a log has quoted them. */
  detail?: string;
}

export const NOT_THE_TEXT = 'The text is not the cause.';
export const FLOOD = `The bot made too many calls, and must wait as long as it is told to. ${NOT_THE_TEXT} To find the pace that cures it, run streamscope explain on this log, or let the app detect its format.`;

/** A kind of markup in which a bare text may be sent. */
export interface Dialect<Kind extends Payload> {
  label: string;
  payloadOf: (text: string) => Kind;
  /** What the debugger's knowledge rests on, if it is only a model. Such a dialect is never guessed. */
  basis?: string;
  /** Markup that no other dialect has. Outside code, it outweighs the signs below. */
  uniqueSign?: RegExp;
  /** Whether a text is plainly in this dialect, and is not Claude's own Markdown. */
  isPlain?: (text: string) => boolean;
  /** It counts only in a text that is known to be a payload. */
  faintSign?: RegExp;
}

/** What tells a platform's requests and logs from other text. */
export interface Signs {
  /** The JSON of a request has all of these. */
  request: RegExp[];
  /** The first field of a message's content, where that is given without the rest of a request. */
  content: RegExp;
  /** An error as a library or the API itself words it. Any of these marks a log. */
  errors: RegExp[];
  /** Whether a text that has no error prints a request, as a log does. */
  printsRequest?: (text: string) => boolean;
  /** The words of an error alone. They count only in a text that is known to be a payload or a log. */
  faintError: RegExp;
  /** Like `printsRequest`, for such a text. */
  mayPrintRequest?: (text: string) => boolean;
}

/** What the debugger knows of one platform. */
export interface Debugger<Kind extends Payload, DialectName extends string> {
  /** The first is the usual one. Each name starts with the platform's. */
  dialects: [kind: DialectName, dialect: Dialect<Kind>][];
  signs: Signs;
  examine(payload: Kind): Examination<Kind>;
  /** Why it would be refused. Faults of markup are of the kind `markup`. */
  refusalOf(payload: Kind): { kind: string; error: string } | undefined;
  /** The fields that may hold a request's text, and the others that are checked. */
  textFields: string[];
  checkedFields: string[];
  /** The fields that say where and how a message is sent. Only the platform can judge them. */
  routingFields: RegExp;
  /** When a text is split, only the first message has the former, and only the last has the latter. */
  firstMessageFields: string[];
  lastMessageFields: string[];
  /** Of a request's body whose text is at `key`. */
  readBody(body: JsonObject, key: string): Omit<Envelope, 'placeOf' | 'write'>;
  /** The request that sends a bare text in the dialect `kind`, or a body that may lack its chat. */
  sendRequest(chatId: number | string, payload: string | JsonObject, kind: string): WireRequest;
  /** The fields of a body that change when it is to send another payload. */
  changedFields(body: JsonObject, key: string, payload: Kind): JsonObject;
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
  /** Finds any other error, or its words as the group `words`. It is global. */
  otherError: RegExp;
  /** The head of an error whose details follow it. */
  errorHead?: string;
  readError(kind: string, logged: string): ErrorWords;
  /** The dialect of a request, if it was refused because its markup does not parse. */
  unparsedDialect?(body: JsonObject, error: string): DialectName | undefined;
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
