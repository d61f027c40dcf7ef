import type { JsonObject } from '../../core/json.ts';
import { BOT } from './mock/answers.ts';

// The one server that the bot is in, in the shapes of Discord's API. Each has the fields that
// discord.js and discord.py insist on.

export const GUILD_ID = '1000000000000000003';
export const USER_ID = '1000000000000000002';
/** As long as a real id, since discord.js tells routes apart by that. */
export const CHANNEL_ID = '1000000000000001001';

const JOINED_AT = '2026-01-01T00:00:00.000Z';
/** Every permission, so that none is the reason why a bot stays silent. */
export const PERMISSIONS = String(2n ** 51n - 1n);
const GUILD_TEXT = 0;
const DIRECT_MESSAGES = 1;
export const PUBLIC_THREAD = 11;
/** The application may read members, presences and the content of messages. */
const PRIVILEGED_INTENTS = (1 << 13) | (1 << 15) | (1 << 19);

export function userOf(id: string): JsonObject {
  if (id === BOT.id) return BOT;
  return { id, username: 'user', discriminator: '0', global_name: 'User', avatar: null };
}

export function memberOf(id: string): JsonObject {
  return { user: userOf(id), roles: [], joined_at: JOINED_AT, deaf: false, mute: false, flags: 0 };
}

export const APPLICATION = {
  id: BOT.id,
  name: BOT.username,
  description: '',
  icon: null,
  rpc_origins: [],
  bot_public: false,
  bot_require_code_grant: false,
  owner: userOf(USER_ID),
  team: null,
  verify_key: '0'.repeat(64),
  flags: PRIVILEGED_INTENTS,
};

export function directChannelOf(id: string, userId = USER_ID): JsonObject {
  return { id, type: DIRECT_MESSAGES, last_message_id: null, recipients: [userOf(userId)] };
}

export function textChannelOf(id: string): JsonObject {
  return {
    id,
    type: GUILD_TEXT,
    guild_id: GUILD_ID,
    name: 'general',
    position: 0,
    parent_id: null,
    permission_overwrites: [],
    nsfw: false,
    last_message_id: null,
  };
}

export function threadOf(id: string, parentId: string, name: string, type: number): JsonObject {
  const now = new Date().toISOString();
  return {
    id,
    type,
    name,
    guild_id: GUILD_ID,
    parent_id: parentId,
    owner_id: BOT.id,
    message_count: 0,
    member_count: 1,
    last_message_id: null,
    thread_metadata: {
      archived: false,
      locked: false,
      auto_archive_duration: 1440,
      archive_timestamp: now,
      create_timestamp: now,
    },
  };
}

export function guildOf(channelIds: Iterable<string>, threads: Iterable<JsonObject>): JsonObject {
  const members = [BOT.id, USER_ID].map(memberOf);
  const everyone = {
    id: GUILD_ID,
    name: '@everyone',
    permissions: PERMISSIONS,
    position: 0,
    color: 0,
    colors: { primary_color: 0, secondary_color: null, tertiary_color: null },
    hoist: false,
    managed: false,
    mentionable: false,
    flags: 0,
  };
  return {
    id: GUILD_ID,
    name: 'Mock server',
    icon: null,
    owner_id: USER_ID,
    joined_at: JOINED_AT,
    unavailable: false,
    large: false,
    preferred_locale: 'en-US',
    verification_level: 0,
    default_message_notifications: 0,
    explicit_content_filter: 0,
    mfa_level: 0,
    nsfw_level: 0,
    premium_tier: 0,
    system_channel_flags: 0,
    features: [],
    emojis: [],
    stickers: [],
    voice_states: [],
    presences: [],
    roles: [everyone],
    members,
    member_count: members.length,
    channels: Array.from(channelIds, textChannelOf),
    threads: [...threads],
  };
}
