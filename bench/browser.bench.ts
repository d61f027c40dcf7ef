import { readFileSync } from 'node:fs';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../scripts/chromium.ts';
import { simulate } from '../lib/library/sim.js';
import { startServer } from '../lib/node/server/server.js';
import { atMost, figure, type Result } from './measure.ts';

const ANSWER = readFileSync('public/samples/long-answer.md', 'utf8');
/** Runs in the page. It is plain script, since this folder is compiled without the DOM's types. */
const PROBES = readFileSync(new URL('probes.js', import.meta.url), 'utf8');

async function row(
  work: string,
  page: Page,
  probe: string,
  limit?: { share: number; mostMs: number },
): Promise<Result> {
  const times = (await page.evaluate<number[]>(probe)).sort((a, b) => a - b);
  const at = (part: number): number => times[Math.ceil(times.length * part) - 1] ?? NaN;
  const measured = `${figure(at(0.5))} ms median, ${figure(at(0.95))} ms at the 95th percentile`;
  if (!limit) return { work, measured };
  const { text, isMet } = atMost(limit.mostMs, at(limit.share), 'ms');
  const where = limit.share === 0.5 ? 'median' : '95th percentile';
  return { work, measured, target: { text: `${where} ${text}`, isMet } };
}

async function openLongRun(page: Page): Promise<number> {
  const trace = await simulate([ANSWER, ANSWER, ANSWER].join('\n\n').slice(0, 43_000), {
    settings: {
      telegram: { edit_rate_limit: 15, chunk_size: 1000 },
      simulation: { limits: 'none', latency_ms: 30, jitter_ms: 0, chars_per_second: 15 },
    },
  });
  const buffer = Buffer.from(JSON.stringify(trace));
  const file = { name: 'long.json', mimeType: 'application/json', buffer };
  await page.locator('input[type=file]').first().setInputFiles(file);
  await page.waitForFunction(`probes.slider('Playhead').max > ${trace.durationMs - 1000}`);
  return trace.calls.length;
}

export default async function* suite(): AsyncGenerator<Result> {
  const server = await startServer([], 0);
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(PROBES);
    await page.goto(server.url);
    await page.getByRole('log').waitFor();

    await page.getByRole('textbox', { name: 'Input' }).fill(`${ANSWER.slice(0, 10_000)}\n\nZebra`);
    await page.getByRole('log').getByText('Zebra').waitFor();
    const response = { share: 0.5, mostMs: 100 };
    yield await row('A keystroke in a 10 kB input', page, 'probes.keystrokes()', response);
    yield await row('A move of `edit_rate_limit`', page, 'probes.sliderMoves()', response);

    yield await row('Scrub that 10 kB reply, for comparison', page, 'probes.scrub(1)');

    const calls = figure(await openLongRun(page));
    const frame = { share: 0.95, mostMs: 16 };
    yield await row(`Scrub ${calls} calls, a pixel a frame`, page, 'probes.scrub(1)', frame);
    yield await row(`Scrub ${calls} calls, 10 pixels a frame`, page, 'probes.scrub(10)', frame);
  } finally {
    await browser.close();
    await server.close();
  }
}
