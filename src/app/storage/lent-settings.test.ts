import { expect, test } from 'vitest';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { choosePreset, resetSetting, setSetting } from '../state/settings.ts';
import { useWorkspace } from '../state/workspace.ts';
import { lendSettings, ownSettings } from './lent-settings.ts';

test("lent settings do not become the user's own, but later changes do", () => {
  setSetting('telegram', 'chunk_size', 1000);
  setSetting('simulation', 'latency_ms', 5);
  lendSettings(() => {
    choosePreset('discord-chunks');
    setSetting('telegram', 'chunk_size', 500);
    setSetting('simulation', 'seed', 7);
  });
  setSetting('simulation', 'seed', 8);
  resetSetting('simulation', 'latency_ms');
  expect(resolveSettings(ownSettings(useWorkspace.getState().settings))).toEqual(
    resolveSettings({ telegram: { chunk_size: 1000 }, simulation: { seed: 8 } }),
  );
});
