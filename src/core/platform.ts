import { InputError } from './input-error.ts';
import { shorten } from './shorten.ts';

export const PLATFORMS = ['telegram', 'discord'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const PLATFORM_NAMES: Record<Platform, string> = {
  telegram: 'Telegram',
  discord: 'Discord',
};

/** The longest message that each platform accepts. */
export const MESSAGE_CAPS: Record<Platform, number> = { telegram: 4096, discord: 2000 };

/** The bound in Discord's schema, which is checked before the cap for bots. */
export const DISCORD_OUTER_CAP = 4000;

/** For a platform's name that came from outside, in any letter case. */
export function checkPlatform(name: unknown): Platform {
  const platform = PLATFORMS.find((known) => known === String(name).toLowerCase());
  if (platform) return platform;
  const given = shorten(String(name));
  throw new InputError(`The platform must be ${PLATFORMS.join(' or ')}, not ${given}.`);
}
