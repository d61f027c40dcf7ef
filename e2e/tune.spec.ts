import { expect, test, type Page } from '@playwright/test';
import { chat, choose, expectAccessible, inputBox, openApp, slider } from './testing/app.ts';

const SWEEP = { timeout: 30_000 };
const pane = (page: Page) => page.getByRole('region', { name: 'Tune' });
const point = (page: Page, value: number) =>
  pane(page).getByRole('radio', { name: new RegExp(`^${value}: `) });
const settled = (page: Page) => expect(pane(page).getByRole('status')).toHaveCount(0, SWEEP);

test.beforeEach(async ({ page }) => {
  await openApp(page);
  await page.getByRole('tab', { name: 'Tune' }).click();
  await expect(point(page, 0.9)).toBeChecked(SWEEP);
  await settled(page);
});

test('a click or a key applies a point, and the flooding ones say so', async ({ page }) => {
  await expect(point(page, 0.9)).not.toHaveAccessibleName(/floods/);
  await expect(point(page, 3)).toHaveAccessibleName(/floods/);
  await point(page, 3).click();
  await page.keyboard.press('ArrowLeft');
  await expect(point(page, 2)).toBeChecked();
  await expect(pane(page).getByRole('status')).toHaveCount(0);

  await choose(page, 'Chunk size');
  await point(page, 1000).click(SWEEP);
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(slider(page, 'edit_rate_limit')).toHaveValue('2');
  await expect(slider(page, 'chunk_size')).toHaveValue('1000');
});

test('a recommendation gives its reasons and applies', async ({ page }) => {
  await pane(page)
    .getByRole('button', { name: /^Group/ })
    .click();
  await expect(pane(page)).toContainText('20 sends and edits in a fixed minute');
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expectAccessible(page, '[aria-label="Tune"]');
  }
  await page.getByRole('button', { name: 'Apply for Group' }).click();
  await expect(point(page, 0.3)).toBeChecked(SWEEP);
  await page.getByRole('button', { name: 'Apply for Discord' }).click();
  await expect(chat(page, 'Discord')).toBeVisible();
});

test('results go stale with the input, and a sweep can be cancelled', async ({ page }) => {
  await page.evaluate(() => {
    // Workers that never answer keep the sweep going for as long as the test needs.
    window.Worker = new Proxy(Worker, {
      construct: (Real) => new Real(URL.createObjectURL(new Blob([], { type: 'text/javascript' }))),
    });
  });
  await pane(page).getByRole('radio', { name: 'Chunk size' }).check();
  await expect(pane(page).getByRole('progressbar')).toBeVisible();
  await pane(page).getByRole('button', { name: 'Cancel' }).click();
  await expect(pane(page).getByRole('button', { name: 'Sweep again' })).toBeVisible();

  await choose(page, 'Edit rate');
  await settled(page);
  await page.getByRole('radio', { name: 'Source', exact: true }).check();
  await inputBox(page).press('End');
  await page.keyboard.type(' ');
  await expect(pane(page).getByRole('status')).toContainText('Stale');
});
