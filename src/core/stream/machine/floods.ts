/** The waits that follow a 429 or a failed call, and when they are not worth sitting out. */

import { formatDuration } from '../../units.ts';
import { isFleeting, type CallFailure, type CallKind } from '../transport.ts';
import { isAdaptive, learnFromFlood } from './adaptive.ts';
import { gapMs, paceSetting, setLastCall, slowdownOf, SLOWDOWN_MS } from './pace.ts';
import { finish } from './plan.ts';
import { announce, decide, type Attempt, type Turn } from './state.ts';

/** The wait after a 429 whose `retry_after` is missing or zero. */
const SHORTEST_FLOOD_WAIT_MS = 100;

export function waitOutFlood(turn: Turn, { call, at }: Attempt, outcome: CallFailure): void {
  const { chat, now, platform } = turn;
  const { retryAfterMs = 0, isGlobal } = outcome;
  const waitMs = Math.max(retryAfterMs, SHORTEST_FLOOD_WAIT_MS);
  const until = now + waitMs;
  const holdsChat = isGlobal || !isFleeting(call.kind);
  const answer = `${platform.name} answered the ${call.kind} with 429, retry_after ${formatDuration(retryAfterMs)}.`;

  if (isGlobal) turn.effects.push({ type: 'pause_bot', until });
  if (holdsChat) {
    if (call.kind !== 'typing') countFailure(turn, at, { backOff: false });
    chat.flood = { from: now, until };
    chat.floodedMs += waitMs;
  } else chat.fleetingFloodUntil = until;

  if (call.kind === 'typing' && !holdsChat) {
    const why = `${answer} Typing pauses until then, and messages go on.`;
    return decide(turn, { kind: 'call_failed', why });
  }
  const held = holdsChat
    ? `No call goes to ${isGlobal ? "any of the bot's chats" : 'this chat'}`
    : 'No draft or typing action goes';
  announce(turn, { waitUntil: until });
  decide(turn, {
    kind: 'flood_wait',
    why: `${answer} ${held} until then. The next one carries the newest text.`,
    setting: isGlobal ? 'calls_per_second' : paceSetting(turn, call.kind),
    gate: 'flood',
    until,
  });
  // A limit on the whole bot says nothing of this chat's pace.
  if (isGlobal) return;
  if (isAdaptive(turn, call.kind)) learnFromFlood(turn, waitMs);
  else slowDown(turn, until);
}

function slowDown(turn: Turn, floodUntil: number): void {
  const { chat, settings } = turn;
  const gapBeforeMs = gapMs(turn);
  chat.slowdown = { factor: slowdownOf(turn) * 2, until: floodUntil + SLOWDOWN_MS };
  if (gapMs(turn) > gapBeforeMs) {
    decide(turn, {
      kind: 'slow_down',
      why: `edit_rate_limit ${settings.edit_rate_limit} drew a 429, so the gap between edits grows from ${formatDuration(gapBeforeMs)} to ${formatDuration(gapMs(turn))} until ${formatDuration(SLOWDOWN_MS)} pass without another.`,
      setting: 'edit_rate_limit',
    });
  }
}

/** The platform never saw the call, so it neither counts as one nor slows the pace. */
export function waitForClient(turn: Turn, kind: CallKind, { retryAfterMs = 0 }: CallFailure): void {
  const { chat, now } = turn;
  setLastCall(turn, kind, -Infinity);
  chat.exhaustedUntil = { ...chat.exhaustedUntil, [kind]: now + Math.max(retryAfterMs, 1) };
}

const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 10_000;

/**
 * Counts a failed call and sets the time of the next try. Previews are retried without end; the
 * finished text until its deadline.
 */
export function countFailure(
  turn: Turn,
  calledAt: number,
  { backOff }: { backOff: boolean },
): void {
  const { reply, chat, settings, now } = turn;
  const { since = calledAt, floodedMsBefore = chat.floodedMs, failures = 0 } = reply.outage ?? {};
  const floodedMs = chat.floodedMs - floodedMsBefore;
  const deadline = reply.ending ? since + floodedMs + settings.final_deadline_ms : Infinity;

  const backOffMs = backOff ? Math.min(FIRST_BACK_OFF_MS * 2 ** failures, LONGEST_BACK_OFF_MS) : 0;
  const retryAt = Math.min(now + backOffMs, deadline);
  reply.outage = { since, floodedMsBefore, failures: failures + 1, retryAt };

  if (backOff && now >= deadline) {
    const why = `Calls kept failing past final_deadline_ms (${settings.final_deadline_ms}).`;
    finish(turn, { why, setting: 'final_deadline_ms' });
  }
}

const LONGEST_FLOOD_WAIT_MS = 600_000;
/** Flood waits do not count toward the deadline, so an endless run of 429s needs its own limit. */
const LONGEST_RUN_OF_FLOODS_MS = 3_600_000;
/**
 * An aborted reply still needs a last edit, which adds the note and takes the Stop button away, and
 * no call may go during a wait. So waits as short as Discord's ordinary ones are sat out, unless
 * they keep coming.
 */
const AFTER_ABORT = { longestWaitMs: 5500, longestOutageMs: 30_000 };

/** Why the wait for an ended reply's next call is not worth sitting out, if that is so. */
function whyNotWait({ reply, chat, bot, now }: Turn, kind: CallKind): string | undefined {
  const { outage, abortedAt, startedAt } = reply;
  const floodUntil = chat.flood?.until ?? now;
  const until = Math.max(floodUntil, bot.floodUntil ?? now, chat.exhaustedUntil[kind] ?? now);
  if (until <= now) return undefined;

  const from = chat.flood && until === floodUntil ? Math.max(chat.flood.from, startedAt) : now;
  if (until - from > LONGEST_FLOOD_WAIT_MS) {
    return `The chat must wait ${formatDuration(until - from)}, which is over 10 minutes.`;
  }
  if (outage && chat.floodedMs - outage.floodedMsBefore > LONGEST_RUN_OF_FLOODS_MS) {
    return 'Calls kept being answered with 429, and their waits add up to over an hour.';
  }
  if (abortedAt === undefined) return undefined;
  if (until - now > AFTER_ABORT.longestWaitMs) {
    return `The reply was aborted with ${formatDuration(until - now)} of a flood wait still to run.`;
  }
  const outageMs = outage ? until - Math.max(outage.since, abortedAt) : 0;
  return outageMs > AFTER_ABORT.longestOutageMs
    ? `The reply was aborted, and its last calls would be held up for over ${formatDuration(AFTER_ABORT.longestOutageMs)}.`
    : undefined;
}

/** Gives up on an ended reply that the platform keeps waiting too long. Returns whether it did. */
export function giveUpOnWait(turn: Turn, kind: CallKind): boolean {
  const why = turn.reply.ending && whyNotWait(turn, kind);
  if (why) finish(turn, { why });
  return why !== undefined;
}
