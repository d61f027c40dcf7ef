import type { PlatformRow } from '../../core/platform.ts';
import { choiceField, numberField } from '../../core/settings/fields.ts';
import {
  EVERYTHING_SHOWN,
  COMMON_DEFAULTS,
  platformFields,
  SMALLEST_CHUNK,
  type PlatformSettings,
} from '../../core/settings/schema.ts';
import { TELEGRAM_DIALECT } from './dialects/html.ts';
import { RICH_MESSAGE_CAP, richDialect } from './dialects/rich.ts';

/** The longest message, in characters, once its markup is read. */
const MESSAGE_CAP = 4096;

/** Clients have been seen to fold a rich message behind "Show more" from about 8,000 characters. */
const UNFOLDED_SIZE = 7500;

type TelegramChat = 'private' | 'group';

export interface TelegramSettings extends PlatformSettings {
  chat: TelegramChat;
  format: 'html' | 'rich';
  rich_chunk_size: number;
}

/** A tenth under the measured limits: 5 calls in 5 s, and in a group 20 a minute. */
const EDIT_RATES: Record<TelegramChat, number> = { private: 0.9, group: 0.3 };

export const TELEGRAM: PlatformRow<
  TelegramSettings,
  TelegramChat,
  'edit-in-place' | 'reasoning-stream'
> = {
  name: 'Telegram',
  messageCap: MESSAGE_CAP,
  dialect: TELEGRAM_DIALECT,
  dialectFor: (own) =>
    own.format === 'rich' ? richDialect(own.rich_chunk_size) : TELEGRAM_DIALECT,
  lanes: { send: 'messages', edit: 'messages', draft: 'drafts' },
  dropsRepeatedSends: false,
  chats: [
    {
      kind: 'private',
      name: 'Private chat',
      noun: 'chat',
      settings: { chat: 'private' },
      hasDrafts: true,
      windows: [{ calls: 5, seconds: 5 }],
      mockId: 1001,
    },
    {
      kind: 'group',
      name: 'Group',
      noun: 'group',
      settings: { chat: 'group' },
      hasDrafts: false,
      windows: [
        { calls: 5, seconds: 5 },
        { calls: 20, seconds: 60 },
      ],
      // A minute holds a weight of 80, and a heavy call weighs 16: four leave room for all the rest.
      heavy: {
        growth: 2100,
        windows: [
          { calls: 1, seconds: 5 },
          { calls: 4, seconds: 60 },
        ],
      },
      mockId: -1001,
      // Only a user's id is a positive number. A channel may also go by its @name.
      claims: (id) => !(Number(id) > 0),
    },
  ],
  fields: {
    chat: choiceField(['private', 'group'], 'Groups have tighter flood limits, and no drafts.'),
    ...platformFields({ messageCap: MESSAGE_CAP, hasDrafts: true, pacesSends: true }),
    format: choiceField(
      ['html', 'rich'],
      'Rich messages have real headings, lists, tables and formulas. A reply that Telegram refuses as rich goes on as HTML.',
    ),
    rich_chunk_size: numberField({
      min: SMALLEST_CHUNK,
      max: RICH_MESSAGE_CAP,
      step: 1,
      unit: 'characters',
      description:
        'The most characters in one rich message. From about 8,000, clients hide the rest behind "Show more". If you lower chunk_size, that becomes the default here too.',
    }),
  },
  defaults: ({ chat = 'private', edit_rate_limit, chunk_size = MESSAGE_CAP }) => ({
    chat,
    pace: chat === 'group' && edit_rate_limit === undefined ? 'adaptive' : 'fixed',
    edit_rate_limit: EDIT_RATES[chat],
    // A tenth under the Bot FAQ's "about 30".
    calls_per_second: 27,
    chunk_size: 4096,
    last_chunk_size: 3996,
    tail_window: 3800,
    ...COMMON_DEFAULTS,
    format: 'html',
    rich_chunk_size: chunk_size < MESSAGE_CAP ? chunk_size : UNFOLDED_SIZE,
  }),
  withoutEffect: ({ format }) => ({
    rich_chunk_size: format !== 'rich' && 'No effect unless format is rich.',
  }),
  firstDefaults: EVERYTHING_SHOWN,
  presets: [
    {
      name: 'edit-in-place',
      shows:
        'One message grows by 3 edits a second. That is smooth under the optimistic limits, but Telegram stalls it under the measured ones.',
      settings: {
        strategy: 'rollover',
        edit_rate_limit: 3,
        chunk_size: 4096,
        show_thinking: false,
        tool_output: 'full',
      },
    },
    {
      name: 'reasoning-stream',
      shows:
        'Thinking appears live, one message slides over the newest text, and the full reply replaces it at the end.',
      settings: { strategy: 'tail', tail_window: 3800, ...EVERYTHING_SHOWN, thinking_min_ms: 2000 },
    },
  ],
  api: { root: 'https://api.telegram.org/bot$TELEGRAM_BOT_TOKEN', headers: [], textField: 'text' },
};
