import { expect, test } from '@playwright/test';
import {
  chat,
  choose,
  expectAccessible,
  inputBox,
  messagesIn,
  openApp,
  pickFile,
  slider,
} from './testing/app.ts';

test('a pinned run stays beside the changed one, on one playhead and over a reload', async ({
  page,
}) => {
  await openApp(page);
  await page.getByRole('button', { name: 'Pin', exact: true }).click();
  await page.getByRole('spinbutton', { name: 'chunk_size value', exact: true }).fill('1500');

  const pinned = page.getByRole('log', { name: /Pinned/ });
  const present = page.getByRole('log', { name: 'Telegram chat', exact: true });
  const differences = page.getByRole('group', { name: 'Differences' });
  await expect(differences.getByRole('button')).toHaveText(['chunk_size: 4096 → 1500']);
  await expect(page.getByRole('row', { name: /^Change/ }).last()).toContainText(/[+−]\d/);
  await expect(page.getByLabel('API calls, Pinned · Telegram')).toBeVisible();
  await expectAccessible(page, 'header, [aria-label="Differences"], [aria-label="Metrics"]');

  await slider(page, 'Playhead').fill('3000');
  for (const log of [pinned, present]) await expect(messagesIn(log)).toHaveCount(1);

  await page.reload();
  await expect(differences).toHaveText('Changed since pinning:chunk_size: 4096 → 1500');

  await choose(page, 'Both');
  await expect(chat(page, 'Discord')).toBeVisible();
  await expect(chat(page, 'Telegram')).toHaveCount(1);
  await choose(page, 'Telegram');

  await pickFile(page, 'other.md', 'Another reply altogether.');
  await expect(differences).toContainText('input: ');
  await expect(inputBox(page)).toContainText('Another reply altogether.');
  await expect(pinned).toContainText('Rolling it out');

  await page.getByRole('button', { name: 'Unpin' }).click();
  await expect(page.getByRole('log')).toHaveCount(1);
  await expect(differences).toHaveCount(0);
  await page.reload();
  await expect(page.getByRole('button', { name: 'Pin', exact: true })).toBeEnabled();
});
