import { expect, test } from '@playwright/test';
import {
  chat,
  choose,
  expectInput,
  inputBox,
  messagesIn,
  openApp,
  openSample,
  openTab,
  paste,
  pickFile,
  sampleText,
  slider,
  verdict,
} from './testing/app.ts';

test.beforeEach(({ page }) => openApp(page));

test('text that is pasted, typed or dropped', async ({ page }) => {
  await test.step("a paste anywhere opens at its end, without the sample's fault", async () => {
    await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(1);
    await slider(page, 'Playhead').fill('500');
    await paste(page, 'My **own** words');
    await expect(chat(page)).toContainText('My own words');
    await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(0);
  });

  await test.step('typing shows in the chat, and a stray paste can be taken back', async () => {
    await inputBox(page).fill('First');
    await inputBox(page).pressSequentially(' and *second*');
    await expect(chat(page)).toContainText('First and second');
    await inputBox(page).blur();
    await paste(page, 'A stray paste');
    await page.getByRole('button', { name: 'Go back to your earlier text' }).click();
    await expectInput(page, 'First and *second*');
  });

  await test.step('a dropped file is read by its content, and says what it is', async () => {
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

  await test.step('unreadable input gives the line and the cause, stays, and can be overruled', async () => {
    const text =
      '{"phase":"content","content":"Hi"}\n{"phase":"content","content":7}\n{"phase":"final","content":"Hi"}';
    await inputBox(page).fill(text);
    await expect(page.getByRole('alert')).toContainText(/Line 2: .*content/);
    await expectInput(page, text);
    await page.getByRole('button', { name: 'Read as plain text' }).click();
    await expect(chat(page)).toContainText('"phase":"final"');
  });

  await test.step('an empty box says what to bring', async () => {
    await page.getByRole('button', { name: 'Clear' }).click();
    await page.getByRole('button', { name: 'Open a sample' }).click();
    await expect(verdict(page)).toContainText('whole answer');
  });

  await test.step('a cut opens the inspector, and a click in the source selects its message', async () => {
    await page.getByRole('button', { name: 'Telegram cut 1' }).click();
    await expect(page.getByRole('tabpanel', { name: 'Inspector' })).toContainText('chunk_size');
    await inputBox(page).click({ position: { x: 80, y: 20 } });
    await expect(messagesIn(chat(page)).first().getByRole('button', { pressed: true })).toHaveCount(
      1,
    );
  });
});

test('Undo takes back a paste, a Clear, and an edit from before a change of tab', async ({
  page,
}) => {
  const undo = () => page.keyboard.press('ControlOrMeta+Z');
  await paste(page, 'One');
  await inputBox(page).press('End');
  await paste(page, ' two');
  await page.getByRole('button', { name: 'Clear' }).click();
  await undo();
  await expectInput(page, 'One two');
  await page.keyboard.press('ControlOrMeta+A');
  await paste(page, 'Over it');
  await expectInput(page, 'Over it');
  await undo();
  await expectInput(page, 'One two');
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await expectInput(page, 'Over it');
  await undo();
  await expectInput(page, 'One two');
  await openTab(page, 'Preview');
  await undo();
  await expectInput(page, 'One');

  await test.step('one Undo too many can be redone', async () => {
    await page.getByRole('button', { name: 'Clear' }).click();
    await paste(page, 'A new draft');
    await undo();
    await expectInput(page, '');
    await undo();
    await expectInput(page, 'One');
    await expect(async () => {
      await page.keyboard.press('ControlOrMeta+Shift+Z');
      await expect(inputBox(page)).toHaveText('A new draft', { timeout: 500 });
    }).toPass();
  });
});

test('files, and a paste past the limit', async ({ page }) => {
  await test.step('a file with CRLF and UTF-16 opens, and is edited by whole line ends', async () => {
    await pickFile(page, 'out.txt', Buffer.from('\uFEFFCafé\r\nnext\r\nlast', 'utf16le'));
    await expect(chat(page)).toContainText('Café');
    await inputBox(page).press('End');
    await page.keyboard.type('!');
    for (const key of ['ArrowRight', 'End', 'Delete']) await page.keyboard.press(key);
    await expectInput(page, 'Café!\r\nnextlast');

    await pickFile(page, 'old.txt', Buffer.from('Café au lait', 'latin1'));
    await expect(page.getByRole('alert')).toContainText('not valid UTF-8');
    await expectInput(page, 'Café!\r\nnextlast');

    await pickFile(page, 'blank.md', 'One\r\n\r\nTwo');
    await expect(inputBox(page).locator('.cm-line')).toHaveText(['One', '', 'Two']);
    await expect(inputBox(page).locator('.cm-line').nth(1)).toHaveCSS('height', '19px');
  });

  await test.step('a file opens on its replies, under their prompts, and a paste as it was pasted', async () => {
    await pickFile(page, 'conversation.transcript.jsonl');
    await expectInput(page, /^❯ Write me a commit message for that\n\n```/m);
    await inputBox(page).fill(sampleText('short.stream.jsonl'));
    await expect(chat(page)).toContainText('untracked files');
    await expectInput(page, sampleText('short.stream.jsonl'));
  });

  await test.step('a huge paste is refused by its limit, and the page goes on working', async () => {
    await inputBox(page).click();
    await paste(page, 'A line of a very long reply.\n'.repeat(200_000));
    await expect(page.getByRole('alert')).toContainText('limit of 1 MB');
    await expect(page.getByText('Too long to edit here')).toBeVisible();
    await paste(page, 'Short again');
    await expect(chat(page)).toContainText('Short again');
  });

  await test.step('a saved trace is read once, and opens on its own platform and settings', async () => {
    const reads = await page.evaluateHandle(() => {
      const seen = [];
      Worker.prototype.postMessage = new Proxy(Reflect.get(Worker.prototype, 'postMessage'), {
        apply(post, worker, args) {
          if (args[0].path?.[0] === 'read') seen.push('read');
          return Reflect.apply(post, worker, args);
        },
      });
      return seen;
    });
    await pickFile(page, 'run.json', sampleText('../../fixtures/formats/trace-1.json'));
    await expect(chat(page, 'Discord')).toContainText('A saved reply.');
    expect(await reads.jsonValue()).toEqual(['read']);
    await expect(slider(page, 'chunk_size')).toHaveValue('500');
    await expect(page.getByRole('button', { name: 'Reset chunk_size' })).toBeVisible();
    await expect(
      page.getByRole('button', { name: 'Reset tail_window', includeHidden: true }),
    ).toHaveCount(0);
  });
});

test('samples', async ({ page }) => {
  await test.step('a terminal recording shows its screen, and the reply recovered from it', async () => {
    await openSample(page, 'Terminal recording');
    await expect(page.locator('.xterm')).toBeVisible();
    await choose(page, 'Reply');
    await expectInput(page, /What goes wrong/);
  });

  await test.step("a gallery entry opens on its own problem, whatever the user's settings", async () => {
    await slider(page, 'edit_rate_limit').fill('0.1');
    await openSample(page, 'A rate-limited last edit');
    await expect(verdict(page)).toContainText(/text missing.*1 × 429/);
    await openSample(page, 'A fence cut in two');
    await expect(page.getByRole('tabpanel', { name: 'Inspector' })).toContainText(
      'Invalid payload',
    );
  });
});
