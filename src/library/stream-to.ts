import { toDeltas, type ReplySource } from '../core/claude/to-deltas.ts';
import { InputError } from '../core/input-error.ts';
import { chatWithId } from '../core/platform.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import { dispatch } from '../core/stream/dispatch.ts';
import type { ReplyResult, StreamEvent } from '../core/stream/events.ts';
import { createChatRegistry, type ChatRegistry } from '../core/stream/shared-chat.ts';
import type { Transport } from '../core/stream/transport.ts';
import {
  discordTransport,
  type DiscordOptions,
  type DiscordRest,
} from '../platforms/discord/transport.ts';
import { PLATFORM_ROWS } from '../platforms/index.ts';
import {
  telegramTransport,
  type TelegramApi,
  type TelegramOptions,
} from '../platforms/telegram/transport.ts';
import { createStreamSender } from './parts.ts';
import { refuseSettingsAmong } from './settings/misplaced.ts';
import { mergeSettings, checkSettings } from './settings/resolve.ts';
import { loadSettings } from './settings/yaml.ts';
import { systemClock } from './system-clock.ts';

export interface StreamOptions {
  /** The YAML that the app exports, as text or parsed. */
  settings?: SettingsInput | string;
  /** Ends the reply: the text so far stays, with a note. */
  signal?: AbortSignal;
  /** Gets every delta, phase change, decision and call. */
  onEvent?: (event: StreamEvent) => void;
}

const chatsByBot = new Map<string, ChatRegistry>();
const chatsByClient = new WeakMap<object, ChatRegistry>();

/** grammY makes a new `Api` for every update, so there a bot is known by its id, the start of its token. */
function chatsOf(client: object): ChatRegistry {
  const botId = 'token' in client ? /^\d+/.exec(String(client.token))?.[0] : undefined;
  const known = botId ? chatsByBot.get(botId) : chatsByClient.get(client);
  const chats = known ?? createChatRegistry(systemClock);
  if (botId) chatsByBot.set(botId, chats);
  else chatsByClient.set(client, chats);
  return chats;
}

/** The chat's id tells its kind, unless the settings name one. */
function settingsOf(
  options: StreamOptions,
  { platform }: Transport,
  chatKey: string,
): SettingsInput {
  refuseSettingsAmong(options);
  const { settings = {} } = options;
  const given =
    typeof settings === 'string' ? loadSettings(settings).settings : checkSettings(settings);
  return mergeSettings(
    { [platform]: chatWithId(PLATFORM_ROWS[platform], chatKey).settings },
    given,
  );
}

interface Parts {
  transport: Transport;
  client: object;
  chatKey: string;
}

/** Every call to a wrong client would look like an outage, and be retried for minutes. */
function checkClient(client: unknown, method: string, wanted: string): void {
  if (typeof Object(client)[method] === 'function') return;
  throw new InputError(`The first argument has no ${method}. It must be ${wanted}.`);
}

async function close(source: ReplySource): Promise<void> {
  await source[Symbol.asyncIterator]().return?.();
}

function stream(
  source: ReplySource,
  options: StreamOptions,
  prepare: () => Parts,
): Promise<ReplyResult> {
  try {
    const { signal, onEvent } = options;
    const { transport, client, chatKey } = prepare();
    const settings = settingsOf(options, transport, chatKey);
    const chat = chatsOf(client)(chatKey);
    const sender = createStreamSender({ transport, settings, chat, onEvent });
    return dispatch(toDeltas(source, systemClock), sender, { signal });
  } catch (error) {
    // Left unread, an Anthropic SDK stream runs on, and its failure is an unhandled rejection.
    close(source).catch(() => {});
    throw error;
  }
}

/**
 * Streams a reply into a Telegram chat through grammY's `Api`. Resolves when the chat is complete,
 * also where the source or a call failed: see the result's `ending` and `undelivered`. A chat that
 * is not a user's gets a group's pace, unless the settings name `chat` or `edit_rate_limit`.
 */
export async function streamToTelegram(
  api: TelegramApi,
  chatId: number | string,
  source: ReplySource,
  options: StreamOptions & TelegramOptions = {},
): Promise<ReplyResult> {
  return stream(source, options, () => {
    checkClient(api, 'sendMessage', "grammY's Api: ctx.api or bot.api");
    const transport = telegramTransport(api, chatId, options);
    return { transport, client: api, chatKey: String(chatId) };
  });
}

/** As `streamToTelegram`, into a Discord channel through discord.js's `REST`. */
export async function streamToDiscord(
  rest: DiscordRest,
  channelId: string,
  source: ReplySource,
  options: StreamOptions & DiscordOptions = {},
): Promise<ReplyResult> {
  return stream(source, options, () => {
    checkClient(rest, 'queueRequest', "discord.js's REST: client.rest");
    const transport = discordTransport(rest, channelId, options);
    const chatKey = String(options.threadId ?? channelId);
    return { transport, client: rest, chatKey };
  });
}
