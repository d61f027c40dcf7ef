import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { publint } from 'publint';
import { afterAll, expect, test } from 'vitest';
import { builtCommand } from './testing/built.ts';
import { installPackage } from './testing/install.ts';

builtCommand();
const { project, installed, command } = installPackage();
afterAll(() => rmSync(project, { recursive: true }));

/** Without NODE_PATH, which could lead to the checkout's own packages. */
const OPTIONS = { cwd: project, encoding: 'utf8', env: { PATH: process.env.PATH } };
const node = (...args) => execFileSync(process.execPath, args, OPTIONS);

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

test('without the pseudo-terminal, every command loads and a terminal recording plays', () => {
  const program = `const { COMMANDS } = await import('./node_modules/streamscope/lib/node/commands/table.js');
    for (const [name, { load }] of COMMANDS) if ((await load()).command) console.log(name);`;
  expect(node('--input-type=module', '--eval', program)).toMatch(/^audit\n.*\nlive\n.*\ntune\n$/s);
  const cast = join(installed, 'dist/samples/review.fullscreen-80x24.cast');
  expect(node(command, 'simulate', cast)).toContain('whole answer delivered');
});

test('without the pseudo-terminal, running a command is refused with what to do', () => {
  const args = [command, 'live', '--no-open', '--', process.execPath, '-v'];
  const { status, stderr } = spawnSync(process.execPath, args, { ...OPTIONS, timeout: 50_000 });
  expect(stderr).toMatch(
    /needs the optional package @lydell\/node-pty.*--include=optional.*--follow/s,
  );
  expect(status).toBe(2);
});
