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
  const window = `"${limit.label}" sustains an edit_rate_limit of ${Number(rate.toPrecision(3))}`;
  return [
    {
      value: withMargin(rate),
      decidedBy: 'window',
      reason: `The limit's window decided: ${window} however long the reply, less a margin of ${MARGIN}.`,
      limit: evidenceOf(limit),
    },
    {
      value: (rate * limit.seconds) / (limit.seconds + blur / 1000),
      decidedBy: 'network',
      reason: `The network decided: ${window}, but calls can bunch up by ${formatDuration(blur)}, which takes more than the usual margin of ${MARGIN}.`,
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
    reason: `The network decided: no flood limit on edits is in force, and calls go one at a time and take ${formatDuration(latency_ms)} each. A real chat has limits.`,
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
      reason: `The cap of ${MESSAGE_CAPS[platform]} decided: no limit in force weighs a call by its length, and long messages take the fewest calls.`,
    };
  }
  return {
    value: Math.round(withMargin(HEAVY_GROWTH) / 100) * 100,
    decidedBy: 'heavy_calls',
    reason: `Heavy calls decided: one that adds ${HEAVY_GROWTH} characters or more counts many times over, as a fast model, a busy chat or a finished reply brings about. Messages ${MARGIN} shorter than that never do.`,
    limit: evidenceOf(limit),
  };
}
