import { writeFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import {
  chat,
  choose,
  expectAccessible,
  expectInput,
  inputBox,
  openApp,
  openSample,
  paste,
  pickFile,
  slider,
  verdict,
} from './testing/app.ts';
import { test } from './testing/command.ts';
import { downloadFrom, formatFixture } from './testing/files.ts';
import {
  chunkSize,
  doWork,
  expectSameWork,
  seedStorage,
  MINE,
  share,
  stored,
} from './testing/work.ts';

const OLD_KEY = 'streamscope.work';
/** Too long for web storage, for one piece in the database and for a link, yet quick to read. */
const LARGE = JSON.stringify({ phase: 'final', content: 'A large input.' }) + ' '.repeat(4_300_000);

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function recent(page: Page) {
  await button(page, 'Recent').click();
  return page.getByRole('group', { name: 'Recent' }).getByRole('listitem');
}

async function reopen(page: Page, title: string) {
  await (await recent(page)).filter({ hasText: title }).first().getByRole('button').first().click();
}

test('whatever is opened over a draft, Recent leads back to it after a reload', async ({
  page,
}) => {
  await openApp(page);
  await doWork(page);
  await pickFile(page, 'one.md', 'The first file');
  await expectInput(page, 'The first file');
  await pickFile(page, 'docker-compose.yml.md', 'The second file');
  await expectInput(page, 'The second file');
  await openSample(page, 'A short answer');
  await expectInput(page, /untracked files/);
  await inputBox(page).press('ControlOrMeta+Home');
  await page.keyboard.type('Typed in a reply. ');
  await button(page, 'Clear').click();
  await page.reload();

  await expect(await recent(page)).toHaveText([
    /^ ?Typed in a reply.*Draft/,
    /short.stream.jsonl.*Sample/,
    /docker-compose.yml.md.*File/,
    /one.md.*File/,
    /My own.*Draft/,
    /review.stream.jsonl.*Sample/,
  ]);
  await expectAccessible(page, '[aria-label="Recent"]');

  await test.step('a deletion can be undone, and otherwise lasts', async () => {
    await page.getByRole('button', { name: 'Delete My own' }).click();
    await button(page, 'Undo').click();
    await button(page, 'Delete one.md').click();
    await expect(page.getByText('Deleted one.md')).toBeVisible();
    await page.reload();
    await expect(await recent(page)).toHaveCount(5);
    await page.keyboard.press('Escape');
  });

  await reopen(page, 'My own');
  await expectSameWork(page);

  await test.step("older work opens under today's settings", async () => {
    await reopen(page, 'review.stream.jsonl');
    await expectInput(page, /cart code/);
    await choose(page, 'Discord');
    await expect(chunkSize(page)).toHaveValue('700');
  });

  await test.step('the same file again is the same work', async () => {
    await pickFile(page, 'docker-compose.yml.md', 'The second file');
    await expectInput(page, 'The second file');
    await expect(await recent(page)).toHaveCount(5);
  });
});

test("a link has its own settings and pinned run, and leaves the user's alone", async ({
  page,
}) => {
  await openApp(page);
  await doWork(page);
  await button(page, 'Pin').click();
  await inputBox(page).click();
  await paste(page, `https://elsewhere.example/${formatFixture('link-1.txt')}`);
  await expectInput(page, /A \*\*saved/);
  await page.getByRole('tab', { name: 'Settings' }).click();
  await slider(page, 'chunk_size').fill('300');
  await button(page, 'Pin').click();
  await page.reload();
  await expect(chunkSize(page)).toHaveValue('300');

  await paste(page, 'Mine again');
  await expect(chunkSize(page)).toHaveValue('700');
  await expect(page.getByRole('log', { name: /Pinned/ })).toContainText('a middle');
  await reopen(page, 'My own');
  await expectInput(page, MINE);
});

test("a reload keeps the edits to the command's file, and the changes to its settings", async ({
  page,
  streamscope,
}) => {
  const file = test.info().outputPath('answer.md');
  writeFileSync(file, 'From the file.');
  const { url } = await streamscope.start([
    file,
    '--set',
    'telegram.chunk_size=900',
    '--set',
    'telegram.edit_rate_limit=2',
  ]);
  await expect(chunkSize(page)).toHaveValue('900');
  await slider(page, 'chunk_size').fill('800');
  await inputBox(page).press('End');
  await page.keyboard.type(' Edited.');
  await expect(chat(page)).toContainText('Edited.');
  await slider(page, 'Playhead').fill('40');
  await page.reload();
  await expectInput(page, 'From the file. Edited.');
  await expect(chunkSize(page)).toHaveValue('800');
  await expect(slider(page, 'edit_rate_limit')).toHaveValue('2');
  await expect(slider(page, 'Playhead')).toHaveValue('40');

  const second = await page.context().newPage();
  await second.goto(url);
  await expectInput(second, 'From the file.');
  await expect(await recent(second)).toHaveCount(2);
});

test('two tabs never overwrite each other', async ({ page, context }) => {
  await openApp(page);
  await doWork(page);
  await expect.poll(() => stored(page)).toContain('"playhead":0');
  const second = await context.newPage();

  await test.step('a new tab takes the newest work, and edits a copy of it', async () => {
    await second.goto('./');
    await expectSameWork(second);
    await inputBox(second).press('Delete');
    await expect.poll(() => stored(second)).toContain('"text":"y own');
    await page.reload();
    await expectSameWork(page);
  });

  await test.step('a large input survives a paste in the other tab', async () => {
    await pickFile(page, 'large.jsonl', LARGE);
    await expect(chat(page, 'Discord')).toContainText('A large input.');
    await inputBox(second).fill('Other words');
    await expect.poll(() => stored(second)).toContain('Other words');
    await page.reload();
    await expect(chat(page, 'Discord')).toContainText('A large input.');
  });

  await test.step("the other tab's work cannot be deleted", async () => {
    await recent(page);
    await button(page, 'Delete Other words').click();
    await expect(page.getByText('is open in another tab')).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await test.step('a large input is shared as a file', async () => {
    await share(page);
    await expect(page.getByText('Too long for a link')).toBeVisible();
    const { name, text } = await downloadFrom(page, 'Save as a file');
    await pickFile(second, name, text);
    await expect(chat(second, 'Discord')).toContainText('A large input.');
  });

  await test.step('work that one tab deletes does not come back with the other', async () => {
    await page.keyboard.press('Escape');
    await reopen(page, 'My own');
    await expectInput(page, MINE);
    await reopen(second, 'My own');
    await expectInput(second, MINE);
    await recent(page);
    await page.getByRole('button', { name: 'Delete My own' }).click();
    await expect(page.getByText('Deleted My own')).toBeVisible();
    await second.reload();
    await expect(second.getByRole('alert')).toContainText('deleted in another tab');
    await expectInput(second, '');
  });
});

test('storage of version 1 opens whole', async ({ page }) => {
  const work = JSON.parse(formatFixture('storage-1.json'));
  const pinned = formatFixture('pinned-1.json');
  const trace = { text: formatFixture('trace-1.json'), stamp: JSON.parse(pinned).stamp };
  await seedStorage(
    page,
    { [OLD_KEY]: JSON.stringify(work.localStorage), 'streamscope.pinned': pinned },
    { text: work.indexedDB, pinned: trace },
  );
  await page.goto('./');
  await expectFixture(page);
  await page.reload();
  await expectFixture(page);
  await expect(await recent(page)).toHaveText([/saved.md.*File/]);
});

test('storage of version 2 opens whole', async ({ page }) => {
  const { localStorage, indexedDB } = JSON.parse(formatFixture('storage-2.json'));
  await seedStorage(page, { 'streamscope.tab': JSON.stringify(localStorage) }, indexedDB);
  await page.goto('./');
  await expectFixture(page);
});

async function expectFixture(page: Page) {
  await expectInput(page, 'A **saved** reply: 你好 👋');
  await expect(verdict(page)).toContainText('Pinned · Discord: whole answer');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.getByLabel('Read as')).toHaveValue('markdown');
  await expect(slider(page, 'Playhead')).toHaveValue('150');
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(chunkSize(page)).toHaveValue('500');
  await expect(page.getByRole('group', { name: 'fault 1' })).toHaveCount(1);
}

test('what cannot be opened is reported, and kept until it is discarded', async ({ page }) => {
  const damaged = '{"kind":"streamsc';
  await seedStorage(page, { [OLD_KEY]: damaged });
  await openApp(page);
  await paste(page, MINE);
  await page.reload();
  await expect(page.getByText('Your stored work could not be opened')).toContainText('damaged');
  expect((await downloadFrom(page, 'Save a copy')).text).toBe(damaged);
  await page.getByRole('button', { name: 'Discard it' }).click();
  expect(await page.evaluate((key) => localStorage[key], OLD_KEY)).toBeUndefined();
  await expectInput(page, MINE);
});

test('storage that is full says what will be lost, and keeps what it can', async ({
  page,
  context,
  baseURL,
}) => {
  await page.goto('./logo.svg');
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), 'x'.repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  const devTools = await context.newCDPSession(page);
  const { origin } = new URL(baseURL ?? '');
  await devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await openApp(page);
  await doWork(page);
  await expect(page.getByRole('alert')).toContainText('Recent work will not survive a reload');
  // Without locks, as on plain HTTP, the reloaded page cannot take its own work back.
  await page.addInitScript('delete Navigator.prototype.locks');
  await page.reload();
  await expectSameWork(page);
  await pickFile(page, 'large.jsonl', LARGE);
  await expect(chat(page, 'Discord')).toContainText('A large input.');
  await reopen(page, 'My own');
  await expectSameWork(page);
});

test('storage that is blocked says so, and the app still works', async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError');
        },
      });
    }
  });
  await openApp(page);
  await expect(page.getByText('Your work will not survive a reload')).toBeVisible();
  await page.getByRole('button', { name: 'Pin', exact: true }).click();
  await expect(page.getByText('The pinned run will not survive')).toBeVisible();
  await expectAccessible(page, ':has(> [role="alert"])');
});

test('a live run is kept whole though it was left, and so is a half-typed prompt', async ({
  page,
  streamscope,
}) => {
  const { child } = await streamscope.start(['live'], {
    ANTHROPIC_API_KEY: 'made-up',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
  });
  const prompt = page.getByRole('textbox', { name: 'Prompt' });
  await prompt.fill('Half a thou');
  await page.reload();
  await expect(prompt).toHaveValue('Half a thou');

  child.stdin.write('The first part.\n');
  await expect(chat(page)).toContainText('first part');
  await paste(page, MINE);
  child.stdin.end('The last part.\n');
  const storedTexts = () =>
    page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open('streamscope').onsuccess = ({ target }) => {
            const all = target.result.transaction('inputs').objectStore('inputs').getAll();
            all.onsuccess = () => resolve(JSON.stringify(all.result));
          };
        }),
    );
  await expect.poll(storedTexts).toContain('last part');
});
