import { InputError } from '../../core/input-error.ts';
import { useReading, useRuns } from '../state/results.ts';
import { select } from '../state/selection.ts';
import { overlayFor } from '../state/settings.ts';
import { ownSetUp } from '../state/work.ts';
import { useWork, type Input } from '../state/open-work.ts';
import { openNew } from '../storage/recent.ts';
import { EARLIER_ENTRIES, GALLERY, type GalleryEntry } from './gallery.ts';
import { SAMPLES, type Sample } from './samples.ts';

export function sampleById(id: string | undefined): Sample | undefined {
  return [...SAMPLES, ...GALLERY, ...EARLIER_ENTRIES].find((sample) => sample.id === id);
}

async function fetchSample({ id, file }: Sample): Promise<Input> {
  const response = await fetch(`samples/${file}`);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return { text: await response.text(), name: file, sample: id };
}

/** A link holds a sample by its id, without its text. */
export async function inputOf({ text = '', ...input }: Partial<Input>): Promise<Input> {
  if (input.sample === undefined) return { ...input, text };
  const sample = sampleById(input.sample);
  if (!sample) throw new InputError('it names a sample that this streamscope does not have.');
  return { ...input, ...(await fetchSample(sample)) };
}

/** Selects the entry's own problem, once its run is in. A refused text is also a missing one. */
function selectProblem({ id, problem }: GalleryEntry): void {
  const stop = useRuns.subscribe(({ simulated: [run] }) => {
    const { input } = useWork.getState();
    if (input.text !== useReading.getState().text) return;
    stop();
    const index = run?.trace.verdict.problems.findIndex(({ kind }) => kind === problem) ?? -1;
    if (run && index >= 0 && input.sample === id) select({ run: run.key, kind: 'problem', index });
  });
}

export async function openSample(sample: Sample | GalleryEntry): Promise<void> {
  const { id, file, settings = {}, platform, view } = sample;
  const isStaged = 'problem' in sample;
  const { overrides, view: before } = useWork.getState();
  const own = { origin: 'sample', overrides, ...ownSetUp() } as const;
  await openNew(file, async () => ({
    origin: 'sample',
    input: await fetchSample(sample),
    // A fault shows only as it was staged, whatever the user has set.
    scenario: { sample: id, settings: isStaged ? overlayFor(settings, own) : settings },
    view: {
      input: view ?? 'reply',
      pane: 'chat',
      chats: platform ?? before.chats,
      // A fault is explained by the timeline and the inspector.
      ...(isStaged && { workspace: 'replay' }),
    },
  }));
  if (isStaged) selectProblem(sample);
}
