import { expect, test, type Page } from '@playwright/test';
import { build } from 'vite';
import { chat, expectAccessible } from './testing/app.ts';
import { formatFixture } from './testing/files.ts';

const LINK = formatFixture('link-1.txt').trim();
const THEMED = 'header, [aria-label="Preview"]';
const DAY = {
  bg_color: '#ffffff',
  secondary_bg_color: '#efeff3',
  text_color: '#000000',
  button_color: '#2481cc',
};

test.use({ viewport: { width: 390, height: 844 } });

async function mockTelegram(page: Page) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      lib: { entry: 'e2e/testing/telegram-host.ts', name: 'host', formats: ['iife'] },
    },
  });
  await page.addInitScript(output[0].code);
}

test("the app takes Telegram's theme and viewport, and follows them", async ({ page }) => {
  await mockTelegram(page);
  await page.goto(`./${LINK}`);
  await expect(chat(page, 'Discord')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(35, 46, 60)');
  await expect(page.locator('body')).toHaveCSS('height', '700px');
  expect(await page.evaluate('telegramHost.methods')).toContain('web_app_ready');
  await expectAccessible(page, THEMED);

  await page.evaluate(
    `telegramHost.emitEvent('theme_changed', ${JSON.stringify({ theme_params: DAY })})`,
  );
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(239, 239, 243)');
  await expectAccessible(page, THEMED);
});

test('launch parameters stand beside a link, and stay out of a new one', async ({ page }) => {
  const launch = new URLSearchParams({
    tgWebAppVersion: '8.0',
    tgWebAppPlatform: 'weba',
    tgWebAppThemeParams: JSON.stringify(DAY),
  });
  await page.goto(`./${LINK}&${launch.toString()}`);
  await expect(chat(page, 'Discord')).toBeVisible();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(239, 239, 243)');
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(/#share=3\.[\w-]+$/);
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Input' }).click();
  await page.getByRole('button', { name: 'Clear' }).click();
  expect(new URL(page.url()).hash).toBe(`#${launch.toString()}`);
});
