import { create } from 'zustand';
import type { Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { PLATFORMS } from '../../platforms/index.ts';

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

/** A share file counts as a link. */
export const ORIGINS = ['draft', 'sample', 'file', 'link', 'live'] as const;
export type Origin = (typeof ORIGINS)[number];

/** The user has one set-up for all their work. A link has its own. */
export interface SetUp {
  /** Only what the user changed. */
  settings: SettingsInput;
  /** The id of the run that is kept for comparison. */
  pinned?: string;
}

/** One piece of work. It is stored under its id, so opening another never overwrites it. */
export interface Work extends SetUp {
  id: string;
  origin: Origin;
  input: Input;
  scenario?: Scenario;
  /** Its text is no longer that of the file or the link. */
  isEdited?: boolean;
}

export interface View {
  workspace: 'preview' | 'replay' | 'tune';
  chats: Platform | 'both';
  /** The view that is wanted. An input without it shows its usual one. */
  input: 'source' | 'reply' | 'terminal';
  /** What Replay's left pane shows. Absent, it is the input. */
  source?: 'input' | 'replies';
  side: 'settings' | 'inspector';
  /** The one pane that a phone shows. A workspace without it shows its usual one. */
  pane: 'input' | 'chat' | 'side' | 'payload' | 'plots';
  /** Of the message in Preview. */
  width: 'phone' | 'desktop';
  /** Absent where it follows the system. */
  theme?: 'light' | 'dark';
}

/** The work that this tab points at, and how it shows it. All else on the screen follows from it. */
export interface OpenWork extends Work {
  /** Another tab is editing this work, so the first change here makes a copy. */
  isBorrowed: boolean;
  /** The command line's settings. They override the user's in this tab, except on a link. */
  overrides: SettingsInput;
  view: View;
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}

export const useWork = create<OpenWork>(() => ({
  id: newId(),
  origin: 'draft',
  input: { text: '' },
  settings: {},
  isBorrowed: false,
  overrides: {},
  view: {
    workspace: 'replay',
    chats: PLATFORMS[0],
    input: 'source',
    side: 'settings',
    pane: 'chat',
    width: 'phone',
  },
}));

export function setView(change: Partial<View>): void {
  useWork.setState(({ view }) => ({ view: { ...view, ...change } }));
}

/** Every change to the work on show goes through here. */
export function changeWork(change: Partial<Omit<OpenWork, 'id' | 'isBorrowed'>>): void {
  const now = useWork.getState();
  const { input = now.input, scenario = now.scenario } = change;
  const altersWork = now.origin === 'link' || input !== now.input || scenario !== now.scenario;
  const copy = now.isBorrowed && altersWork && { id: newId(), isBorrowed: false };
  useWork.setState({ ...change, ...copy });
}

export function isBlank({ text }: Input): boolean {
  return !/\S/.test(text);
}

export function platformsOf(chats: View['chats']): readonly Platform[] {
  return chats === 'both' ? PLATFORMS : [chats];
}

/** For a pane that has room for one platform. */
export function firstPlatform(chats: View['chats']): Platform {
  return chats === 'both' ? PLATFORMS[0] : chats;
}
