import { CHATS, tuningOf, type PacedTuning } from './chats.ts';
import { recommendedTuning, type Recommendation } from './recommend.ts';
import type { Outcome, Trials } from './sweep.ts';

/** One way to pace a chat, and what it gives on each seed. */
export interface PaceTrial {
  tuning: PacedTuning;
  outcomes: Outcome[];
}

export type Paces = Record<'now' | 'safe' | 'adaptive', PaceTrial>;

/** The present pace beside the fastest fixed one that the limits sustain, and the adaptive one. */
export async function comparePaces(trials: Trials, recommendation: Recommendation): Promise<Paces> {
  const { chat } = recommendation;
  const present = tuningOf(chat, trials.settings);
  const play = async (tuning: PacedTuning): Promise<PaceTrial> => ({
    tuning,
    outcomes: await trials.run(chat, tuning),
  });
  const [now, safe, adaptive] = await Promise.all([
    play({ ...present, pace: trials.settings[CHATS[chat].platform].pace }),
    play({ ...recommendedTuning(recommendation), pace: 'fixed' }),
    play({ ...present, pace: 'adaptive' }),
  ]);
  return { now, safe, adaptive };
}
