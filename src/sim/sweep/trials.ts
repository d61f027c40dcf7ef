import type { Platform } from '../../core/platform.ts';
import { mergeSettings } from '../../core/settings/resolve.ts';
import type { Settings, SettingsInput } from '../../core/settings/schema.ts';
import { CHATS, settingsFor, type ChatKind, type Tuning } from './chats.ts';
import type { Outcome } from './outcome.ts';

const SEEDS = 3;

/** Plays the recording once: here, or in a worker. */
export type Measure = (platform: Platform, settings: SettingsInput) => Promise<Outcome>;

/** One recording under one set of settings, ready to be played with any tuning. */
export interface Trials {
  settings: Settings;
  /** An outcome for each seed. Nothing is played twice. */
  run(chat: ChatKind, tuning: Tuning): Promise<Outcome[]>;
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

  function play(chat: ChatKind, tuning: Tuning): Promise<Outcome[]> {
    const tuned = mergeSettings(settings, settingsFor(chat, tuning));
    return Promise.all(
      seedsOf(settings).map((seed) =>
        measure(CHATS[chat].platform, mergeSettings(tuned, { simulation: { seed } })),
      ),
    );
  }

  return {
    settings,
    run(chat, tuning) {
      const key = `${chat} ${tuning.edit_rate_limit} ${tuning.chunk_size}`;
      const outcomes = played.get(key) ?? play(chat, tuning);
      played.set(key, outcomes);
      return outcomes;
    },
  };
}
