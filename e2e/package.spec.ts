import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import { publint } from 'publint';
import sirv from 'sirv';
import { verdict } from './testing/app.ts';

// The package's files in a project of their own, beside only the dependencies that it declares.
// The optional pseudo-terminal is left out.
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
let project;
let installed;

test.describe.configure({ mode: 'default' });

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'streamscope-package-'));
  installed = join(project, 'node_modules/streamscope');
  for (const file of [...manifest.files.filter((file) => file[0] !== '!'), 'package.json']) {
    cpSync(file, join(installed, file), { recursive: true });
  }
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link, 'junction');
  }
});

test.afterAll(() => rmSync(project, { recursive: true }));

const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: 'utf8' });
const command = () => join(installed, manifest.bin.streamscope);

test('publint finds no fault in it', async () => {
  const { messages } = await publint({ pkgDir: installed, pack: false, level: 'warning' });
  expect(messages).toEqual([]);
});

test('the library imports with its types', () => {
  const program = `
    import { formatMessages, type ReplyResult } from 'streamscope';
    import { simulate } from 'streamscope/sim';
    const messages: string[] = formatMessages('**Hi**', { platform: 'telegram' });
    const ok: boolean = (await simulate('Hi')).verdict.ok;
    // @ts-expect-error
    const ending: ReplyResult['ending'] = 'unheard of';
    console.log(JSON.stringify([messages, ok]));`;
  writeFileSync(join(project, 'bot.mts'), program);
  const options = '--strict --module nodenext --target es2023 --types node'.split(' ');
  node(resolve('node_modules/typescript/bin/tsc'), 'bot.mts', ...options);
  expect(JSON.parse(node('bot.mjs'))).toEqual([['<b>Hi</b>'], true]);
});

test('importing the library loads no app, terminal or server code', () => {
  const hook = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(1, url + '\\n'), next(url, context));`;
  writeFileSync(join(project, 'hook.mjs'), hook);
  const program = `(await import('node:module')).register('./hook.mjs', import.meta.url);
    await import('streamscope');`;
  writeFileSync(join(project, 'watch.mjs'), program);
  const loaded = node('watch.mjs');
  expect(loaded).toContain('markdown-it');
  expect(loaded).not.toMatch(/react|xterm|anthropic|\/ws\/|node:http|lib\/(node|sim|sources)\//);
});

test("live mode's client for the Messages API loads without the SDK being installed", () => {
  const program = `const live = await import('./node_modules/streamscope/lib/node/live/anthropic.js');
    console.log(live.anthropicAnswerer('key', 'a model').title);`;
  expect(node('--input-type=module', '--eval', program)).toBe('a model\n');
});

test('the command simulates a terminal recording and serves the app', async ({ page }) => {
  const cast = join(installed, 'dist/samples/review.fullscreen-80x24.cast');
  expect(node(command(), 'simulate', cast)).toContain('whole answer delivered');

  const server = spawn(process.execPath, [command(), '--no-open', '--port', '0'], { cwd: project });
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
