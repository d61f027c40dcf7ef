import type { MessageState } from '../../sim/trace/chat-at.ts';
import type { Trace } from '../../sim/trace/trace.ts';

export type Row = { key: string; at: number } & (
  | { kind: 'prompt'; reply: number; text: string }
  | { kind: 'gap'; realMs: number }
  | { kind: 'message'; message: MessageState }
);

/** What has appeared in the chat by `time`, oldest first. */
export function chatRows(trace: Trace, messages: readonly MessageState[], time: number): Row[] {
  const gaps = trace.origin.shortenedGaps.map(({ end, realMs }): Row => ({
    kind: 'gap',
    key: `gap ${end}`,
    at: end,
    realMs,
  }));
  const prompts = trace.replies.flatMap(({ prompt: text, startAt: at }, reply): Row[] =>
    text ? [{ kind: 'prompt', key: `prompt ${reply}`, at, reply, text }] : [],
  );
  const sent = messages.map((message): Row => ({
    kind: 'message',
    key: `message ${message.id}`,
    at: message.sentAt,
    message,
  }));
  return [...gaps, ...prompts, ...sent].filter(({ at }) => at <= time).sort((a, b) => a.at - b.at);
}

/** A row's frame takes about as much room, and time to draw, as this many characters. */
const FRAME_SIZE = 300;

export function sizeOfText(text: string): number {
  return FRAME_SIZE + text.length;
}

export function sizeOfRow(row: Row): number {
  if (row.kind === 'gap') return FRAME_SIZE;
  return sizeOfText(row.kind === 'prompt' ? row.text : row.message.content.text);
}

const MINUTE_MS = 60_000;
const NOON_MS = 12 * 60 * MINUTE_MS;

/** The time beside a message. A trace has no date, so each starts at noon. */
export function clockTime({ origin }: Pick<Trace, 'origin'>, at: number): string {
  const skippedMs = origin.shortenedGaps
    .filter(({ end }) => end <= at)
    .reduce((sum, { start, end, realMs }) => sum + realMs - (end - start), 0);
  return new Date(NOON_MS + at + skippedMs).toISOString().slice(11, 16);
}
