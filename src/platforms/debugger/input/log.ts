import { cached } from '../../../core/cached.ts';
import { InputError } from '../../../core/input-error.ts';
import { partitionPoint, type Range } from '../../../core/range.ts';
import { rangesOf } from '../../../sim/markup/scan.ts';
import { DEBUGGERS, debuggerOf, MOCKS } from '../../mocks.ts';
import { COLOUR } from '../calls/entries.ts';
import type { Envelope } from '../payload.ts';
import { unquoted, wholeOf, type Excerpt } from './excerpt.ts';
import { loggedErrors, unescaped, type LoggedError } from './logged-errors.ts';
import { bareTexts, formTexts, isSent, printedTexts, type LoggedText } from './logged-texts.ts';
import { readRequest } from './request.ts';

// A log holds many texts: earlier messages, the user's own, a plain retry. The one at fault is the
// one that gives the logged error again.

/** A text of the log, as it was sent. */
export interface LoggedRequest {
  text: LoggedText;
  envelope: Envelope;
  /** What the platform would refuse it for. Faults of markup are one kind, told apart by their `detail`. */
  refusal: { kind: string; detail?: string | undefined } | undefined;
}

/** A logged error with a request that gives it again, or either of them alone. */
export type Failure =
  | { error: LoggedError; request?: LoggedRequest; isExact?: boolean }
  | { error?: undefined; request: LoggedRequest };

export interface Log {
  failures: Failure[];
  /** The texts that it shows were sent. */
  requests: LoggedRequest[];
  /** Where it speaks of a failure in words that are no platform's. */
  trouble: Range | undefined;
  /** How many distinct errors were left unread. */
  surplus: number;
}

const LINE_END_OR_COLOUR = new RegExp(String.raw`(\r\n?)|${COLOUR.source}`, 'g');
const PASTED_SPACE = /^ *\xa0|\b(?:Bad|Request:|parse|entities:|\w{0,40}Error\S{0,8}:|text:)\xa0/m;
const TROUBLE =
  /\b(?:\w{0,40}(?:Error|Exception)|ERROR|FATAL|Traceback|[Ff]ailed|TimedOut)\b|\b(?:HTTP\/1\.1|returned|status(?:Code)?\W{0,3}) ?[45]\d\d\b/g;
const MARKUP =
  /<\/[a-z-]+>|<(?:[bi]|pre|code)>|(?<!\w)([*_`])[^\s*_`][^\n*_`]{0,200}\1|\]\(http|\\[.!-]/;
const LOG_WORDS = /\b(?:fail|error|exception|could ?n|unable|retry)/i;
export const MOST_FAILURES = 100;

export function readLog(input: string): Log {
  const log = withoutPasteDamage(input);
  const shown = DEBUGGERS.filter(({ logSign }) => logSign?.test(log.text) ?? true);
  const printed = [...printedTexts(log), ...formTexts(log)]
    .filter((text) => shown.includes(debuggerOf(text.field)) || isSent(text))
    .sort((a, b) => a.place.start - b.place.start);
  // A bot may relay an error into its chat, in its text or in an embed.
  const quotes = printed.flatMap((text) => {
    const { body, siblings, place } = text;
    if (body && (siblings.includes('embeds') || siblings.includes('rich_message')))
      return body.inputRange({ start: 0, end: body.text.length });
    return body || isSent(text) ? place : [];
  });
  const isQuoted = (range: Range): boolean => {
    const { start } = log.inputRange(range);
    return start < (quotes[partitionPoint(quotes, (quote) => quote.start <= start) - 1]?.end ?? 0);
  };
  const errors = loggedErrors(log.text, isQuoted).map((error): LoggedError => {
    const [first, ...others] = error.ranges;
    return { ...error, ranges: [log.inputRange(first), ...others.map(log.inputRange)] };
  });

  const isJson = /^\s*[{[]\s*["{]/.test(log.text);
  const bare = isJson ? [] : bareTexts(log);
  const open = requestOpener();
  const explained = errors.slice(0, MOST_FAILURES).flatMap((error) => {
    const found = explain(error, printed, open) ?? explain(error, bare, open);
    return found ?? [{ error }];
  });

  const sent = printed.filter((text) => isSent(text) || debuggerOf(text.field).logSign);
  // Without an error to go by, a text that nothing marks as sent needs a parse mode beside it.
  const titled =
    errors.length > 0 ? [] : [...printed, ...bare].filter((it) => it.parseMode).slice(0, 1);
  const requests = (sent.length > 0 ? sent : titled).map((text) => open(text, text.parseMode));
  const listed = new Set(explained.map(({ request }) => request?.text.text));
  const unlogged = requests.filter(
    ({ text, refusal }) => refusal && !text.cut && !listed.has(text.text) && listed.add(text.text),
  );
  const [title] = titled;
  const trouble = rangesOf(TROUBLE, log.text)
    .filter((range) => !isQuoted(range))
    .map(log.inputRange)
    .find(({ start }) => !title || start < title.place.start || start >= title.place.end);
  return {
    failures: [...explained, ...unlogged.map((request) => ({ request }))],
    requests,
    trouble,
    surplus: Math.max(0, errors.length - MOST_FAILURES),
  };
}

function withoutPasteDamage(input: string): Excerpt {
  // A web page turns spaces into no-break ones. Where the log's own words have none, a text's are its own.
  const spaced = PASTED_SPACE.test(input) ? input.replaceAll('\xa0', ' ') : input;
  return unquoted(wholeOf(spaced), LINE_END_OR_COLOUR, ([, lineEnd]) => (lineEnd ? '\n' : ''));
}

type Opener = (text: LoggedText, mode: string | undefined) => LoggedRequest;

/** Many errors are tried against each text, which is read once in each mode. */
function requestOpener(): Opener {
  const readings = cached<LoggedText, Map<string | undefined, LoggedRequest>>(() => new Map());
  return (text, named) => {
    const mode = named && (debuggerOf(text.field).modeNamed?.(named) ?? named);
    let request = readings(text).get(mode);
    if (!request) {
      const envelope = jsonEnvelope(text, mode) ?? printedEnvelope(text, mode);
      request = { text, envelope, refusal: refusalIn(envelope) };
      readings(text).set(mode, request);
    }
    return request;
  };
}

/**
 * The texts that gave an error, if they are among these. In order of likelihood: a request that gives
 * the very error, any other text that does, one that gives it at another offset, and a request that
 * the logger cut short. Of several as likely, the one nearest to the error counts.
 */
function explain(error: LoggedError, texts: LoggedText[], open: Opener): Failure[] | undefined {
  const { mode } = error;
  const row = MOCKS[error.platform].debugger;
  const hasMode = ({ parseMode }: LoggedText): boolean =>
    !mode || (parseMode !== undefined && row.modeNamed?.(parseMode) === mode);
  const requests = texts
    .filter((text) => debuggerOf(text.field) === row)
    .filter((text) => hasMode(text) || !text.siblings.includes('parse_mode'))
    .map((text) => open(text, mode ?? text.parseMode));
  const ofKind = requests.filter(({ refusal }) => refusal?.kind === error.kind);
  const exact = ofKind.filter(
    ({ text, refusal }) => refusal?.detail === error.detail && isCredible(text, error, true),
  );

  // A request that names the mode and gives the error has surely failed, wherever it stands.
  const sure = exact.filter(({ text }) => isSent(text) && hasMode(text));
  const byText = new Map(sure.map((request) => [request.text.text, request]));
  if (sure.length > 0)
    return [...byText.values()].map((request) => ({ error, request, isExact: true }));

  const alike = ofKind.filter(
    ({ text, refusal }) =>
      withoutOffset(refusal?.detail) === withoutOffset(error.detail) &&
      isCredible(text, error, false),
  );
  const cut = error.needsText ? requests.filter(({ text }) => text.cut && isSent(text)) : [];
  const sent = exact.filter(({ text }) => isSent(text));
  const likeliest = [sent, exact, alike, cut].find(({ length }) => length > 0);
  if (!likeliest) return undefined;
  const nearest = error.ranges.slice(0, MOST_FAILURES).map((range) => nearestTo(range, likeliest));
  return [...new Map(nearest.map((request) => [request?.text.text, request])).values()].map(
    (request) => ({ error, request, isExact: exact.length > 0 }),
  );
}

function nearestTo({ start }: Range, requests: LoggedRequest[]): LoggedRequest | undefined {
  const [first] = requests;
  // Texts without quotes overlap one another, and come with the likeliest first.
  if (first?.text.field.endsWith('labelled')) return first;
  const next = partitionPoint(requests, ({ text }) => text.place.start < start);
  const distance = ({ text: { place } }: LoggedRequest): number =>
    Math.max(place.start - start, start - place.end);
  return requests
    .slice(Math.max(0, next - 1), next + 1)
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** Any line of a log has a dot or an underscore, so a text without quotes needs more to show for it. */
function isCredible({ field, text }: LoggedText, error: LoggedError, isExact: boolean): boolean {
  if (!field.endsWith('labelled')) return true;
  if (error.kind !== 'markup') return field === 'labelled' && error.needsText;
  if (MARKUP.test(text) || (isExact && /offset [1-9]/.test(error.words))) return true;
  return isExact && (field === 'labelled' || error.standsAlone) && !LOG_WORDS.test(text);
}

function withoutOffset(detail = ''): string {
  return detail.replace(/(?<=byte offset )\d+/, '');
}

function refusalIn({ payload, faults = [] }: Envelope): LoggedRequest['refusal'] {
  const row = MOCKS[payload.platform].debugger;
  const { kind, error } = row.refusalOf(payload) ?? faults[0] ?? {};
  if (kind === undefined || error === undefined) return undefined;
  return { kind, detail: row.readError(kind, unescaped(error)).detail };
}

/** A JSON body is read whole, unless the log shows a mode that the body leaves out. */
function jsonEnvelope(
  { body, cut, siblings }: LoggedText,
  mode: string | undefined,
): Envelope | undefined {
  if (!body || cut || (mode && !siblings.includes('parse_mode'))) return undefined;
  try {
    return readRequest(body);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function printedEnvelope(logged: LoggedText, parseMode: string | undefined): Envelope {
  const { text, field, siblings, inputRange } = logged;
  const row = debuggerOf(field);
  const isRead = (name: string): boolean =>
    [field, 'parse_mode', 'allowed_mentions'].includes(name);
  return {
    ...row.readPrinted(text, [field, ...siblings], parseMode),
    unchecked: siblings.filter(
      (name) => /^[a-z_]+$/.test(name) && !isRead(name) && !row.routingFields.test(name),
    ),
    placeOf: ({ range = { start: 0, end: text.length } }) => inputRange(range),
    write: (other) => other.text,
  };
}
