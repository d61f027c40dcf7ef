import { botLimit, slidingLimit, WRITES } from '../../../sim/world/limits.ts';

/** The longest message that a bot may send, markup included. */
export const MESSAGE_CAP = 2000;

/** The bound in Discord's schema, which is checked before the cap for bots. */
export const DISCORD_OUTER_CAP = 4000;

/** How long the typing status shows. */
export const TYPING_MS = 10_000;

export const CHANNEL_LIMITS = WRITES.map((kind) =>
  slidingLimit(
    { calls: 5, seconds: 5, on: [kind] },
    {
      confidence: 'observed',
      source: 'Read from response headers in 2021 and 2022 (discord/discord-api-docs#2761, #5646).',
    },
  ),
);

export const BOT_LIMIT = botLimit(50, {
  confidence: 'documented',
  source: "The global limit in Discord's page on rate limits.",
});
