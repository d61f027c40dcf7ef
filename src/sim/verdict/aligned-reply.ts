import type { Range } from '../../core/range.ts';
import { answerOf, snapshotAfter, type Snapshot } from '../../core/recording/snapshot.ts';
import { maskToolActivity } from '../../core/secrets/tool-activity.ts';
import type { MessageState, ReplyHistory } from '../trace/history.ts';
import type { Finding } from '../trace/trace.ts';
import { alignChat, pageAt, type Alignment, type Page } from './alignment.ts';
import { closingNoteIn, QuoteFinder, truncationNoteIn } from './decorations.ts';
import { readMarkdown } from './markdown.ts';
import { withRichBlocks } from './rich-source.ts';
import { foreignPartsOf } from './shown.ts';
import { Source } from './source.ts';

/** A message left in the chat. */
export interface MessagePage extends Page {
  message: MessageState;
  quotesThinking: boolean;
}

/** A reply's messages, aligned with its source. */
export interface AlignedReply extends ReplyHistory, Alignment {
  snapshot: Snapshot;
  quotes: QuoteFinder;
  pages: MessagePage[];
  /** Announced in the chat: the message that says so, and the offsets that it leaves out. */
  truncation: { message: MessageState; omitted: number; source: Range } | undefined;
}

function truncationOf(
  messages: readonly MessageState[],
  content: string,
): AlignedReply['truncation'] {
  const message = messages.findLast(({ content: { text } }) => truncationNoteIn(text));
  const note = message && truncationNoteIn(message.content.text);
  if (!note || content.includes(message.content.text.slice(note.start, note.end))) return undefined;
  const { omitted } = note;
  let start = content.length;
  for (let left = omitted; left > 0 && start > 0; left--) {
    start -= (content.codePointAt(start - 2) ?? 0) > 0xffff ? 2 : 1;
  }
  return { message, omitted, source: { start, end: content.length } };
}

export function alignReply(history: ReplyHistory): AlignedReply {
  const { messages, arrivals } = history;
  const snapshot = snapshotAfter(arrivals);
  const last = arrivals.at(-1);
  const isUnfinished = last?.phase !== 'final' || last.cutoff !== undefined;
  const truncation = truncationOf(messages, snapshot.content);
  // No reader is owed a secret that a tool came across, and no finding should quote one.
  const masked = maskToolActivity({ ...snapshot, partial: isUnfinished });
  const expected = readMarkdown(masked, snapshot.toolRanges, isUnfinished);
  const quotes = new QuoteFinder({ ...snapshot, prompt: history.reply.prompt });

  const mayEndInNote = isUnfinished || answerOf(snapshot).trim() === '';
  const contents = withRichBlocks(
    expected,
    messages.map(({ content }) => content),
  );
  const shown = messages.map((message, index) => {
    const content = contents[index] ?? message.content;
    const likely = quotes.likelyIn(content);
    const note = mayEndInNote && message === messages.at(-1) ? closingNoteIn(content.text) : [];
    return {
      message,
      content,
      foreign: foreignPartsOf(content, quotes, message === truncation?.message),
      doubtful: [...likely, ...note],
      quotesThinking: likely.length > 0 || !!quotes.labelledIn(content),
    };
  });
  const alignment = alignChat(new Source(expected, truncation?.source.start), shown);
  return { ...history, ...alignment, snapshot, quotes, truncation };
}

/** Where and when a message came to hold what is at these offsets of its text. */
export function inMessage(
  { id: messageId, sentAt, editedAt, call, content }: MessageState,
  range: Range = { start: 0, end: content.text.length },
): Pick<Finding<unknown>, 'at' | 'call' | 'shown'> {
  return { at: editedAt ?? sentAt, call, shown: { messageId, start: range.start, end: range.end } };
}

/** The same for offsets of the shown text, as far as the first message that they touch. */
export function inChat(aligned: AlignedReply, { start, end }: Range): ReturnType<typeof inMessage> {
  const page = pageAt(aligned.pages, start);
  if (!page) return { at: aligned.settledAt };
  const inPage = (offset: number): number => Math.min(offset, page.end - 1) - page.start;
  return inMessage(page.message, { start: inPage(start), end: inPage(end) });
}
