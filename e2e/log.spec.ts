import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { expectAccessible, openApp, paste, pickFile, verdict } from './testing/app.ts';

const read = (name: string) => readFileSync(`fixtures/logs/${name}`, 'utf8');

test("a bot's log is explained, and leads to the pace that cures it", async ({ page }) => {
  await openApp(page);
  const explanation = page.getByRole('region', { name: 'Explanation' });

  await paste(page, read('discordpy-warn-1.log'));
  await expect(explanation).toContainText('Discord refused 2 calls');

  await pickFile(page, 'bot.log', read('two-chats-ptb-debug.log'));
  await expect(verdict(page)).toContainText('froze for 42 s');
  await expect(explanation.getByText('Leave at least 3.4 s between edits')).toBeInViewport();
  await expectAccessible(page, '[aria-label="Explanation"]');

  const chats = explanation.getByRole('combobox', { name: 'Chat' });
  await chats.selectOption({ index: 1 });
  await expect(verdict(page)).toContainText('a log, words not compared');
  await chats.selectOption({ index: 0 });

  await explanation.getByRole('button', { name: 'Try it in Tune' }).click();
  await expect(page.getByRole('radio', { name: 'group', exact: true })).toBeChecked();
});
