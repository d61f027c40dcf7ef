import { detach } from '../../detach.ts';
import type { Call, CallOutcome, Failure, MessageId } from '../transport.ts';
import { takeFailure } from './failures.ts';
import { reconcile } from './reconcile.ts';
import { forgetMessage, settleSend, updateSlot } from './slots.ts';
import type { Attempt } from './state.ts';
import { emit, type Turn } from './turn.ts';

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
  if (outcome.ok) confirm(turn, inFlight, outcome.messageId);
  else if (isAlreadySo(call, outcome.failure)) confirm(turn, inFlight);
  else takeFailure(turn, inFlight, outcome);

  reconcile(turn);
}

function isAlreadySo({ kind }: Call, failure: Failure): boolean {
  return failure === 'not_modified' || (kind === 'delete' && failure === 'gone');
}

function confirm(turn: Turn, { call, chunk, content, at }: Attempt, sentId?: MessageId): void {
  const { reply } = turn;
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
  const confirmed = { start, text: detach(content.slice(start, end)) };
  const stray = reply.slots[index]?.strayEdit;
  const strayEdit = stray && at < stray.until ? stray : undefined;
  updateSlot(turn, index, { id, body: call.body, confirmed, strayEdit });
  if (call.kind === 'send') {
    settleSend(turn);
    const replaced = reply.slots.length >= (reply.plan?.chunks.length ?? 0);
    reply.stale = reply.stale.map((message) => ({ ...message, replaced }));
  }
}
