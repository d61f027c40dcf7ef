import type { Chunk } from '../chunk/chunk.ts';
import type { Change, Plan } from './state.ts';
import type { MessageBody } from './transport.ts';
import type { Turn } from './turn.ts';
import { isDrafting } from './views.ts';

export function isSameBody(a: MessageBody | undefined, b: MessageBody): boolean {
  return a?.payload === b.payload && a.plain === b.plain && a.buttons === b.buttons;
}

export function bodyOf({ reply, buttonSets }: Turn, chunk: Chunk, index: number): MessageBody {
  const refusal = reply.refused[index];
  const plain = refusal !== undefined && (!refusal.answered || refusal.payload === chunk.payload);
  const payload = plain ? chunk.toPlainText() : chunk.payload;
  const buttons = reply.ending ? 'finished' : 'streaming';
  const isLast = chunk === reply.plan?.chunks.at(-1);
  return isLast && buttonSets.includes(buttons) ? { payload, plain, buttons } : { payload, plain };
}

/**
 * The next call that brings the confirmed messages nearer to the plan: it edits those that differ,
 * in order, sends the missing, and deletes any surplus last.
 */
export function nextChange(turn: Turn, plan: Plan): Change | undefined {
  const { slots, stale, unsettledSend, settledSends, draft } = turn.reply;
  if (unsettledSend) return unsettledSend;

  const replaced = stale.find((message) => message.replaced);
  if (replaced) return { call: { kind: 'delete', messageId: replaced.id } };

  for (const [index, chunk] of plan.chunks.entries()) {
    const body = bodyOf(turn, chunk, index);
    const slot = slots[index];
    if (isDrafting(turn)) {
      return isSameBody(draft?.body, body) ? undefined : { call: { kind: 'draft', body }, chunk };
    }
    if (!slot) return { call: { kind: 'send', body, chunk: index, key: settledSends }, chunk };
    if (slot.id !== undefined && !slot.lost && !isSameBody(slot.body, body)) {
      return { call: { kind: 'edit', messageId: slot.id, body, chunk: index }, chunk };
    }
  }

  // Where text was lost, an outdated message may be its only copy.
  if (slots.slice(0, plan.chunks.length).some((slot) => slot.lost)) return undefined;
  const surplus = [...stale, ...slots.slice(plan.chunks.length)];
  const messageId = surplus.findLast(({ id }) => id !== undefined)?.id;
  return messageId === undefined ? undefined : { call: { kind: 'delete', messageId } };
}
