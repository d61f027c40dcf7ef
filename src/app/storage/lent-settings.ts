import { mergeSettings } from '../../core/settings/resolve.ts';
import type { Section, SettingsInput } from '../../core/settings/schema.ts';
import { differ, filterSettings } from '../state/settings.ts';
import { useWorkspace } from '../state/workspace.ts';

let loan: { before: SettingsInput; after: SettingsInput } | undefined;

/** The settings that `change` makes hold for this visit only. */
export function lendSettings(change: () => void): void {
  const before = useWorkspace.getState().settings;
  change();
  loan = { before, after: useWorkspace.getState().settings };
}

/** The user's own settings: those from before the loan, and what they have changed since. */
export function ownSettings(now: SettingsInput): SettingsInput {
  if (!loan) return now;
  const { before, after } = loan;
  const isTouched = (section: Section, key: string): boolean => differ(now, after, section, key);
  const untouched = filterSettings(before, (section, key) => !isTouched(section, key));
  return {
    ...mergeSettings(untouched, filterSettings(now, isTouched)),
    preset: now.preset === after.preset ? before.preset : now.preset,
  };
}
