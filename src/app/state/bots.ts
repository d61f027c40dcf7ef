import { create } from 'zustand';
import type { ChatAddress, WatchUpdate } from '../../sim/world/watch-protocol.ts';

interface BotsState extends Omit<WatchUpdate, 'watched'> {
  /** A bot has been seen on the mocks. */
  hasBot: boolean;
  /** The chat on show. It may not exist yet. */
  watching?: ChatAddress;
  /** Why nothing more will come. */
  ending?: string;
}

export const useBots = create<BotsState>(() => ({
  hasBot: false,
  chats: [],
  usualChats: [],
  connected: [],
  problems: [],
  unsimulated: [],
}));
