import { expect, test, type Locator, type Page } from '@playwright/test';
import { choose, expectAccessible, openApp, slider } from './testing/app.ts';

// The app opens on a sample with thinking, tools, a split and a 429.
test.beforeEach(async ({ page }) => {
  await openApp(page);
  await expect(mark(page, /^429 at/)).toBeVisible();
});

const timeline = (page: Page) => page.getByRole('region', { name: 'Timeline', exact: true });
const button = (page: Page, name: string) =>
  timeline(page).getByRole('button', { name, exact: true });
const seekBar = (page: Page) => slider(page, 'Playhead');
const lanes = (page: Page) => page.getByRole('listbox', { name: 'Marks' });
const mark = (page: Page, name: RegExp) => lanes(page).getByRole('option', { name }).first();
const chosen = (page: Page) => lanes(page).getByRole('option', { selected: true });
const playhead = async (page: Page) => Number(await seekBar(page).inputValue());
const duration = async (page: Page) => Number(await seekBar(page).getAttribute('max'));

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error('It is not on the screen');
  return { ...box, middleX: box.x + box.width / 2, middleY: box.y + box.height / 2 };
}

test('playing, and the table', async ({ page }) => {
  await test.step('play restarts from the end, and stops there', async () => {
    await seekBar(page).fill(String(await duration(page)));
    await button(page, 'Play').click();
    await button(page, 'Pause').click();
    expect(await playhead(page)).toBeLessThan(await duration(page));
    await page.getByRole('combobox', { name: 'Speed' }).selectOption('16');
    await button(page, 'Play').click();
    await expect(seekBar(page)).toHaveValue(String(await duration(page)));
    await expect(button(page, 'Play')).toBeVisible();
  });

  await test.step('transport keys work on the page, and leave a field or a button its own', async () => {
    await page.keyboard.press('Digit0');
    await page.keyboard.press('ArrowRight');
    await expect(seekBar(page)).toHaveValue('5000');
    await page.keyboard.press('BracketRight');
    await expect(chosen(page)).toHaveAccessibleName(/^(Split|429) at/);
    const landmarkMs = await playhead(page);
    await button(page, 'Next event').press('Space');
    expect(await playhead(page)).toBeGreaterThan(landmarkMs);
    await expect(button(page, 'Play')).toBeVisible();

    await page.keyboard.press('?');
    await expect(page.getByRole('dialog', { name: 'Timeline help' })).toBeVisible();
    await page.keyboard.press('Escape');

    const before = await playhead(page);
    await choose(page, 'Table');
    const filter = timeline(page).getByRole('searchbox', { name: 'Filter' });
    await filter.pressSequentially('4 .?');
    await expect(filter).toHaveValue('4 .?');
    expect(await playhead(page)).toBe(before);
  });

  await test.step('a row of the table selects its mark, which is brought into view', async () => {
    await choose(page, 'Lanes');
    await seekBar(page).fill('0');
    for (let press = 0; press < 5; press++) await button(page, 'Zoom in').click();
    await expect(mark(page, /^429 at/)).toBeHidden();
    await choose(page, 'Table');
    await timeline(page).getByRole('searchbox', { name: 'Filter' }).fill('http 429 retry');
    await expect(timeline(page).getByRole('status')).toHaveText('1 call');
    await page.getByRole('grid', { name: 'Calls' }).press('ArrowDown');
    await expect(page.getByRole('row', { selected: true })).toContainText('retry after 4 s');
    await choose(page, 'Lanes');
    await expect(chosen(page)).toHaveAccessibleName(/^429 at/);
  });

  await test.step('both platforms share the lanes, and axe finds nothing', async () => {
    await button(page, 'Fit the whole run').click();
    await choose(page, 'Both');
    for (const name of ['API calls, Telegram', 'API calls, Discord']) {
      await expect(page.getByRole('group', { name }).getByRole('option').first()).toBeVisible();
    }
    await expectAccessible(page, '[aria-label="Timeline"]');
    await choose(page, 'Table');
    await page.getByRole('grid').press('ArrowDown');
    await expectAccessible(page, '[aria-label="Timeline"]');
  });
});

test('the lanes, by keys, pointer and fingers', async ({ page, context }) => {
  await test.step('the arrows reach marks along a lane and across lanes', async () => {
    await lanes(page).press('ArrowRight');
    await page.keyboard.press('Home');
    await expect(chosen(page)).toHaveAccessibleName(/^Typing at/);
    await page.keyboard.press('ArrowRight');
    await expect(chosen(page)).toHaveAccessibleName(/^Send at/);
    await page.keyboard.press('ArrowDown');
    await expect(chosen(page)).toHaveAccessibleName(/^Message 1 at/);
    await expect(page.getByRole('tooltip')).toContainText('Sent at');
    await page.keyboard.press('Escape');
    await expect(chosen(page)).toHaveCount(0);
  });

  await test.step('a mark says why on hover, and a click selects it and moves the playhead', async () => {
    for (const name of [/^Thinking at/, /^Tool use at/, /^Edit at/, /^Held at/, /^Split at/]) {
      await expect(mark(page, name)).toBeVisible();
    }
    await mark(page, /^429 at/).hover();
    await expect(page.getByRole('tooltip')).toContainText('retry after 4 s');
    await mark(page, /^429 at/).click();
    await expect(chosen(page)).toHaveAccessibleName(/^429 at/);
    const seconds = Number(/at ([\d.]+) s/.exec(await chosen(page).ariaSnapshot())?.[1]);
    expect(Math.abs((await playhead(page)) - seconds * 1000)).toBeLessThan(300);
    await expect(mark(page, /^Freeze \(told to wait\)/)).toBeVisible();
  });

  await test.step('a drag scrubs without touching the lanes, and a slip of the hand is a click', async () => {
    const { middleX, middleY } = await boxOf(mark(page, /^Split at/));
    await page.evaluate(() => document.fonts.ready);
    const changes = await lanes(page).evaluateHandle((element) => {
      const seen = { count: 0 };
      const everything = { subtree: true, childList: true, attributes: true };
      new MutationObserver(() => seen.count++).observe(element, everything);
      return seen;
    });
    const drag = async (byPx: number) => {
      await page.mouse.move(middleX, middleY);
      await page.mouse.down();
      await page.mouse.move(middleX + byPx, middleY, { steps: 4 });
      await page.mouse.up();
      return playhead(page);
    };
    const earlierMs = await drag(-200);
    expect(await changes.jsonValue()).toEqual({ count: 0 });
    expect(await drag(3)).toBeGreaterThan(earlierMs);
    await expect(chosen(page)).toHaveAccessibleName(/^Split at/);
  });

  await test.step('the wheel zooms about the pointer, keys pan, and F fits', async () => {
    const flood = mark(page, /^429 at/);
    const before = await boxOf(flood);
    await page.mouse.move(before.x, before.middleY);
    await page.keyboard.down('Control');
    for (let notch = 0; notch < 4; notch++) await page.mouse.wheel(0, -100);
    await page.keyboard.up('Control');
    await expect(mark(page, /^Thinking at/)).toBeHidden();
    expect(Math.abs((await boxOf(flood)).x - before.x)).toBeLessThan(6);
    await page.keyboard.press('KeyA');
    await expect.poll(async () => (await boxOf(flood)).x).toBeGreaterThan(before.x + 100);
    await page.keyboard.press('KeyF');
    await expect(mark(page, /^Thinking at/)).toBeVisible();
  });

  await test.step('two fingers zoom', async () => {
    const { middleX, middleY: y } = await boxOf(lanes(page));
    const session = await context.newCDPSession(page);
    const touch = (type: 'touchStart' | 'touchMove', apartPx: number) =>
      session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: [-1, 1].map((side, id) => ({ id, x: middleX + side * apartPx, y })),
      });
    const before = await playhead(page);
    await touch('touchStart', 30);
    for (const apartPx of [60, 120, 240]) await touch('touchMove', apartPx);
    await expect(mark(page, /^Thinking at/)).toBeHidden();
    expect(await playhead(page)).toBe(before);
  });
});
