import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import sirv from 'sirv';
import { installPackage } from '../src/node/testing/install.ts';
import { verdict } from './testing/app.ts';

let project;
let command;

test.describe.configure({ mode: 'default' });
test.beforeAll(() => void ({ project, command } = installPackage()));
test.afterAll(() => rmSync(project, { recursive: true }));

test('the installed command serves the app', async ({ page }) => {
  const server = spawn(process.execPath, [command, '--no-open', '--port', '0'], { cwd: project });
  try {
    const [line] = await once(server.stdout, 'data');
    await page.goto(/http:\S+/.exec(line)[0]);
    await expect(verdict(page)).toContainText('whole answer');
  } finally {
    server.kill();
  }
});

test('the built app works from a static host, under a sub-path', async ({ page }) => {
  const host = createServer(sirv(project, { dev: true })).listen(0, '127.0.0.1');
  await once(host, 'listening');
  const failed = [];
  page.on('response', (response) => response.ok() || failed.push(response.url()));
  try {
    await page.goto(`http://127.0.0.1:${host.address().port}/node_modules/streamscope/dist/`);
    await expect(verdict(page)).toContainText('whole answer');
    expect(failed).toEqual([]);
  } finally {
    host.close().closeAllConnections();
  }
});
