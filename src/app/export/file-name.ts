import { useWorkspace } from '../state/workspace.ts';

/** Named after the input: `review.stream.jsonl` gives `review.replay.html`. */
export function fileName(ending: string): string {
  const [stem = 'reply'] = /[^.]+/.exec(useWorkspace.getState().input.name ?? '') ?? [];
  return `${stem}.${ending}`;
}
