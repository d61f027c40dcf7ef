import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.ts';

const PORT = 4391;
/** Set `E2E_URL` to test an app that is already being served. */
const servedAt = process.env.E2E_URL;

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL: servedAt ?? `http://127.0.0.1:${PORT}`,
    viewport: { width: 1440, height: 900 },
    launchOptions: launchOptions(),
  },
  webServer: servedAt
    ? undefined
    : { command: `node lib/node/cli.js --port ${PORT} --no-open`, port: PORT },
});
