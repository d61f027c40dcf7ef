import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import {
  chat,
  choose,
  expectAccessible,
  inputBox,
  openApp,
  openSample,
  openTab,
  paste,
  slider,
  verdict,
} from './testing/app.ts';

/** Names each control that is cut off at the side, or that another lies over. */
function misplacedControls(page: Page) {
  return page.evaluate(() => {
    const controls = document.querySelectorAll<HTMLElement>('button, select, input, h2, label');
    return [...controls].flatMap((control) => {
      if (
        !control.checkVisibility() ||
        control.closest('[role=log], [role=textbox], .visually-hidden')
      )
        return [];
      control.scrollIntoView({ block: 'center', inline: 'nearest' });
      const { left, right, top, height } = control.getBoundingClientRect();
      const isOnTop = (x: number) => {
        const found = document.elementFromPoint(x, top + height / 2);
        return control.contains(found) || control.closest('label')?.contains(found);
      };
      const isPushedSideways = [...document.querySelectorAll('*')].some(
        (each) => each.scrollLeft > 0,
      );
      return isOnTop(left + 4) && isOnTop(right - 4) && !isPushedSideways
        ? []
        : control.outerHTML.slice(0, 160);
    });
  });
}

test('axe finds nothing on the page, wide or on a phone', async ({ page }) => {
  await openApp(page);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Samples' }).click();
  await expectAccessible(page, 'header');
  await page.keyboard.press('Escape');
  await page.setViewportSize({ width: 390, height: 844 });
  await openSample(page, 'A tag cut in two');
  await expect(verdict(page)).not.toContainText('whole answer');
  await expectAccessible(page);
});

for (const width of [1024, 1440]) {
  test(`nothing overlaps or is clipped at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 768 });
    await openApp(page);
    expect(await misplacedControls(page)).toEqual([]);
    await choose(page, 'Both');
    await expect(chat(page, 'Discord')).toBeVisible();
    const lastLane = page.getByRole('group', { name: 'Reader’s lag, Discord' });
    await expect(lastLane).toBeInViewport({ ratio: 0.95 });
    expect(await misplacedControls(page)).toEqual([]);
  });
}

test('in a narrow window, the input makes room for two chats side by side', async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await openApp(page);
  await choose(page, 'Both');
  const discord = await chat(page, 'Discord').boundingBox();
  expect(discord?.y).toBe((await chat(page).boundingBox())?.y);
  await page.getByRole('tab', { name: 'Input' }).click();
  await inputBox(page).clear();
  await expect(chat(page)).toBeHidden();
  await page.keyboard.type('Still typing.');
  await expect(chat(page, 'Discord')).toContainText('Still typing.');
  await expectAccessible(page, '[aria-label="Tools"]');
});

test('the window is arranged by the user', async ({ page }) => {
  await test.step('a pane is resized by the pointer and by the keyboard', async () => {
    await openApp(page);
    const separator = page.getByRole('separator', { name: 'Resize the left pane' });
    await separator.hover();
    await page.mouse.down();
    await page.mouse.move(578, 300);
    await page.mouse.up();
    expect((await separator.boundingBox())?.x).toBeCloseTo(574, 0);
    await separator.press('ArrowLeft');
    await expect(separator).toHaveAttribute('aria-valuenow', /^3[45]\./);
  });

  await test.step('the theme can be switched', async () => {
    await page.getByRole('button', { name: 'Switch to the dark theme' }).click();
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(14, 16, 21)');
  });
});

test('on a phone each pane is a tab, and nothing overlaps or is clipped', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openApp(page);
  await expect(slider(page, 'Playhead')).toBeInViewport();
  for (const name of ['Chat', 'Input', 'Inspector', 'Settings']) {
    await page.getByRole('tab', { name }).click();
    expect(await misplacedControls(page), name).toEqual([]);
  }
  await expect(page.getByRole('group', { name: 'Metrics' })).toBeInViewport();
  for (const name of ['Preview', 'Payload', 'Message']) {
    await openTab(page, name);
    expect(await misplacedControls(page), name).toEqual([]);
  }
});

test('no request goes to another host', async ({ page, context, baseURL }) => {
  const origins = new Set<string>();
  context.on('request', (request) => origins.add(new URL(request.url()).origin));
  await openApp(page);
  await openSample(page, 'Terminal recording');
  await expect(page.locator('.xterm')).toBeVisible();
  await paste(page, 'A picture: ![cat](https://pictures.invalid/cat.png)');
  await expect(chat(page)).toContainText('A picture');
  expect([...origins]).toEqual([new URL(baseURL ?? '').origin]);
});

test("the page's first script leaves out the mocks and the Markdown parser", () => {
  const start = readdirSync('dist/assets').find((name) => /^start-.*\.js$/.test(name));
  const index = readdirSync('dist/assets').find((name) => /^index-.*\.js$/.test(name));
  const holds = (file, words) => readFileSync(`dist/assets/${file}`, 'utf8').includes(words);
  for (const words of ['message to edit not found', 'paragraph_open']) {
    // The index holds the worker, which has both.
    expect([holds(index, words), holds(start, words)], words).toEqual([true, false]);
  }
});

/** Gives the page workers that run `script`, until it calls `mendWorkers`. */
async function replaceWorkers(page: Page, script: string) {
  await page.addInitScript((code) => {
    const Real = Worker;
    globalThis.mendWorkers = () => (globalThis.Worker = Real);
    globalThis.Worker = class extends Real {
      constructor() {
        super(URL.createObjectURL(new Blob([code])));
      }
    };
  }, script);
}

test('a worker that breaks says so, and can be tried again', async ({ page }) => {
  await replaceWorkers(page, 'throw new Error("Out of order")');
  await page.goto('./');
  // The sample's arrival is itself a new try, which has to fail too.
  await expect(page.getByTitle('review.stream.jsonl')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText(/The simulator broke: .*Out of order/);
  await page.evaluate('mendWorkers()');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(verdict(page)).toContainText('whole answer');
});

test('long work shows progress and can be cancelled', async ({ page }) => {
  // A worker that never answers stands for work of any length.
  await replaceWorkers(page, '');
  await page.goto('./');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('cancelled');
  await expect(page.getByRole('progressbar')).toBeHidden();
});
