import { expect, test, type Page } from '@playwright/test';
import { chat, expectAccessible, openApp, pickFile, slider, verdict } from './testing/app.ts';

const REVIEW = 'review.fullscreen-80x24.cast';

const screen = (page: Page) => page.getByRole('region', { name: 'Terminal screen' });
const state = (page: Page) => page.getByRole('status', { name: 'Screen state' });
const output = (page: Page) => page.getByRole('region', { name: 'Stage output' });

async function showStage(page: Page, name: string) {
  await page.getByRole('tablist', { name: 'Pipeline stage' }).getByRole('tab', { name }).click();
}

test.beforeEach(({ page }) => openApp(page));

test('the screen follows the playhead, forwards and backwards', async ({ page }) => {
  await pickFile(page, REVIEW);
  await expect(screen(page)).toContainText('Cooked for 20s');
  await expect(state(page)).toHaveText('Idle');
  await expect(verdict(page)).toContainText('whole answer');

  await slider(page, 'Playhead').fill('9300');
  await expect(screen(page)).toContainText('interface Item');
  await expect(state(page)).toHaveText('Streaming');

  await slider(page, 'Playhead').fill('1000');
  await expect(screen(page)).toContainText('Osmosing');
  await expect(state(page)).toHaveText('Thinking');
  await expect(screen(page).locator('[data-mark]')).toHaveCount(0);
});

test('content rows are marked, and each stage can be read', async ({ page }) => {
  await pickFile(page, REVIEW);
  await expect(screen(page).locator('[data-mark="answer"]')).toHaveCount(13);
  await showStage(page, 'Markdown');
  await expect(output(page)).toContainText('## What goes wrong');
  await showStage(page, 'Content');
  await expect(output(page)).toContainText('● What goes wrong');
  await expect(output(page)).not.toContainText('Cooked');
  await showStage(page, 'Reflow');
  await expect.poll(() => output(page).textContent()).toContain('decimal prices have no exact');
  await showStage(page, 'Bytes');
  await expect(output(page)).toContainText('"o"');
  await expectAccessible(page);
});

test('a run that waits for approval says so in the chat', async ({ page }) => {
  await pickFile(page, 'approval.fullscreen-80x24.cast');
  await expect(state(page)).toHaveText('Waiting for approval');
  await expect(chat(page)).toContainText('Waiting for approval');
});

test('the screen fits a phone', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await pickFile(page, REVIEW);
  await page
    .getByRole('tab', { name: 'Input' })
    .or(page.getByRole('radio', { name: 'Input' }))
    .click();
  await expect(screen(page)).toContainText('Cooked for 20s');
  await expect
    .poll(() => screen(page).evaluate((frame) => frame.scrollWidth - frame.clientWidth))
    .toBe(0);
});

test("a capture's escape sequences do nothing to the page", async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('mine'));
  const title = await page.title();
  const effects = `\x1b]0;taken\x07\x1b]52;c;${btoa('taken')}\x07`;
  const link = '\x1b]8;;http://127.0.0.1/opened\x07press here\x1b]8;;\x07';
  await pickFile(page, 'effects.log', `${effects}\x1b[1m●\x1b[0m Please \x1b[4m${link}\x1b[0m\n`);
  await expect(screen(page)).toContainText('press here');

  let dialogs = 0;
  page.on('dialog', (dialog) => {
    dialogs++;
    void dialog.dismiss();
  });
  await screen(page).getByText('press here').click({ force: true });
  expect({ dialogs, pages: context.pages().length }).toEqual({ dialogs: 0, pages: 1 });
  expect(await page.title()).toBe(title);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('mine');
});
