import { countWhile } from '../markup/scan.ts';
import { messageHistoriesOf, type MessageHistory, type MessageState } from './history.ts';
import type { ChatChange, MessageContent, RunLog } from './trace.ts';

export type { MessageState };

export interface DraftState {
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
  /** Each with the sends, which clear them. */
  typing: ChatChange[];
  drafts: ChatChange[];
}

const indexes = new WeakMap<Pick<RunLog, 'changes'>, ChatIndex>();

function indexOf(trace: Pick<RunLog, 'changes'>): ChatIndex {
  const { changes } = trace;
  const index = indexes.get(trace) ?? {
    messages: messageHistoriesOf(changes),
    typing: changes.filter(({ kind }) => kind === 'typing' || kind === 'send'),
    drafts: changes.filter(({ kind }) => kind === 'draft' || kind === 'send'),
  };
  indexes.set(trace, index);
  return index;
}

function latest<Item extends { at: number }>(items: Item[], time: number): Item | undefined {
  return items[countWhile(items, (item) => item.at <= time) - 1];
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
