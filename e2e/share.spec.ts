import { expect, test } from '@playwright/test';
import { expectAccessible, expectInput, openApp, paste, verdict } from './testing/app.ts';
import { formatFixture } from './testing/files.ts';
import { doWork, expectSameWork, MINE, share, stored } from './testing/work.ts';

const LINK = formatFixture('link-1.txt').trim();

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

  await test.step('elsewhere, a cut link is reported, and the copied one opens the same work', async () => {
    await doWork(page);
    await share(page);
    await expect(page.getByText('Link copied')).toBeVisible();
    await expectAccessible(page, '[aria-label="Share"]');
    const colleague = await browser.newPage();
    await colleague.goto(new URL(LINK.slice(0, -30), page.url()).href);
    await expect(colleague.getByRole('button', { name: 'Open a sample' })).toBeVisible();
    await expect(colleague.getByRole('alert')).toContainText('damaged or cut short');
    await colleague.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await expectSameWork(colleague);
    await colleague.close();
    await page.keyboard.press('Escape');
  });

  await test.step("a link in an open tab, sound or cut, loses none of the user's work", async () => {
    await expect.poll(() => stored(page)).toContain('"playhead":0');
    await page.goto(`./${LINK}`);
    await expectInput(page, /saved/);
    await page.goto(`./${formatFixture('link-2.txt').trim()}`);
    await expect.poll(() => stored(page)).toContain('"link":"2.');
    await page.getByRole('button', { name: 'Back to my work' }).click();
    await expectSameWork(page);
    await page.goto(`./${LINK.slice(0, -30)}`);
    await expect(page.getByRole('alert')).toContainText('damaged or cut short');
    await expectSameWork(page);
    expect(page.url()).not.toContain('share=');
  });
});
