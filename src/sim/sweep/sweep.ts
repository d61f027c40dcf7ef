import { MESSAGE_CAPS } from '../../core/platform.ts';
import type { Settings } from '../../core/settings/schema.ts';
import { CHATS, tuningOf, type ChatKind, type Tuning } from './chats.ts';
import type { Outcome } from './outcome.ts';
import type { Trials } from './trials.ts';

export const RATES = [0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 0.9, 1.1, 1.5, 2, 3, 4, 5, 7, 10];
const CHUNK_SIZES = [200, 300, 400, 550, 750, 1000, 1400, 1900, 2500, 3200];

export interface SweepPoint {
  value: number;
  /** One for each seed. */
  outcomes: Outcome[];
}

/** In rising order, with the present value among them. */
export function valuesToSweep(chat: ChatKind, key: keyof Tuning, settings: Settings): number[] {
  const cap = MESSAGE_CAPS[CHATS[chat].platform];
  const grid = key === 'chunk_size' ? [...CHUNK_SIZES.filter((size) => size < cap), cap] : RATES;
  return [...new Set([...grid, tuningOf(chat, settings)[key]])].sort((a, b) => a - b);
}

/** Varies one setting, and leaves the others as they are. */
export function sweep(
  trials: Trials,
  chat: ChatKind,
  key: keyof Tuning,
  onPoint?: () => void,
): Promise<SweepPoint[]> {
  const present = tuningOf(chat, trials.settings);
  return Promise.all(
    valuesToSweep(chat, key, trials.settings).map(async (value) => {
      const outcomes = await trials.run(chat, { ...present, [key]: value });
      onPoint?.();
      return { value, outcomes };
    }),
  );
}
