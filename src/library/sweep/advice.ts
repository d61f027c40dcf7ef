import { clamp } from '../../core/range.ts';
import type { ChatKind } from '../../core/platform.ts';
import type { Settings } from '../../core/settings/schema.ts';
import { formatDuration } from '../../core/units.ts';
import { MESSAGE_CAPS } from '../../platforms/index.ts';
import { HEAVY_GROWTH, type FloodLimit } from '../../sim/world/limits.ts';
import { defaultSettings } from '../settings/resolve.ts';
import { blurMs, heavyCallLimit, sustainedRates, type SustainedRate } from './bounds.ts';
import { CHATS } from './chats.ts';

const MARGIN_PERCENT = 10;
export const MARGIN = `${MARGIN_PERCENT}%`;

/** The range of `edit_rate_limit`. */
const SLOWEST_RATE = 0.05;
const FASTEST_RATE = 30;

/** A value for one setting, and what stands behind it. */
export interface Advice {
  value: number;
  /** Which bound was the tightest. */
  decidedBy: 'window' | 'network' | 'sweep' | 'heavy_calls' | 'message_cap';
  reason: string;
  /** The flood limit behind it, and how well that is known. */
  limit?: Pick<FloodLimit, 'label' | 'confidence' | 'source'>;
}

export function withMargin(value: number): number {
  return (value * (100 - MARGIN_PERCENT)) / 100;
}

/** Down to a value that the setting takes. */
export function roundRate(rate: number): number {
  // toFixed drops the float noise that would turn 0.3 into 0.29.
  const hundredths = Math.floor(Number((rate * 100).toFixed(6)));
  return clamp(hundredths / 100, SLOWEST_RATE, FASTEST_RATE);
}

function evidenceOf({ label, confidence, source }: FloodLimit): Advice['limit'] {
  return { label, confidence, source };
}

function underWindow({ limit, rate }: SustainedRate, blur: number): Advice[] {
  const window = `The limit of "${limit.label}" allows an edit_rate_limit of ${Number(rate.toPrecision(3))}`;
  return [
    {
      value: withMargin(rate),
      decidedBy: 'window',
      reason: `${window} for a reply of any length. This rate leaves a margin of ${MARGIN}.`,
      limit: evidenceOf(limit),
    },
    {
      value: (rate * limit.seconds) / (limit.seconds + blur / 1000),
      decidedBy: 'network',
      reason: `${window}, but the network can bunch calls up by ${formatDuration(blur)}. This rate therefore leaves more than the usual margin of ${MARGIN}.`,
      limit: evidenceOf(limit),
    },
  ];
}

/** The fastest rate that holds for a reply of any length, worked out from the limits alone. */
export function adviseRate(chat: ChatKind, settings: Settings): Advice {
  const windows = sustainedRates(chat, settings);
  const { latency_ms } = settings.simulation;
  const roundTrip: Advice = {
    value: 1000 / latency_ms,
    decidedBy: 'network',
    reason: `No flood limit on edits is in force, so only the network limits the rate: calls go one at a time and take ${formatDuration(latency_ms)} each. A real chat has limits.`,
  };
  const bounds = windows.flatMap((window) => underWindow(window, blurMs(chat, settings)));
  const [tightest = roundTrip] = bounds.sort((a, b) => a.value - b.value);
  return { ...tightest, value: roundRate(tightest.value) };
}

/** The largest chunks that no reply can flood the chat with. */
export function adviseChunkSize(chat: ChatKind, settings: Settings): Advice {
  const { platform } = CHATS[chat];
  const limit = heavyCallLimit(chat, settings);
  if (!limit) {
    return {
      value: defaultSettings()[platform].chunk_size,
      decidedBy: 'message_cap',
      reason: `A message may have ${MESSAGE_CAPS[platform]} characters. Long messages take the fewest calls, and no flood limit here counts a call by its length.`,
    };
  }
  return {
    value: Math.round(withMargin(HEAVY_GROWTH) / 100) * 100,
    decidedBy: 'heavy_calls',
    reason: `A call that adds ${HEAVY_GROWTH} characters or more is heavy, and counts many times over. A fast model, a busy chat or a finished reply can cause one. Messages of this size are ${MARGIN} shorter, so no call is heavy.`,
    limit: evidenceOf(limit),
  };
}
