import { create } from 'zustand';
import type { MessageId } from '../../core/stream/transport.ts';
import type { ChatAddress, WatchUpdate } from '../../sim/world/watch-protocol.ts';

interface BotsState extends Omit<WatchUpdate, 'watched'> {
  /** A bot has been seen on the mocks. */
  hasBot: boolean;
  /** The chat on show. It may not exist yet. */
  watching?: ChatAddress;
  /** Why nothing more will come. */
  ending?: string;
  /** Presses a button in the chat on show. A saved replay has no server, and so lacks this. */
  press?: (label: string, messageId?: MessageId) => void;
}

/** The key of a watched bot's run. */
export const RUN_KEY = 'bot';

export const useBots = create<BotsState>(() => ({
  hasBot: false,
  chats: [],
  usualChats: [],
  connected: [],
  problems: [],
  unsimulated: [],
}));
