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
const LARGE = `${JSON.stringify({ phase: 'final', content: 'A large input.' })}${'\n'.repeat(6e6)}`;

const chunkSize = (page: Page) => page.getByRole('spinbutton', { name: /\bchunk_size/ });
const stored = (page: Page) => page.evaluate((key) => localStorage.getItem(key), KEY);
const share = (page: Page) => page.getByRole('button', { name: 'Share', exact: true }).click();

/** Changes the input, a setting, the view and the playhead. Returns a check that all four are on show. */
async function work(page: Page) {
  await openApp(page);
  await paste(page, MINE);
  await choose(page, 'Discord');
  await expect(chat(page, 'Discord')).toContainText('a middle');
  await chunkSize(page).fill('700');
  await chunkSize(page).press('Enter');
  await slider(page, 'Playhead').press('Home');
  return async (other: Page) => {
    await expect(inputBox(other)).toHaveValue(MINE);
    await expect(chunkSize(other)).toHaveValue('700');
    await expect(chat(other, 'Discord')).not.toContainText('a middle');
  };
}

test('Share copies a link that opens the same work elsewhere', async ({ page, browser }) => {
  const expectSameWork = await work(page);
  await share(page);
  await expect(page.getByText('Link copied')).toBeVisible();
  await expectAccessible(page);
  const colleague = await browser.newPage();
  await colleague.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expectSameWork(colleague);
  await colleague.close();
});

test('a sample goes by its id, and a link can be pasted onto the page', async ({ page }) => {
  await openApp(page);
  await share(page);
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  expect(link.length).toBeLessThan(500);
  await page.keyboard.press('Escape');
  await paste(page, MINE);
  await expect(verdict(page)).toContainText('no 429');
  await paste(page, link);
  await expect(verdict(page)).toContainText('1 × 429');
});

test("a link in an open tab, sound or cut, loses none of the user's work", async ({ page }) => {
  const expectSameWork = await work(page);
  await expect.poll(() => stored(page)).toContain('"playhead":0');
  await page.goto(`./${LINK}`);
  await expect(inputBox(page)).toHaveValue(/saved/);
  await page.reload();
  await page.getByRole('button', { name: 'Back to my work' }).click();
  await expectSameWork(page);
  await page.goto(`./${LINK.slice(0, -30)}`);
  await expect(page.getByRole('alert')).toContainText('damaged or cut short');
  await page.reload();
  await expectSameWork(page);
});

test('work survives a reload, and each tab has its own', async ({ page, context }) => {
  const expectSameWork = await work(page);
  await page.reload();
  await expectSameWork(page);
  const second = await context.newPage();
  await second.goto('./');
  await expectSameWork(second);
  await inputBox(second).fill('Other words');
  await expect.poll(() => stored(second)).toContain('Other words');
  await page.reload();
  await expectSameWork(page);
});

test('a large input survives a reload, and is shared as a file', async ({ page }) => {
  await openApp(page);
  await pickFile(page, 'large.jsonl', LARGE);
  await expect(chat(page)).toContainText('A large input.');
  await page.reload();
  await expect(chat(page)).toContainText('A large input.');
  await share(page);
  await expect(page.getByText('Too long for a link')).toBeVisible();
  const { name, text } = await downloadFrom(page, 'Save as a file');
  await page.keyboard.press('Escape');
  await paste(page, MINE);
  await expect(chat(page)).toContainText('My own');
  await pickFile(page, name, text);
  await expect(chat(page)).toContainText('A large input.');
});

test('storage of version 1 opens whole', async ({ page }) => {
  await page.goto('./logo.svg');
  await page.evaluate(
    ([key, fixture]) =>
      new Promise((resolve) => {
        localStorage.setItem(key, JSON.stringify(fixture.localStorage));
        const opening = indexedDB.open('streamscope');
        opening.onupgradeneeded = () =>
          opening.result.createObjectStore('inputs').put(fixture.indexedDB, 'text');
        opening.onsuccess = () => resolve(undefined);
      }),
    [KEY, JSON.parse(formatFixture('storage-1.json'))],
  );
  await page.goto('./');
  await expect(inputBox(page)).toHaveValue('A **saved** reply: 你好 👋');
  await share(page);
  const { text } = await downloadFrom(page, 'Save as a file');
  expect(JSON.parse(text)).toEqual(JSON.parse(formatFixture('share-1.streamscope.json')));
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

for (const [json, cause] of [
  ['{"version":2}', 'as version 2'],
  ['{"kind":"streamsc', 'damaged'],
] as const) {
  test(`stored ${json} is reported, and kept until it is discarded`, async ({ page }) => {
    await page.goto('./logo.svg');
    await page.evaluate(([key, value]) => localStorage.setItem(key, value), [KEY, json] as const);
    await work(page);
    await page.reload();
    await expect(page.getByRole('alert')).toContainText(cause);
    expect((await downloadFrom(page, 'Save a copy')).text).toBe(json);
    await page.getByRole('button', { name: 'Discard it' }).click();
    expect(await stored(page)).toContain('"version":1');
  });
}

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
  await expectAccessible(page);
  await pickFile(page, 'large.jsonl', LARGE);
  await expect(page.getByText('This large input will not survive')).toBeVisible();
  await expect(chat(page)).toContainText('A large input.');
});
