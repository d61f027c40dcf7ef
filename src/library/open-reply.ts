/** What `streamToTelegram` and its kin share: from a source and options to a reply under way. */

import { closeUnread } from '../core/claude/open-source.ts';
import type { ToolActivity, ToolRenderer } from '../core/claude/reply-writer.ts';
import { toDeltas, type Deltas, type ReplySource } from '../core/claude/to-deltas.ts';
import { InputError } from '../core/input-error.ts';
import { chatWithId, type Platform } from '../core/platform.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import { dispatch } from '../core/stream/dispatch.ts';
import type { EndedReply, ReplyResult, StreamEvent } from '../core/stream/events.ts';
import type { ReplySender } from '../core/stream/reply.ts';
import { createChatRegistry, type ChatRegistry } from '../core/stream/shared-chat.ts';
import type { Transport, TransportOptions } from '../core/stream/transport.ts';
import { wordsFrom, type Words } from '../core/words.ts';
import { PLATFORM_ROWS } from '../platforms/index.ts';
import { startReply } from './parts.ts';
import { refuseSettingsAmong } from './settings/misplaced.ts';
import { checkSettings, mergeSettings } from './settings/resolve.ts';
import { loadSettings } from './settings/yaml.ts';
import { systemClock } from './system-clock.ts';

export interface StreamOptions {
  /** The YAML that the app exports, as text or parsed. */
  settings?: SettingsInput | string;
  /** Ends the reply: the text so far stays, with a note. */
  signal?: AbortSignal;
  /** Gets every delta, phase change, decision and call. */
  onEvent?: (event: StreamEvent) => unknown;
  /** The source stays open after its turn, so that the next call reads the next turn. */
  keepOpen?: boolean;
  /** Gives the text to show for a tool's call or result: `null` for none, `undefined` for the default. */
  renderTool?: (activity: ToolActivity) => string | null | undefined;
  /** The placeholder and the notes, in the bot's own language. */
  words?: Partial<Words>;
}

type KeyboardOf<Options> = Options extends TransportOptions<infer Buttons> ? Buttons : never;

/** A platform's options, where the keyboard may also be chosen once the answer is known. */
export type WithChosenKeyboard<Options> = Omit<Options, 'keyboard' | 'stopLabel'> & {
  keyboard?:
    | KeyboardOf<Options>
    | ((
        reply: EndedReply,
      ) => KeyboardOf<Options> | undefined | Promise<KeyboardOf<Options> | undefined>);
};

/** A reply under way. It resolves when the chat is complete. */
export interface Reply<Keyboard = unknown> extends Promise<ReplyResult> {
  /**
   * Finishes the current message, and sends one of the bot's own within the chat's budget. The rest
   * of the answer comes below it, in a new message.
   */
  interject(markdown: string, options?: { keyboard?: Keyboard }): Promise<ReplyResult>;
  /** The same for one call that the bot makes itself, such as a photo. It is not retried. */
  interject<Sent>(send: () => PromiseLike<Sent>): Promise<Sent>;
  /** Waits for a person. The time does not count toward `idle_timeout_ms`. */
  waitFor<Answer>(answer: PromiseLike<Answer>): Promise<Answer>;
}

/** Where a reply goes. */
export interface Target<Options> {
  platform: Platform;
  /** The bot's own client. */
  client: object;
  chatKey: string;
  /** Called once the options are known to be good. */
  connect(): Connection<Options>;
}

interface Connection<Options> {
  transportFor(options: Options): Transport;
  watch?(sender: ReplySender): void;
}

const chatsByBot = new Map<string, ChatRegistry>();
const chatsByClient = new WeakMap<object, ChatRegistry>();

/** A client may be made anew for every update, so a bot is known by its id, the start of its token. */
function chatsOf({ platform, client }: Target<never>): ChatRegistry {
  const botId = 'token' in client ? /^\s*([\w-]+)/.exec(String(client.token))?.[1] : undefined;
  const known = botId ? chatsByBot.get(`${platform} ${botId}`) : chatsByClient.get(client);
  const chats = known ?? createChatRegistry(systemClock);
  if (botId) chatsByBot.set(`${platform} ${botId}`, chats);
  else chatsByClient.set(client, chats);
  return chats;
}

/** The chat's id tells its kind, unless the settings name one. */
function settingsOf(options: StreamOptions, { platform, chatKey }: Target<never>): SettingsInput {
  refuseSettingsAmong(options);
  const { settings = {} } = options;
  const given =
    typeof settings === 'string' ? loadSettings(settings).settings : checkSettings(settings);
  return mergeSettings(
    { [platform]: chatWithId(PLATFORM_ROWS[platform], chatKey).settings },
    given,
  );
}

/** The hook may be there to redact, so where it fails, the activity is not shown. */
function guarded(
  render: NonNullable<StreamOptions['renderTool']>,
  sender: ReplySender,
): ToolRenderer {
  return (activity) => {
    try {
      const text: unknown = render(activity);
      if (text === undefined) return activity.text;
      if (text === null || typeof text === 'string') return text ?? '';
      Promise.resolve(text).catch(() => {});
      throw new TypeError('it must return a string, null or undefined.');
    } catch (error) {
      sender.hookFailed('renderTool', error);
      return '';
    }
  };
}

/** Paces the bot's own call as a send: a stand-in message waits for its turn, and its transport makes the call. */
async function interjectCall<Sent>(
  sender: ReplySender,
  platform: Platform,
  send: () => PromiseLike<Sent>,
): Promise<Sent> {
  let sent: Promise<Sent> | undefined;
  const { undelivered } = await sender.interject('…', {
    platform,
    async perform({ kind }) {
      if (kind === 'send') await (sent ??= Promise.resolve().then(send)).catch(() => {});
      return { ok: true, messageId: 0 };
    },
  });
  return sent ?? Promise.reject(new Error(undelivered[0]?.why));
}

function start<Options extends TransportOptions<unknown>>(
  source: ReplySource,
  options: StreamOptions & WithChosenKeyboard<Options>,
  target: Target<Options>,
): Reply<KeyboardOf<Options>> {
  const { signal, onEvent, keepOpen, renderTool, keyboard } = options;
  const settings = settingsOf(options, target);
  const words = wordsFrom(options.words);
  if (signal && typeof signal.addEventListener !== 'function') {
    throw new InputError(
      "The option signal must be an AbortSignal, such as a controller's signal.",
    );
  }
  const connection = target.connect();
  const transportWith = (own: TransportOptions<unknown>): Transport =>
    connection.transportFor(own as Options);

  const choose =
    typeof keyboard === 'function' ? (keyboard as (reply: EndedReply) => unknown) : undefined;
  const own: TransportOptions<unknown> = {
    ...options,
    keyboard: choose ? undefined : keyboard,
    stopLabel: words.stop_button,
  };
  let deltas: Deltas | undefined = undefined;
  const sender = startReply({
    transport: transportWith(own),
    chat: chatsOf(target)(target.chatKey),
    settings,
    words,
    onEvent,
    facts: () => deltas?.facts() ?? {},
    chooseKeyboard:
      choose &&
      (async (reply) => {
        const chosen = await choose(reply);
        // One that cannot be written as JSON must fail here, and not in every try of the last edit.
        JSON.stringify(chosen);
        own.keyboard = chosen;
      }),
  });
  connection.watch?.(sender);
  deltas = toDeltas(source, systemClock, {
    keepOpen,
    words,
    renderTool: renderTool && guarded(renderTool, sender),
    onItem: () => sender.keepAlive(),
  });

  function interject(
    message: string | (() => PromiseLike<never>),
    extra?: { keyboard?: unknown },
  ): Promise<never> | Promise<ReplyResult> {
    if (typeof message === 'function') return interjectCall(sender, target.platform, message);
    if (typeof message !== 'string' || message.trim() === '') {
      return Promise.reject(
        new InputError('interject needs a text, or a function that sends a message.'),
      );
    }
    const alone = { replyTo: undefined, stopButton: undefined, replyKey: undefined };
    return sender.interject(
      message,
      transportWith({ ...own, ...alone, keyboard: extra?.keyboard }),
    );
  }

  return Object.assign(dispatch(deltas, sender, { signal }), {
    interject: interject as Reply['interject'],
    waitFor: <Answer>(answer: PromiseLike<Answer>) => sender.waitFor(answer),
  });
}

/** Starts a reply. Bad options or a wrong client reject it, and close a source that is not kept open. */
export function openReply<Options extends TransportOptions<unknown>>(
  source: ReplySource,
  options: StreamOptions & WithChosenKeyboard<Options>,
  prepare: () => Target<Options>,
): Reply<KeyboardOf<Options>> {
  try {
    return start(source, options, prepare());
  } catch (error) {
    // Left unread, an Anthropic SDK stream runs on, and its failure is an unhandled rejection.
    if (!options?.keepOpen) closeUnread(source);
    const refusal = Promise.reject<never>(error);
    return Object.assign(refusal, { interject: () => refusal, waitFor: () => refusal });
  }
}
