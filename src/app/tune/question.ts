import { shallow } from 'zustand/shallow';
import { mergeSettings, resolveSettings } from '../../core/settings/resolve.ts';
import type { Settings } from '../../core/settings/schema.ts';
import { chatKindOf, CHATS, settingsFor } from '../../sim/sweep/chats.ts';
import type { ChatKind, Tuning } from '../../sim/sweep/chats.ts';
import { undisturbed } from '../../sim/sweep/trials.ts';
import { liveInputs, useLive } from '../state/live.ts';
import { changedSettings, setSetting } from '../state/settings.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import type { Source } from '../worker/engine.ts';

/** What is on show, as far as tuning goes. */
export interface Question {
  source: Source;
  settings: Settings;
  chat: ChatKind;
}

/** All that a result depends on. */
export interface Basis {
  source: Source;
  settings: string;
}

export function useQuestion(): Question {
  const workspace = useWorkspace();
  const { input, view } = workspace;
  const live = useLive(({ recording }) => (liveInputs.has(input) ? recording : undefined));
  const settings = undisturbed(resolveSettings(changedSettings(workspace)));
  const charsPerSecond = settings.simulation.chars_per_second;
  return {
    source: { text: input.text, readAs: input.readAs, live, charsPerSecond },
    settings,
    chat: chatKindOf(view.chats === 'discord' ? 'discord' : 'telegram', settings),
  };
}

/** Leaves out the swept setting, so that applying a point does not make its own sweep stale. */
export function sweepBasis({ source, settings, chat }: Question, key: keyof Tuning): Basis {
  const own = { ...settings[CHATS[chat].platform], [key]: undefined };
  return { source, settings: JSON.stringify([own, settings.simulation]) };
}

/** Leaves out all that applying a recommendation changes. */
export function recommendationBasis({ source, settings }: Question): Basis {
  const blank = { edit_rate_limit: 0, chunk_size: 0 };
  const rest = mergeSettings(
    settings,
    settingsFor('private', blank),
    settingsFor('discord', blank),
  );
  return { source, settings: JSON.stringify(rest) };
}

export function isFresh(result: { basis: Basis } | undefined, basis: Basis): boolean {
  return result?.basis.settings === basis.settings && shallow(result.basis.source, basis.source);
}

export function applyTuning(chat: ChatKind, tuning: Partial<Tuning>): void {
  for (const [key, value] of Object.entries(tuning)) setSetting(CHATS[chat].platform, key, value);
}

export function showChat(chat: ChatKind): void {
  if (chat !== 'discord') setSetting('telegram', 'chat', chat);
  setView({ chats: CHATS[chat].platform });
}
