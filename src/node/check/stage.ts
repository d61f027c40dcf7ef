import { chatChosenBy, type Platform } from '../../core/platform.ts';
import type { Arrival, RecordedReply, Recording } from '../../core/recording/recording.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { SERVERS } from '../../platforms/servers.ts';
import { buildTrace } from '../../sim/trace/build-trace.ts';
import { messagesLeftBy } from '../../sim/trace/history.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { Inbox } from '../../sim/world/server-row.ts';
import type { ChatAddress } from '../../sim/world/watch-protocol.ts';
import type { MockChat } from '../mock-api/chats.ts';
import { mockApiService } from '../mock-api/service.ts';
import { Routes, type Service } from '../server/server.ts';
import { messagesRoutes } from './claude/messages-api.ts';
import { givenBy, type ClaudeArguments } from './claude/print-mode.ts';
import { REPLAY_URL_VARIABLE } from './claude/replay.ts';
import { arrivalsOf, scriptOf, withThinking, type Script } from './claude/script.ts';
import type { TurnNews } from './claude/session.ts';
import { firstReplyOf, retimed, speedOf } from './pace.ts';
import { judgeStop } from './stop.ts';

export const REPLAY_PATH = '/streamscope/replay';
const DEFAULT_PROMPT = 'Hello!';
/** The user reads for this long before pressing Stop. */
const STOP_AFTER_MS = 2000;

const BUTTONS = {
  stop: /\b(?:stop|cancel|abort|interrupt)\b|[⏹🛑]/iu,
  allow: /^(?!.*\b(?:not|don.t|never)\b).*(?:\b(?:allow|approve|yes|accept)\b|[✅👍])/iu,
};

/** Who writes to the bot, and how the message reaches it. */
export interface User {
  chatId?: string;
  userId?: string;
  /** The slash command that carries the prompt. */
  command?: string;
  webhook?: string;
}

export interface Scene {
  /** The file that the recording was read from, and the format that it was said to have. */
  text: string;
  readAs?: string;
  recording: Recording;
  platform: Platform;
  /** The user named the platform, and it is not just the default. */
  isPlatformNamed: boolean;
  settings: SettingsInput;
  speed: number;
  prompt?: string;
  user: User;
  playsTools: boolean;
  /** The button that the user presses, if the bot shows one. */
  presses?: keyof typeof BUTTONS;
  /** A call that has no response after this long loses its connection. */
  dropAfterMs?: number;
  /** Which calls a fault on `final` counts, where that is not left to their time. */
  isFinal?: MockChat['isFinal'];
  /** More for the bot's environment. */
  variables?: Record<string, string>;
}

/** All that surrounds a bot under `check`: the platforms, the user, and Claude. */
export class Stage {
  readonly services: Service[];
  readonly scene: Scene;
  readonly mocks: ReturnType<typeof mockApiService>;
  readonly address: ChatAddress;
  isPrompted = false;
  /** Claude has asked the bot whether it may use a tool, and has no answer yet. */
  awaitsPermission = false;
  /** When the user pressed the scene's button, on the chat's clock. */
  pressedAt: number | undefined;

  readonly #reply: RecordedReply;
  readonly #script: Script;
  /** The answer that the chat is judged by, in its script's time. */
  #given: readonly Arrival[] | undefined;
  /** When the last answer that Claude was asked for ends, on the chat's clock. */
  #answersUntil = 0;
  #stoppedAt: number | undefined;
  #isReady = false;

  constructor(scene: Scene) {
    const { platform, settings, recording, speed, user } = scene;
    const { mockId } = chatChosenBy(PLATFORM_ROWS[platform], resolveSettings(settings)[platform]);
    const [{ mockId: directId }] = PLATFORM_ROWS[platform].chats;
    // Where the platform has no id of its own for it, a chat with one user has that user's.
    const usual = (mockId === directId && user.userId) || String(mockId);
    const reply = firstReplyOf(recording, speed);
    this.scene = scene;
    this.address = { platform, id: user.chatId ?? SERVERS[platform].chatId ?? usual };
    this.#reply = { ...reply, prompt: scene.prompt || reply.prompt || DEFAULT_PROMPT };
    this.#script = scriptOf(reply, scene.text);
    this.mocks = mockApiService({ settings, chatId: this.address.id });
    if (user.webhook !== undefined) this.inbox.useWebhook?.(user.webhook);
    this.inbox.onReady = () => (this.#isReady = true);
    const audience = {
      onPlay: (script: Script, from: number) => this.#play(arrivalsOf(script), from),
      onHangUp: () => this.#noteStop(),
    };
    const claude = messagesRoutes(this.#script, audience, scene.playsTools);
    this.services = [this.mocks, { routes: [claude, this.#replayRoutes()] }];
  }

  get inbox(): Inbox {
    return this.mocks.inboxes[this.address.platform];
  }

  get chat(): MockChat | undefined {
    return this.mocks.chats.find(this.address);
  }

  get hasAsked(): boolean {
    return this.#given !== undefined;
  }

  get hasCalled(): boolean {
    return (this.chat?.log.calls.length ?? 0) > 0;
  }

  /** The user named no platform, and the bot listens only on another than the default. */
  get listensElsewhere(): boolean {
    const { inboxes, reached } = this.mocks;
    if (this.scene.isPlatformNamed || reached.has(this.address.platform)) return false;
    return Object.values(inboxes).some(({ isConnected }) => isConnected);
  }

  /** How long Claude takes over the answer. */
  get playMs(): number {
    return this.#script.endAt;
  }

  /** For how long nothing has been under way. Undefined until the bot has done anything to answer. */
  get quietMs(): number | undefined {
    const { chat } = this;
    if (!chat || (!this.hasAsked && !this.hasCalled)) return undefined;
    // A bot that plays the recording by its own means is given the time to do so.
    const sourceEnd = this.hasAsked ? this.#answersUntil : this.playMs;
    return chat.clock.now() - Math.max(chat.quietSince, sourceEnd);
  }

  /** A call is on its way, and will land even if the bot has ended. */
  get isCalling(): boolean {
    return this.chat?.clock.idleSince === Infinity;
  }

  environment(url: string): NodeJS.ProcessEnv {
    return {
      ...Object.fromEntries(
        Object.values(SERVERS).flatMap((server) => Object.entries(server.environment(url))),
      ),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'sk-ant-made-up',
      ANTHROPIC_AUTH_TOKEN: undefined,
      CLAUDE_CODE_OAUTH_TOKEN: undefined,
      STREAMSCOPE_PROMPT: this.#reply.prompt,
      STREAMSCOPE_CHAT_ID: this.address.id,
      [REPLAY_URL_VARIABLE]: url + REPLAY_PATH,
    };
  }

  /** Does what the user would do now: writes once the bot listens, and presses the scene's button. */
  act(): void {
    const { presses, user } = this.scene;
    const from = { chatId: this.address.id, userId: user.userId };
    if (this.#isReady && !this.isPrompted) {
      this.isPrompted = true;
      // What a bot asked as it started was no answer to this.
      this.#given = undefined;
      this.#open().reply.arrivals = [];
      this.inbox.say({ ...from, text: this.#reply.prompt, command: user.command });
    }
    const { chat } = this;
    if (!presses || !chat || this.pressedAt !== undefined) return;
    const now = chat.clock.now();
    const readFor = now - (chat.reply.arrivals.find(({ content }) => content)?.at ?? Infinity);
    const isStopDue = readFor >= STOP_AFTER_MS && now < this.#answersUntil;
    if (!(presses === 'stop' ? isStopDue : this.awaitsPermission)) return;
    const isPressed = messagesLeftBy(chat.log.changes).some(({ id: messageId, content }) => {
      const label = content.buttons?.flat().find((each) => BUTTONS[presses].test(each));
      return label !== undefined && this.inbox.press({ ...from, messageId, label });
    });
    if (isPressed || (presses === 'stop' && this.inbox.stopDraft?.(from))) this.pressedAt = now;
  }

  /** The run as if it ended now. */
  trace(): Trace {
    const { recording, speed, presses } = this.scene;
    const { origin, replies } = recording;
    const { log, reply } = this.#open();
    const abortedAt = this.#stoppedAt;
    const given = this.hasAsked ? reply.arrivals : this.#reply.arrivals;
    const arrivals = given.filter(({ at }) => at <= (abortedAt ?? Infinity));
    const others =
      replies.length > 1 ? [`Of ${replies.length} replies, the first was played.`] : [];
    const pace = speed === 1 ? [] : [`Played at --speed ${speed}.`];
    const run = {
      ...log,
      origin: { ...origin, notes: [...origin.notes, ...pace, ...others], shortenedGaps: [] },
      replies: [{ ...reply, arrivals, abortedAt, sourceUnknown: undefined }],
      openUntil: undefined,
    };
    const trace = buildTrace(run, MOCKS[log.platform]);
    const { pressedAt } = this;
    return presses === 'stop' && pressedAt !== undefined ? judgeStop(trace, pressedAt) : trace;
  }

  /** The chat's clock starts with this, so the time that a bot takes to start is not counted. */
  #open(): MockChat {
    const chat = this.mocks.chats.open(this.address);
    chat.reply.prompt = this.#reply.prompt;
    chat.isFinal = this.scene.isFinal;
    chat.dropAfterMs = this.scene.dropAfterMs;
    return chat;
  }

  /**
   * The chat is judged by the first answer; a later one only keeps the run open. An answer that goes
   * on after a tool call keeps the times of what came before `from`.
   */
  #play(arrivals: readonly Arrival[], from: number): void {
    const { clock, reply } = this.#open();
    const isJudged = !this.#given || from > 0;
    const given = isJudged ? (this.#given ??= arrivals) : arrivals;
    const played = retimed(given, from - clock.now(), 1);
    const kept =
      from > 0 ? reply.arrivals.slice(0, given.filter(({ at }) => at <= from).length) : [];
    if (isJudged) reply.arrivals = [...kept, ...played.slice(kept.length)];
    this.#answersUntil = played.at(-1)?.at ?? clock.now();
    this.awaitsPermission = false;
  }

  /** Only the user can stop an answer. A bot that leaves by itself still owes the rest. */
  #noteStop(): void {
    if (this.scene.presses !== 'stop' || this.pressedAt === undefined) return;
    this.#stoppedAt ??= this.#open().clock.now();
    this.#answersUntil = this.#stoppedAt;
  }

  #replayRoutes(): Routes {
    return new Routes().post(REPLAY_PATH, async (c) => {
      const { news, speed, args } = await c.req.json<{
        news: TurnNews;
        speed: number;
        args?: ClaudeArguments;
      }>();
      if (news === 'stopped') this.#noteStop();
      else if (news === 'waits') this.awaitsPermission = true;
      else {
        const reply = firstReplyOf(this.scene.recording, speedOf({ speed: String(speed) }));
        const script = args && withThinking(scriptOf(reply, this.scene.text), args.thinking);
        this.#play(script ? arrivalsOf(givenBy(script, args)) : reply.arrivals, news);
      }
      return c.text('');
    });
  }
}
