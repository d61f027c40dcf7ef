import type { Range } from '../../core/range.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import type { MessageState } from '../../sim/trace/chat-at.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { TextMark } from './text/marked-text.tsx';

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

function sizeOfText(text: string): number {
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

/** Up to this size a chat is drawn whole at its end, so the browser's search finds all of it. */
const WHOLE_CHAT_SIZE = 60_000;
/** More than fills a tall pane, yet is drawn anew within a frame. */
const REACH = 6000;

/**
 * How much of a run's chat is drawn on either side of the row in view. Before the end the chat
 * changes with each frame, and each row that is drawn makes that frame slower.
 */
export function reachOf({ messages, replies }: Trace, isAtEnd: boolean): number {
  if (!isAtEnd) return REACH;
  const texts = [...messages.map(({ text }) => text), ...replies.map(({ prompt }) => prompt)];
  const size = texts.reduce((sum, text) => sum + sizeOfText(text), 0);
  return size <= WHOLE_CHAT_SIZE ? Infinity : REACH;
}

/** The rows to draw: the one at `centre`, and on each side enough to cover `reach`. */
export function windowAround<Item>(
  rows: readonly Item[],
  centre: number,
  reach: number,
  sizeOf: (row: Item) => number,
): Range {
  function countFrom(step: 1 | -1): number {
    let count = 0;
    for (let size = 0; size < reach; count += 1) {
      const row = rows[centre + step * (count + 1)];
      if (row === undefined) break;
      size += sizeOf(row);
    }
    return count;
  }
  if (rows.length === 0) return { start: 0, end: 0 };
  return { start: centre - countFrom(-1), end: centre + 1 + countFrom(1) };
}

interface FlaggedText {
  /** The message's last text. The marks fit no earlier one. */
  text: string;
  marks: TextMark[];
}

/** The words that the verdict found doubled, out of place or left over, by message. */
export function flaggedText({ messages, verdict }: Trace): Map<MessageId, FlaggedText> {
  const flagged = new Map(
    messages.map(({ id, text }): [MessageId, FlaggedText] => [id, { text, marks: [] }]),
  );
  const places = verdict.problems.flatMap(({ shown, why }) => (shown ? [{ ...shown, why }] : []));
  for (const { messageId, start, end, why } of places.sort((a, b) => a.start - b.start)) {
    flagged.get(messageId)?.marks.push({ kind: 'flagged', start, end, title: why });
  }
  return flagged;
}
