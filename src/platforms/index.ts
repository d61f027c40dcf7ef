import { InputError } from '../core/input-error.ts';
import { chatWithId, type Platform, type PlatformRow } from '../core/platform.ts';
import { shorten } from '../core/text.ts';
import { DISCORD } from './discord/platform.ts';
import { TELEGRAM } from './telegram/platform.ts';

/** The first is the default. A row added here is then missing from the other three tables. */
const TABLE = { telegram: TELEGRAM, discord: DISCORD };

type Table = typeof TABLE;
declare module '../core/platform.ts' {
  interface Platforms extends Table {}
}

export const PLATFORM_ROWS: Record<Platform, PlatformRow> = TABLE;
export const PLATFORMS = Object.keys(TABLE) as [Platform, ...Platform[]];

export function byPlatform<Value>(
  valueOf: (row: PlatformRow, platform: Platform) => Value,
): Record<Platform, Value> {
  const entries = PLATFORMS.map((platform) => [
    platform,
    valueOf(PLATFORM_ROWS[platform], platform),
  ]);
  return Object.fromEntries(entries);
}

export const PLATFORM_NAMES = byPlatform(({ name }) => name);
export const MESSAGE_CAPS = byPlatform(({ messageCap }) => messageCap);

/** For a platform's name that came from outside, in any letter case. */
export function checkPlatform(name: unknown): Platform {
  const platform = PLATFORMS.find((known) => known === String(name).toLowerCase());
  if (platform) return platform;
  const given = shorten(String(name));
  throw new InputError(`The platform must be ${PLATFORMS.join(' or ')}, not ${given}.`);
}

/** Such as `Telegram group -1001`. */
export function chatName({ platform, id }: { platform: Platform; id: string }): string {
  const row = PLATFORM_ROWS[platform];
  return `${row.name} ${chatWithId(row, id).noun} ${id}`;
}
