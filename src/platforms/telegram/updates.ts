import { EventEmitter, once } from 'node:events';
import { clamp } from '../../core/range.ts';
import type { Inbox } from '../../sim/world/server-row.ts';
import { chatOf } from './mock/answers.ts';

const LONGEST_POLL_SECONDS = 50;
const LARGEST_BATCH = 100;
/** Far from the ids of the bot's own messages, which each chat counts by itself. */
const USER_MESSAGE_IDS_FROM = 1_000_000;
/** A bot that is between two polls still counts as polling. */
const BETWEEN_POLLS_MS = 5000;
const USER_ID = 1001;
const ADDRESSING = /^\/\w+(?:@\w+)?|(?<!\S)@\w{5,}/g;

interface Update {
  update_id: number;
  message: object;
}

interface Poll {
  offset: number;
  limit: number;
  /** Seconds. */
  timeout: number;
}

/** Telegram marks commands and mentions, and the frameworks route by those marks. */
function entitiesOf(text: string): object[] | undefined {
  const entities = Array.from(text.matchAll(ADDRESSING), ({ 0: word, index: offset }) => ({
    type: word.startsWith('/') ? 'bot_command' : 'mention',
    offset,
    length: word.length,
  }));
  return entities.length > 0 ? entities : undefined;
}

/** What `getUpdates` gives: the user's messages, each until a higher offset confirms it. */
export class Updates implements Inbox {
  onPoll: Inbox['onPoll'];

  readonly #events = new EventEmitter();
  #queue: Update[] = [];
  #nextId = 1;
  #pollingUntil = 0;
  #waiting: Poll | undefined;

  get pending(): number {
    return this.#queue.length;
  }

  get isPolling(): boolean {
    return this.#waiting !== undefined || Date.now() < this.#pollingUntil;
  }

  addMessage(chatId: number, text: string): void {
    const update_id = this.#nextId++;
    const message = {
      message_id: USER_MESSAGE_IDS_FROM + update_id,
      from: { id: chatId > 0 ? chatId : USER_ID, is_bot: false, first_name: 'User' },
      chat: chatOf(chatId),
      date: Math.floor(Date.now() / 1000),
      text,
      entities: entitiesOf(text),
    };
    this.#queue.push({ update_id, message });
    this.#events.emit('change');
  }

  drop(): void {
    this.#queue = [];
  }

  /** Undefined where a later poll has taken this one's place. Only one that waits does so. */
  async poll(poll: Poll, signal: AbortSignal): Promise<Update[] | undefined> {
    const { offset, limit, timeout } = poll;
    this.#queue =
      offset < 0
        ? this.#queue.slice(offset)
        : this.#queue.filter(({ update_id }) => update_id >= offset);
    this.onPoll?.(poll);

    if (this.#queue.length === 0 && timeout > 0) {
      this.#waiting = poll;
      this.#events.emit('change');
      await this.#nextChange(timeout, signal);
      if (this.#waiting !== poll) return undefined;
      this.#waiting = undefined;
    }
    this.#pollingUntil = Date.now() + BETWEEN_POLLS_MS;
    return this.#queue.slice(0, clamp(limit, 1, LARGEST_BATCH));
  }

  async #nextChange(seconds: number, signal: AbortSignal): Promise<void> {
    const waitMs = Math.min(seconds, LONGEST_POLL_SECONDS) * 1000;
    const timer = setTimeout(() => this.#events.emit('change'), waitMs);
    await once(this.#events, 'change', { signal }).catch(() => undefined);
    clearTimeout(timer);
  }
}
