import { readFileSync } from 'node:fs';
import { test, type Page } from '@playwright/test';

export const formatFixture = (name: string) => readFileSync(`fixtures/formats/${name}`, 'utf8');

/** Presses a button, and saves the file that it gives. */
export async function downloadFrom(page: Page, button: string) {
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).click();
  const download = await downloading;
  const name = download.suggestedFilename();
  const path = test.info().outputPath(name);
  await download.saveAs(path);
  return { name, path, text: readFileSync(path, 'utf8') };
}
