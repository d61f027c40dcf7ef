import type { Clock } from '../clock.ts';
import { partitionPoint } from '../range.ts';
import { IDLE_BOT, RANKS, type BotBudget, type Rank } from './machine/state.ts';

interface BotMember {
  wakeAll(): void;
}

/**
 * The chats of one bot, which share `calls_per_second`. A chat that finds no room joins the queue
 * of its call's rank. Each free slot wakes the chat at the head of the first queue that has one, so
 * finished replies go before previews, and within a rank the chats go round in turn.
 */
export class SharedBot {
  readonly #clock: Clock;
  /** When each of the last second's calls was made. */
  readonly #calls: number[] = [];
  /** The waiting chats in the order of their coming, each with the time that it was told. */
  readonly #queues: Record<Rank, Map<BotMember, number>> = {
    final: new Map(),
    preview: new Map(),
    typing: new Map(),
  };
  /** The chat that is being woken to make one call, of this rank or a higher one. */
  #turn: { chat: BotMember; rank: Rank } | undefined;
  /** The `calls_per_second` of the reply that queued last. */
  #rate = 0;
  #floodUntil = -Infinity;
  #hasTimer = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** `rate` is the asking reply's `calls_per_second`. */
  budgetFor(chat: BotMember, rate: number): BotBudget {
    const now = this.#clock.now();
    if (this.#floodUntil > now) return { turnAt: {}, floodUntil: this.#floodUntil };
    if (rate === 0) return IDLE_BOT;
    const freeAt = Math.max(now, this.#freeAt(rate));
    if (freeAt === now && RANKS.every((rank) => this.#queues[rank].size === 0)) return IDLE_BOT;
    const turnAt: Partial<Record<Rank, number>> = {};
    const admitted = this.#turn?.chat === chat ? RANKS.indexOf(this.#turn.rank) : -1;
    let ahead = 0;
    for (const [order, rank] of RANKS.entries()) {
      const queue = this.#queues[rank];
      ahead += queue.size;
      if (order <= admitted || (ahead === 0 && freeAt === now)) continue;
      const told = queue.get(chat) ?? now;
      turnAt[rank] = told > now ? told : freeAt + (ahead * 1000) / rate;
    }
    return { turnAt };
  }

  /** A chat that is in the queue already keeps its place. */
  queue(chat: BotMember, rank: Rank, rate: number): void {
    this.#queues[rank].set(chat, this.budgetFor(chat, rate).turnAt[rank] ?? this.#clock.now());
    this.#rate = rate;
    this.#setTimer();
  }

  pauseUntil(time: number): void {
    this.#floodUntil = Math.max(this.#floodUntil, time);
  }

  spend(): void {
    const now = this.#clock.now();
    this.#turn = undefined;
    this.#calls.splice(
      0,
      partitionPoint(this.#calls, (at) => at <= now - 1000),
    );
    this.#calls.push(now);
  }

  /**
   * Half of a second's calls may go at once, so that a quiet bot never waits. The rest are spread
   * evenly, since the network can push two bursts into the same second of the platform's.
   */
  #freeAt(rate: number): number {
    const expiryOf = (nthNewest: number): number =>
      (this.#calls.at(-nthNewest) ?? -Infinity) + 1000;
    const spacedAt = (this.#calls.at(-1) ?? -Infinity) + 1000 / rate;
    return Math.max(expiryOf(rate), Math.min(spacedAt, expiryOf(Math.ceil(rate / 2))));
  }

  #setTimer(): void {
    if (this.#hasTimer) return;
    this.#hasTimer = true;
    this.#clock.at(this.#freeAt(this.#rate), () => this.#serve());
  }

  /** A chat that no longer has a call to make passes its turn on. */
  #serve(): void {
    let rank: Rank | undefined;
    while ((rank = RANKS.find((each) => this.#queues[each].size > 0))) {
      const [chat] = this.#queues[rank].keys();
      if (!chat || this.#freeAt(this.#rate) > this.#clock.now()) break;
      this.#queues[rank].delete(chat);
      this.#turn = { chat, rank };
      chat.wakeAll();
      this.#turn = undefined;
    }
    this.#hasTimer = false;
    if (rank) this.#setTimer();
  }
}
