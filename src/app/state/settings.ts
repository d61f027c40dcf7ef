import { create } from 'zustand';
import { defaultSettings } from '../../core/settings/defaults.ts';
import { PRESETS } from '../../core/settings/presets.ts';
import {
  checkSettings,
  mergeSettings,
  resolveSettings,
  SECTIONS,
} from '../../core/settings/resolve.ts';
import type { PresetName, Section, SettingsInput } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import { platformsOf, setView, useWorkspace, type Workspace } from './workspace.ts';

/** Every setting that is not at its default: the user's, under the sample's. */
export function changedSettings({
  settings,
  scenario,
}: Pick<Workspace, 'settings' | 'scenario'>): SettingsInput {
  return mergeSettings(settings, scenario?.settings ?? {});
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
export function overlayFor(wanted: SettingsInput): SettingsInput {
  const exact = resolveSettings(wanted);
  const own = resolveSettings(useWorkspace.getState().settings);
  // Another kind of chat brings other defaults.
  const beneath = [own, defaultSettings(exact.telegram.chat)];
  return filterSettings(exact, (section, key) =>
    beneath.some((each) => differ(each, exact, section, key)),
  );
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
  useWorkspace.setState(({ settings, scenario }) =>
    scenario && valueIn(scenario.settings, section, key) !== undefined
      ? { scenario: { ...scenario, settings: mergeSettings(scenario.settings, change) } }
      : { settings: mergeSettings(settings, change) },
  );
}

function rewriteSettings(rewrite: (settings: SettingsInput) => SettingsInput): void {
  useWorkspace.setState(({ settings, scenario }) => ({
    settings: rewrite(settings),
    scenario: scenario && { ...scenario, settings: rewrite(scenario.settings) },
  }));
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
  useWorkspace.setState(({ settings }) => ({ settings: { ...settings, preset } }));
  if (preset) showSection(PRESETS[preset].platform);
}

export function addFault(fault: Fault): void {
  const faults = changedSettings(useWorkspace.getState()).simulation?.faults ?? [];
  setSetting('simulation', 'faults', [...faults, fault]);
}

function showSection(section: Section): void {
  if (section === 'simulation') return;
  const shown = platformsOf(useWorkspace.getState().view.chats);
  if (!shown.includes(section)) setView({ chats: section });
}

/** The setting that the Settings pane should scroll to. The pane clears it when it has. */
export const useRevealed = create<{ setting?: { section: Section; key: string } }>(() => ({}));

/** Brings a setting's control into sight and gives it the focus. */
export function revealSetting(section: Section, key: string): void {
  showSection(section);
  setView({ side: 'settings', pane: 'side' });
  useRevealed.setState({ setting: { section, key } });
}
