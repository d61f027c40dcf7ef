import { chatChosenBy, type ChatKind, type ChatRow, type Platform } from '../../core/platform.ts';
import type { PlatformSettings, Settings, SettingsInput } from '../../core/settings/schema.ts';
import { PLATFORM_ROWS, PLATFORMS } from '../../platforms/index.ts';

/** Every platform's kinds of chat. */
export const CHATS = Object.fromEntries(
  PLATFORMS.flatMap((platform) =>
    PLATFORM_ROWS[platform].chats.map((chat) => [chat.kind, { ...chat, platform }]),
  ),
) as Record<ChatKind, ChatRow & { platform: Platform }>;

export const CHAT_KINDS = Object.keys(CHATS) as ChatKind[];

/** The settings that are swept and recommended. */
export interface Tuning {
  edit_rate_limit: number;
  chunk_size: number;
}

export type PacedTuning = Tuning & Pick<PlatformSettings, 'pace'>;

export function chatKindOf(platform: Platform, settings: Settings): ChatKind {
  return chatChosenBy(PLATFORM_ROWS[platform], settings[platform]).kind;
}

export function tuningOf(chat: ChatKind, settings: Settings): Tuning {
  const { edit_rate_limit, chunk_size } = settings[CHATS[chat].platform];
  return { edit_rate_limit, chunk_size };
}

/** The settings that choose this kind of chat and tune it. */
export function settingsFor(chat: ChatKind, tuning: Partial<PacedTuning>): SettingsInput {
  const { platform, settings } = CHATS[chat];
  return { [platform]: { ...settings, ...tuning } };
}
