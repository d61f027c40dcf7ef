import type { RecordedReply, Recording } from '../../core/recording/recording.ts';
import { IDLE_MS } from '../timing/arrange.ts';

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
