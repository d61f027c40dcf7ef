import type { Platform } from '../../core/platform.ts';
import type { Splice } from '../../core/recording/recording.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import type { ChatChange, RunLog, TraceCall } from '../trace/trace.ts';

// How a page watches someone's bot on the local server's mocks.

export const WATCH_PATH = '/streamscope/bots';

export interface ChatAddress {
  platform: Platform;
  id: string;
}

/** A growing log as its difference from what the page already has. */
export type LogPatch = Omit<RunLog, 'calls' | 'changes'> & {
  calls: Splice<TraceCall[]>;
  changes: Splice<ChatChange[]>;
};

export interface WatchUpdate {
  /** Every chat so far, oldest first. */
  chats: ChatAddress[];
  /** The chats in which a user can write before the bot has used any. */
  usualChats: ChatAddress[];
  /** The platforms on which a bot waits for the user's messages. */
  connected: Platform[];
  /** Why something that the user did has not reached the bot, in a sentence. */
  problems: { platform: Platform; why: string }[];
  /** What the bot asked for that is not simulated. */
  unsimulated: string[];
  /** Absent until the page watches a chat. */
  watched?: { chat: ChatAddress; log: LogPatch };
}

export type WatchRequest =
  | { type: 'watch'; chat: ChatAddress }
  | { type: 'say'; chat: ChatAddress; text: string }
  /** Without a `messageId`, the button is the one under the draft. */
  | { type: 'press'; chat: ChatAddress; messageId?: MessageId; label: string };
