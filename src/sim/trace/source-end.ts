import type { PlayedReply } from './trace.ts';

/** When the reply's last text came. Undefined while an open run may still bring more. */
export function sourceEndOf(reply: PlayedReply, openUntil: number | undefined): number | undefined {
  const last = reply.arrivals.at(-1);
  const hasEnded =
    openUntil === undefined ||
    (reply.doneAt ?? reply.abortedAt) !== undefined ||
    last?.phase === 'final' ||
    last?.phase === 'error';
  return hasEnded ? (last?.at ?? reply.startAt) : undefined;
}
