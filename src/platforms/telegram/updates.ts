import { EventEmitter, once } from 'node:events';
import { InputError } from '../../core/input-error.ts';
import { objectOf, objectsOf } from '../../core/json.ts';
import { clamp } from '../../core/range.ts';
import type { ApiHost, Inbox, Press, Prompt } from '../../sim/world/server-row.ts';
import { BOT, chatOf } from './mock/answers.ts';
import { Webhook, type Update } from './webhook.ts';

const LONGEST_POLL_SECONDS = 50;
const LARGEST_BATCH = 100;
/** Far from the ids of the bot's own messages, which each chat counts by itself. */
const USER_MESSAGE_IDS_FROM = 1_000_000;
/** A bot that is between two polls still counts as polling. */
const BETWEEN_POLLS_MS = 5000;
/** A bot may start with this many polls that do not wait, and drop their updates as old. */
const POLLS_THAT_DRAIN = 2;
const USER_ID = 1001;
const MENTION = `@${BOT.username}`;
const ADDRESSING = /^\/\w+(?:@\w+)?|(?<!\S)@\w{5,}/g;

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

/** In a group, most bots answer only what is addressed to them. */
function addressed(text: string): string {
  if (text.includes(MENTION)) return text;
  return /^\/\w/.test(text) ? text.replace(/^\/\w+\b(?!@)/, `$&${MENTION}`) : `${MENTION} ${text}`;
}

function idOf(text: string, what: 'chat' | 'user'): number {
  const id = Number(text);
  const shape = what === 'chat' ? /^-?[1-9]\d*$/ : /^[1-9]\d*$/;
  if (shape.test(text) && Number.isSafeInteger(id)) return id;
  const example = what === 'chat' ? '1001, or -1001 for a group' : '1001';
  throw new InputError(`A Telegram ${what} id is a whole number, such as ${example}.`);
}

export function userWithId(id: number): object {
  return { id, is_bot: false, first_name: 'User', username: 'mock_user', language_code: 'en' };
}

function userOf({ chatId, userId }: Prompt | Press): object {
  const chat = idOf(chatId, 'chat');
  const usual = chat > 0 ? chat : USER_ID;
  return userWithId(userId === undefined ? usual : idOf(userId, 'user'));
}

/** What the user does, as updates. Each is kept until a poll confirms it or the webhook takes it. */
export class Updates implements Inbox {
  onReady: Inbox['onReady'];
  readonly webhook: Webhook;
  /** By chat, the id of a draft that shows a Stop button. */
  readonly stoppableDrafts = new Map<string, bigint>();

  readonly #host: ApiHost;
  readonly #events = new EventEmitter();
  #queue: Update[] = [];
  /** It follows the clock, since a bot may remember the ids that it saw in an earlier run. */
  #nextId = (Math.floor(Date.now() / 100) % 2e9) + 1;
  #polls = 0;
  #pollingUntil = 0;
  #waiting: Poll | undefined;
  /** The kinds of update that the bot asked for. None means all. */
  #allowed: readonly string[] = [];
  #withheld: string | undefined;

  /** `perform` makes the call with which a bot answers a delivery to its webhook. */
  constructor(host: ApiHost, perform: (response: Response) => Promise<void>) {
    this.#host = host;
    this.webhook = new Webhook(host.closing, {
      pending: () => this.#queue,
      onListening: () => this.onReady?.(),
      onTaken: (update, response) => {
        this.#queue = this.#queue.filter((other) => other !== update);
        return perform(response);
      },
    });
  }

  get pending(): number {
    return this.#queue.length;
  }

  get isConnected(): boolean {
    const isPolling = this.#waiting !== undefined || Date.now() < this.#pollingUntil;
    return isPolling || this.webhook.isListening;
  }

  get problem(): string | undefined {
    return this.#withheld ?? this.webhook.problem;
  }

  say(prompt: Prompt): void {
    const chatId = idOf(prompt.chatId, 'chat');
    const typed = prompt.command ? `/${prompt.command} ${prompt.text}` : prompt.text;
    const text = chatId < 0 ? addressed(typed) : typed;
    const message = {
      message_id: USER_MESSAGE_IDS_FROM + this.#nextId,
      from: userOf(prompt),
      chat: chatOf(chatId),
      date: Math.floor(Date.now() / 1000),
      text,
      entities: entitiesOf(text),
    };
    this.#host.announce(prompt.chatId, { message });
    this.#add('message', message);
  }

  press(press: Press): boolean {
    const { chatId, messageId, label } = press;
    const message = this.#host.findMessage(chatId, Number(messageId));
    const rows = objectOf(message?.reply_markup).inline_keyboard;
    const button = objectsOf(Array.isArray(rows) ? rows.flat() : []).find(
      ({ text, url, callback_data }) => text === label && !url && callback_data,
    );
    if (!button) return false;
    this.#add('callback_query', {
      id: String(this.#nextId),
      from: userOf(press),
      message,
      chat_instance: chatId,
      data: button.callback_data,
    });
    return true;
  }

  stopDraft({ chatId }: { chatId: string }): boolean {
    const id = this.stoppableDrafts.get(chatId);
    if (id === undefined) return false;
    this.stoppableDrafts.delete(chatId);
    const draft_id = Number.isSafeInteger(Number(id)) ? Number(id) : String(id);
    this.#add('stopped_message_generation', { chat: chatOf(Number(chatId)), draft_id });
    return true;
  }

  useWebhook(url: string): void {
    this.webhook.deliverTo(url);
  }

  /** Telegram remembers the last list that a bot gave. */
  allow(kinds: unknown): void {
    if (Array.isArray(kinds)) this.#allowed = kinds.map((kind) => String(kind).toLowerCase());
  }

  drop(): void {
    this.#queue = [];
  }

  /** Makes the poll that is waiting end in a conflict. */
  endPoll(): void {
    this.#waiting = undefined;
    this.#events.emit('change');
  }

  /** Undefined where a later poll has taken this one's place. Only one that waits does so. */
  async poll(poll: Poll, signal: AbortSignal): Promise<Update[] | undefined> {
    const { offset, limit, timeout } = poll;
    this.#queue =
      offset < 0
        ? this.#queue.slice(offset)
        : this.#queue.filter(({ update_id }) => update_id >= offset);
    this.#nextId = Math.max(this.#nextId, offset);
    if (++this.#polls > POLLS_THAT_DRAIN || timeout > 0) this.onReady?.();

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

  #add(kind: string, fields: object): void {
    const update_id = this.#nextId++;
    if (this.#allowed.length > 0 && !this.#allowed.includes(kind)) {
      this.#withheld = `The bot was not sent the ${kind}, because its allowed_updates leaves that out.`;
      return;
    }
    this.#withheld = undefined;
    this.#queue.push({ update_id, [kind]: fields });
    this.#events.emit('change');
    this.webhook.flush();
  }

  async #nextChange(seconds: number, signal: AbortSignal): Promise<void> {
    const waitMs = Math.min(seconds, LONGEST_POLL_SECONDS) * 1000;
    const timer = setTimeout(() => this.#events.emit('change'), waitMs);
    await once(this.#events, 'change', { signal }).catch(() => undefined);
    clearTimeout(timer);
  }
}
