import { expect, test, type Page } from '@playwright/test';
import { expectAccessible, expectInput, inputBox, openApp, paste } from './testing/app.ts';

const BROKEN = '<b>Résumé</b>\nIt returns Vec<T>, see setup.py';

const pane = (page: Page) => page.getByRole('region', { name: 'Payload debugger' });

/** As a user does it. The editor draws only the lines in sight, so `fill` may leave the others. */
async function replaceInput(page: Page, text: string) {
  await inputBox(page).press('ControlOrMeta+A');
  await paste(page, text);
}

async function debug(page: Page, payload: string, kind = 'Telegram HTML') {
  await replaceInput(page, payload);
  await expect(page.getByText(`a ready payload: ${kind}.`)).toBeVisible();
  await page.getByRole('button', { name: 'Debug it as a payload' }).click();
}

test.beforeEach(({ page }) => openApp(page));

test('a refused payload', async ({ page, context }) => {
  await test.step('a refused payload shows the exact error, and is marked in the input', async () => {
    await debug(page, BROKEN);
    await expect(pane(page)).toContainText('Unsupported start tag "t" at byte offset 30');
    await expect(page.locator('[data-mark="error"]')).toHaveText('<T>');
    await expect(page.locator('[data-mark="warning"]')).toHaveText('setup.py');
  });

  await test.step('axe finds nothing in the debugger', async () => {
    await expect(pane(page)).toContainText('Repaired payload');
    await expectAccessible(page, '[aria-label="Payload debugger"]');
  });

  await test.step('a finding that is already in sight is selected in the input', async () => {
    await pane(page).getByRole('button', { name: 'Show 2:15 in the input' }).click();
    await expect(inputBox(page)).toBeFocused();
    await page.keyboard.press('Delete');
    await expectInput(page, BROKEN.replace('<T>', ''));
    await expect(pane(page)).toContainText('Telegram accepts this payload');
  });

  await test.step('the repaired payload can be copied, and is then accepted', async () => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.keyboard.press('ControlOrMeta+Z');
    await expect(pane(page)).toContainText('Telegram refuses this payload');
    await pane(page).getByRole('button', { name: 'Copy repaired payload' }).click();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toBe('<b>Résumé</b>\nIt returns Vec&lt;T>, see <code>setup.py</code>');

    await replaceInput(page, copied);
    await expect(pane(page).getByRole('heading')).toHaveText(['Telegram accepts this payload']);
    await expect(pane(page)).toContainText('It returns Vec<T>, see setup.py');
  });

  await test.step('a finding leads to its place in a long payload', async () => {
    await replaceInput(page, `<b>a</b> <T>${'\n'.repeat(200)}setup.py`);
    await pane(page).getByRole('button', { name: 'Show 201:1 in the input' }).click();
    await expect(page.locator('[data-mark="warning"]')).toBeInViewport();
    await pane(page).getByRole('button', { name: 'Show 1:10 in the input' }).click();
    await expect(page.locator('[data-mark="error"]')).toBeInViewport();
  });

  await test.step('the timeline and the settings make way for the debugger, and come back', async () => {
    const others = page.getByRole('region', { name: /^(Timeline|Tools)$/ });
    await expect(others).toHaveCount(0);
    await page.getByRole('button', { name: 'Back to the chats' }).click();
    await expect(others).toHaveCount(2);
  });
});

test('one payload after another', async ({ page }) => {
  await test.step('a payload that replaces another is not judged in the old dialect', async () => {
    await debug(page, BROKEN);
    await expect(pane(page)).toContainText('Telegram refuses this payload');
    await replaceInput(page, '*Done* Version 1.2 is out!');
    await expect(pane(page)).toContainText('Cannot tell whether this payload is accepted');
    await expect(pane(page)).toContainText('Telegram MarkdownV2 refuses it');
    await pane(page).getByRole('button', { name: 'Read as this: Telegram MarkdownV2' }).click();
    await expect(pane(page).getByRole('region', { name: 'Repaired payload' })).toHaveText(
      '*Done* Version 1\\.2 is out\\!',
    );
  });

  await test.step('a second payload of another kind is read in its own dialect', async () => {
    await replaceInput(page, '{"chat_id":1,"text":"Done.","parse_mode":"MarkdownV2"}');
    await expect(pane(page)).toContainText("Character '.' is reserved");
  });

  await test.step('a Discord request is warned of @everyone', async () => {
    await replaceInput(page, '{"content": "**Done**, @everyone"}');
    await expect(pane(page).getByRole('list', { name: 'Silent damage' })).toContainText('notifies');
    await expect(pane(page).getByRole('region', { name: 'Repaired payload' })).toContainText(
      '"allowed_mentions"',
    );
  });

  await test.step('a log shows each of its failures', async () => {
    const log = [
      `TelegramError: 400: Bad Request: can't parse entities: Unsupported start tag "mark" at byte offset 0`,
      "{ chat_id: 1, text: '<mark>a</mark>', parse_mode: 'HTML' }",
      'TelegramError: 400: Bad Request: chat not found',
    ];
    await page.getByRole('button', { name: 'Back to the chats' }).click();
    await debug(page, log.join('\n'), 'Log of a failed request');
    await expect(pane(page)).toContainText(/Failure 1 of 2.*does not keep.*2 of 2.*chat not found/);
    await expectAccessible(page, '[aria-label="Payload debugger"]');
  });

  await test.step('on a phone, the offer leads to the debugger', async () => {
    await page.getByRole('button', { name: 'Back to the chats' }).click();
    await page.setViewportSize({ width: 390, height: 844 });
    await page.getByRole('tab', { name: 'Input' }).click();
    await debug(page, BROKEN);
    await expect(pane(page)).toContainText('Telegram refuses this payload');
  });
});
