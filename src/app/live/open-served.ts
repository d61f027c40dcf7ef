import { mergeSettings } from '../../core/settings/resolve.ts';
import { OPENING_PATH, type Opening } from '../../sources/live/protocol.ts';
import { replaceInput } from '../state/input.ts';
import { choosePreset } from '../state/settings.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import { lendSettings } from '../storage/lent-settings.ts';

function applyOptions({ settings, platform }: Opening): void {
  if (settings.preset) choosePreset(settings.preset);
  useWorkspace.setState((workspace) => ({ settings: mergeSettings(workspace.settings, settings) }));
  if (platform) setView({ chats: platform });
}

/** Opens what the command line named. `otherwise` opens what the app would without a server. */
export async function openServed(otherwise: () => Promise<void>): Promise<void> {
  const response = await fetch(OPENING_PATH).catch(() => undefined);
  if (!response?.ok) return otherwise();
  const opening: Opening = await response.json();
  if (opening.isLive) (await import('./feed.ts')).connect();
  else if (opening.file) replaceInput({ input: opening.file });
  else await otherwise();
  lendSettings(() => applyOptions(opening));
}
