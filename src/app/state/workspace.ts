import { create } from 'zustand';
import { PLATFORMS, type Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';

export interface Input {
  text: string;
  /** The file that it came from. */
  name?: string;
  /** The sample that it is, for as long as the text is that sample's own. */
  sample?: string;
  /** A format's id or a kind of payload, where the user overrules detection. */
  readAs?: string;
}

/** Settings that came with an input. They lie over the user's own, and leave with that input. */
export interface Scenario {
  /** Absent where they came with a saved trace. */
  sample?: string;
  settings: SettingsInput;
}

export interface View {
  chats: Platform | 'both';
  /** The view that is wanted. An input without it shows its usual one. */
  input: 'source' | 'reply' | 'terminal';
  side: 'settings' | 'inspector' | 'tune';
  /** The one pane that a phone shows. */
  pane: 'input' | 'chat' | 'side';
  /** Absent where it follows the system. */
  theme?: 'light' | 'dark';
}

/** All that the user has set up. Plain JSON: everything else on the screen follows from it. */
export interface Workspace {
  input: Input;
  /** Only what the user changed. */
  settings: SettingsInput;
  scenario?: Scenario;
  view: View;
}

export const useWorkspace = create<Workspace>(() => ({
  input: { text: '' },
  settings: {},
  view: { chats: 'telegram', input: 'source', side: 'settings', pane: 'chat' },
}));

export function setView(change: Partial<View>): void {
  useWorkspace.setState(({ view }) => ({ view: { ...view, ...change } }));
}

export function platformsOf(chats: View['chats']): readonly Platform[] {
  return chats === 'both' ? PLATFORMS : [chats];
}
