import { cached } from '../../core/cached.ts';
import { partitionPoint } from '../../core/range.ts';
import { messageHistoriesOf, type MessageHistory, type MessageState } from './history.ts';
import type { ChatChange, MessageContent, RunLog } from './trace.ts';

export type { MessageState };

interface DraftState {
  reply: number;
  content: MessageContent;
  /** When it expires, unless something replaces it first. */
  until: number;
}

/** The chat as a reader saw it. A message or draft that has not changed is the same object. */
export interface ChatState {
  messages: MessageState[];
  typing: boolean;
  draft?: DraftState;
}

interface ChatIndex {
  messages: MessageHistory[];
  /** The typing statuses and the drafts, each listed with the sends, since a send clears them. */
  typing: ChatChange[];
  drafts: ChatChange[];
}

const indexOf = cached(({ changes }: Pick<RunLog, 'changes'>): ChatIndex => ({
  messages: messageHistoriesOf(changes),
  typing: changes.filter(({ kind }) => kind === 'typing' || kind === 'send'),
  drafts: changes.filter(({ kind }) => kind === 'draft' || kind === 'send'),
}));

function latest<Item extends { at: number }>(items: Item[], time: number): Item | undefined {
  return items[partitionPoint(items, (item) => item.at <= time) - 1];
}

export function chatAt(trace: Pick<RunLog, 'changes'>, time: number): ChatState {
  const index = indexOf(trace);
  const typing = latest(index.typing, time);
  const draft = latest(index.drafts, time);
  return {
    messages: index.messages
      .map((history) => latest(history, time)?.state)
      .filter((state) => state !== undefined),
    typing: typing?.kind === 'typing' && time < typing.until,
    ...(draft?.kind === 'draft' && time < draft.until && { draft }),
  };
}
