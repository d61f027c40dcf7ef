import { PLATFORM_NAMES } from '../../platform.ts';
import { formatDuration } from '../../units.ts';
import type { Call, CallFailure } from '../transport.ts';
import { countFailure } from './outage.ts';
import { gapMs, slowdownOf, SLOWDOWN_MS } from './pace.ts';
import { forgetMessage, settleSend, updateSlot } from './slots.ts';
import type { Attempt } from './state.ts';
import { announce, decide, type Turn } from './turn.ts';

type CallOf<Kind> = Extract<Call, { kind: Kind }>;

/** For a 429 that names no wait, or a wait of nothing. */
const SHORTEST_FLOOD_WAIT_MS = 100;
/** A guess: an unanswered edit may still land for this many more timeouts. */
const STRAY_EDIT_TIMEOUTS = 2;

export function takeFailure(turn: Turn, attempt: Attempt, outcome: CallFailure): void {
  const { call, chunk } = attempt;
  const { failure } = outcome;
  const isPassing = failure === 'transient' || failure === 'unknown';

  if (failure === 'flood') return waitOutFlood(turn, attempt, outcome);
  if (call.kind === 'typing')
    return noteFailure(turn, call, outcome, 'The reply goes on without it.');
  if (call.kind === 'delete' && !isPassing) {
    noteFailure(turn, call, outcome, 'The message has to stay.');
    return forgetMessage(turn, call.messageId);
  }
  if (call.kind !== 'delete' && failure === 'bad_markup' && chunk && !call.body.plain) {
    return fallBackToPlain(turn, call, chunk.payload, outcome);
  }
  if (call.kind === 'draft' && !isPassing) return fallBackToRollover(turn, outcome);
  if (call.kind === 'edit' && (failure === 'locked' || failure === 'gone')) {
    return replaceMessage(turn, call, outcome);
  }
  if ('chunk' in call && !isPassing && turn.reply.ending) return loseChunk(turn, call, outcome);

  if (call.kind === 'send' && failure === 'unknown') takeUnknownSend(turn, attempt, call);
  else if (call.kind === 'edit' && failure === 'unknown') takeUnknownEdit(turn, call, outcome);
  else noteFailure(turn, call, outcome, 'The next try carries everything.');

  // Even a 5xx may have been carried out, and repeating a Discord send unchanged is always safe.
  const isUnsettled = call.kind === 'send' && isPassing && !turn.reply.slots[call.chunk];
  turn.reply.unsettledSend = isUnsettled && turn.platform === 'discord' ? attempt : undefined;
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
  const { chat, now, platform, settings } = turn;
  if (call.kind !== 'typing') countFailure(turn, at, { backOff: false });

  const waitMs = Math.max(retryAfterMs, SHORTEST_FLOOD_WAIT_MS);
  const until = now + waitMs;
  const gapBeforeMs = gapMs(turn);
  chat.slowdown = slowdownOf(turn) * 2;
  chat.flood = { from: now, until };
  chat.floodedMs += waitMs;

  announce(turn, { waitUntil: until });
  decide(turn, {
    kind: 'flood_wait',
    why: `${PLATFORM_NAMES[platform]} answered the ${call.kind} with 429, retry_after ${formatDuration(retryAfterMs)}. No call goes to this chat until then; the next one carries the newest text.`,
    setting: 'edit_rate_limit',
    until,
  });
  if (gapMs(turn) > gapBeforeMs) {
    decide(turn, {
      kind: 'slow_down',
      why: `edit_rate_limit ${settings.edit_rate_limit} drew a 429, so the gap between edits grows from ${formatDuration(gapBeforeMs)} to ${formatDuration(gapMs(turn))} until ${formatDuration(SLOWDOWN_MS)} pass without another.`,
      setting: 'edit_rate_limit',
    });
  }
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
  const resend = platform === 'discord' ? 'its nonce makes that safe' : 'that risks a duplicate';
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
