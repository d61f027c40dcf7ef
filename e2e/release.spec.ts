// The files in fixtures/release were saved with the app of the first release, commit 0145f0a.
// `shown.json` has what that app showed for them.
import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { chat, expectInput, openApp, paste, pickFile, slider, verdict } from './testing/app.ts';
import { chunkSize, seedStorage } from './testing/work.ts';

const saved = (name: string) => readFileSync(`fixtures/release/${name}`, 'utf8');
const shown = JSON.parse(saved('shown.json'));

async function expectSettings(page: Page) {
  await expect(chunkSize(page)).toHaveValue('400');
  await expect(page.getByRole('radio', { name: 'group', exact: true })).toBeChecked();
  await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(1);
}

async function expectSameRun(page: Page) {
  await expect(verdict(page)).toContainText(shown.verdict.split(' · ').slice(1).join(' · '));
  await expect(slider(page, 'Playhead')).toHaveAttribute('max', String(shown.durationMs));
  await expectSettings(page);
}

test('what the first release saved opens whole', async ({ page }) => {
  await openApp(page);
  await test.step('a trace', async () => {
    await pickFile(page, 'trace.json', saved('trace.json'));
    await expectSameRun(page);
  });
  await test.step('a recording', async () => {
    await pickFile(page, 'live.recording.json', saved('recording.json'));
    await expect(chat(page)).toContainText('add -u to include untracked files');
  });
  await test.step('settings', async () => {
    await pickFile(page, 'settings.yaml', saved('settings.yaml'));
    await expectSettings(page);
  });
  await test.step('a share file', async () => {
    await pickFile(page, 'share.streamscope.json', saved('share.streamscope.json'));
    await expect(chat(page)).toContainText('The end.');
    await expectSettings(page);
  });
  await test.step('a link', async () => {
    await paste(page, `http://127.0.0.1:1/${saved('link.txt')}`);
    await expectInput(page, shown.input);
    await expectSameRun(page);
  });
});

test('the work and the pinned run that the first release stored open whole', async ({ page }) => {
  const { localStorage, indexedDB } = JSON.parse(saved('storage.json'));
  await seedStorage(page, localStorage, indexedDB);
  await page.goto('./');
  await expectInput(page, shown.input);
  await expect(verdict(page)).toContainText(`Pinned · Telegram: ${shown.verdict}`);
  await expectSettings(page);
});
