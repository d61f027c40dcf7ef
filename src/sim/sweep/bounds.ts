import type { Settings } from '../../core/settings/schema.ts';
import { TYPING_INTERVAL_MS } from '../../core/stream/machine/pace.ts';
import { ruleOf } from '../../core/stream/strategies.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import { limitsOf, type Limit } from '../world/limit-models.ts';
import { CHATS, type ChatKind } from './chats.ts';

/** What one flood limit allows a reply that never ends. */
export interface SustainedRate {
  limit: Limit;
  /** The `edit_rate_limit` that exactly fills the window. */
  rate: number;
}

function limitsIn(chat: ChatKind, { simulation }: Settings): Limit[] {
  return limitsOf(simulation.limits, CHATS[chat].platform, chat === 'group');
}

/** How many series of calls, each going at the full rate, draw on the limit. */
function seriesUnder({ on }: Limit, chat: ChatKind, { telegram }: Settings): number {
  const counts = (kind: CallKind): boolean => on.includes(kind);
  // Discord's sends are not paced, but while a reply streams each follows an edit.
  if (chat === 'discord') return counts('edit') ? 1 + Number(counts('send')) : 0;
  const drafts =
    chat === 'private' && ruleOf(telegram.strategy).asDraft === true && counts('draft');
  return Number(counts('send') || counts('edit')) + Number(drafts);
}

/** The limits that `edit_rate_limit` bears on, tightest first, if every call is a light one. */
export function sustainedRates(chat: ChatKind, settings: Settings): SustainedRate[] {
  return limitsIn(chat, settings)
    .flatMap((limit) => {
      const { capacity, seconds, on, cost } = limit;
      const load = seriesUnder(limit, chat, settings) * (cost?.light ?? 1);
      const typing = on.includes('typing') ? Math.ceil((seconds * 1000) / TYPING_INTERVAL_MS) : 0;
      return load > 0 ? [{ limit, rate: Math.max(0, capacity - typing) / load / seconds }] : [];
    })
    .sort((a, b) => a.rate - b.rate);
}

/** A limit that weighs a long call more than a short one. */
export function heavyCallLimit(chat: ChatKind, settings: Settings): Limit | undefined {
  return limitsIn(chat, settings).find(({ cost }) => cost);
}

/**
 * How much shorter than it was sent a window's worth of calls can look to the platform. Discord's
 * `Reset-After` is also a round trip old by the time that the bot acts on it.
 */
export function blurMs(chat: ChatKind, { simulation }: Settings): number {
  return simulation.jitter_ms + (chat === 'discord' ? simulation.latency_ms : 0);
}
