import { expect, type Page } from '@playwright/test';
import { chat, choose, expectInput, paste, slider } from './app.ts';

export const MINE = 'My own **words**, which go on for long enough to have a middle.';

export const chunkSize = (page: Page) => page.getByRole('spinbutton', { name: /\bchunk_size/ });
export const share = (page: Page) =>
  page.getByRole('button', { name: 'Share', exact: true }).click();
/** What a new tab would open. */
export const stored = (page: Page) => page.evaluate("localStorage['streamscope.tab']");

/** Changes the input, a setting, the view and the playhead. */
export async function doWork(page: Page) {
  await paste(page, MINE);
  await choose(page, 'Discord');
  await expect(chat(page, 'Discord')).toContainText('a middle');
  await chunkSize(page).fill('700');
  await chunkSize(page).press('Enter');
  await slider(page, 'Playhead').press('Home');
}

export async function expectSameWork(page: Page) {
  await expectInput(page, MINE);
  await expect(chunkSize(page)).toHaveValue('700');
  await expect(chat(page, 'Discord')).not.toContainText('a middle');
}

/** Fills the browser's storage before the app has run. `texts` go into IndexedDB. */
export async function seedStorage(page: Page, items: object, texts: object = {}) {
  await page.goto('./logo.svg');
  await page.evaluate(
    (seed) =>
      new Promise((resolve) => {
        Object.assign(localStorage, seed.items);
        const opening = indexedDB.open('streamscope');
        opening.onupgradeneeded = () => {
          const store = opening.result.createObjectStore('inputs');
          for (const [key, text] of Object.entries(seed.texts)) store.put(text, key);
        };
        opening.onsuccess = () => resolve(undefined);
      }),
    { items, texts },
  );
}
