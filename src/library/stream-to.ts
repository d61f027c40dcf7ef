import type { ReplySource } from '../core/claude/to-deltas.ts';
import type { ReplySender } from '../core/stream/reply.ts';
import { discordRestOf, type DiscordClient } from '../platforms/discord/bot-clients.ts';
import { answerInteraction, checkInteraction } from '../platforms/discord/interaction.ts';
import type { DiscordInteraction, InteractionReply } from '../platforms/discord/interaction.ts';
import { discordTransport, type DiscordOptions } from '../platforms/discord/transport.ts';
import { telegramApiOf, type TelegramClient } from '../platforms/telegram/bot-clients.ts';
import { telegramTransport, type TelegramOptions } from '../platforms/telegram/transport.ts';
import {
  openReply,
  type Reply,
  type StreamOptions,
  type WithChosenKeyboard,
} from './open-reply.ts';
import { systemClock } from './system-clock.ts';

export type TelegramReply = Reply<TelegramOptions['keyboard']>;
export type DiscordReply = Reply<DiscordOptions['keyboard']>;

/**
 * Streams a reply into a Telegram chat, through grammY's `ctx.api`, Telegraf's `ctx.telegram` or
 * `{token}`. Resolves when the chat is complete, also where the source or a call failed: see the
 * result's `ending` and `undelivered`. A chat that is not a user's gets a group's pace, unless the
 * settings name `chat` or `edit_rate_limit`.
 */
export function streamToTelegram(
  client: TelegramClient,
  chatId: number | string,
  source: ReplySource,
  options: StreamOptions & WithChosenKeyboard<TelegramOptions> = {},
): TelegramReply {
  return openReply<TelegramOptions>(source, options, () => {
    const api = telegramApiOf(client);
    return {
      platform: 'telegram',
      client,
      chatKey: String(chatId),
      connect: () => ({ transportFor: (own) => telegramTransport(api, chatId, own) }),
    };
  });
}

/** As `streamToTelegram`, into a Discord channel through discord.js's `client.rest` or `{token}`. */
export function streamToDiscord(
  client: DiscordClient,
  channelId: string,
  source: ReplySource,
  options: StreamOptions & WithChosenKeyboard<DiscordOptions> = {},
): DiscordReply {
  return openReply<DiscordOptions>(source, options, () => {
    const rest = discordRestOf(client);
    return {
      platform: 'discord',
      client,
      chatKey: String(options.threadId ?? channelId),
      connect: () => ({ transportFor: (own) => discordTransport(rest, channelId, own) }),
    };
  });
}

export type InteractionOptions = Omit<
  WithChosenKeyboard<DiscordOptions>,
  'replyTo' | 'threadId'
> & {
  /** Only the user who gave the command sees the reply. */
  ephemeral?: boolean;
};

/** Finishes what the token has posted while it can still be edited. The rest goes to the channel, if it may. */
function closeBeforeExpiry(answer: InteractionReply, sender: ReplySender): void {
  const cancel = systemClock.at(systemClock.now() + answer.usableMs, () => {
    if (answer.canUseChannel) return void sender.startAnew(() => answer.useChannel());
    const error = "The interaction's token runs out after 15 minutes.";
    sender.onError({ phase: 'error', error, cutoff: { reason: 'expired' } }).catch(() => {});
  });
  void sender.finished.then(cancel);
}

/**
 * As `streamToDiscord`, in answer to a discord.js slash command. It defers the reply unless the bot
 * has, so call it within the 3 seconds that Discord allows.
 */
export function streamToInteraction(
  interaction: DiscordInteraction,
  source: ReplySource,
  options: StreamOptions & InteractionOptions = {},
): DiscordReply {
  return openReply<DiscordOptions>(source, options, () => {
    checkInteraction(interaction);
    return {
      platform: 'discord',
      client: interaction.client.rest,
      chatKey: interaction.channelId ?? interaction.id,
      connect() {
        const answer = answerInteraction(interaction, options.ephemeral);
        return {
          transportFor: (own) => answer.transportFor(own),
          watch: (sender) => closeBeforeExpiry(answer, sender),
        };
      },
    };
  });
}
