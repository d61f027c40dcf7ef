import { toDeltas, type ReplySource } from '../core/claude/to-deltas.ts';
import {
  discordTransport,
  type DiscordOptions,
  type DiscordRest,
} from '../core/discord/transport.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import { loadSettings } from '../core/settings/yaml.ts';
import { createChatRegistry, type ChatRegistry } from '../core/stream/chat-registry.ts';
import { dispatch } from '../core/stream/dispatch.ts';
import type { ReplyResult, StreamEvent } from '../core/stream/events.ts';
import { createStreamSender } from '../core/stream/sender.ts';
import type { Transport } from '../core/stream/transport.ts';
import {
  telegramTransport,
  type TelegramApi,
  type TelegramOptions,
} from '../core/telegram/transport.ts';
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

function settingsOf({ settings = {} }: StreamOptions): SettingsInput {
  return typeof settings === 'string' ? loadSettings(settings).settings : settings;
}

function stream(
  source: ReplySource,
  { signal, onEvent }: StreamOptions,
  parts: { transport: Transport; client: object; chatKey: string; settings: SettingsInput },
): Promise<ReplyResult> {
  const { transport, client, chatKey, settings } = parts;
  const chat = chatsOf(client)(chatKey);
  const sender = createStreamSender({ transport, clock: systemClock, settings, chat, onEvent });
  return dispatch(toDeltas(source, systemClock), sender, { signal });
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
  const given = settingsOf(options);
  const chat = given.telegram?.chat ?? (Number(chatId) > 0 ? 'private' : 'group');
  const settings: SettingsInput = { ...given, telegram: { ...given.telegram, chat } };
  const transport = telegramTransport(api, chatId, options);
  return stream(source, options, { transport, client: api, chatKey: String(chatId), settings });
}

/** As `streamToTelegram`, into a Discord channel through discord.js's `REST`. */
export async function streamToDiscord(
  rest: DiscordRest,
  channelId: string,
  source: ReplySource,
  options: StreamOptions & DiscordOptions = {},
): Promise<ReplyResult> {
  const transport = discordTransport(rest, channelId, options);
  const chatKey = String(options.threadId ?? channelId);
  const settings = settingsOf(options);
  return stream(source, options, { transport, client: rest, chatKey, settings });
}
