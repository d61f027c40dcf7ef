import { create } from 'zustand';
import { messageOf } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { usePlayback } from './playback.ts';
import { select } from './selection.ts';
import { reportTrouble } from './status.ts';
import { useWorkspace, type Input, type Scenario, type View } from './workspace.ts';

/** The user's own input that the present one replaced, so that a stray paste loses nothing. */
export const useReplaced = create<{ input?: Input }>(() => ({}));

export interface Opening {
  input: Input;
  scenario?: Scenario;
  view?: Partial<View>;
  /** Saved work brings these too. */
  settings?: SettingsInput;
  playhead?: number | 'end';
}

/** Inputs that already have their scenario, which a saved trace's own settings must not replace. */
export const settledInputs = new WeakSet<Input>();

export function isUsersOwn({ sample, text }: Input): boolean {
  return !sample && text.trim() !== '';
}

/** Starts afresh on another input: the last one's scenario goes, and the playhead is at the end. */
export function replaceInput({ input, scenario, view, settings, playhead = 'end' }: Opening): void {
  const before = useWorkspace.getState();
  if (isUsersOwn(before.input) && before.input.text !== input.text) {
    useReplaced.setState({ input: before.input });
  }
  if (scenario) settledInputs.add(input);
  select(undefined);
  reportTrouble(undefined);
  usePlayback.setState({ position: playhead, playing: false });
  useWorkspace.setState({
    input,
    scenario,
    settings: settings ?? before.settings,
    view: { ...before.view, input: 'terminal', side: 'settings', ...view },
  });
}

export function restoreInput(): void {
  const { input } = useReplaced.getState();
  useReplaced.setState({ input: undefined });
  if (input) replaceInput({ input: { ...input } });
}

export function editInput(text: string): void {
  useWorkspace.setState(({ input }) => ({ input: { ...input, text, sample: undefined } }));
}

export function readInputAs(readAs: string | undefined): void {
  useWorkspace.setState(({ input }) => ({ input: { ...input, readAs } }));
}

/** The newest file or sample that is on its way. */
export const useLoading = create<{ load?: () => Promise<Opening> }>(() => ({}));

/** Opens what `load` brings, unless the user has moved on to another input meanwhile. */
export async function loadInput(name: string, load: () => Promise<Opening>): Promise<void> {
  const { input } = useWorkspace.getState();
  const isNewest = (): boolean => useLoading.getState().load === load;
  const isWanted = (): boolean => isNewest() && useWorkspace.getState().input === input;
  useLoading.setState({ load });
  try {
    const opening = await load();
    if (isWanted()) replaceInput(opening);
  } catch (error) {
    if (isWanted()) reportTrouble({ message: `${name} could not be opened: ${messageOf(error)}` });
  }
  if (isNewest()) useLoading.setState({ load: undefined });
}

export async function readFile(file: File): Promise<string> {
  if (file.size > LIMITS.fileBytes) {
    throw new Error(`it is over the limit of ${FILE_LIMIT} for a file.`);
  }
  return file.text();
}

export function openFile(file: File): Promise<void> {
  const { name } = file;
  return loadInput(name, async () => ({ input: { text: await readFile(file), name } }));
}
