import { expect, test } from '@playwright/test';
import {
  chat,
  choose,
  inputBox,
  messagesIn,
  openApp,
  openSample,
  paste,
  pickFile,
  sampleText,
  slider,
  verdict,
} from './testing/app.ts';

test.beforeEach(({ page }) => openApp(page));

test("a paste anywhere opens at its end, without the sample's fault", async ({ page }) => {
  await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(1);
  await slider(page, 'Playhead').fill('500');
  await paste(page, 'My **own** words');
  await expect(chat(page)).toContainText('My own words');
  await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(0);
});

test('typing shows in the chat, and a stray paste can be taken back', async ({ page }) => {
  await inputBox(page).fill('First');
  await inputBox(page).pressSequentially(' and *second*');
  await expect(chat(page)).toContainText('First and second');
  await inputBox(page).blur();
  await paste(page, 'A stray paste');
  await page.getByRole('button', { name: 'Go back to your earlier text' }).click();
  await expect(inputBox(page)).toHaveValue('First and *second*');
});

test('a dropped file is read by its content, and says what it is', async ({ page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'notes.txt'));
    return transfer;
  }, sampleText('thinking.sse'));
  await chat(page).dispatchEvent('dragenter', { dataTransfer });
  await expect(page.getByText('Nothing is uploaded')).toBeVisible();
  await chat(page).dispatchEvent('drop', { dataTransfer });
  await expect(page.getByLabel('Read as').locator(':checked')).toHaveText(
    'Auto: Messages API stream',
  );
  await expect(page.getByText('Nothing is uploaded')).toBeHidden();
});

test('unreadable input gives the line and the cause, stays, and can be overruled', async ({
  page,
}) => {
  const text =
    '{"phase":"content","content":"Hi"}\n{"phase":"content","content":7}\n{"phase":"final","content":"Hi"}';
  await inputBox(page).fill(text);
  await expect(page.getByRole('alert')).toContainText(/Line 2: .*content/);
  await expect(inputBox(page)).toHaveValue(text);
  await page.getByRole('button', { name: 'Read as plain text' }).click();
  await expect(chat(page)).toContainText('"phase":"final"');
});

test('named entities are decoded, once their table has loaded', async ({ page }) => {
  await inputBox(page).fill('Caf&eacute; &hearts; &unknown;');
  await expect(chat(page)).toContainText('Café ♥ &unknown;');
});

test('an empty box says what to bring', async ({ page }) => {
  await page.getByRole('button', { name: 'Clear' }).click();
  await page.getByRole('button', { name: 'Open a sample' }).click();
  await expect(verdict(page)).toContainText('whole answer');
});

test('a cut opens the inspector, and a click in the source selects its message', async ({
  page,
}) => {
  await page.getByRole('button', { name: 'Telegram cut 1' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Inspector' })).toContainText('chunk_size');
  await inputBox(page).click({ position: { x: 80, y: 20 } });
  await expect(messagesIn(chat(page)).first().getByRole('button', { pressed: true })).toHaveCount(
    1,
  );
});

test('the marks wrap exactly as the text does', async ({ page }) => {
  for (const file of ['long-answer.md', 'unicode.stream.jsonl']) {
    await inputBox(page).fill(sampleText(file));
    const heights = await inputBox(page).evaluate((box: HTMLElement) => {
      box.style.height = '0';
      const text = box.scrollHeight;
      box.style.height = '';
      return { text, marks: box.nextElementSibling?.clientHeight };
    });
    expect(heights.marks).toBe(heights.text);
  }
});

test('a terminal recording shows its screen, and the reply recovered from it', async ({ page }) => {
  await openSample(page, 'Terminal recording');
  await expect(page.locator('.xterm')).toBeVisible();
  await choose(page, 'Reply');
  await expect(inputBox(page)).toHaveValue(/What goes wrong/);
});

test('a huge paste is refused by its limit, and the page goes on working', async ({ page }) => {
  await inputBox(page).click();
  await paste(page, 'A line of a very long reply.\n'.repeat(200_000));
  await expect(page.getByRole('alert')).toContainText('limit of 1 MB');
  await expect(page.getByText('Too long to edit here')).toBeVisible();
  await paste(page, 'Short again');
  await expect(chat(page)).toContainText('Short again');
});

test('a saved trace opens on its own platform, with its own settings', async ({ page }) => {
  await pickFile(page, 'run.json', sampleText('../../fixtures/formats/trace-1.json'));
  await expect(chat(page, 'Discord')).toContainText('A saved reply.');
  await expect(slider(page, 'chunk_size')).toHaveValue('500');
  await expect(page.getByRole('button', { name: 'Reset chunk_size' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Reset tail_window' })).toHaveCount(0);
});

test('a file opens on its replies, under their prompts, and a paste as it was pasted', async ({
  page,
}) => {
  await pickFile(page, 'conversation.transcript.jsonl');
  await expect(inputBox(page)).toHaveValue(/^❯ Write me a commit message for that\n\n```/m);
  await inputBox(page).fill(sampleText('short.stream.jsonl'));
  await expect(chat(page)).toContainText('untracked files');
  await expect(inputBox(page)).toHaveValue(sampleText('short.stream.jsonl'));
});

test("a gallery entry opens on its own problem, whatever the user's settings", async ({ page }) => {
  await slider(page, 'edit_rate_limit').fill('0.1');
  await openSample(page, 'A rate-limited last edit');
  await expect(verdict(page)).toContainText(/text missing.*1 × 429/);
  await openSample(page, 'A fence cut in two');
  await expect(page.getByRole('tabpanel', { name: 'Inspector' })).toContainText('Invalid payload');
});
