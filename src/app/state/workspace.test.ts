import { beforeEach, expect, test } from 'vitest';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { editInput, loadInput, replaceInput, restoreInput } from './input.ts';
import {
  addFault,
  changedSettings,
  choosePreset,
  isChanged,
  overlayFor,
  resetSetting,
  setSetting,
} from './settings.ts';
import { useWorkspace } from './workspace.ts';

const flood = { on: 'edit', nth: 2, do: 'flood' } as const;
const settings = () => resolveSettings(changedSettings(useWorkspace.getState()));

beforeEach(() => {
  useWorkspace.setState(useWorkspace.getInitialState(), true);
  replaceInput({
    input: { text: 'A sample', sample: 'one' },
    scenario: { sample: 'one', settings: { simulation: { faults: [flood] } } },
  });
});

test("a sample's settings leave with it, even once edited, and the user's stay", () => {
  setSetting('telegram', 'chunk_size', 1000);
  addFault({ ...flood, nth: 5 });
  expect(settings().simulation.faults).toHaveLength(2);
  replaceInput({ input: { text: 'My own' } });
  expect(settings()).toEqual(resolveSettings({ telegram: { chunk_size: 1000 } }));
});

test('a refused value is explained and changes nothing', () => {
  expect(() => setSetting('discord', 'chunk_size', 2001)).toThrow('from 200 to 2000');
  expect(settings().discord.chunk_size).toBe(1900);
});

test("a reset removes the sample's value and the user's", () => {
  useWorkspace.setState({ settings: { simulation: { faults: [flood], seed: 7 } } });
  resetSetting('simulation', 'faults');
  expect(settings().simulation).toMatchObject({ faults: [], seed: 7 });
});

test('a preset shows its platform and its own values, and keeps other changes', () => {
  setSetting('discord', 'strategy', 'tail');
  setSetting('discord', 'edit_rate_limit', 2);
  choosePreset('discord-chunks');
  expect(settings().discord).toMatchObject({ strategy: 'final', edit_rate_limit: 2 });
  expect(useWorkspace.getState().view.chats).toBe('discord');
});

test("the user's text can be brought back after it was replaced", () => {
  editInput('Mine');
  replaceInput({ input: { text: 'A stray paste' } });
  restoreInput();
  expect(useWorkspace.getState().input.text).toBe('Mine');
});

test('a slow file does not overwrite what was typed meanwhile', async () => {
  const loading = loadInput('slow.md', () => Promise.resolve({ input: { text: 'Late' } }));
  editInput('Typed');
  await loading;
  expect(useWorkspace.getState().input.text).toBe('Typed');
});

test.each([
  [{}, { telegram: { chat: 'group', edit_rate_limit: 0.9 } }],
  [{ telegram: { chat: 'group', chunk_size: 300 } }, { simulation: { bot: 'naive' } }],
  [{ preset: 'discord-chunks' }, { discord: { chunk_size: 500 } }],
])('over %j, an overlay gives exactly %j', (own, wanted) => {
  useWorkspace.setState({ settings: own });
  replaceInput({ input: { text: 'Staged' }, scenario: { settings: overlayFor(wanted) } });
  expect(settings()).toEqual(resolveSettings(wanted));
});

test('an overlay leaves out what is already so', () => {
  const saved = resolveSettings({ discord: { chunk_size: 500 } });
  expect(overlayFor(saved)).toEqual({ telegram: {}, discord: { chunk_size: 500 }, simulation: {} });
});

test('a setting counts as changed only where a reset would alter it', () => {
  const rate = { edit_rate_limit: 0.9 };
  expect(isChanged({ telegram: rate }, 'telegram', 'edit_rate_limit')).toBe(false);
  expect(isChanged({ telegram: { ...rate, chat: 'group' } }, 'telegram', 'edit_rate_limit')).toBe(
    true,
  );
});
