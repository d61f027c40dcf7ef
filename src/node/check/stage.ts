import { chatChosenBy, type Platform } from '../../core/platform.ts';
import type { Arrival, RecordedReply, Recording } from '../../core/recording/recording.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { chatName, PLATFORM_ROWS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { SERVERS } from '../../platforms/servers.ts';
import { buildTrace } from '../../sim/trace/build-trace.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { Inbox } from '../../sim/world/server-row.ts';
import type { ChatAddress } from '../../sim/world/watch-protocol.ts';
import type { MockChat } from '../mock-api/chats.ts';
import { mockApiService } from '../mock-api/service.ts';
import { Routes, type Service } from '../server/server.ts';
import { messagesRoutes } from './messages-api.ts';
import { retimed, speedOf } from './pace.ts';
import { REPLAY_URL_VARIABLE } from './replay.ts';
import { arrivalsOf } from './script.ts';

const REPLAY_PATH = '/streamscope/replay';
const DEFAULT_PROMPT = 'Hello!';

interface Scene {
  recording: Recording;
  platform: Platform;
  settings: SettingsInput;
  speed: number;
  prompt: string | undefined;
}

/** All that surrounds a bot under `check`: the platforms, the user, and Claude. */
export class Stage {
  readonly services: Service[];

  readonly #scene: Scene;
  readonly #mocks: ReturnType<typeof mockApiService>;
  readonly #address: ChatAddress;
  /** The recording's first reply, at the pace at which it plays, from time 0. */
  readonly #reply: RecordedReply;
  #polls = 0;
  #isPrompted = false;
  /** When the last answer that Claude was asked for ends, on the chat's clock. */
  #answersUntil: number | undefined;

  constructor(scene: Scene) {
    const { platform, settings, recording, speed } = scene;
    const { mockId } = chatChosenBy(PLATFORM_ROWS[platform], resolveSettings(settings)[platform]);
    const prompt = scene.prompt || recording.replies[0]?.prompt || DEFAULT_PROMPT;
    this.#scene = scene;
    this.#address = { platform, id: SERVERS[platform].chatId ?? String(mockId) };
    this.#reply = { prompt, startAt: 0, arrivals: this.#arrivalsAt(speed) };
    this.#mocks = mockApiService({ settings, chatId: this.#address.id });
    const inbox = this.#mocks.inboxes[platform];
    inbox.onReady = () => this.#promptAt(inbox);
    const claude = messagesRoutes(this.#reply, (script) => this.#play(arrivalsOf(script)));
    this.services = [this.#mocks, { routes: [claude, this.#replayRoutes()] }];
  }

  /** How long Claude takes over the answer. */
  get playMs(): number {
    return this.#reply.arrivals.at(-1)?.at ?? 0;
  }

  /** For how long nothing has been under way. Undefined until the bot has done anything to answer. */
  get quietMs(): number | undefined {
    const chat = this.#mocks.chats.find(this.#address);
    if (!chat || (this.#answersUntil === undefined && !this.#hasCalled)) return undefined;
    // A bot that plays the recording by its own means is given the time to do so.
    return chat.clock.now() - Math.max(chat.quietSince, this.#answersUntil ?? this.playMs);
  }

  /** A call is on its way, and will land even if the bot has ended. */
  get isCalling(): boolean {
    return this.#mocks.chats.find(this.#address)?.clock.idleSince === Infinity;
  }

  environment(url: string): NodeJS.ProcessEnv {
    return {
      ...Object.fromEntries(
        Object.values(SERVERS).flatMap((server) => Object.entries(server.environment(url))),
      ),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'sk-ant-made-up',
      ANTHROPIC_AUTH_TOKEN: undefined,
      STREAMSCOPE_PROMPT: this.#reply.prompt,
      STREAMSCOPE_CHAT_ID: this.#address.id,
      [REPLAY_URL_VARIABLE]: url + REPLAY_PATH,
    };
  }

  /** The run as if it ended now. */
  trace(): Trace {
    const { recording, speed } = this.#scene;
    const { origin, replies } = recording;
    const { log, reply } = this.#open();
    const arrivals = this.#answersUntil === undefined ? this.#reply.arrivals : reply.arrivals;
    const others =
      replies.length > 1 ? [`Of ${replies.length} replies, the first was played.`] : [];
    const pace = speed === 1 ? [] : [`Played at --speed ${speed}.`];
    const run = {
      ...log,
      origin: { ...origin, notes: [...origin.notes, ...pace, ...others], shortenedGaps: [] },
      replies: [{ ...reply, arrivals, sourceUnknown: undefined }],
      openUntil: undefined,
    };
    return buildTrace(run, MOCKS[log.platform]);
  }

  /** What may explain a reply that did not come, a sentence each. */
  clues(): string[] {
    const { chats, unsimulated } = this.#mocks;
    const elsewhere = chats.all.find((chat) => chat !== chats.find(this.#address));
    const isSilent = !this.#hasCalled;
    const neverAsked = this.#answersUntil === undefined;
    const root = `${this.#address.platform.toUpperCase()}_API_ROOT`;
    const clues = [
      isSilent && `It made no call to ${chatName(this.#address)}.`,
      isSilent &&
        elsewhere &&
        `It wrote to ${chatName(elsewhere.address)}: see --platform and STREAMSCOPE_CHAT_ID.`,
      isSilent && !elsewhere && this.#polls === 0 && `Does it use ${root}?`,
      neverAsked &&
        (this.#isPrompted || !isSilent) &&
        'It never asked Claude: does it use ANTHROPIC_BASE_URL, or run claude?',
      unsimulated.size > 0 && `It asked for what is not simulated: ${[...unsimulated].join(', ')}.`,
    ];
    return clues.filter((clue) => typeof clue === 'string');
  }

  get #hasCalled(): boolean {
    return (this.#mocks.chats.find(this.#address)?.log.calls.length ?? 0) > 0;
  }

  #arrivalsAt(speed: number): Arrival[] {
    const [first] = this.#scene.recording.replies;
    return first ? retimed(first.arrivals, first.startAt, speed) : [];
  }

  /** The chat's clock starts with this, so the time that a bot takes to start is not counted. */
  #open(): MockChat {
    const chat = this.#mocks.chats.open(this.#address);
    chat.reply.prompt = this.#reply.prompt;
    return chat;
  }

  #promptAt(inbox: Inbox): void {
    this.#polls++;
    if (this.#isPrompted) return;
    this.#isPrompted = true;
    this.#open();
    inbox.say({ chatId: this.#address.id, text: this.#reply.prompt });
  }

  /** The chat is judged by the first answer; a later one only keeps the run open. */
  #play(arrivals: readonly Arrival[]): void {
    const { clock, reply } = this.#open();
    const played = retimed(arrivals, -clock.now(), 1);
    if (this.#answersUntil === undefined) reply.arrivals = played;
    this.#answersUntil = played.at(-1)?.at ?? clock.now();
  }

  #replayRoutes(): Routes {
    return new Routes().all(REPLAY_PATH, (c) => {
      this.#play(this.#arrivalsAt(speedOf({ speed: c.req.query('speed') })));
      return c.text('');
    });
  }
}
