import type { PlatformRow } from '../../core/platform.ts';
import {
  EVERYTHING_SHOWN,
  COMMON_DEFAULTS,
  platformFields,
  type PlatformSettings,
} from '../../core/settings/schema.ts';
import { DISCORD_DIALECT } from './dialects/markdown.ts';

/** The longest message that a bot may send, markup included. */
const MESSAGE_CAP = 2000;

export const DISCORD: PlatformRow<PlatformSettings, 'discord', 'discord-chunks'> = {
  name: 'Discord',
  messageCap: MESSAGE_CAP,
  dialect: DISCORD_DIALECT,
  // Sends follow the rate-limit headers alone.
  lanes: { edit: 'messages' },
  dropsRepeatedSends: true,
  chats: [
    {
      kind: 'discord',
      name: 'Discord',
      noun: 'channel',
      settings: {},
      hasDrafts: false,
      windows: [{ calls: 5, seconds: 5 }],
      mockId: '1001',
    },
  ],
  fields: platformFields({ messageCap: MESSAGE_CAP, hasDrafts: false, pacesSends: false }),
  defaults: () => ({
    pace: 'fixed',
    edit_rate_limit: 0.9,
    // A tenth under the documented 50.
    calls_per_second: 45,
    chunk_size: 1900,
    last_chunk_size: 1800,
    tail_window: 1800,
    ...COMMON_DEFAULTS,
  }),
  firstDefaults: { ...EVERYTHING_SHOWN, max_chunks: 10 },
  presets: [
    {
      name: 'discord-chunks',
      shows:
        'Nothing streams: the finished reply arrives in up to 10 chunks, the last with a footer.',
      settings: {
        strategy: 'final',
        chunk_size: 1900,
        last_chunk_size: 1800,
        footer: 'branch #{branch} · {steps} steps · {seconds}s',
        send_delay_ms: 100,
        max_chunks: 10,
        ...EVERYTHING_SHOWN,
      },
    },
  ],
  api: {
    root: 'https://discord.com/api/v10',
    headers: ['Authorization: Bot $DISCORD_BOT_TOKEN'],
    textField: 'content',
  },
};
