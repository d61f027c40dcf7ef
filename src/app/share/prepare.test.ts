import { expect, test, vi } from 'vitest';
import { simulate } from '../../sim/simulate.ts';
import { readInput } from '../../sources/read-input.ts';
import { serializeRecording } from '../../sources/saved/recording-file.ts';
import { setSimulatedRuns } from '../state/runs.ts';
import { useWorkspace } from '../state/workspace.ts';
import { prepareShare } from './prepare.ts';

const REPLY = `The key is sk-ant-api03-${'k'.repeat(40)} here.`;
const pace = { charsPerSecond: 50 };

vi.stubGlobal('location', new URL('http://127.0.0.1/'));

async function share(text) {
  useWorkspace.setState({ input: { text } });
  const trace = await simulate(await readInput(text, pace));
  setSimulatedRuns([{ key: 'telegram', label: 'Telegram', trace }]);
  return prepareShare();
}

test('a key in plain text is masked', async () => {
  const { work, remarks } = await share(REPLY);
  expect(work.input.text).not.toContain('kkk');
  expect(remarks).toEqual([expect.stringContaining('is masked')]);
});

test('a key that a recording holds in pieces is warned of', async () => {
  const { remarks } = await share(serializeRecording(await readInput(REPLY, pace)));
  expect(remarks).toEqual([expect.stringContaining('is not masked')]);
});
