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
  /** Also counts a reply that is between two parts, and so has no member in the queue. */
  openReplies = 0;
  readonly bot: SharedBot;
  /** The member that called longest ago comes first. */
  readonly #members = new Set<ChatMember>();
  readonly #clock: Clock;
  #timer: { at: number; cancel: Cancel } | undefined;

  constructor(clock: Clock, bot = new SharedBot(clock)) {
    this.bot = bot;
    this.#clock = clock;
  }

  /** Whether nothing that it remembers can hold a call up any more. */
  get isForgettable(): boolean {
    if (this.openReplies > 0 || this.#members.size > 0) return false;
    const { lastCallAt, exhaustedUntil, flood, fleetingFloodUntil, learned } = this.budget;
    const times = [
      ...Object.values(lastCallAt),
      ...Object.values(exhaustedUntil),
      flood?.until,
      fleetingFloodUntil,
      learned?.until,
    ];
    return times.every((time = -Infinity) => time + SLOWDOWN_MS < this.#clock.now());
  }

  /** Joins the queue at its end, or moves there. */
  queue(member: ChatMember): void {
    this.#members.delete(member);
    this.#members.add(member);
  }

  leave(member: ChatMember): void {
    this.#members.delete(member);
    if (this.#members.size === 0) this.#clearTimer();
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

  return (key) => {
    if (clock.now() > sweptAt + SLOWDOWN_MS) {
      sweptAt = clock.now();
      for (const [known, chat] of chats) if (chat.isForgettable) chats.delete(known);
    }
    const chat = chats.get(key) ?? new SharedChat(clock, bot);
    chats.set(key, chat);
    return chat;
  };
}
