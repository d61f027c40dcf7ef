import { expect, test, type Page } from '@playwright/test';
import {
  chat,
  choose,
  expectAccessible,
  inputBox,
  openApp,
  paste,
  pickFile,
  slider,
  verdict,
} from './testing/app.ts';
import { downloadFrom, formatFixture } from './testing/files.ts';

const KEY = 'streamscope.work';
const MINE = 'My own **words**, which go on for long enough to have a middle.';
const LINK = formatFixture('link-1.txt').trim();
/** Too long for web storage and for a link, yet quick to read. */
const LARGE =
  JSON.stringify({ phase: 'final', content: 'A large input.' }) + '\n'.repeat(1_100_000);

const chunkSize = (page: Page) => page.getByRole('spinbutton', { name: /\bchunk_size/ });
const stored = (page: Page) => page.evaluate((key) => localStorage.getItem(key), KEY);
const share = (page: Page) => page.getByRole('button', { name: 'Share', exact: true }).click();

/** Fills the browser's storage before the app has run. `texts` go into IndexedDB. */
async function seedStorage(page: Page, items: object, texts: object = {}) {
  await page.goto('./logo.svg');
  await page.evaluate(
    (seed) =>
      new Promise((resolve) => {
        Object.assign(localStorage, seed.items);
        const opening = indexedDB.open('streamscope');
        opening.onupgradeneeded = () => {
          const store = opening.result.createObjectStore('inputs');
          for (const [key, text] of Object.entries(seed.texts)) store.put(text, key);
        };
        opening.onsuccess = () => resolve(undefined);
      }),
    { items, texts },
  );
}

/** Changes the input, a setting, the view and the playhead. */
async function doWork(page: Page) {
  await paste(page, MINE);
  await choose(page, 'Discord');
  await expect(chat(page, 'Discord')).toContainText('a middle');
  await chunkSize(page).fill('700');
  await chunkSize(page).press('Enter');
  await slider(page, 'Playhead').press('Home');
}

async function expectSameWork(page: Page) {
  await expect(inputBox(page)).toHaveValue(MINE);
  await expect(chunkSize(page)).toHaveValue('700');
  await expect(chat(page, 'Discord')).not.toContainText('a middle');
}

test('links', async ({ page, browser }) => {
  await openApp(page);

  await test.step('a sample goes by its id, and a link can be pasted onto the page', async () => {
    await share(page);
    const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
    expect(link.length).toBeLessThan(500);
    await page.keyboard.press('Escape');
    await paste(page, MINE);
    await expect(verdict(page)).toContainText('no 429');
    await paste(page, link);
    await expect(verdict(page)).toContainText('1 × 429');
  });

  await test.step('Share copies a link that opens the same work elsewhere', async () => {
    await doWork(page);
    await share(page);
    await expect(page.getByText('Link copied')).toBeVisible();
    await expectAccessible(page, '[aria-label="Share"]');
    const colleague = await browser.newPage();
    await colleague.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await expectSameWork(colleague);
    await colleague.close();
    await page.keyboard.press('Escape');
  });

  await test.step("a link in an open tab, sound or cut, loses none of the user's work", async () => {
    await expect.poll(() => stored(page)).toContain('"playhead":0');
    await page.goto(`./${LINK}`);
    await expect(inputBox(page)).toHaveValue(/saved/);
    await page.reload();
    await page.getByRole('button', { name: 'Back to my work' }).click();
    await expectSameWork(page);
    await page.goto(`./${LINK.slice(0, -30)}`);
    await expect(page.getByRole('alert')).toContainText('damaged or cut short');
    await expectSameWork(page);
    expect(page.url()).not.toContain('share=');
  });
});

test('work survives a reload', async ({ page, context }) => {
  await openApp(page);

  await test.step('each tab has its own, and a new tab takes the newest', async () => {
    await doWork(page);
    await expect.poll(() => stored(page)).toContain('"playhead":0');
    const second = await context.newPage();
    await second.goto('./');
    await expectSameWork(second);
    await inputBox(second).fill('Other words');
    await expect.poll(() => stored(second)).toContain('Other words');
    await second.close();
    await page.reload();
    await expectSameWork(page);
  });

  await test.step('so does a large input, which is shared as a file', async () => {
    await pickFile(page, 'large.jsonl', LARGE);
    await expect(chat(page, 'Discord')).toContainText('A large input.');
    await page.reload();
    await expect(chat(page, 'Discord')).toContainText('A large input.');
    await share(page);
    await expect(page.getByText('Too long for a link')).toBeVisible();
    const { name, text } = await downloadFrom(page, 'Save as a file');
    await page.keyboard.press('Escape');
    await paste(page, MINE);
    await expect(chat(page, 'Discord')).toContainText('My own');
    await pickFile(page, name, text);
    await expect(chat(page, 'Discord')).toContainText('A large input.');
  });
});

test('storage of version 1 opens whole', async ({ page }) => {
  const work = JSON.parse(formatFixture('storage-1.json'));
  const pinned = formatFixture('pinned-1.json');
  const trace = { text: formatFixture('trace-1.json'), stamp: JSON.parse(pinned).stamp };
  await seedStorage(
    page,
    { [KEY]: JSON.stringify(work.localStorage), 'streamscope.pinned': pinned },
    { text: work.indexedDB, pinned: trace },
  );
  await page.goto('./');
  await expect(inputBox(page)).toHaveValue('A **saved** reply: 你好 👋');
  await expect(verdict(page)).toContainText('Pinned · Discord: whole answer');
  await share(page);
  await expect(page.getByText('The pinned run is left out')).toBeVisible();
  const { text } = await downloadFrom(page, 'Save as a file');
  expect(JSON.parse(text)).toEqual(JSON.parse(formatFixture('share-1.streamscope.json')));
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('what cannot be opened is reported, and kept until it is discarded', async ({ page }) => {
  const damaged = '{"kind":"streamsc';
  await seedStorage(page, { [KEY]: damaged, 'streamscope.pinned': '{"version":2}' });
  await openApp(page);
  await expect(page.getByText('The pinned run could not be opened')).toContainText('as version 2');
  await paste(page, MINE);
  await page.reload();
  await expect(page.getByText('Your stored work could not be opened')).toContainText('damaged');
  expect((await downloadFrom(page, 'Save a copy')).text).toBe(damaged);
  await page.getByRole('button', { name: 'Discard it' }).click();
  expect(await stored(page)).toContain('"version":1');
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
  await expect(page.getByRole('alert')).toContainText('Your work will not outlast this tab');
  await page.reload();
  await expectSameWork(page);
  await pickFile(page, 'large.jsonl', LARGE);
  await expect(page.getByText('This large input will not survive')).toBeVisible();
  await expect(chat(page, 'Discord')).toContainText('A large input.');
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
  await expect(page.getByRole('alert')).toContainText('Your work will not survive a reload');
  await page.getByRole('button', { name: 'Pin', exact: true }).click();
  await expect(page.getByText('The pinned run will not survive')).toBeVisible();
  await expectAccessible(page, ':has(> [role="alert"])');
});

test('a key that was streamed in pieces is masked in a link, and warned of in an export', async ({
  page,
}) => {
  const pieces = ['Use sk-ant-api03-QQQQ', 'Q'.repeat(18), 'QQQQ now.\r\n'];
  const lines = [
    { version: 2, width: 80, height: 24 },
    ...pieces.map((each, at) => [at, 'o', each]),
  ];
  await openApp(page);
  await pickFile(page, 'key.cast', lines.map((line) => JSON.stringify(line)).join('\n'));
  await expect(chat(page)).toContainText('QQQQ now.');
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByText('Trace as JSON').click();
  await expect(page.getByText('The file holds what looks like a key')).toBeVisible();
  await share(page);
  await page.goto(await page.getByRole('textbox', { name: 'Link' }).inputValue());
  await expect(chat(page)).toContainText(`Use sk-ant-${'x'.repeat(32)} now.`);
});
