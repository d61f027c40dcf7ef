import { usePlayback } from '../state/playback.ts';
import type { Input, Workspace } from '../state/workspace.ts';

export const WORK_KIND = 'streamscope-work';
export const WORK_VERSION = 1;
export const SHARE_FILE_START = new RegExp(`^\\s*\\{\\s*"kind":\\s*"${WORK_KIND}"`);

/** What a link, a share file and the browser's storage all hold. */
export interface SavedWork extends Omit<Workspace, 'input'> {
  kind: typeof WORK_KIND;
  version: typeof WORK_VERSION;
  /** A sample is held by its id, without its text. */
  input: Partial<Input>;
  playhead: number | 'end';
}

export function savedWork({ input, settings, scenario, view }: Workspace): SavedWork {
  return {
    kind: WORK_KIND,
    version: WORK_VERSION,
    settings,
    scenario,
    view,
    playhead: usePlayback.getState().position,
    input: input.sample ? { sample: input.sample, readAs: input.readAs } : input,
  };
}
