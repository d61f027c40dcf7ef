import {
  botLimit,
  slidingLimit,
  HEAVY_GROWTH,
  WRITES,
  type FloodLimit,
} from '../../../sim/world/limits.ts';

/** The longest message, in characters, once its markup is read. */
export const MESSAGE_CAP = 4096;
export const CAPTION_CAP = 1024;

/** How long the typing action shows. */
export const TYPING_MS = 5000;

const MEASURED_IN_A_GROUP = {
  on: WRITES,
  shortestWaitSeconds: 3,
  confidence: 'observed',
  source:
    'Measured with rich messages in one supergroup in November 2026 (zzh1996/chatgpt-telegram-bot-omni).',
} as const;

const BURST: FloodLimit = {
  ...MEASURED_IN_A_GROUP,
  label: '5 sends and edits in any 5 s',
  capacity: 5,
  seconds: 5,
};

const DRAFTS_AND_TYPING = [
  { calls: 20, seconds: 5 },
  { calls: 40, seconds: 30 },
].map((window) =>
  slidingLimit(
    { ...window, on: ['draft', 'typing'] },
    { confidence: 'documented', source: 'Stated at core.telegram.org/api/bots/ai.' },
  ),
);

export const PRIVATE_LIMITS: FloodLimit[] = [
  {
    ...BURST,
    confidence: 'inferred',
    source:
      'Not measured in private chats. Taken from the figure for a group; the Bot FAQ says about one message a second.',
  },
  ...DRAFTS_AND_TYPING,
];

export const GROUP_LIMITS: FloodLimit[] = [
  BURST,
  {
    ...MEASURED_IN_A_GROUP,
    label: '20 sends and edits in a fixed minute',
    capacity: 20,
    seconds: 60,
    fixed: true,
  },
  {
    ...MEASURED_IN_A_GROUP,
    label: 'A weight of 80 in a fixed minute, a heavy call weighing 16',
    capacity: 80,
    seconds: 60,
    fixed: true,
    cost: { light: 1, heavy: 16 },
  },
  {
    ...MEASURED_IN_A_GROUP,
    label: `1 heavy call (${HEAVY_GROWTH} or more new characters) in any 5 s`,
    capacity: 1,
    seconds: 5,
    cost: { light: 0, heavy: 1 },
  },
  ...DRAFTS_AND_TYPING,
];

export const BOT_LIMIT = botLimit(30, {
  confidence: 'inferred',
  source: 'The Bot FAQ says about 30 messages a second, of broadcasts. Here every call counts.',
});
