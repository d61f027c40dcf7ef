import type { Platform, ChatKind } from '../../core/platform.ts';
import type { Settings, SettingsInput } from '../../core/settings/schema.ts';
import { MESSAGE_CAPS } from '../../platforms/index.ts';
import { mergeSettings } from '../settings/resolve.ts';
import { CHATS, settingsFor, tuningOf, type PacedTuning, type Tuning } from './chats.ts';

/** What a sweep keeps of a run. */
export interface Outcome {
  lagMedianMs: number;
  lagP95Ms: number;
  longestFreezeMs: number;
  calls: number;
  /** Responses of 429. */
  floods: number;
  /** Calls that the platform stalled, or that waited on its headers. */
  slowed: number;
  /** Those of `slowed` that are sends which `edit_rate_limit` does not pace. */
  sendWaits: number;
  /** `max_chunks` cut a reply short, which flatters every other figure. */
  truncated: boolean;
  /** Says which part of a long input was played. */
  note?: string;
}

/** Waits of sends that no rate paces do not count, since no rate cures them. */
export function isFlooding({ floods, slowed, sendWaits }: Outcome): boolean {
  return floods + slowed - sendWaits > 0;
}

const SEEDS = 3;

/** Plays the recording once: here, or in a worker. */
export type Measure = (platform: Platform, settings: SettingsInput) => Promise<Outcome>;

/** One recording under one set of settings, ready to be played with any tuning. */
export interface Trials {
  settings: Settings;
  /** An outcome for each seed, at the fixed pace unless another is named. Nothing is played twice. */
  run(chat: ChatKind, tuning: Tuning | PacedTuning): Promise<Outcome[]>;
}

/** No tuning cures an injected fault or the naive bot, so neither takes part. */
export function undisturbed(settings: Settings): Settings {
  return { ...settings, simulation: { ...settings.simulation, bot: 'streamscope', faults: [] } };
}

/** The user's own seed and its neighbours. Without jitter, all seeds give the same run. */
function seedsOf({ simulation: { seed, jitter_ms } }: Settings): number[] {
  const length = jitter_ms > 0 ? SEEDS : 1;
  return Array.from({ length }, (_, index) => (seed < SEEDS ? seed + index : seed - index));
}

export function createTrials(given: Settings, measure: Measure): Trials {
  const settings = undisturbed(given);
  const played = new Map<string, Promise<Outcome[]>>();

  function play(chat: ChatKind, tuning: PacedTuning): Promise<Outcome[]> {
    const tuned = mergeSettings(settings, settingsFor(chat, tuning));
    return Promise.all(
      seedsOf(settings).map((seed) =>
        measure(CHATS[chat].platform, mergeSettings(tuned, { simulation: { seed } })),
      ),
    );
  }

  return {
    settings,
    run(chat, wanted) {
      const tuning: PacedTuning = { pace: 'fixed', ...wanted };
      const key = `${chat} ${tuning.pace} ${tuning.edit_rate_limit} ${tuning.chunk_size}`;
      const outcomes = played.get(key) ?? play(chat, tuning);
      played.set(key, outcomes);
      return outcomes;
    },
  };
}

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
  const { pace } = trials.settings[CHATS[chat].platform];
  // Only the fixed pace has a rate to vary.
  const present = { ...tuningOf(chat, trials.settings), ...(key === 'chunk_size' && { pace }) };
  return Promise.all(
    valuesToSweep(chat, key, trials.settings).map(async (value) => {
      const outcomes = await trials.run(chat, { ...present, [key]: value });
      onPoint?.();
      return { value, outcomes };
    }),
  );
}
