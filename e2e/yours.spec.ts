import { writeFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { choose, expectAccessible, inputBox, openApp, openTab } from './testing/app.ts';
import { test } from './testing/command.ts';

const yours = (page: Page) => page.getByRole('textbox', { name: 'Your payload' });
const yourVerdict = (page: Page) => page.getByRole('status', { name: 'Your verdict' });
const result = (page: Page) => page.getByRole('region', { name: 'Your result' });

test('a pasted payload is judged against the input, beside ours', async ({ page }) => {
  await openApp(page);
  await openTab(page, 'Preview');
  await inputBox(page).fill('Return **a list** of `Vec<String>` when a < b.');
  await choose(page, 'yours');

  await yours(page).fill('Return <b>a list</b> of <code>Vec<String></code> when a < b.');
  await expect(result(page)).toContainText('Telegram refuses this message');
  await yours(page).fill('Return <b>a list</b> of <code>Vec</code> when a &lt; b.');
  await expect(yourVerdict(page)).toHaveText(/text (missing|altered)/);
  await expect(result(page)).toContainText('String');
  await expectAccessible(page, 'main');

  await yours(page).fill('["Return *a list* of `Vec<String>`", "when a < b\\\\."]');
  await page.getByLabel('Your dialect').selectOption('telegram-markdownv2');
  await expect(yourVerdict(page)).toHaveText('whole answer');
  await expect(page.getByRole('region', { name: 'Payload', exact: true })).toContainText('&lt;');
  await page.reload();
  await expect(yourVerdict(page)).toHaveText('whole answer');
});

test("Preview runs the command's formatter, and shows ours as a rich message", async ({
  page,
  streamscope,
}) => {
  const file = test.info().outputPath('answer.md');
  writeFileSync(file, 'A **bold** word');
  const formatter = String.raw`sed -E 's#\*\*([a-z]+)\*\*#<b>\1</b>#'`;
  await streamscope.start([file, '--formatter', formatter]);
  await expect(yours(page)).toHaveValue('A <b>bold</b> word');
  await expect(yourVerdict(page)).toHaveText('whole answer');
  await inputBox(page).press('End');
  await page.keyboard.type(' <T>');
  await expect(result(page)).toContainText('Telegram refuses this message');
  await choose(page, 'ours');

  await inputBox(page).fill(
    '# Plan\n\n| Step | Cost |\n|--|--:|\n| Build | $\\frac{1}{2}$ |\n\n$$\na \\\\ b\n$$',
  );
  await choose(page, 'rich');
  await expect(page.getByRole('region', { name: 'Payload' })).toContainText('{"blocks":');
  await expect(page.getByRole('log').getByRole('cell', { name: 'Build' })).toBeVisible();
  await expect(page.getByRole('log').locator('td mfrac')).toBeVisible();
  await expect(page.getByRole('log').locator('mtr')).toHaveCount(2);
  await expectAccessible(page, '[role="log"]');
  await choose(page, 'html');
  await expect(page.getByRole('log').getByRole('table')).toHaveCount(0);
});
