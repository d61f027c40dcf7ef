import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inflateSync } from 'node:zlib';
import { expect, test, type Page } from '@playwright/test';
import {
  chat,
  choose,
  expectAccessible,
  inputBox,
  openApp,
  pickFile,
  verdict,
} from './testing/app.ts';
import { downloadFrom } from './testing/files.ts';

const SECRETS = readFileSync('fixtures/inputs/secrets-1.jsonl', 'utf8');

const open = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const tick = (page: Page, name: string) => page.getByRole('checkbox', { name }).check();

async function copiedLink(page: Page) {
  await expect(page.getByText('Link copied')).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** All the text that a file's replies spell between their pieces. */
const spelt = (file: string) =>
  Array.from(file.matchAll(/"add":"((?:[^"\\]|\\.)*)"/g), ([, piece]) => piece).join('');

function inputOf(link: string): string {
  const data = Buffer.from(link.slice(link.lastIndexOf('.') + 1), 'base64url');
  return JSON.parse(inflateSync(data).toString()).input.text;
}

test.beforeEach(async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openApp(page);
});

test('hidden text leaves only if it is ticked in, and secrets never do', async ({ page }) => {
  await pickFile(page, 'secrets.jsonl', SECRETS);
  await expect(chat(page)).toContainText('Your config is fine.');

  await test.step('a link', async () => {
    await open(page, 'Share');
    expect(spelt(inputOf(await copiedLink(page)))).not.toMatch(/HIDDEN50|PASSWORD/);
    await expectAccessible(page, '[aria-label="Share"]');
    await tick(page, 'Include tool results');
    const text = spelt(inputOf(await copiedLink(page)));
    expect(text).toContain('DB_PASSWORD=•');
    expect(text).not.toMatch(/HIDDEN50|hunter2|made-up/);
    await page.keyboard.press('Escape');
  });

  await test.step('a trace', async () => {
    await open(page, 'Export');
    await expect(page.getByText('Recognised keys and passwords are masked')).toBeVisible();
    await expectAccessible(page, '[aria-label="Export"]');
    const { text } = await downloadFrom(page, 'Trace as JSON');
    expect(spelt(text)).toContain('DB_PASSWORD=•');
    expect(text + spelt(text)).not.toMatch(/hunter2|made-up/);
  });

  await test.step('a replay', async () => {
    await open(page, 'Export');
    await tick(page, 'Include thinking');
    expect(spelt((await downloadFrom(page, 'Replay as HTML')).text)).toContain('HIDDEN50');
    await open(page, 'Export');
    const { text, path } = await downloadFrom(page, 'Replay as HTML');
    expect(spelt(text)).not.toMatch(/HIDDEN50|PASSWORD/);
    await page.goto(pathToFileURL(path).href);
    await expect(chat(page)).toContainText('Your config is fine.');
    await expect(verdict(page)).toContainText('whole answer');
  });
});

test('a key that was streamed in pieces is masked in a cURL command and a link', async ({
  page,
}) => {
  const pieces = ['Use sk-ant-api03-QQQQ', 'Q'.repeat(18), 'QQQQ now.\r\n'];
  const lines = [
    { version: 2, width: 80, height: 24 },
    ...pieces.map((each, at) => [at, 'o', each]),
  ];
  await pickFile(page, 'key.cast', lines.map((line) => JSON.stringify(line)).join('\n'));
  await expect(chat(page)).toContainText('QQQQ now.');

  await choose(page, 'Table');
  await page.getByRole('row', { name: /send/i }).last().click();
  await open(page, 'Copy as cURL');
  const masked = `Use sk-ant-${'•'.repeat(32)} now.`;
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(masked);

  await open(page, 'Share');
  await page.goto(await copiedLink(page));
  await expect(chat(page)).toContainText(masked);
});

test("typing in a recording's reply does not post the tool results that were hidden", async ({
  page,
}) => {
  await pickFile(page, 'review.stream.jsonl');
  await expect(verdict(page)).toContainText('no 429');
  await inputBox(page).press('ControlOrMeta+End');
  await page.keyboard.type(' Edited.');
  await expect(chat(page)).toContainText('Edited.');
  await expect(chat(page)).not.toContainText('export const total = (items)');
});
