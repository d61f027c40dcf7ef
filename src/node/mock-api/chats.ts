import type { Cancel, Clock } from '../../core/clock.ts';
import { InputError } from '../../core/input-error.ts';
import type { JsonObject } from '../../core/json.ts';
import { chatWithId, type Platform } from '../../core/platform.ts';
import type { RecordingOrigin } from '../../core/recording/recording.ts';
import type { Settings } from '../../core/settings/schema.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import { countOf } from '../../core/units.ts';
import { systemClock } from '../../library/system-clock.ts';
import { byPlatform, chatName, PLATFORM_ROWS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import type { PlayedReply, RunLog } from '../../sim/trace/trace.ts';
import { BotLimit } from '../../sim/world/limits.ts';
import type { MockCall } from '../../sim/world/mock.ts';
import type { Inbox } from '../../sim/world/server-row.ts';
import type { ChatAddress } from '../../sim/world/watch-protocol.ts';
import type { WireRequest, WireResponse } from '../../sim/world/wire.ts';
import { createWorld, type World } from '../../sim/world/world.ts';

/** The real clock, in whole milliseconds from its own start. It knows when it has nothing left to do. */
class ChatClock implements Clock {
  readonly #origin = systemClock.now();
  readonly #timers = new Set<Cancel>();
  #lastTimerAt = 0;

  /** Infinite while a timer is set. */
  get idleSince(): number {
    return this.#timers.size > 0 ? Infinity : this.#lastTimerAt;
  }

  now(): number {
    return Math.ceil(systemClock.now() - this.#origin);
  }

  at(time: number, task: () => void): Cancel {
    const end = (): void => {
      if (this.#timers.delete(cancel)) this.#lastTimerAt = this.now();
      cancel();
    };
    const cancel = systemClock.at(this.#origin + time, () => {
      end();
      task();
    });
    this.#timers.add(cancel);
    return end;
  }
}

export const MOST_CHATS = 1000;
/** A bot does not say when it has finished a reply, so this much silence is taken for the end. */
const FINISHED_AFTER_MS = 5000;

const ORIGIN: RecordingOrigin = {
  format: 'mock-api',
  label: 'a bot on the mock',
  timing: 'recorded',
  notes: ["The model's text is not known, so lost, doubled and reordered words cannot be found."],
  shortenedGaps: [],
};

function unknownReply(prompt: string, startAt: number): PlayedReply {
  return { prompt, startAt, arrivals: [], cuts: [], undelivered: [], sourceUnknown: true };
}

/** How long a response tells its caller to hold back. */
function waitMsOf({ headers }: WireResponse): number {
  const isExhausted = headers['x-ratelimit-remaining'] === '0';
  const untilReset = isExhausted ? headers['x-ratelimit-reset-after'] : 0;
  return Number(headers['retry-after'] ?? untilReset) * 1000;
}

/** A world on the real clock. */
export class MockChat {
  readonly address: ChatAddress;
  readonly clock = new ChatClock();
  /** The reply that new calls count toward. */
  reply = unknownReply('', 0);
  /** A call that has no response after this long loses its connection. */
  dropAfterMs: number | undefined;
  /** Which calls a fault on `final` counts, where that is not left to their time. */
  isFinal: ((call: MockCall) => boolean) | undefined;

  readonly #world: World;
  #waitsUntil = 0;

  constructor(address: ChatAddress, given: Settings, bot?: BotLimit) {
    this.address = address;
    const { platform, id } = address;
    const chosen = chatWithId(PLATFORM_ROWS[platform], id).settings;
    this.#world = createWorld({
      platform,
      mock: MOCKS[platform],
      settings: { ...given, [platform]: { ...given[platform], ...chosen } },
      clock: this.clock,
      origin: ORIGIN,
      bot,
      epochMs: Date.now(),
    });
    this.#world.log.replies.push(this.reply);
    this.#world.log.openUntil = 0;
  }

  /** The time from which no call is on its way and no flood wait runs. It may be in the future. */
  get quietSince(): number {
    return Math.max(this.clock.idleSince, this.#waitsUntil, this.reply.startAt);
  }

  /** All that has happened so far. A chat that has gone quiet reads as finished until its next call. */
  get log(): RunLog {
    const now = this.clock.now();
    const { log } = this.#world;
    if (log.calls.length === 0 && this.reply.prompt === '') return log;
    const isFinished = now - this.quietSince >= FINISHED_AFTER_MS;
    return { ...log, openUntil: isFinished ? undefined : now };
  }

  /** The user has written, so what the bot does from now on is a new reply. */
  startReply(prompt: string): void {
    const { replies, calls } = this.#world.log;
    if (this.reply.prompt === '' && calls.length === 0) replies.pop();
    this.reply.doneAt = Math.min(this.quietSince, this.clock.now());
    this.reply = unknownReply(prompt, this.clock.now());
    replies.push(this.reply);
  }

  announce(event: JsonObject): void {
    this.#world.announce(event);
  }

  findMessage(id: MessageId): JsonObject | undefined {
    return this.#world.chat.find(id)?.wire;
  }

  /** Rejects where no response comes, and with an `InputError` past the limit of calls. */
  async request(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const reply = this.#world.log.replies.length - 1;
    const drop = new AbortController();
    const timer = this.dropAfterMs && setTimeout(() => drop.abort(), this.dropAfterMs);
    const response = await this.#world
      .request(request, {
        reply,
        isFinal: this.isFinal,
        signal: AbortSignal.any([signal, drop.signal]),
      })
      .finally(() => clearTimeout(timer));
    this.#waitsUntil = Math.max(this.#waitsUntil, this.clock.now() + waitMsOf(response));
    return response;
  }
}

/** A chat exists from the moment that it is named. */
export class Chats {
  readonly #byName = new Map<string, MockChat>();
  readonly #settings: Settings;
  /** All calls to one platform are taken for one bot's. */
  readonly #bots = byPlatform((_, platform) => new BotLimit(MOCKS[platform].botLimit, systemClock));

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get all(): MockChat[] {
    return [...this.#byName.values()];
  }

  find(address: ChatAddress): MockChat | undefined {
    return this.#byName.get(chatName(address));
  }

  /** What a chat looks like before it is opened. */
  empty(address: ChatAddress): MockChat {
    return new MockChat(address, this.#settings, this.#bots[address.platform]);
  }

  open(address: ChatAddress): MockChat {
    const known = this.find(address);
    if (known) return known;
    if (this.#byName.size >= MOST_CHATS) {
      throw new InputError(`streamscope is at its limit of ${countOf(MOST_CHATS, 'chat')}`);
    }
    const chat = this.empty(address);
    this.#byName.set(chatName(address), chat);
    return chat;
  }
}

/** All that the mock platforms know. */
export interface Mocks {
  chats: Chats;
  inboxes: Record<Platform, Inbox>;
  /** The platforms that a bot has made any request of. */
  reached: ReadonlySet<Platform>;
  /** The first few methods and routes that a bot asked for and that are not simulated. */
  unsimulated: ReadonlySet<string>;
}
