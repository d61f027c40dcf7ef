import type { Platform } from '../../core/platform.ts';
import type { Limits, LimitWindow } from '../../core/settings/world.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import type { BudgetTrack } from '../trace/trace.ts';

export interface Limit extends Omit<BudgetTrack, 'used'> {
  on: readonly CallKind[];
  seconds: number;
  /** The first call opens the window and it empties all at once. Otherwise it slides. */
  fixed?: true;
  /** What a call uses of the capacity. 1 unless given. */
  cost?: { light: number; heavy: number };
  shortestWaitSeconds?: number;
}

/** A call that adds this many code points to the chat is heavy. */
export const HEAVY_GROWTH = 2110;

const WRITES: readonly CallKind[] = ['send', 'edit'];

const MEASURED_IN_A_GROUP = {
  on: WRITES,
  shortestWaitSeconds: 3,
  confidence: 'observed',
  source:
    'Measured with rich messages in one supergroup in November 2026 (zzh1996/chatgpt-telegram-bot-omni).',
} as const;

const BURST: Limit = {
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

const TELEGRAM_PRIVATE: Limit[] = [
  {
    ...BURST,
    confidence: 'inferred',
    source:
      'Not measured in private chats. Taken from the figure for a group; the Bot FAQ says about one message a second.',
  },
  ...DRAFTS_AND_TYPING,
];

const TELEGRAM_GROUP: Limit[] = [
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

const DISCORD = WRITES.map((kind) =>
  slidingLimit(
    { calls: 5, seconds: 5, on: [kind] },
    {
      confidence: 'observed',
      source: 'Read from response headers in 2021 and 2022 (discord/discord-api-docs#2761, #5646).',
    },
  ),
);

const OPTIMISTIC = slidingLimit(
  { calls: 5, seconds: 1 },
  { confidence: 'assumed', source: 'A common belief, for which no evidence was found.' },
);

function slidingLimit(
  { calls, seconds, on }: LimitWindow,
  evidence: Pick<Limit, 'confidence' | 'source'>,
): Limit {
  const kinds = on ?? WRITES;
  const names = kinds.map((kind) => (kind === 'typing' ? 'typing actions' : `${kind}s`));
  const label = `${calls} ${names.join(' and ')} in any ${seconds} s`;
  return { ...evidence, label, capacity: calls, seconds, on: kinds };
}

export function limitsOf(model: Limits, platform: Platform, isGroup: boolean): Limit[] {
  switch (model) {
    case 'none':
      return [];
    case 'optimistic':
      return [OPTIMISTIC];
    case 'measured':
      if (platform === 'discord') return DISCORD;
      return isGroup ? TELEGRAM_GROUP : TELEGRAM_PRIVATE;
    default:
      return model.map((window) =>
        slidingLimit(window, { confidence: 'assumed', source: 'Set in simulation.limits.' }),
      );
  }
}
