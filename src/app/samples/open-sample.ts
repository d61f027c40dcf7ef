import { loadInput } from '../state/input.ts';
import { useWorkspace, type Input } from '../state/workspace.ts';
import type { Sample } from './samples.ts';

export async function fetchSample({ id, file }: Sample): Promise<Input> {
  const response = await fetch(`samples/${file}`);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return { text: await response.text(), name: file, sample: id };
}

export function openSample(sample: Sample): Promise<void> {
  const { id, file, settings = {}, platform, view } = sample;
  return loadInput(file, async () => ({
    input: await fetchSample(sample),
    scenario: { sample: id, settings },
    view: {
      input: view ?? 'reply',
      pane: 'chat',
      chats: platform ?? useWorkspace.getState().view.chats,
    },
  }));
}
