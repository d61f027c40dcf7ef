import type { Cancel, Clock } from '../clock.ts';
import { UNUSED_BUDGET, type ChatBudget } from './machine/state.ts';
import { SLOWDOWN_MS } from './machine/pace.ts';
import { SharedBot } from './shared-bot.ts';

export interface ChatMember {
  isFinalizing(): boolean;
  wake(): void;
}

/** The replies to one chat: they share its budget and its flood wait, and take turns to call. */
export class SharedChat {
  budget: ChatBudget = UNUSED_BUDGET;
  readonly bot: SharedBot;
  /** The member that called longest ago comes first. */
  readonly #members = new Set<ChatMember>();
  readonly #clock: Clock;
  #timer: { at: number; cancel: Cancel } | undefined;

  constructor(clock: Clock, bot = new SharedBot(clock)) {
    this.bot = bot;
    this.#clock = clock;
  }

  get isEmpty(): boolean {
    return this.#members.size === 0;
  }

  /** Joins the queue at its end, or moves there. */
  queue(member: ChatMember): void {
    this.#members.delete(member);
    this.#members.add(member);
  }

  leave(member: ChatMember): void {
    this.#members.delete(member);
    if (this.isEmpty) this.#clearTimer();
  }

  /** Only the earliest time is kept: a member that is woken too soon asks again. */
  wakeAt(at: number): void {
    if (this.#timer && this.#timer.at <= at) return;
    this.#clearTimer();
    this.#timer = { at, cancel: this.#clock.at(at, () => this.wakeAll()) };
  }

  /** Finished replies go first, so that previews never crowd out a last edit. */
  wakeAll(): void {
    this.#clearTimer();
    const inTurn = [...this.#members].sort(
      (a, b) => Number(b.isFinalizing()) - Number(a.isFinalizing()),
    );
    for (const member of inTurn) member.wake();
  }

  #clearTimer(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
  }
}

export type ChatRegistry = (key: string) => SharedChat;

/** One bot's chats. It gives every reply to a chat the same `SharedChat`, and forgets chats that have long been quiet. */
export function createChatRegistry(clock: Clock): ChatRegistry {
  const chats = new Map<string, SharedChat>();
  const bot = new SharedBot(clock);
  let sweptAt = clock.now();

  function sweep(): void {
    sweptAt = clock.now();
    for (const [key, chat] of chats) {
      const { lastCallAt, flood, fleetingFloodUntil, learned } = chat.budget;
      const ends = [flood?.until, fleetingFloodUntil, learned?.until, ...Object.values(lastCallAt)];
      const quietSince = Math.max(...ends.map((end) => end ?? -Infinity));
      if (chat.isEmpty && sweptAt > quietSince + SLOWDOWN_MS) chats.delete(key);
    }
  }

  return (key) => {
    if (clock.now() > sweptAt + SLOWDOWN_MS) sweep();
    const chat = chats.get(key) ?? new SharedChat(clock, bot);
    chats.set(key, chat);
    return chat;
  };
}
