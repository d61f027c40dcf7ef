import type { Chunk } from '../../chunk/chunk.ts';
import type { MessageBody } from '../transport.ts';
import type { Change, Plan, Slot } from './state.ts';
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

/** Takes a new plan. Chunks that are the same objects as before need not be compared again. */
export function adoptPlan(turn: Turn, plan: Plan): void {
  const { reply } = turn;
  const before = reply.plan?.chunks ?? [];
  const most = Math.min(reply.agreed, plan.chunks.length - 1);
  let agreed = 0;
  while (agreed < most && before[agreed] === plan.chunks[agreed]) agreed++;
  reply.agreed = agreed;
  reply.plan = plan;
  reconcile(turn);
}

/**
 * Finds the next call that brings the confirmed messages nearer to the plan: it edits those that
 * differ, in order, sends the missing, and deletes any surplus last.
 */
export function reconcile(turn: Turn): void {
  const { plan, unsettledSend, stale } = turn.reply;
  const replaced = stale.find((message) => message.replaced);
  const next = isDrafting(turn) ? nextDraft : nextWrite;
  turn.reply.due = plan && (unsettledSend ?? deletionOf(replaced) ?? next(turn, plan));
}

function nextDraft(turn: Turn, { chunks: [chunk] }: Plan): Change | undefined {
  const body = chunk && bodyOf(turn, chunk, 0);
  if (!body || isSameBody(turn.reply.draft?.body, body)) return undefined;
  return { call: { kind: 'draft', body }, chunk };
}

function nextWrite(turn: Turn, plan: Plan): Change | undefined {
  const { reply } = turn;
  for (let index = reply.agreed, chunk; (chunk = plan.chunks[index]); index++) {
    reply.agreed = index;
    const body = bodyOf(turn, chunk, index);
    const slot = reply.slots[index];
    if (!slot)
      return { call: { kind: 'send', body, chunk: index, key: reply.settledSends }, chunk };
    if (slot.id !== undefined && !slot.lost && !isSameBody(slot.body, body)) {
      return { call: { kind: 'edit', messageId: slot.id, body, chunk: index }, chunk };
    }
  }
  return nextSurplus(turn, plan);
}

function nextSurplus({ reply: { slots, stale } }: Turn, { chunks }: Plan): Change | undefined {
  const surplus = [...stale, ...slots.slice(chunks.length)].findLast(({ id }) => id !== undefined);
  // Where text was lost, an outdated message may be its only copy.
  const isKept = surplus && slots.slice(0, chunks.length).some((slot) => slot.lost);
  return isKept ? undefined : deletionOf(surplus);
}

function deletionOf({ id }: Pick<Slot, 'id'> = {}): Change | undefined {
  return id === undefined ? undefined : { call: { kind: 'delete', messageId: id } };
}
