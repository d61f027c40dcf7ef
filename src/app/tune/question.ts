import { shallow } from 'zustand/shallow';
import type { ChatKind } from '../../core/platform.ts';
import type { Arrival, Recording } from '../../core/recording/recording.ts';
import type { Settings, SettingsInput } from '../../core/settings/schema.ts';
import { defaultSettings, mergeSettings, resolveSettings } from '../../library/settings/resolve.ts';
import {
  chatKindOf,
  CHATS,
  tuningOf,
  type PacedTuning,
  type Tuning,
} from '../../library/sweep/chats.ts';
import { undisturbed } from '../../library/sweep/sweep.ts';
import { useLive } from '../state/live.ts';
import { changedSettings, resolvedSettings, setSetting, valueIn } from '../state/settings.ts';
import type { Basis } from '../state/tune.ts';
import { setView, useWork, firstPlatform } from '../state/open-work.ts';
import { workerInputOf } from '../worker/follow-work.ts';
import type { WorkerInput } from '../worker/source.ts';

/** What is on show, as far as tuning goes. */
export interface Question {
  source: WorkerInput;
  /** Only what is not at its default. */
  given: SettingsInput;
  settings: Settings;
  chat: ChatKind;
}

export function useQuestion(): Question {
  const work = useWork();
  // `workerInputOf` reads the live run, but does not subscribe to it.
  useLive(({ recording }) => newestArrival(recording));
  const { live, ...source } = workerInputOf(work);
  const given = changedSettings(work);
  const settings = undisturbed(resolveSettings(given));
  return {
    // Played to its end: cut off at the present moment, a slow pace would hide its own lag.
    source: { ...source, live: live && { ...live, openUntil: undefined } },
    given,
    settings,
    chat: chatKindOf(firstPlatform(work.view.chats), settings),
  };
}

/** A live recording is new whenever time passes. Only new text makes it another input. */
function newestArrival(live: Recording | undefined): Arrival | undefined {
  return live?.replies.at(-1)?.arrivals.at(-1);
}

function basisOf({ text, readAs, live }: WorkerInput, settings: unknown): Basis {
  return [live ? newestArrival(live) : text, readAs, JSON.stringify(settings)];
}

/** Leaves out the swept setting, so that applying a point does not make its own sweep stale. */
export function sweepBasis({ source, given, settings, chat }: Question, key: keyof Tuning): Basis {
  const pace = key === 'edit_rate_limit' && { pace: 'fixed' };
  const { platform } = CHATS[chat];
  // A setting whose default follows the swept one must not count either.
  const { [platform]: own } = resolveSettings(
    mergeSettings(given, { [platform]: { [key]: defaultSettings()[platform][key], ...pace } }),
  );
  return basisOf(source, [own, settings.simulation]);
}

export function pacesBasis({ source, settings, chat }: Question): Basis {
  return basisOf(source, [chat, settings[CHATS[chat].platform], settings.simulation]);
}

export function isFresh(result: { basis: Basis } | undefined, basis: Basis): boolean {
  return shallow(result?.basis, basis);
}

export function presentTuning({ chat, settings }: Question): PacedTuning {
  return { ...tuningOf(chat, settings), pace: settings[CHATS[chat].platform].pace };
}

/** Sets only what differs. A rate without a pace means the fixed one. */
export function applyTuning(chat: ChatKind, tuning: Partial<PacedTuning>): void {
  const wanted = { ...tuning, pace: tuning.pace ?? (tuning.edit_rate_limit && 'fixed') };
  for (const [key, value] of Object.entries(wanted)) {
    // Each is compared anew, since one setting can change the default of the next.
    const now = resolvedSettings(useWork.getState());
    const { platform } = CHATS[chat];
    if (value && value !== valueIn(now, platform, key)) setSetting(platform, key, value);
  }
}

export function showChat(chat: ChatKind): void {
  const { platform, settings } = CHATS[chat];
  for (const [key, value] of Object.entries(settings)) setSetting(platform, key, value);
  setView({ chats: platform });
}
