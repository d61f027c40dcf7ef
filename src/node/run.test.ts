import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../library/system-clock.ts';
import { COMMANDS } from './commands/table.ts';
import { streamscope, temporaryFile } from './testing/streamscope.ts';

const SHORT = 'public/samples/short.stream.jsonl';

test.each([
  ['help', 0, 'Each command has its own --help.'],
  ['help check', 0, 'TELEGRAM_API_ROOT'],
  ['simulate a.md --platfrom discord', 2, 'Did you mean --platform?'],
  ['lint a.md --platform discord', 2, "Unknown option '--platform'. See --help."],
  ['check a.md python bot.py', 2, 'python. Usage: streamscope check FILE -- COMMAND…'],
  ['simulate a.md -- python bot.py', 2, 'Did not expect python.'],
  ['explain bot.log --chat -100123', 2, 'write --chat=VALUE'],
  ['check public/samples/review.md --save /no/such/a.json -- bot', 2, 'Cannot write'],
  ['--platform discord simulate a.md', 2, 'Usage: streamscope simulate FILE'],
])('streamscope %s shows the way', async (line, status, words) => {
  expect(await streamscope(...line.split(' '))).toEqual({
    status,
    output: expect.stringContaining(words),
  });
});

test.each([...COMMANDS.keys()])('%s has a help with its exit statuses', async (name) => {
  expect(await streamscope(name, '--help')).toEqual({
    status: 0,
    output: expect.stringMatching(/^Usage:.*\nOptions:.*\nExit status:\n.*usage is wrong/s),
  });
});

test.each([
  ['simulate', /Simulating: \d+%/],
  ['tune', /Tuning: 2 runs played/],
])('a slow %s shows its progress on a terminal only, and clears it', async (name, progress) => {
  let now = 0;
  const clock = vi.spyOn(systemClock, 'now').mockImplementation(() => (now += 2000));
  const { isTTY } = process.stderr;
  onTestFinished(() => {
    clock.mockRestore();
    process.stderr.isTTY = isTTY;
  });
  process.stderr.isTTY = false;
  const plain = (await streamscope(name, SHORT)).output;
  process.stderr.isTTY = true;
  const { output } = await streamscope(name, SHORT);
  expect(output).toMatch(progress);
  expect(output.split('\r\u001b[K').at(-1)).toBe(plain);
});

test('a report gives a repeated parse error once, with its cause and place', async () => {
  const file = temporaryFile(`**${'And so on. '.repeat(30)}End**\n\n${'More. '.repeat(40)}`);
  const sets = [
    'simulation.bot=naive',
    'telegram.chunk_size=200',
    'simulation.chars_per_second=30',
  ];
  const { output } = await streamscope('simulate', file, ...sets.map((set) => `--set=${set}`));
  expect(output.match(/Unexpected end tag/g)).toHaveLength(1);
  expect(output).toMatch(/times\)\n +This <\/b> closes nothing.*\n.*End<\/b>\n +\^{4}\n/);
});

test('a report points out a bot that does not send the last text', async () => {
  const { output } = await streamscope('simulate', SHORT, '--set', 'simulation.bot=naive');
  expect(output).toMatch(/missing at.*\n +The bot made no call once Claude's answer had ended/);
});

test('a report names the faults that no call met', async () => {
  const faults = '[{on: send, nth: 1, do: flood}, {on: send, nth: 99, do: flood}]';
  const { output } = await streamscope('simulate', SHORT, '--set', `simulation.faults=${faults}`);
  expect(output.match(/No call met.*/g)).toEqual([
    'No call met the fault {on: send, nth: 99, do: flood}.',
  ]);
});

test('a printed trace, a report and an error hold no secret', async () => {
  const { output } = await streamscope('simulate', 'fixtures/inputs/secrets-1.jsonl', '--json');
  const pieces = JSON.parse(output).replies[0].arrivals.map(({ content }) => content?.add);
  expect(pieces.join('')).toContain(`DB_PASSWORD=${'•'.repeat(14)}`);
  expect(output).not.toMatch(/hunter2|made-up/);

  const lost = temporaryFile(`${'Some words. '.repeat(6)}DB_PASSWORD=hunter2`);
  const report = await streamscope('simulate', lost, '--set', 'simulation.bot=naive');
  expect(report.output).toContain('DB_PASSWORD=•••••••');
  const refusal = await streamscope('simulate', SHORT, '--set', 'telegram.chat=sk-ant-made-up-key');
  expect(refusal.output).toContain('sk-ant-•••');
});

test.each([
  ['simulate', 'Name a FILE'],
  ['simulate absent.md', 'Cannot read absent.md: no such file'],
  [`simulat ${SHORT}`, 'Did you mean simulate?'],
  [`format ${SHORT} --colour`, "Unknown option '--colour'"],
  [`format ${SHORT} --platform slack`, 'telegram or discord'],
  [`format ${SHORT} --set telegram.chunk_sise=300`, 'Did you mean telegram.chunk_size?'],
  [`format ${SHORT} --set telegram.chunk_size=5000`, 'from 200 to 4096'],
  ['--port http', '--port must be'],
])('streamscope %s exits with 2 and names the cause', async (line, cause) => {
  const { status, output } = await streamscope(...line.split(' '));
  expect(output).toMatch(/^streamscope: .*\n$/);
  expect(output).toContain(cause);
  expect(status).toBe(2);
});

test('escape sequences in an input never reach the terminal', async () => {
  const file = temporaryFile('```\n\u001b]0;title\u0007 kept \u009b2J\n```');
  for (const command of ['format', 'simulate']) {
    const { output } = await streamscope(command, file, '--as', 'markdown', '--json');
    expect(output).toContain('kept');
    expect(output.trim()).not.toMatch(/\p{Cc}/u);
  }
});
