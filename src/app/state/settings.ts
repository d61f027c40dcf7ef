import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { PresetName } from '../../core/platform.ts';
import type { Section, Settings, SettingsInput } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import {
  defaultSettings,
  checkSettings,
  mergeSettings,
  resolveSettings,
} from '../../library/settings/resolve.ts';
import { PRESETS, SECTIONS } from '../../library/settings/sections.ts';
import { ownSetUp } from './work.ts';
import { changeWork, platformsOf, setView, useWork, type OpenWork } from './open-work.ts';

type Layers = Pick<OpenWork, 'origin' | 'settings' | 'overrides'>;

/** The user's settings, overridden by the command line's. A link has only its own. */
export function settingsInForce({ origin, settings, overrides }: Layers): SettingsInput {
  return origin === 'link' ? settings : mergeSettings(settings, overrides);
}

/** Every setting that is not at its default, the sample's included. */
export function changedSettings(work: Layers & Pick<OpenWork, 'scenario'>): SettingsInput {
  return mergeSettings(settingsInForce(work), work.scenario?.settings ?? {});
}

/** Every setting, with the defaults filled in. */
export function resolvedSettings(work: Layers & Pick<OpenWork, 'scenario'>): Settings {
  return resolveSettings(changedSettings(work));
}

/** Takes the command line's settings. Its preset wins over the user's changes too. */
export function overrideSettings(given: SettingsInput): void {
  const brought = given.preset ? PRESETS[given.preset].settings : {};
  const { settings } = ownSetUp();
  const hidden = filterSettings(
    brought,
    (...setting) => valueIn(settings, ...setting) !== undefined,
  );
  useWork.setState({ overrides: mergeSettings(hidden, given) });
}

export function valueIn(settings: SettingsInput, section: Section, key: string): unknown {
  const values: Record<string, unknown> | undefined = settings[section];
  return values?.[key];
}

export function countSettings(settings: SettingsInput): number {
  const keys = SECTIONS.flatMap((section) => Object.keys(settings[section] ?? {}));
  return keys.length + (settings.preset ? 1 : 0);
}

export function filterSettings(
  settings: SettingsInput,
  keeps: (section: Section, key: string) => boolean,
): SettingsInput {
  const sections = SECTIONS.map((section) => {
    const kept = Object.entries(settings[section] ?? {}).filter(([key]) => keeps(section, key));
    return [section, Object.fromEntries(kept)];
  });
  return { ...settings, ...Object.fromEntries(sections) };
}

/** `settings`, less each one that `named` gives a value. */
export function without(settings: SettingsInput, named: SettingsInput): SettingsInput {
  return filterSettings(settings, (section, key) => valueIn(named, section, key) === undefined);
}

export function differ(a: SettingsInput, b: SettingsInput, section: Section, key: string): boolean {
  return JSON.stringify(valueIn(a, section, key)) !== JSON.stringify(valueIn(b, section, key));
}

/** What must lie over the user's own settings, so that a run has exactly those `wanted`. */
export function overlayFor(
  wanted: SettingsInput,
  layers: Layers = useWork.getState(),
): SettingsInput {
  const exact = resolveSettings(wanted);
  const own = settingsInForce(layers);
  function unlike(settings: Settings): SettingsInput {
    return filterSettings(exact, (section, key) => differ(settings, exact, section, key));
  }
  const overlay = mergeSettings(unlike(resolveSettings(own)), unlike(defaultSettings(exact)));
  // Naming one setting can change the default of another.
  return mergeSettings(overlay, unlike(resolveSettings(mergeSettings(own, overlay))));
}

/** Whether a reset would give the setting another value. */
export function isChanged(changed: SettingsInput, section: Section, key: string): boolean {
  if (valueIn(changed, section, key) === undefined) return false;
  const reset = resolveSettings(without(changed, { [section]: { [key]: true } }));
  return differ(changed, reset, section, key);
}

/**
 * Throws an `InputError` for a value that the schema refuses. A change to a setting that the
 * sample brought stays with the sample, so its faults never follow the user to their own input.
 */
export function setSetting(section: Section, key: string, value: unknown): void {
  const change = checkSettings({ [section]: { [key]: value } });
  const { settings, scenario } = useWork.getState();
  if (scenario && valueIn(scenario.settings, section, key) !== undefined) {
    changeWork({ scenario: { ...scenario, settings: mergeSettings(scenario.settings, change) } });
  } else {
    const overrides = rewrittenOverrides((each) => without(each, change));
    changeWork({ settings: mergeSettings(settings, change), overrides });
  }
}

/** Gives a function that puts the settings back as they are now. */
export function checkpointSettings(): () => void {
  const { settings, overrides, scenario } = useWork.getState();
  return () => changeWork({ settings, overrides, scenario });
}

/** While `held` is set, calls `drop` when any setting changes or other work is opened. */
export function useUntilSettingsChange(held: unknown, drop: () => void): void {
  const onChange = useEffectEvent(drop);
  useEffect(() => {
    if (!held) return undefined;
    return useWork.subscribe((now, before) => {
      const parts = ['id', 'settings', 'overrides', 'scenario'] as const;
      if (parts.some((part) => now[part] !== before[part])) onChange();
    });
  }, [held]);
}

type Rewrite = (settings: SettingsInput) => SettingsInput;

export function rewrittenOverrides(rewrite: Rewrite): SettingsInput {
  const { origin, overrides } = useWork.getState();
  return origin === 'link' ? overrides : rewrite(overrides);
}

function rewriteSettings(rewrite: Rewrite): void {
  const { settings, scenario } = useWork.getState();
  changeWork({
    settings: rewrite(settings),
    overrides: rewrittenOverrides(rewrite),
    scenario: scenario && { ...scenario, settings: rewrite(scenario.settings) },
  });
}

export function resetSetting(section: Section, key: string): void {
  rewriteSettings((settings) => without(settings, { [section]: { [key]: true } }));
}

export function resetAllSettings(): void {
  rewriteSettings(() => ({}));
}

/** Drops the changes that would hide the preset's own values, and shows its platform. */
export function choosePreset(preset: PresetName | undefined): void {
  const brought = preset ? PRESETS[preset].settings : {};
  rewriteSettings((settings) => ({ ...without(settings, brought), preset: undefined }));
  changeWork({ settings: { ...useWork.getState().settings, preset } });
  if (preset) showSection(PRESETS[preset].platform);
}

export function addFault(fault: Fault): void {
  const faults = changedSettings(useWork.getState()).simulation?.faults ?? [];
  setSetting('simulation', 'faults', [...faults, fault]);
}

function showSection(section: Section): void {
  if (section === 'simulation') return;
  const shown = platformsOf(useWork.getState().view.chats);
  if (!shown.includes(section)) setView({ chats: section });
}

/** The setting that the Settings pane should scroll to. The pane clears it when it has. */
export const useRevealed = create<{ setting?: { section: Section; key: string } }>(() => ({}));

/** Brings a setting's control into sight and gives it the focus. */
export function revealSetting(section: Section, key: string): void {
  showSection(section);
  const { workspace } = useWork.getState().view;
  setView({
    workspace: workspace === 'tune' ? workspace : 'replay',
    side: 'settings',
    pane: 'side',
  });
  useRevealed.setState({ setting: { section, key } });
}
