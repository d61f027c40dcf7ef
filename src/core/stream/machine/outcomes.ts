/** What the machine does when a call has succeeded or failed. */

import { detach } from '../../text.ts';
import { formatDuration } from '../../units.ts';
import type { Call, CallFailure, CallOutcome, Failure, MessageId } from '../transport.ts';
import { countCall, isAdaptive, learnFromFlood, lengthInChat } from './adaptive.ts';
import { gapMs, paceSetting, slowdownOf, SLOWDOWN_MS } from './pace.ts';
import { finish, reconcile } from './plan.ts';
import { announce, decide, emit, forgetMessage, settleSend, updateSlot } from './state.ts';
import type { Attempt, Turn } from './state.ts';

export function takeOutcome(turn: Turn, outcome: CallOutcome): void {
  const { reply, chat, now } = turn;
  const { inFlight } = reply;
  if (!inFlight) return;
  const { call } = inFlight;
  reply.inFlight = undefined;
  chat.busy = false;
  emit(turn, { type: 'call', at: inFlight.at, doneAt: now, call, outcome });

  if (outcome.ok && outcome.exhaustedForMs) {
    chat.exhaustedUntil = { ...chat.exhaustedUntil, [call.kind]: now + outcome.exhaustedForMs };
  }
  if (outcome.ok || outcome.failure === 'unknown') countCall(turn, inFlight);
  if (outcome.ok) confirm(turn, inFlight, outcome.messageId);
  else if (isAlreadySo(call, outcome.failure)) confirm(turn, inFlight);
  else takeFailure(turn, inFlight, outcome);

  reconcile(turn);
}

function isAlreadySo({ kind }: Call, failure: Failure): boolean {
  return failure === 'not_modified' || (kind === 'delete' && failure === 'gone');
}

function confirm(turn: Turn, attempt: Attempt, sentId?: MessageId): void {
  const { reply } = turn;
  const { call, chunk, content, at } = attempt;
  if (call.kind === 'typing') return;
  reply.outage = undefined;
  if (call.kind === 'delete') return forgetMessage(turn, call.messageId);

  const { start, end } = chunk?.source ?? { start: 0, end: 0 };
  reply.contentShown ||= end > start;
  const index = call.kind === 'draft' ? 0 : call.chunk;
  const refusal = reply.refused[index];
  if (refusal) reply.refused = { ...reply.refused, [index]: { ...refusal, answered: true } };

  if (call.kind === 'draft') {
    reply.draft = { body: call.body, at };
    return;
  }
  const id = call.kind === 'edit' ? call.messageId : sentId;
  const confirmed = {
    start,
    text: detach(content.slice(start, end)),
    length: lengthInChat(attempt),
  };
  const stray = reply.slots[index]?.strayEdit;
  const strayEdit = stray && at < stray.until ? stray : undefined;
  updateSlot(turn, index, { id, body: call.body, confirmed, strayEdit });
  if (call.kind === 'send') {
    settleSend(turn);
    const replaced = reply.slots.length >= (reply.plan?.chunks.length ?? 0);
    reply.stale = reply.stale.map((message) => ({ ...message, replaced }));
  }
}

type CallOf<Kind> = Extract<Call, { kind: Kind }>;

/** The wait after a 429 whose `retry_after` is missing or zero. */
const SHORTEST_FLOOD_WAIT_MS = 100;
/** A guess: an unanswered edit may still land for this many more timeouts. */
const STRAY_EDIT_TIMEOUTS = 2;

function takeFailure(turn: Turn, attempt: Attempt, outcome: CallFailure): void {
  const { call, chunk } = attempt;
  const { failure } = outcome;
  const isRetryable = failure === 'transient' || failure === 'unknown';

  if (failure === 'flood') return waitOutFlood(turn, attempt, outcome);
  if (call.kind === 'typing')
    return noteFailure(turn, call, outcome, 'The reply goes on without it.');
  if (call.kind === 'delete' && !isRetryable) {
    noteFailure(turn, call, outcome, 'The message has to stay.');
    return forgetMessage(turn, call.messageId);
  }
  const isRefusedMarkup = failure === 'bad_markup' || failure === 'unsupported';
  if (call.kind !== 'delete' && isRefusedMarkup && call.body.dialect && turn.composer.fallback) {
    return changeDialect(turn, call, outcome);
  }
  if (call.kind !== 'delete' && failure === 'bad_markup' && chunk && !call.body.plain) {
    return fallBackToPlain(turn, call, chunk.payload, outcome);
  }
  if (call.kind === 'draft' && !isRetryable) return fallBackToRollover(turn, outcome);
  if (call.kind === 'edit' && (failure === 'locked' || failure === 'gone')) {
    return replaceMessage(turn, call, outcome);
  }
  if ('chunk' in call && !isRetryable && turn.reply.ending) return loseChunk(turn, call, outcome);

  if (call.kind === 'send' && failure === 'unknown') takeUnknownSend(turn, attempt, call);
  else if (call.kind === 'edit' && failure === 'unknown') takeUnknownEdit(turn, call, outcome);
  else noteFailure(turn, call, outcome, 'The next try carries everything.');

  // Even a 5xx may have been carried out, and a platform that drops repeats must get the same send.
  const isUnsettled = call.kind === 'send' && isRetryable && !turn.reply.slots[call.chunk];
  turn.reply.unsettledSend = isUnsettled && turn.platform.dropsRepeatedSends ? attempt : undefined;
  countFailure(turn, attempt.at, { backOff: true });
}

function noteFailure(turn: Turn, call: Call, outcome: CallFailure, consequence: string): void {
  decide(turn, {
    kind: 'call_failed',
    why: `The ${call.kind} failed (${outcome.description}). ${consequence}`,
    setting: outcome.status === 0 ? 'call_timeout_ms' : undefined,
    chunk: 'chunk' in call ? call.chunk : undefined,
  });
}

function waitOutFlood(turn: Turn, { call, at }: Attempt, { retryAfterMs = 0 }: CallFailure): void {
  const { chat, now, platform } = turn;
  if (call.kind !== 'typing') countFailure(turn, at, { backOff: false });

  const waitMs = Math.max(retryAfterMs, SHORTEST_FLOOD_WAIT_MS);
  const until = now + waitMs;
  chat.flood = { from: now, until };
  chat.floodedMs += waitMs;

  announce(turn, { waitUntil: until });
  decide(turn, {
    kind: 'flood_wait',
    why: `${platform.name} answered the ${call.kind} with 429, retry_after ${formatDuration(retryAfterMs)}. No call goes to this chat until then; the next one carries the newest text.`,
    setting: paceSetting(turn, call.kind),
    gate: 'flood',
    until,
  });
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

/** The new plan is reconciled like any other, so the messages that stand are edited to match it. */
function changeDialect(
  turn: Turn,
  call: CallOf<'send' | 'edit' | 'draft'>,
  outcome: CallFailure,
): void {
  const { reply, platform, settings } = turn;
  reply.fellBack = true;
  reply.plan = undefined;
  reply.unsettledSend = undefined;
  decide(turn, {
    kind: 'format_fallback',
    why: `The ${call.body.dialect} ${call.kind} was refused (${outcome.description}), so the whole reply goes on as ${platform.dialect.name}, cut again at chunk_size (${settings.chunk_size}).`,
    setting: 'format',
    chunk: call.kind === 'draft' ? 0 : call.chunk,
  });
}

function fallBackToPlain(
  turn: Turn,
  call: CallOf<'send' | 'edit' | 'draft'>,
  payload: string,
  outcome: CallFailure,
): void {
  const chunk = call.kind === 'draft' ? 0 : call.chunk;
  turn.reply.refused = { ...turn.reply.refused, [chunk]: { payload, answered: false } };
  turn.reply.unsettledSend = undefined;
  decide(turn, {
    kind: 'plain_fallback',
    why: `The markup was refused (${outcome.description}), so this chunk alone goes as plain text.`,
    chunk,
  });
}

function fallBackToRollover(turn: Turn, outcome: CallFailure): void {
  turn.reply.strategy = 'rollover';
  turn.reply.plan = undefined;
  decide(turn, {
    kind: 'draft_fallback',
    why: `The draft was refused (${outcome.description}), so the reply goes on as rollover.`,
    setting: 'strategy',
  });
}

/** Dropping the slot moves each later chunk up one message, which keeps the reply in order. */
function replaceMessage(turn: Turn, call: CallOf<'edit'>, outcome: CallFailure): void {
  forgetMessage(turn, call.messageId);
  if (outcome.failure === 'locked') {
    turn.reply.stale = [...turn.reply.stale, { id: call.messageId, replaced: false }];
  }
  decide(turn, {
    kind: 'replace',
    why: `Message ${call.chunk + 1} cannot be edited (${outcome.description}), so the reply goes on, in order, in a new message.`,
    chunk: call.chunk,
  });
}

function loseChunk(turn: Turn, call: CallOf<'send' | 'edit'>, outcome: CallFailure): void {
  const lost = `The ${call.kind} was refused (${outcome.description}).`;
  updateSlot(turn, call.chunk, { lost });
  if (call.kind === 'send') settleSend(turn);
  decide(turn, {
    kind: 'give_up',
    why: `${lost} Trying again would not help, so message ${call.chunk + 1} is reported as not delivered and the rest goes on.`,
    chunk: call.chunk,
  });
}

function takeUnknownEdit(turn: Turn, call: CallOf<'edit'>, outcome: CallFailure): void {
  const until = turn.now + STRAY_EDIT_TIMEOUTS * turn.settings.call_timeout_ms;
  const earlier = turn.reply.slots[call.chunk]?.strayEdit;
  // Of two stray edits, the earlier is the one that could undo the finished text.
  const body = earlier && earlier.until > turn.now ? earlier.body : call.body;
  updateSlot(turn, call.chunk, { body: undefined, strayEdit: { body, until } });
  noteFailure(turn, call, outcome, "The message's content is now unknown.");
}

function takeUnknownSend(turn: Turn, { chunk }: Attempt, call: CallOf<'send'>): void {
  const { settings, platform } = turn;
  // A placeholder holds no answer text, so sending it again cannot double any.
  const holdsAnswer = chunk !== undefined && chunk.source.end > chunk.source.start;
  const isSkipped = settings.on_unknown_send === 'skip' && holdsAnswer;
  if (isSkipped) {
    const lost =
      'Its send got no response, and on_unknown_send is skip: it may or may not be in the chat.';
    updateSlot(turn, call.chunk, { lost });
    settleSend(turn);
  }
  const resend = platform.dropsRepeatedSends
    ? 'its nonce makes that safe'
    : 'that risks a duplicate';
  const policy = isSkipped
    ? 'It is not sent again; that risks a gap'
    : `It is sent again; ${resend}`;
  decide(turn, {
    kind: 'unknown_send',
    why: `The send of message ${call.chunk + 1} got no response, so it may or may not be in the chat. ${policy} (on_unknown_send: ${settings.on_unknown_send}).`,
    setting: 'on_unknown_send',
    chunk: call.chunk,
  });
}

const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 10_000;
/** Flood waits do not count toward the deadline, so an endless run of 429s needs its own limit. */
const LONGEST_RUN_OF_FLOODS_MS = 3_600_000;

/**
 * Counts a failed call and sets the time of the next try. Previews are retried without end; the
 * finished text until its deadline.
 */
function countFailure(turn: Turn, calledAt: number, { backOff }: { backOff: boolean }): void {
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
  } else if (reply.ending && floodedMs > LONGEST_RUN_OF_FLOODS_MS) {
    finish(turn, { why: `Every call for ${formatDuration(floodedMs)} was answered with 429.` });
  }
}
