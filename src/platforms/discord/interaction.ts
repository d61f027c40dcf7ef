/**
 * Answers a slash command. The command's token stands in for the channel's routes: the first message
 * replaces the deferred reply, and the others are follow-ups. The token lasts for 15 minutes.
 */

import { InputError } from '../../core/input-error.ts';
import { objectOf } from '../../core/json.ts';
import type { Transport } from '../../core/stream/transport.ts';
import { discordTransport } from './transport.ts';
import type { DiscordOptions, DiscordRequest, DiscordResponse, DiscordRest } from './transport.ts';

/** The part of a discord.js interaction that is used. */
export interface DiscordInteraction {
  readonly id: string;
  readonly applicationId: string;
  readonly token: string;
  readonly channelId: string | null;
  readonly createdTimestamp: number;
  readonly client: { readonly rest: DiscordRest };
  readonly deferred: boolean;
  replied: boolean;
  /** Null until it is answered, and after `deferUpdate`. */
  readonly ephemeral?: boolean | null;
  /** Null where only the user has installed the app, so that the bot itself is not in the chat. */
  readonly authorizingIntegrationOwners?: { readonly guildId?: string | null };
  readonly context?: number | null;
  deferReply(options?: { flags?: number }): Promise<unknown>;
}

const TOKEN_MS = 15 * 60_000;
/** The time left for the last edits, and for a clock that runs behind Discord's. */
const CLOSING_MS = 60_000;
const EPHEMERAL = 64;
const SUPPRESS_EMBEDS = 4;
const BOT_DM = 1;
const UNKNOWN_MESSAGE = 10008;
/** An unknown webhook, and an invalid token: it has run out, or the deferral came too late. */
const DEAD_TOKEN = new Set<unknown>([10015, 50027]);

export interface InteractionReply {
  transportFor(options: DiscordOptions): Transport;
  /** How long from now the token should still be used. */
  usableMs: number;
  /** Whether the reply may go on as ordinary messages, which everyone in the channel sees. */
  canUseChannel: boolean;
  /** Later calls go to the channel. */
  useChannel(): void;
}

export function checkInteraction(interaction: DiscordInteraction): void {
  const { deferReply, client } = Object(interaction);
  if (typeof deferReply === 'function' && client?.rest) return;
  throw new InputError('The first argument is not a discord.js interaction that can be answered.');
}

/** Defers the reply at once, since Discord waits only 3 s for that. */
export function answerInteraction(
  interaction: DiscordInteraction,
  ephemeral = false,
): InteractionReply {
  const { applicationId, token, channelId, context, authorizingIntegrationOwners } = interaction;
  const { rest } = interaction.client;
  const isAcknowledged = interaction.deferred || interaction.replied;
  const isPrivate = ephemeral || interaction.ephemeral === true;
  // A deferral that failed may still have arrived. If not, the first message finds the token dead.
  const deferral = isAcknowledged
    ? undefined
    : interaction.deferReply(ephemeral ? { flags: EPHEMERAL } : {}).catch(() => {});
  // After `deferUpdate`, the original is the message with the button, and must stay.
  const ownsOriginal = !isAcknowledged || interaction.ephemeral !== null;

  const isBotPresent = authorizingIntegrationOwners?.guildId !== null || context === BOT_DM;
  const canUseChannel = !isPrivate && channelId !== null && isBotPresent;
  const usableMs = interaction.createdTimestamp + TOKEN_MS - CLOSING_MS - Date.now();
  const webhook = `/webhooks/${applicationId}/${token}` as const;
  let usesToken = true;

  function toWebhook(request: DiscordRequest): Promise<DiscordResponse> {
    // A refused token must not make discord.js drop the bot's own.
    const unsigned = { ...request, auth: false };
    return rest.queueRequest(unsigned);
  }

  async function send({ body, signal }: DiscordRequest): Promise<DiscordResponse> {
    const { content, allowed_mentions, components, flags: given } = objectOf(body);
    const fields = { content, allowed_mentions, components };
    const flags = Number(given);
    if (ownsOriginal && !interaction.replied) {
      try {
        const fullRoute = `${webhook}/messages/@original` as const;
        const edit = { ...fields, flags: flags & SUPPRESS_EMBEDS };
        const response = await toWebhook({ method: 'PATCH', fullRoute, body: edit, signal });
        interaction.replied = true;
        return response;
      } catch (error) {
        if (objectOf(error).code !== UNKNOWN_MESSAGE) throw error;
        interaction.replied = true;
      }
    }
    const followUp = { ...fields, flags: flags | (isPrivate ? EPHEMERAL : 0) };
    return toWebhook({ method: 'POST', fullRoute: webhook, body: followUp, signal });
  }

  async function queueRequest(request: DiscordRequest): Promise<DiscordResponse> {
    await deferral;
    if (!usesToken) return rest.queueRequest(request);
    const messageId = request.fullRoute.split('/')[4];
    try {
      if (!messageId) return await send(request);
      return await toWebhook({ ...request, fullRoute: `${webhook}/messages/${messageId}` });
    } catch (error) {
      if (!DEAD_TOKEN.has(objectOf(error).code) || !canUseChannel) throw error;
      usesToken = false;
      return rest.queueRequest(request);
    }
  }

  const rerouted = { queueRequest, options: objectOf(rest).options as never };
  return {
    usableMs,
    canUseChannel,
    useChannel: () => (usesToken = false),
    transportFor(options) {
      const transport = discordTransport(rerouted, channelId ?? interaction.id, options);
      return {
        platform: transport.platform,
        // A follow-up has no nonce.
        dropsRepeatedSends: false,
        get buttonSets() {
          return transport.buttonSets;
        },
        // The deferred reply shows that the bot is thinking.
        perform: (call, signal) =>
          call.kind === 'typing' && usesToken
            ? Promise.resolve({ ok: true })
            : transport.perform(call, signal),
      };
    },
  };
}
