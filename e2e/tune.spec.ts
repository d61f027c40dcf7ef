import { expect, test, type Page } from '@playwright/test';
import { chat, choose, expectAccessible, openApp, paste, slider, verdict } from './testing/app.ts';

const SWEEP = { timeout: 30_000 };
const pane = (page: Page) => page.getByRole('region', { name: 'Tune' });
const point = (page: Page, value: number) =>
  pane(page).getByRole('radio', { name: new RegExp(`^${value}: `) });
const settled = (page: Page) => expect(pane(page).getByRole('status')).toHaveCount(0, SWEEP);

const row = (page: Page, name: string) =>
  page.getByRole('table', { name: 'Paces' }).getByRole('row', { name: new RegExp(`^${name}`) });

test('tuning', async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await openApp(page);
  await page.getByRole('tab', { name: 'Tune' }).click();
  await expect(pane(page).getByText('leave out the injected faults')).toBeInViewport();
  await paste(page, 'Words that take a while to come. '.repeat(70));
  await expect(verdict(page)).toContainText('no 429');
  await expect(point(page, 0.9)).toBeChecked(SWEEP);
  await settled(page);

  await test.step('the paces and all of the plots are in sight', async () => {
    await expect(row(page, 'Safe fixed')).toContainText('0.9 edits a second');
    await expect(row(page, 'Now')).toBeInViewport({ ratio: 1 });
    await expect(pane(page).getByText('Click a point')).toBeInViewport({ ratio: 1 });
    await expect(pane(page).getByText('shares one throttle')).toBeInViewport({ ratio: 1 });
    await expectAccessible(page, '[aria-label="Tune"]');
  });

  await test.step('a click or a key applies a point, and the flooding ones say so', async () => {
    await expect(point(page, 0.9)).not.toHaveAccessibleName(/limit/);
    await expect(point(page, 3)).toHaveAccessibleName(/hits? the (flood )?limit/);
    await point(page, 3).click();
    await page.keyboard.press('ArrowLeft');
    await expect(point(page, 2)).toBeChecked();
    await expect(row(page, 'Now')).toContainText('2 edits a second', SWEEP);

    await choose(page, 'Chunk size');
    await point(page, 1000).click(SWEEP);
    await expect(slider(page, 'edit_rate_limit')).toHaveValue('2');
    await expect(slider(page, 'chunk_size')).toHaveValue('1000');
  });

  await test.step("a group's paces apply, and the safe one gives its reasons and code", async () => {
    await pane(page).getByLabel('Chat to sweep').selectOption('group');
    await expect(page.getByRole('radio', { name: 'group' })).toBeChecked();
    await page.getByRole('button', { name: 'Apply the adaptive pace' }).click(SWEEP);
    await expect(page.getByRole('radio', { name: 'adaptive', exact: true })).toBeChecked();
    await page.getByRole('button', { name: 'Apply the safe fixed pace' }).click();
    await expect(page.getByRole('radio', { name: 'fixed', exact: true })).toBeChecked();
    await expect(slider(page, 'edit_rate_limit')).toHaveValue('0.3');
    await page.getByRole('button', { name: 'Reasons and code' }).click();
    await expect(page.getByRole('dialog')).toContainText('20 sends and edits in a fixed minute');
    await expect(page.getByRole('region', { name: 'Snippet for grammY' })).toContainText('3400');
    await page.keyboard.press('Escape');
  });

  await test.step('a sweep can be cancelled', async () => {
    await settled(page);
    await page.evaluate(() => {
      // Workers that never answer keep this sweep going.
      window.Worker = new Proxy(Worker, {
        construct: (Real) =>
          new Real(URL.createObjectURL(new Blob([], { type: 'text/javascript' }))),
      });
    });
    await pane(page).getByLabel('Chat to sweep').selectOption('discord');
    await expect(chat(page, 'Discord')).toBeVisible();
    await pane(page).getByRole('button', { name: 'Cancel' }).click();
    await expect(pane(page).getByRole('button', { name: 'Sweep again' })).toBeVisible();
  });
});
