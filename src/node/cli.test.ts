import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtCommand, spawnStreamscope } from './testing/built.ts';
import { temporaryFile } from './testing/streamscope.ts';

// What only a real process shows: its three streams, its exit status and its memory.

test('format reads standard input as people save it', async () => {
  const input = '\uFEFF**a** < b\r\nnext\r\n';
  const { stdout } = await spawnStreamscope(['format', '-', '--json'], { input });
  expect(JSON.parse(stdout)).toEqual(['<b>a</b> &lt; b\nnext']);
});

test('a reply over the limit is refused on standard error', async () => {
  expect(await spawnStreamscope(['format', '-'], { input: 'word '.repeat(250_000) })).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('1 MB'),
  });
});

test('a preset applies first, then the file, then single settings', async () => {
  const config = temporaryFile('discord:\n  token: secret\n  max_chunks: 5\n  chunk_size: 900\n');
  const options = ['--preset=discord-chunks', '--config', config, '--set=discord.chunk_size=700'];
  const { stdout, stderr } = await spawnStreamscope(['simulate', '-', '--json', ...options], {
    input: 'Hello',
  });
  const { platform, settings } = JSON.parse(stdout);
  expect(platform).toBe('discord');
  expect(settings.discord).toMatchObject({ strategy: 'final', max_chunks: 5, chunk_size: 700 });
  expect(stderr).toContain('discord.token');
  expect(stdout + stderr).not.toContain('secret');
});

test('a long reply does not keep each of its snapshots in memory', async () => {
  const { stdout } = await spawnStreamscope(['simulate', '-'], {
    input: readFileSync('public/samples/long-answer.md', 'utf8').repeat(25),
    nodeOptions: ['--max-old-space-size=128'],
  });
  expect(stdout).toContain('whole answer delivered');
});

test('live without a source exits with 2 before serving', () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [builtCommand(), 'live'], {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain('There is no source');
});

test('the settings page is what the schema gives', () => {
  const args = ['--import', 'tsx', 'scripts/settings-page.ts', '--print'];
  const page = execFileSync(process.execPath, args, { encoding: 'utf8' });
  expect(readFileSync('docs/settings.md', 'utf8'), 'run: npm run docs').toBe(page);
});
