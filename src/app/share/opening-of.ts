import { InputError } from '../../core/input-error.ts';
import { fetchSample, sampleById } from '../samples/open-sample.ts';
import type { Opening } from '../state/input.ts';
import type { Input } from '../state/workspace.ts';
import type { SavedWork } from './work.ts';

async function inputOf({ text = '', ...input }: SavedWork['input']): Promise<Input> {
  if (input.sample === undefined) return { ...input, text };
  const sample = sampleById(input.sample);
  if (!sample) throw new InputError('it names a sample that this streamscope does not have.');
  return { ...input, ...(await fetchSample(sample)) };
}

export async function openingOf(work: SavedWork): Promise<Opening> {
  const { settings, scenario, view, playhead } = work;
  return { input: await inputOf(work.input), settings, scenario, view, playhead };
}
