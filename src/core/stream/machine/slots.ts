import type { MessageId } from '../transport.ts';
import type { Slot } from './state.ts';
import type { Turn } from './turn.ts';

export function updateSlot({ reply }: Turn, index: number, change: Partial<Slot>): void {
  reply.slots = reply.slots.toSpliced(index, 1, { ...reply.slots[index], ...change });
  reply.agreed = Math.min(reply.agreed, index);
}

export function forgetMessage({ reply }: Turn, id: MessageId): void {
  reply.slots = reply.slots.filter((slot) => slot.id !== id);
  reply.stale = reply.stale.filter((message) => message.id !== id);
  reply.agreed = 0;
}

/** The send's outcome is known, or no longer sought: the next send is a new one. */
export function settleSend({ reply, now }: Turn): void {
  reply.unsettledSend = undefined;
  reply.settledSends += 1;
  reply.lastSendAt = now;
}
