import { expect, test, vi } from 'vitest';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { readInput } from '../../sources/read-input.ts';
import { serializeRecording } from '../../sources/saved/recording-file.ts';
import { useWorkspace } from '../state/workspace.ts';
import { createEngine } from '../worker/engine.ts';
import { prepareShare } from './prepare.ts';

const KEY = `sk-ant-api03-${'Q'.repeat(40)}`;
const REPLY = `The key is ${KEY} here.`;
const pace = { charsPerSecond: 50 };

vi.stubGlobal('location', new URL('http://127.0.0.1/'));
vi.mock('../worker/connection.ts', () => ({
  withOwnWorker: (job) => job({ call: (ask) => ask(createEngine()) }),
}));

function share(text) {
  useWorkspace.setState({ input: { text } });
  return prepareShare();
}

const cast = (...pieces) =>
  [{ version: 2, width: 80, height: 24 }, ...pieces.map((piece, at) => [at, 'o', piece])]
    .map((line) => JSON.stringify(line))
    .join('\n');

test('a key in plain text is masked', async () => {
  const { work, remarks } = await share(REPLY);
  expect(work.input.text).toBe(`The key is sk-ant-${'x'.repeat(46)} here.`);
  expect(remarks).toEqual([expect.stringContaining('is masked')]);
});

test('a key that a recording holds in pieces is masked, and the times stay', async () => {
  const recording = await readInput(REPLY, pace);
  const { work, remarks } = await share(serializeRecording(recording));
  const [before, after] = [recording, await readInput(work.input.text, pace)].map(
    ({ replies }) => replies[0].arrivals,
  );
  expect(snapshotAfter(after).content).toBe(`The key is sk-ant-${'x'.repeat(46)} here.`);
  expect(after.map(({ at }) => at)).toEqual(before.map(({ at }) => at));
  expect(remarks).toEqual([expect.stringContaining('only the replies')]);
});

test('a key that was typed at a terminal, and cleared, is left behind', async () => {
  const { work } = await share(cast(...KEY.split(''), '\r\x1b[2K', 'Done.\r\n'));
  expect(work.input.text).toContain('Done.');
  expect(work.input.text).not.toContain('Q');
});

test('an input with a key in pieces and no reply is refused', async () => {
  await expect(share(cast(...KEY.split(''), '\r\x1b[2K'))).rejects.toThrow('what looks like a key');
});

test('a recording without a key goes as it is', async () => {
  const text = cast('Do', 'ne.\r\n');
  expect(await share(text)).toMatchObject({ work: { input: { text } }, remarks: [] });
});
