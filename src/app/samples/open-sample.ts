import { loadInput } from '../state/input.ts';
import { useReading } from '../state/reading.ts';
import { useRuns } from '../state/runs.ts';
import { select } from '../state/selection.ts';
import { overlayFor } from '../state/settings.ts';
import { useWorkspace, type Input } from '../state/workspace.ts';
import { GALLERY, type GalleryEntry } from './gallery.ts';
import { SAMPLES, type Sample } from './samples.ts';

export function sampleById(id: string | undefined): Sample | undefined {
  return [...SAMPLES, ...GALLERY].find((sample) => sample.id === id);
}

export async function fetchSample({ id, file }: Sample): Promise<Input> {
  const response = await fetch(`samples/${file}`);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return { text: await response.text(), name: file, sample: id };
}

/** Selects the entry's own problem, once its run is in: the naive bot may have others too. */
function selectProblem({ id, problem }: GalleryEntry): void {
  const stop = useRuns.subscribe(({ simulated: [run] }) => {
    const { input } = useWorkspace.getState();
    if (input.text !== useReading.getState().text) return;
    stop();
    const index = run?.trace.verdict.problems.findIndex(({ kind }) => kind === problem) ?? -1;
    if (run && index >= 0 && input.sample === id) select({ run: run.key, kind: 'problem', index });
  });
}

export async function openSample(sample: Sample | GalleryEntry): Promise<void> {
  const { id, file, settings = {}, platform, view } = sample;
  const isStaged = 'problem' in sample;
  await loadInput(file, async () => ({
    input: await fetchSample(sample),
    // A fault shows only as it was staged, whatever the user has set.
    scenario: { sample: id, settings: isStaged ? overlayFor(settings) : settings },
    view: {
      input: view ?? 'reply',
      pane: 'chat',
      chats: platform ?? useWorkspace.getState().view.chats,
    },
  }));
  if (isStaged) selectProblem(sample);
}
