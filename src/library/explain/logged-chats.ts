/** Sorts a log's calls by chat, and puts one chat's calls on a time line. */

import { groupBy } from '../../core/group.ts';
import { InputError } from '../../core/input-error.ts';
import { chatWithId, type ChatKind, type Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import type { RecordingOrigin } from '../../core/recording/recording.ts';
import { shorten } from '../../core/text.ts';
import type { CallLog, LoggedCall } from '../../platforms/debugger/calls/logged-calls.ts';
import { logLinesOf } from '../../platforms/debugger/calls/read-entry.ts';
import { chatName, PLATFORM_NAMES, PLATFORM_ROWS, PLATFORMS } from '../../platforms/index.ts';
import { isAccepted, type TraceCall } from '../../sim/trace/trace.ts';

export interface LoggedChat {
  platform: Platform;
  /** How to ask for it: its id, or the platform's name where the log gives no single id. */
  key: string;
  name: string;
  /** The chats that its calls may have gone to. With more than one, they cannot be told apart. */
  ids: string[];
  calls: LoggedCall[];
}

export function isFlood({ status }: { status: number }): boolean {
  return status === 429;
}

function chatsOn(platform: Platform, log: CallLog): LoggedChat[] {
  const calls = log.calls.filter((call) => call.platform === platform);
  const ids = [
    ...new Set([...calls.flatMap(({ chat }) => chat ?? []), ...log.mentioned[platform]]),
  ];
  const accepted = calls.filter(isAccepted);
  // Where only the refusals name their chat, the other calls cannot be sorted by chat.
  const isPooled = ids.length < 2 || (accepted.length > 0 && !accepted.some(({ chat }) => chat));
  const onlyId = ids.length === 1 ? ids[0] : undefined;
  const byId = groupBy(calls, ({ chat }) => (isPooled ? onlyId : chat));
  const unnamed = `${PLATFORM_NAMES[platform]}, ${ids.length > 1 ? 'several chats' : 'chat not named'}`;
  return [...byId].map(([id, own]) =>
    id === undefined
      ? { platform, key: platform, name: unnamed, ids, calls: own }
      : { platform, key: id, name: chatName({ platform, id }), ids: [id], calls: own },
  );
}

/** The one with the longest wait comes first, and then the busiest. */
export function chatsOf(log: CallLog): LoggedChat[] {
  const longestWait = ({ calls }: LoggedChat): number =>
    calls.reduce((most, call) => Math.max(most, call.retryAfter ?? Number(isFlood(call))), 0);
  return PLATFORMS.flatMap((platform) => chatsOn(platform, log))
    .map((chat) => ({ chat, wait: longestWait(chat) }))
    .sort((a, b) => b.wait - a.wait || b.chat.calls.length - a.chat.calls.length)
    .map(({ chat }) => chat);
}

/**
 * The chat that `asked` names: by its id, or as the worst of a kind. A log may give a chat no id or a
 * misleading one, so a kind that no id shows is taken for that of the platform's worst chat.
 */
export function chatAskedFor(chats: readonly LoggedChat[], asked: string): LoggedChat {
  const mayBe = chats.filter(({ platform }) =>
    PLATFORM_ROWS[platform].chats.some(({ kind }) => kind === asked),
  );
  const chat =
    chats.find(({ key }) => key.toLowerCase() === asked) ??
    mayBe.find((each) => namedKindsOf(each).some((kind) => kind === asked)) ??
    mayBe[0];
  if (chat) return chat;
  const known = shorten(chats.map((each) => each.key).join(', '), 200);
  throw new InputError(`The log has no calls to the chat ${shorten(asked)}. It has ${known}.`);
}

/** The kinds that the chat's ids show, or all of its platform's if it has none. */
export function namedKindsOf({ platform, ids }: LoggedChat): ChatKind[] {
  const row = PLATFORM_ROWS[platform];
  const named = new Set(ids.map((id) => chatWithId(row, id).kind));
  return row.chats.map(({ kind }) => kind).filter((kind) => named.size === 0 || named.has(kind));
}

export interface PlacedCall extends TraceCall {
  logged: LoggedCall;
}

/** One wait that the platform asked for, with every refusal that told of it. */
export interface FloodWait extends Range {
  calls: [PlacedCall, ...PlacedCall[]];
  /** Those of them that the bot made although it had been told to wait. */
  early: PlacedCall[];
}

/** A chat's calls in order of time, from 0. */
export interface Timeline {
  calls: PlacedCall[];
  waits: FloodWait[];
  /** Without times, every call is at 0. */
  hasTimes: boolean;
  /** The log shows calls that succeeded, and not only failures. */
  hasSuccesses: boolean;
  /** The calls are of several chats, so gaps and counts say nothing of any one. */
  isMixed: boolean;
  shortenedGaps: RecordingOrigin['shortenedGaps'];
  /** When the log ends. */
  endsAt: number;
}

/** A log in whole seconds, or one that stamps the answer and not the start, is this far off. */
export const SLACK_MS = 1000;
/** A send after this much quiet begins another reply, and so does any call after the longer time. */
const QUIET_MS = { beforeSend: 10_000, beforeAny: 600_000 };
/** Idle time between replies is cut to this, which outlasts every flood window. */
const IDLE_MS = 65_000;
/** The most that a wait counts down between two calls of a bot that ignores it, in seconds. */
const COUNTDOWN_STEP = 3;

export function waitEndOf({ doneAt, retryAfter = 0 }: TraceCall): number {
  return doneAt + retryAfter * 1000;
}

function place(logged: LoggedCall, platform: Platform): PlacedCall {
  const { kind = 'edit', startedAt, answeredAt, status, text = '', messageId, retryAfter } = logged;
  const { error, invalidPayload } = logged;
  const at = startedAt ?? answeredAt ?? 0;
  return {
    at,
    doneAt: Math.max(at, answeredAt ?? at),
    kind,
    reply: 0,
    nth: 0,
    payload: text,
    status,
    request: logLinesOf(platform).requestOf({ ...logged, kind }),
    ...(messageId && { messageId }),
    ...(status === 429 && retryAfter !== undefined && { retryAfter }),
    ...(error && { error }),
    ...(invalidPayload && { invalidPayload }),
    logged,
  };
}

function countsDown({ retryAfter: before = 0 }: TraceCall, { retryAfter = 0 }: TraceCall): boolean {
  return retryAfter <= before && before - retryAfter <= COUNTDOWN_STEP;
}

/** Whether a refusal tells of the same wait again. Without a time, its seconds must count down. */
function isOfWait(call: PlacedCall, { calls, end }: FloodWait): boolean {
  const last = calls.at(-1) ?? calls[0];
  if (!call.logged.isTimed) return countsDown(last, call);
  return call.at < end && (call.logged.chat !== undefined || waitEndOf(call) < end + 2 * SLACK_MS);
}

/** A refusal without a time that begins another wait is moved to the end of the one before. */
function waitsOf(calls: readonly PlacedCall[], hasTimes: boolean): FloodWait[] {
  const waits: FloodWait[] = [];
  const latest = new Map<string | undefined, FloodWait>();
  for (const call of calls.filter(isFlood)) {
    const { chat, isTimed } = call.logged;
    const wait = latest.get(chat);
    if (wait && isOfWait(call, wait)) {
      const [{ retryAfter: first = 0 }] = wait.calls;
      const isEarly = isTimed
        ? call.at > wait.start + SLACK_MS && call.at < wait.end - SLACK_MS
        : (call.retryAfter ?? first) < first - 1;
      if (isEarly) wait.early.push(call);
      wait.calls.push(call);
      // Each refusal rounds the wait up anew, which does not make it longer.
      if (waitEndOf(call) > wait.end + SLACK_MS) wait.end = waitEndOf(call);
      continue;
    }
    if (wait && hasTimes && !isTimed) call.at = call.doneAt = Math.max(call.doneAt, wait.end);
    const next: FloodWait = { start: call.doneAt, end: waitEndOf(call), calls: [call], early: [] };
    waits.push(next);
    latest.set(chat, next);
  }
  return waits;
}

/** A typing action goes with the call after it. */
function numberReplies(calls: readonly PlacedCall[], hasSuccesses: boolean): void {
  let reply = 0;
  let busyUntil: number | undefined;
  for (const call of calls.filter(({ kind }) => kind !== 'typing')) {
    const mayBegin = call.kind === 'send' || call.kind === 'draft' || !hasSuccesses;
    const quietMs = call.at - (busyUntil ?? call.at);
    if (quietMs >= (mayBegin ? QUIET_MS.beforeSend : QUIET_MS.beforeAny)) reply++;
    call.reply = reply;
    busyUntil = Math.max(busyUntil ?? -Infinity, waitEndOf(call));
  }
  for (const call of calls.toReversed()) {
    if (call.kind === 'typing') call.reply = reply;
    reply = call.reply;
  }
}

/** Moves the calls to start at 0, without the long idle times. Returns how far the last was moved. */
function closeGaps(calls: readonly PlacedCall[], gaps: Timeline['shortenedGaps']): number {
  let skippedMs = calls[0]?.at ?? 0;
  let busyUntil = 0;
  let reply = 0;
  for (const call of calls) {
    const realMs = call.at - skippedMs - busyUntil;
    if (call.reply !== reply && realMs > IDLE_MS) {
      gaps.push({ start: busyUntil, end: busyUntil + IDLE_MS, realMs });
      skippedMs += realMs - IDLE_MS;
    }
    call.at -= skippedMs;
    call.doneAt -= skippedMs;
    busyUntil = Math.max(busyUntil, Math.ceil(waitEndOf(call)));
    reply = call.reply;
  }
  return skippedMs;
}

/** A chat accepts no write during its own wait, so one that is accepted then shows a second chat. */
function writesDuringWaits(calls: readonly PlacedCall[]): boolean {
  let wait = { start: 0, end: 0 };
  return calls.some((call) => {
    if (call.kind !== 'send' && call.kind !== 'edit') return false;
    if (isFlood(call)) wait = { start: call.doneAt, end: waitEndOf(call) };
    const isDuring = call.at > wait.start + SLACK_MS && call.at < wait.end - 2 * SLACK_MS;
    const { chat, answeredAt } = call.logged;
    return isDuring && isAccepted(call) && chat === undefined && answeredAt !== undefined;
  });
}

export function timelineOf({ platform, calls: logged, ids }: LoggedChat, log: CallLog): Timeline {
  const hasTimes = logged.some(({ isTimed }) => isTimed);
  const hasSuccesses = logged.some((call) => isAccepted(call) && call.kind !== 'typing');
  const calls = logged.map((call) => place(call, platform));
  if (!hasTimes) for (const call of calls) call.at = call.doneAt = 0;
  const found = waitsOf(calls, hasTimes);
  calls.sort((a, b) => a.at - b.at);
  numberReplies(calls, hasSuccesses);
  const shortenedGaps: Timeline['shortenedGaps'] = [];
  const endsAt = log.endsAt - closeGaps(calls, shortenedGaps);

  const counts = new Map<string, number>();
  for (const call of calls) {
    call.nth = (counts.get(call.kind) ?? 0) + 1;
    counts.set(call.kind, call.nth);
  }
  const waits = found.map((wait) => {
    const start = wait.calls[0].doneAt;
    return { ...wait, start, end: start + Math.round(wait.end - wait.start) };
  });
  const isMixed = ids.length > 1 || (hasTimes && writesDuringWaits(calls));
  return { calls, waits, hasTimes, hasSuccesses, isMixed, shortenedGaps, endsAt };
}
