import { chromium } from '@playwright/test';
import { preview } from 'vite';
import { launchOptions } from './chromium.ts';

// Photographs the opening screen of a built app: dist/, or the folder that is given.
const PICTURE = 'docs/screenshot.png';

const server = await preview({ build: { outDir: process.argv[2] }, preview: { port: 0 } });
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({
    baseURL: server.resolvedUrls?.local[0],
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 1.5,
  });
  await page.goto('./');
  await page.getByText('whole answer').waitFor();
  await page.waitForLoadState('networkidle');
  await page.screenshot({ path: PICTURE, animations: 'disabled' });
  console.log(`Wrote ${PICTURE}`);
} finally {
  await browser.close();
  await server.close();
}
