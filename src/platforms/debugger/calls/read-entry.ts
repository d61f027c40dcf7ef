/** What one entry of a log says of a call. It finds errors and printed texts with the debugger's readers. */

import { cached } from '../../../core/cached.ts';
import { numberOf, stringOf, type JsonObject } from '../../../core/json.ts';
import type { Platform } from '../../../core/platform.ts';
import { overwrite } from '../../../core/secrets/find.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import { PLATFORMS } from '../../index.ts';
import { MOCKS } from '../../mocks.ts';
import { wholeOf } from '../input/excerpt.ts';
import { loggedErrors } from '../input/logged-errors.ts';
import { isSent, printedTexts } from '../input/logged-texts.ts';
import { LONGEST_ENTRY, type LogEntry } from './entries.ts';
import type { LogLines, Sighting } from './sighting.ts';

export interface Sighted extends Omit<Sighting, 'request'> {
  platform: Platform;
  /** The statement that logged it. Each logs a call once, so its second line is about another call. */
  source: string;
  text?: string;
  parseMode?: string;
  error?: string;
  invalidPayload?: true;
  /** Of a JSON line in streamscope's own format, whose time is the call's start. */
  durationMs?: number;
}

export function logLinesOf(platform: Platform): LogLines {
  return MOCKS[platform].debugger.logLines;
}

const OWN_FORMAT = 'JSON lines';

function idOf(value: unknown): string | undefined {
  return /^(?:-?\d{1,20}|@\w{1,40})$/.exec(
    typeof value === 'number' ? `${value}` : stringOf(value),
  )?.[0];
}

function amountOf(value: unknown): number | undefined {
  const amount = numberOf(value);
  return amount !== undefined && amount >= 0 && amount < 1e9 ? amount : undefined;
}

/** One JSON line for each call, as docs/debugger.md gives it. */
function ownLine(fields: JsonObject): Sighted | undefined {
  const status = amountOf(fields.status);
  for (const platform of status === undefined ? [] : PLATFORMS) {
    const call = logLinesOf(platform).callNamed(stringOf(fields.method));
    if (!call) continue;
    const [known] = loggedErrors(`: ${stringOf(fields.error).slice(0, 1000)}`, () => false);
    return {
      ...call,
      platform,
      stage: 'answer',
      source: OWN_FORMAT,
      client: OWN_FORMAT,
      chat: call.chat ?? idOf(fields.chat_id),
      messageId: call.messageId ?? idOf(fields.message_id),
      status: Math.round(status ?? 0),
      retryAfter: amountOf(fields.retry_after),
      durationMs: amountOf(fields.duration_ms),
      text: typeof fields.text === 'string' ? fields.text : undefined,
      parseMode: stringOf(fields.parse_mode) || undefined,
      error: known?.words,
      invalidPayload: known?.needsText || undefined,
    };
  }
  return undefined;
}

/** The text that was sent, unless the logger cut it short, and the entry without any text in it. */
function textIn(printed: string): Pick<Sighted, 'text' | 'parseMode'> & { rest: string } {
  const texts = printedTexts(wholeOf(printed));
  const sent = texts.find((it) => !it.cut && (isSent(it) || it.field === 'content'));
  const places = texts.map(({ place }) => place).sort((a, b) => a.start - b.start);
  const rest = overwrite(printed, places, (length) => ' '.repeat(length));
  return { text: sent?.text, parseMode: sent?.parseMode, rest };
}

/** A client's words stand near the start of its line. Further on, they are part of a quoted text. */
const nearStart = cached(
  ({ source, flags }: RegExp) => new RegExp(`^.{0,300}?(?:${source})`, flags),
);

function clientLine(text: string): Sighted | 'irrelevant' | undefined {
  for (const platform of PLATFORMS) {
    for (const [pattern, read] of logLinesOf(platform).clientLines) {
      const match = nearStart(pattern).exec(text);
      if (!match) continue;
      const { request, stage, ...seen } = read(match.groups ?? {}) ?? {};
      if (!stage) return 'irrelevant';
      const { text: sent, parseMode } = request ? textIn(request) : {};
      return { ...seen, stage, platform, source: pattern.source, text: sent, parseMode };
    }
  }
  return undefined;
}

/** How a bot's own line may name the call. */
const WORDINGS: [RegExp, CallKind][] = [
  [/edit/i, 'edit'],
  [/typing|chat.?action/i, 'typing'],
  [/draft/i, 'draft'],
  [/delet/i, 'delete'],
  [/send/i, 'send'],
];
/** Most entries are no error, and are spared the search for each platform's errors. */
const MAY_BE_REFUSAL =
  /Bad ?Request|Forbidden|error code|APIError|can't parse|not modified|too long/i;

type Failure = Pick<Sighted, 'platform' | 'status' | 'retryAfter' | 'error' | 'invalidPayload'>;

/** The failure that a text reports, and where its words begin. */
function failureIn(written: string): [Failure, number] | undefined {
  // A word processor or a chat curls the quotes of a log that is pasted into it.
  const text = written.replace(/[‘’]/g, "'");
  for (const platform of PLATFORMS) {
    const { flood, timeout } = logLinesOf(platform);
    // A traceback quotes the bot's code before it gives the error.
    const match = [...text.matchAll(flood)].at(-1);
    if (match) {
      const { seconds, ms } = match.groups ?? {};
      const retryAfter = ms ? Number(ms) / 1000 : seconds ? Number(seconds) : undefined;
      return [{ platform, status: 429, retryAfter }, match.index];
    }
    const index = text.search(timeout);
    if (index >= 0) return [{ platform, status: 0, error: 'The request got no response.' }, index];
  }
  const [error] = MAY_BE_REFUSAL.test(text) ? loggedErrors(text, () => false) : [];
  if (!error || error.kind === 'flood') return undefined;
  const { platform, kind, words, needsText, ranges } = error;
  const invalidPayload = needsText || kind === 'empty' || kind === 'blank' || undefined;
  const status = kind === 'forbidden' ? 403 : 400;
  return [{ platform, status, error: words, invalidPayload }, ranges[0].start];
}

/** An error, as the bot or its runtime printed it. */
function reportedFailure(whole: string): Sighted | undefined {
  if (!failureIn(whole)) return undefined;
  // The text that was sent may itself quote an error.
  const { rest, ...sent } = textIn(whole);
  const [failure, index] = failureIn(rest) ?? [];
  if (!failure) return undefined;
  const { clients, callIn } = logLinesOf(failure.platform);
  const lead = rest.slice(rest.lastIndexOf('\n', index) + 1, index).slice(0, 200);
  const call = callIn(rest);
  const words = `${rest.split('\n', 1).join().slice(0, 200)} ${lead}`;
  return {
    ...call,
    ...sent,
    ...failure,
    kind: call.kind ?? WORDINGS.find(([pattern]) => pattern.test(words))?.[1],
    stage: 'answer',
    source: lead.replace(/\S*\d\S*|\p{Pd}/gu, ''),
    client: clients.find(([pattern]) => pattern.test(rest))?.[1],
  };
}

const DEEPEST_FIELD = 20;

function shallow(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= DEEPEST_FIELD) return null;
  const inner = Object.entries(value).map(([name, it]) => [name, shallow(it, depth + 1)]);
  return Object.fromEntries(inner);
}

/** An entry's lines, and the other fields of its JSON. */
export function wholeTextOf({ text, fields }: LogEntry): string {
  return fields ? `${text}\n${JSON.stringify(shallow(fields)).slice(0, LONGEST_ENTRY)}` : text;
}

export function readEntry(entry: LogEntry): Sighted | undefined {
  const { text, fields } = entry;
  const seen = (fields && ownLine(fields)) ?? clientLine(text);
  return seen === 'irrelevant' ? undefined : (seen ?? reportedFailure(wholeTextOf(entry)));
}
