import type { Run } from '../state/runs.ts';
import { REPLAY_DATA_ID, REPLAY_SLOT, REPLAY_TEMPLATE } from './replay-names.ts';

/** A replay carries the code that reads it, so it cannot meet another version. */
export interface Replay {
  title: string;
  runs: readonly Run[];
  playhead: number | 'end';
}

export function fillReplay(template: string, replay: Replay): string {
  if (!template.includes(REPLAY_SLOT)) throw new Error(`${REPLAY_TEMPLATE} is not the app's own.`);
  // Without a `<`, no text can end the element or begin a comment in it.
  const json = JSON.stringify(replay).replaceAll('<', '\\u003c');
  const data = `<script type="application/json" id="${REPLAY_DATA_ID}">${json}</script>`;
  return template.replace(REPLAY_SLOT, () => data);
}
