import { expect, test, vi } from 'vitest';
import { COMMANDS } from '../commands/table.ts';
import { streamscope } from '../testing/streamscope.ts';

vi.mock('@lydell/node-pty', () => {
  throw new Error('not installed');
});

test('without the pseudo-terminal, running a command is refused with what to do', async () => {
  const { status, output } = await streamscope('live', '--no-open', '--', process.execPath, '-v');
  expect(output).toMatch(
    /needs the optional package @lydell\/node-pty.*--include=optional.*--follow/s,
  );
  expect(status).toBe(2);
});

test('without the pseudo-terminal, every command loads and a terminal recording plays', async () => {
  for (const name of COMMANDS.keys()) expect((await streamscope(name, '--help')).status).toBe(0);
  const { output } = await streamscope('simulate', 'fixtures/terminal/short.fullscreen-80x24.cast');
  expect(output).toContain('whole answer delivered');
});
