/**
 * Joins a log's sightings into calls. python-telegram-bot, for one, logs a call's start, its headers
 * and its status, and then the bot logs the error: four lines of one 429.
 */

import { InputError } from '../../../core/input-error.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Platform } from '../../../core/platform.ts';
import { partitionPoint } from '../../../core/range.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import { countOf } from '../../../core/units.ts';
import { isAccepted } from '../../../sim/trace/trace.ts';
import { byPlatform, PLATFORMS } from '../../index.ts';
import { logEntriesOf, OPENS_TRACEBACK, type LogEntry } from './entries.ts';
import { logLinesOf, readEntry, wholeTextOf, type Sighted } from './read-entry.ts';

interface Timed extends Sighted {
  line: number;
  /** The entry's own time, else that of the last entry that had one. */
  time: number;
  isTimed: boolean;
}

export interface LoggedCall extends Omit<Timed, 'stage' | 'source' | 'time' | 'kind' | 'status'> {
  /** Absent where an error does not say which call failed. */
  kind?: CallKind;
  /** The log has one of these times, or both. */
  startedAt?: number;
  answeredAt?: number;
  /** 0: the log has no response. */
  status: number;
  /** It used up a limit, so the client held the next call. */
  isExhausting?: true;
}

export interface CallLog {
  calls: LoggedCall[];
  clients: string[];
  /** The chats that the bot's own lines speak of. */
  mentioned: Record<Platform, Set<string>>;
  /** 429s on calls that change no message. */
  otherFloods: number;
  /** The time of the last entry. */
  endsAt: number;
}

/** A call that is still being put together. */
interface PartialCall extends Omit<Timed, 'stage' | 'source'> {
  sources: Set<string>;
  startedAt?: number;
  answeredAt?: number;
  hasResult?: true;
  isExhausting?: true;
}

const MOST_SIGHTINGS = 4 * LIMITS.callsPerRun;
/** How many calls back a line may refer. It keeps the work linear. */
const LOOK_BACK = 200;
/** Lines about one failure follow each other within this time. */
const SAME_FAILURE_MS = 2000;
/** A bot's line that names a chat is short. A longer one is a dump, which may name any. */
const LONGEST_MENTION = 400;

const NAMING = ['platform', 'kind', 'chat', 'messageId'] as const;

function mayBeSame(call: PartialCall, seen: Timed): boolean {
  return NAMING.every((key) => !call[key] || !seen[key] || call[key] === seen[key]);
}

function isFailure({ status = 200 }: Pick<Timed, 'status'>): boolean {
  return !isAccepted({ status });
}

function partialCallOf({ stage, source, ...seen }: Timed): PartialCall {
  const { time, durationMs } = seen;
  const times =
    stage === 'start' || durationMs !== undefined
      ? { startedAt: time, answeredAt: durationMs === undefined ? undefined : time + durationMs }
      : { answeredAt: time };
  return { ...seen, ...times, sources: new Set([source]) };
}

/** Fills the call's missing fields from a later sighting. */
function merge(call: PartialCall, sighting: Timed): void {
  const { stage: _, source, ...seen } = sighting;
  const known = Object.entries(call).filter(([, value]) => value !== undefined);
  Object.assign(call, seen, Object.fromEntries(known));
  call.answeredAt ??= seen.time;
  call.sources.add(source);
}

/** The calls that began or succeeded, in the log's order. */
function successesOf(sightings: readonly Timed[]): PartialCall[] {
  // A client that logs results also logs bare statuses. Only a result names the call that it ends.
  const hasResults = new Set(
    sightings.flatMap((it) => (it.stage === 'start' && !it.isSilentOnSuccess ? it.client : [])),
  );
  const calls: PartialCall[] = [];
  for (const seen of sightings) {
    if (seen.stage === 'exhausted') {
      const last = calls.at(-1);
      if (last && seen.time - last.time < SAME_FAILURE_MS) last.isExhausting = true;
    } else if (seen.stage === 'result') {
      const open = calls.slice(-LOOK_BACK).findLast((it) => !it.hasResult && mayBeSame(it, seen));
      const call = open ?? partialCallOf(seen);
      if (open) merge(open, seen);
      else calls.push(call);
      call.hasResult = true;
      call.status ??= 200;
    } else if (seen.stage === 'start') {
      calls.push(partialCallOf(seen));
    } else if (seen.stage === 'answer' && !isFailure(seen) && !hasResults.has(seen.client)) {
      calls.push(partialCallOf(seen));
    }
  }
  return calls;
}

/** Adds each failure to the call that failed. Returns the failed calls whose start is not logged. */
function failuresOf(sightings: readonly Timed[], begun: readonly PartialCall[]): PartialCall[] {
  const failed: PartialCall[] = [];
  const unseen: PartialCall[] = [];
  let header: Timed | undefined;
  for (const sighting of sightings) {
    if (sighting.stage === 'header') header = sighting;
    if (sighting.stage !== 'answer' || !isFailure(sighting)) continue;
    const seen = { ...sighting };
    if (header && seen.status === 429 && seen.time - header.time < SAME_FAILURE_MS) {
      seen.retryAfter ??= header.retryAfter;
    }
    header = undefined;

    // Without times, only the line before can be of the same failure.
    const told = failed.slice(seen.isTimed ? -LOOK_BACK : -1).find((it) => isRetold(it, seen));
    if (told) {
      merge(told, seen);
      continue;
    }
    const count = partitionPoint(begun, ({ line }) => line <= seen.line);
    const open = begun
      .slice(Math.max(0, count - LOOK_BACK), count)
      .findLast((it) => it.status === undefined && mayBeSame(it, seen));
    const call = open ?? partialCallOf(seen);
    if (open) merge(open, seen);
    else unseen.push(call);
    failed.push(call);
  }
  return unseen;
}

/** Whether a line reports the same failure as an earlier one. */
function isRetold(call: PartialCall, seen: Timed): boolean {
  const [earlier, later] = [call.retryAfter, seen.retryAfter];
  return (
    !call.sources.has(seen.source) &&
    Math.abs(seen.time - (call.answeredAt ?? 0)) < SAME_FAILURE_MS &&
    (call.status === 429) === (seen.status === 429) &&
    (earlier === undefined || later === undefined || Math.abs(earlier - later) < 0.5) &&
    mayBeSame(call, seen)
  );
}

/** Python's `log.exception` writes a line, and under it a traceback that has no time of its own. */
function withHead(entry: LogEntry, head: LogEntry | undefined): LogEntry {
  const isOne = head && OPENS_TRACEBACK.test(entry.text) && /\b(?:ERROR|WARN|CRIT)/.test(head.text);
  return isOne ? { ...head, text: `${head.text}\n${entry.text}` } : entry;
}

/** Throws an `InputError` for a log with too many calls. */
export function readCalls(log: string): CallLog {
  const entries = logEntriesOf(log);
  const mentioned = byPlatform(() => new Set<string>());
  const sightings: Timed[] = [];
  let time = entries.find((entry) => entry.time !== undefined)?.time ?? 0;
  let endsAt = time;
  /** The entry before, if it said nothing of a call. */
  let head: LogEntry | undefined;
  for (const own of entries) {
    const entry = withHead(own, head);
    time = entry.time ?? time;
    endsAt = Math.max(endsAt, time);
    const seen = readEntry(entry);
    head = seen ? undefined : own;
    if (seen && (seen.kind !== 'other' || isFailure(seen))) {
      sightings.push({ ...seen, line: entry.line, time, isTimed: entry.time !== undefined });
    }
    if (sightings.length > MOST_SIGHTINGS) throw tooManyCalls();
    const text = seen ? '' : wholeTextOf(entry);
    for (const platform of text.length <= LONGEST_MENTION ? PLATFORMS : []) {
      const chat = logLinesOf(platform).chatIn(text);
      if (chat) mentioned[platform].add(chat);
    }
  }

  const begun = successesOf(sightings);
  const joined = [...begun, ...failuresOf(sightings, begun)];
  const calls = joined
    .sort((a, b) => a.time - b.time || a.line - b.line)
    .flatMap(({ kind, status, ...call }): LoggedCall | [] =>
      kind === 'other'
        ? []
        : { ...call, kind, status: status ?? (call.isSilentOnSuccess ? 200 : 0) },
    );
  if (calls.length > LIMITS.callsPerRun) throw tooManyCalls();
  return {
    calls,
    clients: [...new Set(sightings.flatMap(({ client }) => client ?? []))],
    mentioned,
    otherFloods: joined.filter(({ kind, status }) => kind === 'other' && status === 429).length,
    endsAt,
  };
}

function tooManyCalls(): InputError {
  const most = countOf(LIMITS.callsPerRun, 'call');
  return new InputError(`This log has more than ${most}. Cut out the part around the freeze.`);
}
