import { expect, test, type Page } from '@playwright/test';
import { chat, expectAccessible, openApp, pickFile, slider, verdict } from './testing/app.ts';

const REVIEW = 'review.fullscreen-80x24.cast';

const screen = (page: Page) => page.getByRole('region', { name: 'Terminal screen' });
const state = (page: Page) => page.getByRole('status', { name: 'Screen state' });
const output = (page: Page) => page.getByRole('region', { name: 'Stage output' });

async function showStage(page: Page, name: string) {
  await page.getByRole('tablist', { name: 'Pipeline stage' }).getByRole('tab', { name }).click();
}

test('the terminal pane', async ({ page, context }) => {
  await openApp(page);

  await test.step('the screen follows the playhead, forwards and backwards', async () => {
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

  await test.step('content rows are marked, and each stage can be read', async () => {
    await slider(page, 'Playhead').press('End');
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
    await expectAccessible(
      page,
      '[aria-label="Screen state"], :has(> * > [aria-label="Pipeline stage"])',
    );
  });

  await test.step("a capture's escape sequences do nothing to the page", async () => {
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

  await test.step('a screen at the limits is legible, and one past them is refused', async () => {
    const lines = Array.from({ length: 99 }, (_, line) => `  Line ${line}.\r\n\r\n`).join('');
    const cast = (height) =>
      [{ version: 2, width: 500, height }, [0, 'o', `● Start.\r\n\r\n${lines}`]]
        .map((line) => JSON.stringify(line))
        .join('\n');
    await pickFile(page, 'tall.cast', cast(200));
    await expect(screen(page).getByText('Line 98.')).toBeInViewport();
    await expect(screen(page).getByText('Line 98.')).toHaveCSS('font-size', '10px');
    await pickFile(page, 'taller.cast', cast(201));
    await expect(page.getByRole('alert')).toContainText('limit of 500 columns × 200 rows');
  });

  await test.step('a run that waits for approval says so in the chat', async () => {
    await pickFile(page, 'approval.fullscreen-80x24.cast');
    await expect(state(page)).toHaveText('Waiting for approval');
    await expect(chat(page)).toContainText('Waiting for approval');
  });

  await test.step('the screen fits a phone', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.getByRole('tab', { name: 'Input' }).click();
    await expect(screen(page)).toContainText('Do you want');
    await expect
      .poll(() => screen(page).evaluate((frame) => frame.scrollWidth - frame.clientWidth))
      .toBe(0);
  });
});
