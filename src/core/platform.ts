export const PLATFORMS = ['telegram', 'discord'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const PLATFORM_NAMES: Record<Platform, string> = {
  telegram: 'Telegram',
  discord: 'Discord',
};

/** The longest message that each platform accepts. */
export const MESSAGE_CAPS: Record<Platform, number> = { telegram: 4096, discord: 2000 };
