// The table adds the platforms to the core's types, so the declarations must reach it.
import '../platforms/index.ts';
export { createFormatter, formatMessages } from './format-messages.ts';
export { streamToDiscord, streamToInteraction, streamToTelegram } from './stream-to.ts';

export { createChannel, createProvider, createStreamSender, dispatch } from './parts.ts';
export { discordTransport } from '../platforms/discord/transport.ts';
export { telegramTransport } from '../platforms/telegram/transport.ts';
export { loadSettings } from './settings/yaml.ts';
export { InputError } from '../core/input-error.ts';

export type { Cut } from '../core/chunk/chunk.ts';
export type { ReplySource } from '../core/claude/to-deltas.ts';
export type { ToolActivity } from '../core/claude/reply-writer.ts';
export type { Words } from '../core/words.ts';
export type { Reply, StreamOptions } from './open-reply.ts';
export type { DiscordReply, InteractionOptions, TelegramReply } from './stream-to.ts';
export type { BotToken } from '../platforms/bot-token.ts';
export type { DiscordInteraction } from '../platforms/discord/interaction.ts';
export type { Clock } from '../core/clock.ts';
export type { DiscordOptions, DiscordRest } from '../platforms/discord/transport.ts';
export type { FormatOptions, Formatter, FormatterOptions } from './format-messages.ts';
export type { Platform } from '../core/platform.ts';
export type { Settings, SettingsInput } from '../core/settings/schema.ts';
export type { ChannelPlugin, Destination } from '../core/stream/channel.ts';
export type { Cutoff, StreamDelta, ToolRange } from '../core/stream/delta.ts';
export type {
  Decision,
  EndedReply,
  ReplyResult,
  ReplyWarning,
  StreamEvent,
  Undelivered,
} from '../core/stream/events.ts';
export type { DeltaSink, StreamProvider } from '../core/stream/provider.ts';
export type { StreamSender } from '../core/stream/sender.ts';
export type { Call, CallOutcome, MessageId, Transport } from '../core/stream/transport.ts';
export type { TelegramApi, TelegramOptions } from '../platforms/telegram/transport.ts';
