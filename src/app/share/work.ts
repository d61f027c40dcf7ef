import { usePlayback } from '../state/playback.ts';
import { settingsInForce } from '../state/settings.ts';
import type { Input, OpenWork } from '../state/open-work.ts';

export const WORK_KIND = 'streamscope-work';
/** Every version has the same shape. Each was made under other defaults. */
export const WORK_VERSION = 3;
export const SHARE_FILE_START = new RegExp(`^\\s*\\{\\s*"kind":\\s*"${WORK_KIND}"`);

/** What a link and a share file hold. */
export interface SavedWork extends Pick<OpenWork, 'settings' | 'scenario' | 'view'> {
  kind: typeof WORK_KIND;
  version: 1 | 2 | typeof WORK_VERSION;
  /** A sample is held by its id, without its text. */
  input: Partial<Input>;
  playhead: number | 'end';
}

export function savedWork(work: OpenWork): SavedWork {
  const { input, scenario, view } = work;
  return {
    kind: WORK_KIND,
    version: WORK_VERSION,
    settings: settingsInForce(work),
    scenario,
    view,
    playhead: usePlayback.getState().position,
    input: input.sample ? { sample: input.sample, readAs: input.readAs } : input,
  };
}
