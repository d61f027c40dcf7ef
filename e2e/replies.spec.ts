import { expect, test } from '@playwright/test';
import {
  chat,
  expectAccessible,
  openApp,
  openSample,
  openTab,
  pickFile,
  slider,
} from './testing/app.ts';

/** A conversation exported from claude.ai, whose fourth answer is the long one. */
const CONVERSATION = JSON.stringify({
  uuid: 'c',
  name: 'Many answers',
  chat_messages: Array.from({ length: 200 }, (_, index) => [
    { sender: 'human', text: `Question ${index + 1}` },
    { sender: 'assistant', text: `Answer ${index + 1}. ${'word '.repeat(index === 3 ? 1000 : 3)}` },
  ]).flat(),
});

test('the table of replies sorts, and jumps to a reply', async ({ page }) => {
  await openApp(page);
  await expect(page.getByText('Reader’s lag', { exact: false }).first()).toBeInViewport();
  await pickFile(page, 'conversations.json', `[${CONVERSATION}]`);
  await expect(chat(page)).toContainText('Answer 200.');
  await openTab(page, 'Replies');
  const table = page.getByRole('table', { name: 'Replies' });
  await table.getByRole('button', { name: /^Size/ }).click();
  const first = table.getByRole('row').nth(1);
  await expect(first.getByRole('cell')).toHaveText([
    /^4 Question 4/,
    /^5,0\d\d$/,
    '2',
    /s$|–/,
    'whole answer',
  ]);
  await first.click();
  await expect(chat(page).getByText('Question 4')).toBeInViewport();
  await expect(chat(page)).not.toContainText('Question 5');
  await expectAccessible(page, 'table[aria-label="Replies"]');
});

test('on a phone the play bar stays with the terminal', async ({ page }) => {
  await openApp(page);
  await openSample(page, 'Terminal recording');
  await expect(page.locator('.xterm')).toBeVisible();
  await page.setViewportSize({ width: 390, height: 844 });
  await openTab(page, 'Chat');
  await openTab(page, 'Input');
  await expect(page.locator('.xterm')).toBeInViewport();
  await expect(slider(page, 'Playhead')).toBeInViewport();
});
