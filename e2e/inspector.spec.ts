import { expect, test, type Page } from '@playwright/test';
import {
  chat,
  expectAccessible,
  inputBox,
  messagesIn,
  openApp,
  openSample,
  slider,
  verdict,
} from './testing/app.ts';

const tags = (page: Page) => chat(page).getByRole('button', { name: /^Inspect message/ });
const inspector = (page: Page) => page.getByRole('region', { name: 'Inspector' });
const title = (page: Page) => inspector(page).getByRole('heading', { level: 2 });

async function follow(page: Page, name: string | RegExp) {
  await inspector(page).getByRole('button', { name }).first().click();
}

async function inspectLastMessage(page: Page) {
  await slider(page, 'Playhead').press('End');
  await expect(tags(page)).toHaveCount(2);
  await tags(page).last().click();
}

async function addFault(page: Page, action: string) {
  await inspector(page).getByRole('combobox', { name: 'Kind of fault' }).selectOption(action);
  await follow(page, 'Add a fault here');
}

const INSPECTOR = '[aria-label="Inspector"]';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test.beforeEach(({ page }) => openApp(page));

test('a 429 is explained', async ({ page }) => {
  await test.step('the metrics count it, and explain themselves', async () => {
    const metrics = page.getByRole('group', { name: 'Metrics' });
    await expect(metrics.getByRole('columnheader').last()).toHaveText('429s');
    await expect(metrics.getByRole('cell').last()).toHaveText('1');
    await metrics.getByRole('button', { name: 'Explain the metrics' }).click();
    await expect(
      metrics.getByText('From the last token until the chat was complete.'),
    ).toBeVisible();
  });

  await test.step('the verdict leads to its cause and the setting behind it', async () => {
    await expect(verdict(page)).toHaveText(/^whole answer · 2 messages · \d+ edits · 1 × 429$/);
    await verdict(page).getByRole('button').click();
    await expect(inspector(page)).toContainText('5 sends and edits in any 5 s inferred');
    await expectAccessible(page, INSPECTOR);
    await follow(page, /^Flood limit hit/);
    await follow(page, /^Edit \d+$/);
    await expect(title(page)).toHaveText(/^Edit \d+ · 429/);
    await expect(inspector(page)).toContainText('A fault was injected');
    await expect(inspector(page).getByRole('region', { name: 'Response' })).toContainText(
      'retry_after',
    );
    await expectAccessible(page, INSPECTOR);
    await follow(page, /^edit_rate_limit/);
    await expect(slider(page, 'edit_rate_limit')).toBeFocused();
  });

  await test.step('a freeze blames an injected wait on the fault, and leads from a real one to Tune', async () => {
    const freeze = page.getByRole('option', { name: /Freeze \(told to wait/ }).first();
    await freeze.click();
    await expect(inspector(page)).toContainText('faults: 1 listed');
    await expect(inspector(page)).not.toContainText('edit_rate_limit');
    await openSample(page, 'A long answer in a group');
    await expect(verdict(page)).toContainText('no 429');
    await slider(page, 'edit_rate_limit').fill('3');
    await freeze.click();
    await follow(page, 'Find the best edit_rate_limit');
    await expect(page.getByRole('tabpanel', { name: 'Tune' })).toBeVisible();
  });
});

test('a message leads to all that made it', async ({ page }) => {
  await test.step('it routes to its reply, with all the ids and the whole text', async () => {
    await tags(page).last().press('Enter');
    await expect(title(page)).toHaveText('Message 2 of 2');
    await expect(inspector(page).getByRole('button', { name: /^Message \d id/ })).toHaveCount(2);
    const wholeText = await inspector(page)
      .getByRole('region', { name: 'Whole text' })
      .textContent();
    expect(wholeText?.length).toBeGreaterThan(4096);
    await expectAccessible(page, INSPECTOR);

    await follow(page, /^Message 1 id/);
    await expect(tags(page).first()).toHaveAttribute('aria-pressed', 'true');
    await expect(inspector(page)).toBeFocused();
  });

  await test.step('its cut gives the boundary and the budget that forced it', async () => {
    await follow(page, /break$|code block$/);
    await expect(title(page)).toHaveText('Cut');
    await expect(inspector(page)).toContainText(/Forced by\s*chunk_size/);
    await expect(inspector(page)).toContainText(/\d+ of 4096 characters/);
  });

  await test.step('an edit shows as a diff, copies as cURL, and can be given a fault', async () => {
    await inspectLastMessage(page);
    await follow(page, /^Edit \d+/);
    await expect(inspector(page).getByRole('insertion').first()).toBeVisible();
    await follow(page, 'Copy as cURL');
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(command).toContain('bot$TELEGRAM_BOT_TOKEN"/editMessageText');

    await addFault(page, 'server_error');
    await expect(title(page)).toHaveText(/^Edit \d+ · 5\d\d/);
    await expect(verdict(page)).toContainText('whole answer');
  });

  await test.step('a lost response doubles text, which is marked in the chat too', async () => {
    await inspectLastMessage(page);
    await follow(page, /^Send \d+/);
    await addFault(page, 'timeout_delivered');
    await expect(verdict(page)).toContainText('text doubled');
    await verdict(page).getByRole('button').click();
    await expect(title(page)).toHaveText('Text doubled');
    await expect(inspector(page).getByRole('mark').first()).toBeVisible();
    const selected = messagesIn(chat(page)).filter({
      has: page.getByRole('button', { pressed: true }),
    });
    await expect(selected.getByRole('mark').first()).toBeInViewport();
  });

  await test.step('markup in its payload stays text', async () => {
    await inputBox(page).fill('See <img src=x> and [a](javascript:b)');
    await expect(chat(page)).toContainText('See <img');
    await tags(page).click();
    await expect(inspector(page)).toContainText('See <img src=x> and [a](javascript:b)');
    await expect(inspector(page).locator('img, a')).toHaveCount(0);
  });
});
