import type { Clock } from '../clock.ts';
import { SLOWDOWN_MS } from './machine/pace.ts';
import { SharedChat } from './shared-chat.ts';

export type ChatRegistry = (key: string) => SharedChat;

/** Gives every reply to one chat the same `SharedChat`, and forgets chats that have long been quiet. */
export function createChatRegistry(clock: Clock): ChatRegistry {
  const chats = new Map<string, SharedChat>();
  let sweptAt = clock.now();

  function sweep(): void {
    sweptAt = clock.now();
    for (const [key, chat] of chats) {
      const { lastCallAt, flood } = chat.budget;
      const quietSince = Math.max(flood?.until ?? -Infinity, ...Object.values(lastCallAt));
      if (chat.isEmpty && sweptAt > quietSince + SLOWDOWN_MS) chats.delete(key);
    }
  }

  return (key) => {
    if (clock.now() > sweptAt + SLOWDOWN_MS) sweep();
    const chat = chats.get(key) ?? new SharedChat(clock);
    chats.set(key, chat);
    return chat;
  };
}
