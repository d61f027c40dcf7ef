import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { spawnStreamscope } from '../testing/built.ts';
import { streamscope } from '../testing/streamscope.ts';

const folder = mkdtempSync(join(tmpdir(), 'streamscope-audit-'));
afterAll(() => rmSync(folder, { recursive: true }));

const audit = (options, bot) =>
  spawnStreamscope(['audit', ...options, '--', process.execPath, ...bot]);

describe('audit', { concurrent: true, timeout: 180_000 }, () => {
  test('a bot that cannot start leaves every scenario unjudged, and is quoted once', async () => {
    const junit = join(folder, 'audit.xml');
    const bot = ['-e', 'throw new Error("Set <BOT_" + "TOKEN>")'];
    const { status, stdout } = await audit(['--json', '--junit', junit], bot);
    const { scenarios } = JSON.parse(stdout);
    expect(scenarios.length).toBeGreaterThan(20);
    for (const scenario of scenarios)
      expect(scenario).toMatchObject({ result: 'unjudged', problems: [] });
    expect(scenarios[0].output).toContain('Set <BOT_TOKEN>');
    expect(scenarios[0].remedy).toContain('apiRoot');
    expect(readFileSync(junit, 'utf8')).toContain('Set &lt;BOT_TOKEN&gt;');
    expect(status).toBe(3);
  });

  test("a bridge that shows a tool's output fails, and no report holds the key", async () => {
    const bot = ['src/node/check/testing/plain-bot.mjs', 'bridge', 'shows-tools'];
    const { status, stdout } = await audit(['--only=secret', '--settle=0.5', '--json'], bot);
    expect(JSON.parse(stdout).scenarios).toMatchObject([
      { result: 'fail', problems: [{ kind: 'leak' }] },
    ]);
    expect(stdout).not.toContain('Zq7vN2');
    expect(status).toBe(1);
  });

  test('a bot that cannot meet a fault does not fail, and the reports say that it was not tested', async () => {
    const junit = join(folder, 'unmet.xml');
    const options = ['--only=tool-calls.allow', '--settle=0.5', '--json', '--junit', junit];
    const { status, stdout, stderr } = await audit(options, [
      'src/node/check/testing/plain-bot.mjs',
    ]);
    const unmet = 'This was not tested: the bot showed no Allow button.';
    expect(JSON.parse(stdout).scenarios).toMatchObject([{ result: 'pass', unmet }]);
    expect(stderr).toContain('○ tool-calls.allow (not applicable)');
    expect(readFileSync(junit, 'utf8')).toContain(`<skipped message="${unmet}">`);
    expect(status).toBe(0);
  });
});

test.each([
  [['--only', 'tabel', '--list'], 'Did you mean table?'],
  [['--only', 'plain', '--skip', 'plain', '--list'], 'leave no scenario'],
  [[], 'Name a bot or a formatter'],
  [['--formatter', 'cat', '--', 'bot'], 'Name a bot or a formatter'],
  [['--formatter', 'cat', '--user-id', '5'], '--user-id is only for a bot'],
  [['--formatter', 'cat', '--as', 'html', '--platform', 'discord'], 'Discord does not read'],
  [['--user-id', 'me', '--', 'bot'], '--user-id must be a whole number'],
  [['--junit', '/no/such/folder/a.xml', '--', 'bot'], 'Cannot write'],
])('audit %j is bad usage', async (args, words) => {
  expect(await streamscope('audit', ...args)).toEqual({
    status: 2,
    output: expect.stringContaining(words),
  });
});

test('--list picks by scenario, row and column, and leaves out what a platform cannot do', async () => {
  const idsOf = async (...args) =>
    JSON.parse((await streamscope('audit', '--list', '--json', ...args)).output).scenarios.map(
      ({ id }) => id,
    );
  const args = ['--only', 'Symbols, stop', '--only=plain.timeout'];
  const both = ['symbols.no-fault', 'plain.timeout', 'long.stop'];
  expect(await idsOf(...args)).toEqual(both.toSpliced(1, 0, 'symbols.refused-markup'));
  expect(await idsOf(...args, '--platform=discord')).toEqual(both);
});
