import { expect, test } from 'vitest';
import { streamscope } from '../testing/streamscope.ts';

test.each([
  ['missing.md', 'Cannot read missing.md: no such file'],
  ['live --follow missing.jsonl', 'Cannot follow missing.jsonl: no such file'],
  ['live --follow src', 'not a regular file'],
  ['live --gateway nonsense', 'must be a WebSocket address'],
  ['live --follow a -- b', 'Choose one'],
  ['live -- no-such-program', 'There is no command no-such-program'],
])('streamscope %s exits with 2 before serving', async (line, cause) => {
  const { status, output } = await streamscope(...line.split(' '));
  expect(status).toBe(2);
  expect(output).toContain(cause);
  expect(output).not.toContain('streamscope is at');
});
