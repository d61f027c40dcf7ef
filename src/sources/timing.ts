/**
 * Gives every change of a reply a time. A reader collects each reply as a take, with whatever times
 * the input has. Text that was logged whole is then cut into pieces, the missing times are filled
 * in, and the replies are arranged on one time line.
 */

import { ThinkingTimer } from '../core/claude/reply-writer.ts';
import { numberOf } from '../core/json.ts';
import type { Range } from '../core/range.ts';
import type {
  Arrival,
  RecordedReply,
  Recording,
  RecordingOrigin,
  ReplyChange,
} from '../core/recording/recording.ts';

/** Something that happened in a reply. With no change, it only says what time it was. */
export interface Step {
  change?: ReplyChange;
  /** The text was logged in one piece, though the model wrote it bit by bit. */
  whole?: boolean;
  /** The step's time by the input's own clock, if the input gives one. */
  time?: number;
  /** Milliseconds since the reply's start. It is used only in a reply that has no `time` at all. */
  elapsed?: number;
  /** The part of the input that it was read from. */
  input?: Range;
  /** The model's API has failed, and is asked again after a wait. */
  retry?: { error: string; waitMs: number };
}

/** How a reply ends if no more of it comes. Unless `certain`, that waits for the input's end. */
export interface PendingEnd {
  change: ReplyChange;
  certain: boolean;
}

/** A reply as it was read, before every change has a time. */
export interface Take {
  prompt: string;
  steps: Step[];
  /** The user interrupted it, at its last step. */
  aborted: boolean;
  ending?: PendingEnd;
}

/** These numbers are Unix seconds: as milliseconds they would be neither a date nor a run's length. */
const UNIX_SECONDS = { from: 1e9, to: 1e10 };

/** Milliseconds, from a number of them, an ISO date, or Unix time in seconds. */
export function timeOf(value: unknown): number | undefined {
  const time = numberOf(typeof value === 'string' ? Date.parse(value) : value);
  if (time === undefined) return undefined;
  return time >= UNIX_SECONDS.from && time < UNIX_SECONDS.to ? time * 1000 : time;
}

const TOKEN_LENGTH = 4;
/** The API sends a few tokens at a time. The interval is a guess. */
const PIECES_PER_SECOND = 15;
/**
 * The most pieces that an input is cut into. A larger input gets longer pieces. A fast bot makes a
 * call for each piece and some more, so this stays well under the limit on a run's calls.
 */
const MOST_PIECES = 40_000;

function wholeLength({ whole, change }: Step): number {
  return whole ? ((change?.content ?? change?.thinking)?.add.length ?? 0) : 0;
}

function pieceLengthFor(takes: readonly Take[], charsPerSecond: number): number {
  const total = sum(takes.flatMap(({ steps }) => steps.map(wholeLength)));
  return Math.ceil(Math.max(TOKEN_LENGTH, charsPerSecond / PIECES_PER_SECOND, total / MOST_PIECES));
}

/** The offset itself, or the next one if it lies inside a surrogate pair. */
export function characterEnd(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}

/** Cuts text that was logged whole into the pieces that a model would stream. */
function toPieces(step: Step, pieceLength: number): Step[] {
  const { change, input } = step;
  const field = change?.content ? 'content' : 'thinking';
  const splice = change?.[field];
  if (!change || !splice || change.toolRanges || wholeLength(step) <= pieceLength) return [step];
  const { keep, add } = splice;
  const pieces: Step[] = [];
  for (let from = 0, to = 0; from < add.length; from = to) {
    to = characterEnd(add, Math.min(from + pieceLength, add.length));
    const read = input && input.start + Math.round(((input.end - input.start) * to) / add.length);
    pieces.push({
      ...(to === add.length && step),
      change: {
        ...(from === 0 ? change : { phase: change.phase }),
        [field]: { keep: keep + from, add: add.slice(from, to) },
      },
      input: input && { start: input.start, end: read ?? input.end },
    });
  }
  return pieces;
}

/** A guess at how long a tool call, or its result, takes to come. */
const TOOL_MS = 400;
/** No model writes more slowly than this, so a longer stretch is taken for a wait and then the text. */
const SLOWEST_CHARS_PER_SECOND = 40;

interface Schedule {
  /** For each step, ms since the reply's start. */
  times: number[];
  /** The reply's start by the input's clock, if it has one. */
  startTime: number | undefined;
  timing: RecordingOrigin['timing'];
}

/** How long each step would take at the given pace. */
function pacedCosts(steps: readonly Step[], charsPerSecond: number): number[] {
  const lengths = { thinking: 0, content: 0 };
  let thinkingMs = 0;
  return steps.map(({ change, retry }) => {
    if (!change) return retry?.waitMs ?? 0;
    let written = 0;
    for (const field of ['thinking', 'content'] as const) {
      const splice = change[field];
      const length = splice ? splice.keep + splice.add.length : lengths[field];
      written += Math.max(0, length - lengths[field]);
      lengths[field] = length;
    }
    const thought = (change.thinkingMs ?? thinkingMs) - thinkingMs;
    thinkingMs += thought;
    if (change.phase === 'thinking' && thought > 0) return thought;
    return change.toolRanges ? TOOL_MS : (written * 1000) / charsPerSecond;
  });
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Times for steps that lie after `from`, the last of them at `to`. */
function spread(costs: number[], from: number, to: number, charsPerSecond: number): number[] {
  const total = sum(costs);
  const stretch = (to - from) / total;
  const scale =
    charsPerSecond / stretch < SLOWEST_CHARS_PER_SECOND ? Math.min(1, stretch) : stretch;
  let done = 0;
  return costs.map((cost, index) => {
    done += cost;
    if (index === costs.length - 1) return to;
    return done === 0 ? from : Math.min(to, Math.max(from, to - (total - done) * scale));
  });
}

/** Keeps the times that are known, spreads steps between them, and paces those outside them. */
function schedule(steps: readonly Step[], charsPerSecond: number): Schedule {
  const costs = pacedCosts(steps, charsPerSecond);
  const first = steps.findIndex(({ time }) => time !== undefined);
  const firstTime = steps[first]?.time;
  const startTime =
    firstTime === undefined ? undefined : firstTime - sum(costs.slice(0, first + 1));
  const known = steps.map(({ time, elapsed }) => {
    if (startTime === undefined) return elapsed;
    return time === undefined ? undefined : time - startTime;
  });

  const times: number[] = [];
  known.forEach((time, index) => {
    if (time === undefined) return;
    const from = times.at(-1) ?? 0;
    const between = costs.slice(times.length, index + 1);
    for (const at of spread(between, from, Math.max(from, time), charsPerSecond)) times.push(at);
  });
  const spreadsText = sum(costs.slice(first + 1, times.length)) > 0;
  for (const cost of costs.slice(times.length)) times.push((times.at(-1) ?? 0) + cost);

  const allKnown = costs.every((cost, index) => cost === 0 || known[index] !== undefined);
  if (allKnown && startTime !== undefined) return { times, startTime, timing: 'recorded' };
  return { times, startTime, timing: spreadsText ? 'spread' : 'paced' };
}

/** The pause between two replies, where the real one is longer or not known. */
export const IDLE_MS = 5000;

type Scheduled = Take & Schedule;

export interface Arrangement extends Pick<RecordingOrigin, 'timing' | 'shortenedGaps'> {
  replies: RecordedReply[];
}

function toArrivals(steps: readonly Step[], times: readonly number[], startAt: number): Arrival[] {
  const timer = new ThinkingTimer();
  let retries: Arrival['retries'];
  return steps.flatMap(({ change, input, retry }, index) => {
    if (retry) retries = { count: (retries?.count ?? 0) + 1, error: retry.error };
    if (!change) return [];
    // A line that opens a block is read only as far as the block's first piece.
    const inputEnd = input && Math.min(input.end, steps[index + 1]?.input?.end ?? Infinity);
    const at = Math.round(startAt + (times[index] ?? 0));
    const notes = { ...(input && { inputEnd }), ...(retries && { retries }) };
    retries = undefined;
    return { ...timer.stamp(change, at), at, ...notes };
  });
}

function toReply({ prompt, steps, times, aborted }: Scheduled, startAt: number): RecordedReply {
  const reply = {
    prompt,
    startAt: Math.round(startAt),
    arrivals: toArrivals(steps, times, startAt),
  };
  return aborted ? { ...reply, abortedAt: Math.round(startAt + (times.at(-1) ?? 0)) } : reply;
}

/** A live feed's times are all real, and stay as they are while the feed grows. */
export function arrangeLive(takes: readonly Take[], charsPerSecond: number): Arrangement {
  const replies = takes.map((take) => {
    const scheduled = { ...take, ...schedule(take.steps, charsPerSecond) };
    return toReply(scheduled, scheduled.startTime ?? 0);
  });
  return { replies, timing: 'recorded', shortenedGaps: [] };
}

function inOrderOfTime(takes: Scheduled[]): Scheduled[] {
  if (takes.some(({ startTime }) => startTime === undefined)) return takes;
  return takes.toSorted((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0));
}

function overallTiming(takes: readonly Scheduled[]): RecordingOrigin['timing'] {
  const timing = takes[0]?.timing ?? 'paced';
  return takes.every((take) => take.timing === timing) ? timing : 'spread';
}

/** Puts a file's replies on one time line from 0. Overlaps stay, and idle time is shortened. */
export function arrange(takes: readonly Take[], charsPerSecond: number): Arrangement {
  const pieceLength = pieceLengthFor(takes, charsPerSecond);
  const scheduled = takes.map((take) => {
    const steps = take.steps.flatMap((step) => toPieces(step, pieceLength));
    return { ...take, steps, ...schedule(steps, charsPerSecond) };
  });
  const replies: RecordedReply[] = [];
  const shortenedGaps: Arrangement['shortenedGaps'] = [];
  let busyUntil = 0;
  /** How far the input's clock is ahead of the recording's, once a reply has shown it. */
  let offset: number | undefined;
  for (const take of inOrderOfTime(scheduled)) {
    const { startTime, times } = take;
    const realAt = startTime === undefined || offset === undefined ? undefined : startTime - offset;
    const latest = replies.length === 0 ? 0 : busyUntil + IDLE_MS;
    const startAt = Math.max(replies.at(-1)?.startAt ?? 0, Math.min(realAt ?? latest, latest));
    if (realAt !== undefined && realAt > latest) {
      shortenedGaps.push({ start: busyUntil, end: latest, realMs: Math.round(realAt - busyUntil) });
    }
    if (startTime !== undefined) offset = startTime - startAt;
    replies.push(toReply(take, startAt));
    busyUntil = Math.max(busyUntil, Math.round(startAt + (times.at(-1) ?? 0)));
  }
  return { replies, timing: overallTiming(scheduled), shortenedGaps };
}

function earlier(reply: RecordedReply, ms: number): RecordedReply {
  const { startAt, abortedAt, arrivals } = reply;
  return {
    ...reply,
    startAt: startAt - ms,
    arrivals: arrivals.map((arrival) => ({ ...arrival, at: arrival.at - ms })),
    ...(abortedAt !== undefined && { abortedAt: abortedAt - ms }),
  };
}

/** A feed's recording from its first reply on, with the pauses between replies cut as a file's are. */
export function shortenIdle({ origin, replies, openUntil }: Recording): Recording {
  const shortenedGaps = [...origin.shortenedGaps];
  let skippedMs = replies[0]?.startAt ?? 0;
  let busyUntil = 0;
  const moved = replies.map((reply) => {
    const realMs = reply.startAt - skippedMs - busyUntil;
    if (realMs > IDLE_MS) {
      shortenedGaps.push({ start: busyUntil, end: busyUntil + IDLE_MS, realMs });
      skippedMs += realMs - IDLE_MS;
    }
    const endAt = reply.abortedAt ?? reply.arrivals.at(-1)?.at ?? reply.startAt;
    busyUntil = Math.max(busyUntil, endAt - skippedMs);
    return earlier(reply, skippedMs);
  });
  return {
    origin: { ...origin, shortenedGaps },
    replies: moved,
    openUntil: openUntil === undefined ? undefined : Math.ceil(openUntil - skippedMs),
  };
}
