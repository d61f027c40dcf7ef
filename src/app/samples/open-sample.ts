import { loadInput } from '../state/input.ts';
import { useWorkspace } from '../state/workspace.ts';
import type { Sample } from './samples.ts';

export function openSample({ id, file, settings = {}, platform, view }: Sample): Promise<void> {
  return loadInput(file, async () => {
    const response = await fetch(`samples/${file}`);
    if (!response.ok) throw new Error(`the server answered ${response.status}.`);
    return {
      input: { text: await response.text(), name: file, sample: id },
      scenario: { sample: id, settings },
      view: {
        input: view ?? 'reply',
        pane: 'chat',
        chats: platform ?? useWorkspace.getState().view.chats,
      },
    };
  });
}
