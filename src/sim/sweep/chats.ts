import type { Platform } from '../../core/platform.ts';
import type { Settings, SettingsInput } from '../../core/settings/schema.ts';

export const CHAT_KINDS = ['private', 'group', 'discord'] as const;
export type ChatKind = (typeof CHAT_KINDS)[number];

export const CHATS: Record<ChatKind, { name: string; platform: Platform }> = {
  private: { name: 'Private chat', platform: 'telegram' },
  group: { name: 'Group', platform: 'telegram' },
  discord: { name: 'Discord', platform: 'discord' },
};

/** The settings that are swept and recommended. */
export interface Tuning {
  edit_rate_limit: number;
  chunk_size: number;
}

export function chatKindOf(platform: Platform, settings: Settings): ChatKind {
  return platform === 'discord' ? platform : settings.telegram.chat;
}

export function tuningOf(chat: ChatKind, settings: Settings): Tuning {
  const { edit_rate_limit, chunk_size } = settings[CHATS[chat].platform];
  return { edit_rate_limit, chunk_size };
}

/** The settings that choose this kind of chat and tune it. */
export function settingsFor(chat: ChatKind, tuning: Partial<Tuning>): SettingsInput {
  return chat === 'discord' ? { discord: tuning } : { telegram: { chat, ...tuning } };
}
