import { readFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { isSettingsFileName } from '../input/read-file.ts';
import { useStatus } from '../state/status.ts';
import { changedSettings } from '../state/settings.ts';
import { useWork } from '../state/open-work.ts';
import { importSettingsFile, readSettingsFile, writeSettingsFile } from './import-settings.ts';

const own = { discord: { max_chunks: 3 } };
const scenario = {
  sample: 'short',
  settings: { telegram: { edit_rate_limit: 9, chunk_size: 300 } },
};

async function importYaml(text) {
  await importSettingsFile(new File([text], 'config.yaml'));
  return useStatus.getState().notes.import;
}

beforeEach(() => useWork.setState({ settings: own, scenario }));

test('settings of version 1 open whole', () => {
  const text = readFileSync('fixtures/formats/settings-1.yaml', 'utf8');
  const { settings, ignored } = readSettingsFile(text);
  expect(ignored).toEqual([]);
  expect(writeSettingsFile(settings)).toBe(text);
});

test("a bot's configuration gives its settings, and none of its other values", async () => {
  const note = await importYaml(
    '\uFEFFversion: 7\r\ntelegram:\r\n  token: hush\r\n  edit_rate_limit: 2\r\nclaude: {key: hush}\r\n',
  );
  expect(note.message).toMatch(
    /^Imported 1 setting from config.yaml. .*version.*claude.*telegram.token/,
  );
  expect(JSON.stringify([note, useWork.getState()])).not.toContain('hush');
  expect(changedSettings(useWork.getState())).toEqual({
    telegram: { edit_rate_limit: 2, chunk_size: 300 },
  });
  note.actions[0].run();
  expect(useWork.getState()).toMatchObject({ settings: own, scenario });
});

test.each([
  ['name: bot', 'nothing changed'],
  ['telegram: {edit_rate_limit: 99}', 'telegram.edit_rate_limit must be'],
  ['token: "hush\nmore: [', 'Line 2'],
  ['token: hush: more', 'Line 1'],
  ['token: *hush', 'could not be imported'],
  ['token: |hush', 'Line 1'],
  ['telegram: hush', 'must be a mapping'],
  ['# streamscope settings, version 2\npreset: edit-in-place', 'version 2'],
])('%j changes nothing, and says why', async (text, cause) => {
  const { message } = await importYaml(text);
  expect(message).toContain(cause);
  expect(message).not.toContain('hush');
  expect(useWork.getState().settings).toBe(own);
});

test.each([
  ['config.yaml', true],
  ['BOT.YML', true],
  ['config.yaml.bak', true],
  ['docker-compose.yml.md', false],
  ['fix-config.yaml.stream.jsonl', false],
])('%s is a settings file: %s', (name, expected) => {
  expect(isSettingsFileName(name)).toBe(expected);
});
