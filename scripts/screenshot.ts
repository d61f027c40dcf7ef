import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from '@playwright/test';
import sharp from 'sharp';
import { run } from '../src/node/run.ts';
import { startServer } from '../src/node/server/server.ts';
import { launchOptions } from './chromium.ts';

// Makes the pictures from the built app: the opening run playing, Preview,
// and the report of an audit of the careless example.
const PREVIEW = 'docs/preview.png';
const ANIMATION = 'docs/demo.webp';
const AUDIT = 'docs/audit.png';
const FRAMES = 48;
const FRAME_MS = 220;
const LAST_FRAME_MS = 2000;

async function film(page: Page): Promise<Buffer[]> {
  const playhead = page.getByRole('slider', { name: 'Playhead' });
  const durationMs = Number(await playhead.getAttribute('max'));
  const frames: Buffer[] = [];
  for (let frame = 1; frame <= FRAMES; frame++) {
    await playhead.fill(String(Math.floor((durationMs * frame) / FRAMES)));
    await playhead.blur();
    frames.push(await page.screenshot({ animations: 'disabled', scale: 'css' }));
  }
  return frames;
}

async function photographAudit(page: Page): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'streamscope-'));
  const report = join(folder, 'audit.html');
  try {
    await run(['audit', '--html', report, '--', 'node', 'examples/careless-bot.mjs']);
    await page.setViewportSize({ width: 1366, height: 580 });
    await page.goto(pathToFileURL(report).href);
    await page.getByRole('table', { name: 'Scenarios' }).waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: AUDIT });
  } finally {
    await rm(folder, { recursive: true });
  }
}

const server = await startServer([], 0);
const browser = await chromium.launch(launchOptions());
try {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  await page.goto(server.url);
  await page.getByText('whole answer').waitFor();
  await page.waitForLoadState('networkidle');
  const frames = await film(page);
  const delay = frames.map((_, index) => (index === FRAMES - 1 ? LAST_FRAME_MS : FRAME_MS));
  await sharp(frames, { join: { animated: true } })
    .webp({ quality: 70, delay, minSize: true })
    .toFile(ANIMATION);

  await page.setViewportSize({ width: 1366, height: 650 });
  await page.getByRole('tab', { name: 'Preview' }).click();
  await page.locator('input[type=file]').setInputFiles('public/samples/review.md');
  await page.getByText('no 429').waitFor();
  await page.getByRole('log').getByText('binary floating-point').dblclick();
  await page.screenshot({ path: PREVIEW, animations: 'disabled' });
  await photographAudit(page);
  console.log(`Wrote ${ANIMATION}, ${PREVIEW} and ${AUDIT}`);
} finally {
  await browser.close();
  await server.close();
}
