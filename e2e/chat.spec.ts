import { expect, test, type Locator, type Page } from '@playwright/test';
import {
  chat as chatOf,
  choose,
  expectAccessible,
  inputBox,
  openApp,
  slider,
} from './testing/app.ts';

const telegram = (page: Page) => chatOf(page, 'Telegram');
const discord = (page: Page) => chatOf(page, 'Discord');
const tags = (chat: Locator) => chat.getByRole('button', { name: /^Inspect message/ });
const playhead = (page: Page) => slider(page, 'Playhead');

function pixelsBelow(chat: Locator) {
  return chat.evaluate((log) => Math.round(log.scrollHeight - log.clientHeight - log.scrollTop));
}

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test.beforeEach(({ page }) => openApp(page));

test('what both chats draw', async ({ page }) => {
  await test.step('both chats draw styles, links and highlighted code', async () => {
    await choose(page, 'Both');
    await inputBox(page).fill(
      '# Plan\n\n**Bold** and [docs](https://example.com/a)\n\n```python\nreturn "x"\n```',
    );
    for (const chat of [telegram(page), discord(page)]) {
      await expect(chat.locator('strong', { hasText: 'Bold' })).toBeVisible();
      await expect(chat.getByRole('link', { name: 'docs' })).toHaveAttribute(
        'href',
        'https://example.com/a',
      );
      await expect(chat.locator('pre').getByText('return', { exact: true })).toBeVisible();
      await chat.getByRole('button', { name: 'Copy code' }).click();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('return "x"');
    }
    await expect(telegram(page).getByText('python', { exact: true })).toBeVisible();
    await expect(discord(page).getByText('Plan')).toHaveCSS('font-size', '24px');
  });

  for (const bot of ['streamscope', 'naive']) {
    await test.step(`markup and script links stay inert with the ${bot} bot`, async () => {
      await choose(page, bot);
      const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
      await inputBox(page).fill(
        `Inert ${bot} ${markup} [go](javascript:document.title=1)\n\n${'Padding. '.repeat(150)}`,
      );
      await expect(discord(page)).toContainText(`Inert ${bot}`);
      await expect(discord(page)).toContainText('<script>document.title=1</script>');
      for (const chat of [telegram(page), discord(page)]) {
        await expect(chat.locator('img, script, a[href]')).toHaveCount(0);
      }
      await expect(page).toHaveTitle(/streamscope/);
    });
  }

  await test.step('a spoiler opens by keyboard', async () => {
    await choose(page, 'naive');
    await inputBox(page).fill(`It was ||the butler||.\n\n${'Padding. '.repeat(100)}`);
    await expect(discord(page).getByText('the butler')).toBeHidden();
    await discord(page).getByRole('button', { name: 'Reveal spoiler' }).press('Enter');
    await expect(discord(page).getByText('the butler')).toBeVisible();
  });
});

test('what a message shows', async ({ page }) => {
  await test.step('a message shows its length, and its payload can be viewed and copied', async () => {
    await inputBox(page).fill('**Hi** there');
    await expect(tags(telegram(page))).toHaveText([/8 \/ 4096/]);
    await telegram(page).getByRole('button', { name: 'View payload' }).click();
    await expect(telegram(page).getByRole('region', { name: /^Payload/ })).toHaveText(
      '<b>Hi</b> there',
    );
    await telegram(page).getByRole('button', { name: 'Copy payload' }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('<b>Hi</b> there');
  });

  await test.step('long tool output is folded until it is clicked', async () => {
    await telegram(page).getByRole('button', { name: 'View payload' }).click();
    const lines = Array.from({ length: 14 }, (_, index) => `line ${index}`);
    await inputBox(page).fill(`Ran it.\n⎿  ${lines.join('\n   ')}`);
    const quote = telegram(page).getByRole('blockquote').filter({ hasText: 'line 13' });
    const height = async () => (await quote.boundingBox())?.height ?? 0;
    await expect.poll(height).toBeLessThan(100);
    await quote.click();
    await expect.poll(height).toBeGreaterThan(250);
    await quote.getByRole('button', { name: 'Collapse quote' }).click();
    await expect.poll(height).toBeLessThan(100);
  });

  await test.step('right-to-left text runs from the right, and its code from the left', async () => {
    await inputBox(page).fill('שלום עולם\n\n```\nf(x)\n```');
    await expect(telegram(page).getByText('שלום עולם')).toHaveCSS('direction', 'rtl');
    await expect(telegram(page).getByText('f(x)')).toHaveCSS('direction', 'ltr');
  });

  await test.step('a chat that got no message says so', async () => {
    await choose(page, 'naive');
    await inputBox(page).fill('Hello');
    await page.getByRole('button', { name: 'Add a fault' }).click();
    const fault = page.getByRole('group', { name: 'fault 1' });
    await fault.getByLabel('on', { exact: true }).selectOption('send');
    await fault.getByLabel('nth').fill('1');
    await expect(telegram(page)).toHaveText('Nothing was delivered');
  });
});

test('the chat over the course of a run', async ({ page }) => {
  await test.step('the chat follows the newest text until the user scrolls up', async () => {
    const chat = telegram(page);
    const follow = page.getByRole('button', { name: 'Follow the newest text' });
    await expect.poll(() => pixelsBelow(chat)).toBe(0);
    await chat.hover();
    await page.mouse.wheel(0, -5000);
    await expect(follow).toBeVisible();
    await expect.poll(() => chat.evaluate(({ scrollTop }) => scrollTop)).toBe(0);

    const whole = await chat.innerText();
    await playhead(page).press('ArrowLeft');
    await expect.poll(() => chat.innerText()).not.toBe(whole);
    await playhead(page).press('End');
    await expect.poll(() => chat.innerText()).toBe(whole);
    expect(await chat.evaluate(({ scrollTop }) => scrollTop)).toBe(0);

    await follow.click();
    await expect.poll(() => pixelsBelow(chat)).toBe(0);
  });

  await test.step('where replies overlap, each message says which one it is of', async () => {
    await slider(page, 'concurrent_replies').fill('2');
    await expect(tags(telegram(page)).filter({ hasText: 'reply 2' })).toHaveCount(2);
  });

  await test.step('a draft shows with the time it has left, and is gone at the end', async () => {
    await slider(page, 'concurrent_replies').fill('1');
    await choose(page, 'draft');
    await playhead(page).press('Home');
    await playhead(page).press('ArrowRight');
    await expect(tags(telegram(page))).toHaveText([/draft, \d+ s left/]);
    await playhead(page).press('End');
    await expect(tags(telegram(page))).toHaveText([/0 edits/, /0 edits/]);
  });

  await test.step('axe finds nothing in the chats', async () => {
    await page.getByRole('button', { name: 'Reset strategy' }).click();
    await choose(page, 'Both');
    await tags(discord(page)).last().click();
    for (const view of await page.getByRole('button', { name: 'View payload' }).all())
      await view.click();
    await expectAccessible(page, '[data-client]');
  });
});

test('a chat of a thousand messages draws only those near the view', async ({ page }) => {
  const chat = telegram(page);
  await page.getByRole('spinbutton', { name: 'chunk_size value', exact: true }).fill('200');
  const paragraphs = Array.from(
    { length: 1000 },
    (_, index) => `Part ${index}. ${'word '.repeat(30)}`,
  );
  await inputBox(page).fill(paragraphs.join('\n\n'));
  await expect(chat.getByText('Part 999.')).toBeInViewport();
  expect(await tags(chat).count()).toBeLessThan(50);

  await chat.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -1500);
    await expect(chat.getByText('Part 950.')).toBeAttached({ timeout: 100 });
  }).toPass({ intervals: [0] });
  await expect(chat.getByText('Part 999.')).not.toBeAttached();

  await tags(chat).last().click();
  await page
    .getByRole('region', { name: 'Inspector' })
    .getByRole('button', { name: /^Message 1 / })
    .click();
  await expect(chat.getByText('Part 0.')).toBeInViewport();
});
