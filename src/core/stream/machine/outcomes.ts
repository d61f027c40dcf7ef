/** What the machine does when a call has succeeded or failed. */

import { detach } from '../../text.ts';
import { isFleeting } from '../transport.ts';
import type {
  ButtonSet,
  Call,
  CallFailure,
  CallOutcome,
  Failure,
  MessageId,
} from '../transport.ts';
import { countCall, lengthInChat } from './adaptive.ts';
import { countFailure, waitForClient, waitOutFlood } from './floods.ts';
import { finish, isDrafting, reconcile } from './plan.ts';
import {
  decide,
  emit,
  forgetMessage,
  settleSend,
  updateSlot,
  warn,
  warnOfLeftMessage,
} from './state.ts';
import type { Attempt, Turn } from './state.ts';

export function takeOutcome(turn: Turn, outcome: CallOutcome): void {
  const { reply, chat, now } = turn;
  const { inFlight } = reply;
  if (!inFlight) return;
  const { call } = inFlight;
  reply.inFlight = undefined;
  chat.busy = false;
  if (!outcome.ok && outcome.failure === 'held') return waitForClient(turn, call.kind, outcome);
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
  const index = indexOf(call);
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

/** A draft stands for the first message. */
function indexOf(call: CallOf<'send' | 'edit' | 'draft'>): number {
  return call.kind === 'draft' ? 0 : call.chunk;
}

/** After a 429 on drafts that is longer than this, edits show the text sooner. */
const LONGEST_DRAFT_PAUSE_MS = 30_000;
const GATEWAY_TIMEOUT = 504;
/** A guess: an unanswered edit may still land for this many more timeouts. */
const STRAY_EDIT_TIMEOUTS = 2;

/**
 * The first case that fits decides. A failure that has a cure, such as a wait, plain text or a new
 * message, gets that cure. Any other is tried again after a back-off, unless the finished text was
 * refused for good.
 */
function takeFailure(turn: Turn, attempt: Attempt, outcome: CallFailure): void {
  const { call, chunk } = attempt;
  const { failure } = outcome;
  const { reply } = turn;
  const isRetryable = failure === 'transient' || failure === 'unknown';

  if (failure === 'flood') {
    waitOutFlood(turn, attempt, outcome);
    const hidesDraft = (outcome.retryAfterMs ?? 0) > LONGEST_DRAFT_PAUSE_MS;
    if (isFleeting(call.kind) && hidesDraft && isDrafting(turn)) fallBackToRollover(turn, outcome);
    return;
  }
  if (failure === 'moved') return followMove(turn, outcome);
  // Some chats take messages but no typing action, so a reply's first message is always tried.
  const isFirstTyping = call.kind === 'typing' && reply.slots.length === 0;
  if (failure === 'unreachable' && call.kind !== 'delete' && !isFirstTyping) {
    return leaveChat(turn, call, outcome);
  }
  if (call.kind === 'typing') {
    reply.isTypingRefused = !isRetryable;
    return noteFailure(turn, call, outcome, 'The reply goes on without it.');
  }
  if (failure === 'bad_reply') return dropReply(turn, outcome);
  // Not every refusal of a keyboard says so, and the finished text is worth one try without it.
  const mayBeButtons = failure === 'bad_buttons' || (failure === 'refused' && reply.ending);
  if (mayBeButtons && 'body' in call && call.body.buttons) {
    return dropButtons(turn, call.body.buttons, outcome);
  }
  if (call.kind === 'delete' && !isRetryable) {
    noteFailure(turn, call, outcome, 'The message has to stay.');
    warnOfLeftMessage(turn, call.messageId, outcome.description);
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
  if ('chunk' in call && !isRetryable && reply.ending) return loseChunk(turn, call, outcome);

  if (call.kind === 'send' && failure === 'unknown') takeUnknownSend(turn, attempt, call, outcome);
  else if (call.kind === 'edit' && failure === 'unknown') takeUnknownEdit(turn, call, outcome);
  else noteFailure(turn, call, outcome, 'The next try carries all the text so far.');

  // A platform that drops repeats must get the same send again.
  const isUnsettled = call.kind === 'send' && isRetryable && !reply.slots[call.chunk];
  reply.unsettledSend = isUnsettled && turn.platform.dropsRepeatedSends ? attempt : undefined;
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

/** Nothing more can reach the chat, so the reply ends without waiting for its source. */
function leaveChat(turn: Turn, call: Call, { description }: CallFailure): void {
  const why = `The bot cannot write in this chat: the ${call.kind} was refused (${description}).`;
  turn.reply.ending ??= { kind: 'error', at: turn.now, error: why };
  warn(turn, { kind: 'chat_unreachable', why });
  finish(turn, { why });
}

/** The old chat's messages can no longer be changed, so the new chat gets the whole reply. */
function followMove(turn: Turn, { movedTo }: CallFailure): void {
  const { reply } = turn;
  const why = `The group has become a supergroup with a new id, so the whole reply goes there.`;
  reply.slots = [];
  reply.stale = [];
  reply.firstDirtyChunk = 0;
  warn(turn, { kind: 'chat_migrated', why, chatId: movedTo });
  decide(turn, { kind: 'migrate', why });
}

function dropReply(turn: Turn, { description }: CallFailure): void {
  const why = `The message was refused as a reply to replyTo (${description}), so it goes as an ordinary message.`;
  warn(turn, { kind: 'reply_dropped', why });
  decide(turn, { kind: 'drop_extra', why, chunk: 0 });
}

function dropButtons(turn: Turn, buttons: ButtonSet, { description }: CallFailure): void {
  const { reply } = turn;
  const name = buttons === 'streaming' ? 'Stop button' : 'keyboard';
  const why = `The message was refused with its ${name} (${description}), so it goes without.`;
  reply.refusedButtons = [...reply.refusedButtons, buttons];
  if (reply.unsettledSend?.call.kind === 'send') {
    const { call } = reply.unsettledSend;
    const body = { ...call.body, buttons: undefined };
    reply.unsettledSend = { ...reply.unsettledSend, call: { ...call, body } };
  }
  warn(turn, { kind: 'keyboard_dropped', why });
  decide(turn, { kind: 'drop_extra', why });
}

/** The new plan is reconciled like any other, so the messages that stand are edited to match it. */
function changeDialect(
  turn: Turn,
  call: CallOf<'send' | 'edit' | 'draft'>,
  outcome: CallFailure,
): void {
  const { reply, platform, settings } = turn;
  reply.fellBack = true;
  // A message that was given up would now stand for other text, and leave a gap there.
  reply.slots = reply.slots.flatMap((slot) =>
    slot.id === undefined ? [] : { ...slot, lost: undefined },
  );
  reply.plan = undefined;
  reply.unsettledSend = undefined;
  decide(turn, {
    kind: 'format_fallback',
    why: `The ${call.body.dialect} ${call.kind} was refused (${outcome.description}), so the whole reply goes on as ${platform.dialect.name}, cut again at chunk_size (${settings.chunk_size}).`,
    setting: 'format',
    chunk: indexOf(call),
  });
}

function fallBackToPlain(
  turn: Turn,
  call: CallOf<'send' | 'edit' | 'draft'>,
  payload: string,
  outcome: CallFailure,
): void {
  const chunk = indexOf(call);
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
  // A server that has answered with an error is done with the edit.
  const mayStillLand = outcome.status === 0 || outcome.status === GATEWAY_TIMEOUT;
  const strayEdit = mayStillLand ? { body, until } : earlier;
  updateSlot(turn, call.chunk, { body: undefined, strayEdit });
  noteFailure(turn, call, outcome, "The message's content is now unknown.");
}

function takeUnknownSend(
  turn: Turn,
  { chunk }: Attempt,
  call: CallOf<'send'>,
  { status, description }: CallFailure,
): void {
  const { settings, platform } = turn;
  // A placeholder holds no answer text, so sending it again cannot double any.
  const holdsAnswer = chunk !== undefined && chunk.source.end > chunk.source.start;
  const isSafeRetry = platform.dropsRepeatedSends && status > 0;
  const isSkipped = settings.on_unknown_send === 'skip' && holdsAnswer && !isSafeRetry;
  const failed = status === 0 ? 'got no response' : `met a server error (${description})`;
  if (isSkipped) {
    const lost = `Its send ${failed}, and on_unknown_send is skip: it may or may not be in the chat.`;
    updateSlot(turn, call.chunk, { lost });
    settleSend(turn);
  } else if (!platform.dropsRepeatedSends) {
    const what = holdsAnswer ? `message ${call.chunk + 1}` : 'the placeholder';
    const why = `The send of ${what} ${failed} and was made again, so the chat may have it twice.`;
    warn(turn, { kind: 'may_be_doubled', why });
  }
  const resend = platform.dropsRepeatedSends
    ? 'its nonce makes that safe'
    : 'that risks a duplicate';
  const policy = isSkipped
    ? 'It is not sent again; that risks a gap'
    : `It is sent again; ${resend}`;
  decide(turn, {
    kind: 'unknown_send',
    why: `The send of message ${call.chunk + 1} ${failed}, so it may or may not be in the chat. ${policy} (on_unknown_send: ${settings.on_unknown_send}).`,
    setting: 'on_unknown_send',
    chunk: call.chunk,
  });
}
