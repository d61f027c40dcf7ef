import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readTrace } from '../../library/read-trace.ts';
import { readInput } from '../../sources/read-input.ts';
import { spawnStreamscope } from '../testing/built.ts';

const NODE = [process.execPath, '--import', 'tsx'];
const SHORT = 'fixtures/recordings/short.stream.jsonl';
const REVIEW = 'fixtures/recordings/review.stream.jsonl';
const PLAIN_BOT = [process.execPath, 'src/node/check/testing/plain-bot.mjs'];
const FAULTS = `--set=simulation.faults=[
  {on: send, nth: 1, do: server_error}, {on: send, nth: 3, do: flood, seconds: 2}]`;
const folder = mkdtempSync(join(tmpdir(), 'streamscope-check-'));
afterAll(() => rmSync(folder, { recursive: true }));

const check = (file, options, bot) =>
  spawnStreamscope(['check', file, '--speed=20', '--start-timeout=120', ...options, '--', ...bot]);

describe('check', { concurrent: true, timeout: 180_000 }, () => {
  test('passes the grammY example under faults, and its saved trace opens', async () => {
    const file = join(folder, 'trace.json');
    const bot = [...NODE, 'examples/grammy-bot.ts'];
    const { status, stdout } = await check(REVIEW, [FAULTS, '--save', file], bot);
    expect(stdout).toContain('whole answer delivered');
    expect(status).toBe(0);
    const saved = readFileSync(file, 'utf8');
    const trace = readTrace(JSON.parse(saved), await readInput(saved, { charsPerSecond: 300 }));
    expect(trace.calls.flatMap(({ fault }) => fault ?? [])).toContain('flood');
    expect(saved).not.toContain('made-up');
  });

  test('passes the discord.js example under faults', async () => {
    const bot = [...NODE, 'examples/discord-bot.ts'];
    const { status, stdout } = await check(REVIEW, [FAULTS, '--platform=discord', '--json'], bot);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: { problems: [] }, metrics: { floods: 1 } });
    expect(status).toBe(0);
  });

  test("passes a bridge that spawns claude, and keeps the bot's output out of the JSON", async () => {
    const { status, stdout, stderr } = await check(SHORT, ['--json'], [...PLAIN_BOT, 'bridge']);
    expect(JSON.parse(stdout).messages[0].text).toMatch(/untracked files.*\(1\/1\)$/s);
    expect(stderr).toContain('The bot is up');
    expect(status).toBe(0);
  });

  test('fails a bot that drops its last edit', async () => {
    const { status, stdout } = await check(SHORT, ['--settle=1'], [...PLAIN_BOT, 'forgetful']);
    expect(stdout).toMatch(/1 problem.*missing at .* The chat lacks \d words.*untracked files/s);
    expect(status).toBe(1);
  });

  test('cannot judge a bot that exits early, and saves no lost words for it', async () => {
    const bot = [process.execPath, '-e', 'process.exit(5)'];
    const { status, stdout } = await check(SHORT, ['--json'], bot);
    const why = expect.stringContaining('The command exited with status 5 before it called');
    expect(JSON.parse(stdout).verdict).toMatchObject({
      ok: false,
      problems: [{ kind: 'unjudged', why }],
    });
    expect(status).toBe(3);
  });

  test('tells a bot whose file is not there to check its paths, and not its client', async () => {
    const { status, stdout } = await check(SHORT, [], [process.execPath, 'no-such-bot.mjs']);
    expect(stdout).toContain('Check the paths in the command');
    expect(stdout).not.toContain('apiRoot');
    expect(status).toBe(3);
  });

  test('quotes a bot that turns the user away, and the cure works', async () => {
    const bot = [...PLAIN_BOT, 'private'];
    const { status, stdout } = await check(SHORT, [], bot);
    expect(stdout).toMatch(/turned the user away. It said: “Unauthorized”.*--user-id/s);
    expect(stdout).not.toContain('ANTHROPIC_BASE_URL');
    expect(status).toBe(3);
    expect((await check(SHORT, ['--user-id=42', '--settle=0.5'], bot)).status).toBe(0);
  });

  test('prints the diff of altered text, and takes a clean exit for no problem', async () => {
    const file = join(folder, 'owed.md');
    writeFileSync(file, 'You owe -5.00 now.');
    const script = `const post = (url, body) => fetch(url, {
        method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
      const { ANTHROPIC_BASE_URL, TELEGRAM_API_ROOT, STREAMSCOPE_CHAT_ID } = process.env;
      await (await post(ANTHROPIC_BASE_URL + '/v1/messages', {})).text();
      await post(TELEGRAM_API_ROOT + '/bot1:x/sendMessage', {
        chat_id: STREAMSCOPE_CHAT_ID, text: 'You owe 5.00 now.' });`;
    const bot = [process.execPath, '--input-type=module', '-e', script];
    const { status, stdout } = await check(file, [], bot);
    expect(stdout).toContain(': 1 problem');
    expect(stdout).toMatch(/- source │ You owe -5\.00 now\.\n +\+ chat +│ You owe 5\.00 now\./);
    expect(status).toBe(1);
  });

  test("prints the client's line for a bot that never connects, and ends its children", async () => {
    const bot = ['sh', '-c', "trap '' TERM; sleep 600 & echo child $!; wait"];
    const { status, stdout, stderr } = await check(SHORT, ['--start-timeout=0.5'], bot);
    expect(stdout).toMatch(/never called the mocks.*grammY +new Bot.*discord\.js/s);
    expect(status).toBe(3);
    const [, child] = /child (\d+)/.exec(stderr);
    // A child that has ended stays in the table until it is reaped.
    const state = spawnSync('ps', ['-o', 'stat=', '-p', child], { encoding: 'utf8' }).stdout ?? '';
    expect(state.trim()).toMatch(/^(?:Z.*)?$/);
  });

  test("asks a bot to run none of a recording's tools without --play-tools", async () => {
    const script = `const body = JSON.stringify({ tools: [{ name: 'Bash' }] });
      const answer = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body });
      console.log('Blocks:', (await answer.json()).content.map(({ type }) => type).join());`;
    const bot = [process.execPath, '--input-type=module', '-e', script];
    expect((await check(REVIEW, ['--speed=1000'], bot)).stderr).toContain('Blocks: text\n');
    const asked = await check(REVIEW, ['--speed=1000', '--play-tools'], bot);
    expect(asked.stderr).toMatch(/Blocks: .*tool_use\n/);
  });

  test('a command that does not exist is bad usage', async () => {
    const { status, stderr } = await check(SHORT, [], ['no-such-bot']);
    expect(stderr).toContain('Cannot start no-such-bot');
    expect(status).toBe(2);
  });
});
