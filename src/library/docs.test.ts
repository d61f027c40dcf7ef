import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { CHANNEL, LEAVE_RETRIES, startMocks } from '../node/mock-api/testing/mocks.ts';

const page = readFileSync('docs/library.md', 'utf8');
const blocks = Array.from(page.matchAll(/^```ts\n(.*?)^```/gms), ([, code]) => code);
const folder = mkdtempSync(join(tmpdir(), 'streamscope-docs-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Its imports point at the source, its files go to the folder, and each `// →` is an assertion. */
function runnable(code) {
  const path = (...parts) => JSON.stringify(join(...parts));
  return code
    .replace("'streamscope'", path(import.meta.dirname, 'index.ts'))
    .replace("'streamscope/sim'", path(import.meta.dirname, 'sim.ts'))
    .replace(/'([\w.]+\.json)'/, (_, name) => path(folder, name))
    .replaceAll(/^(.+); \/\/ → (.+)$/gm, 'expect($1).toEqual($2);');
}

async function* answer() {
  yield 'The answer';
}

test.for([...blocks.keys()])(
  'code block %i of the library page does what it says',
  async (index) => {
    const code = blocks[index];
    const { newApi, newRest, chats } = await startMocks();
    const given = {
      api: newApi(),
      rest: newRest(),
      chatId: index + 1,
      channelId: CHANNEL,
      source: answer(),
      expect,
    };
    for (const [name, value] of Object.entries(given)) vi.stubGlobal(name, value);
    const arrows = code.split('// →').length - 1;
    expect.assertions(arrows + 1);

    const file = join(folder, `${index}.ts`);
    writeFileSync(file, runnable(code));
    await import(file);
    const shown = chats.all.map(({ log }) => log.changes.at(-1).content.text);
    // A block with no value to show streams the answer.
    expect(shown.includes('The answer')).toBe(arrows === 0);
  },
);

test.for(['docs/library.md', 'examples/discord-reply.ts'])(
  '%s names the routes that are tested with discord.js',
  (file) => {
    const routes = LEAVE_RETRIES.rejectOnRateLimit.map((route) => `'${route}'`).join(', ');
    expect(readFileSync(file, 'utf8')).toContain(`rejectOnRateLimit: [${routes}]`);
  },
);
