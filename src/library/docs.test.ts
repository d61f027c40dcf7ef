import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { CHANNEL, LEAVE_RETRIES, startMocks } from '../node/mock-api/testing/mocks.ts';

const PAGES = ['README.md', 'docs/library.md', 'docs/formatting.md'];
const examplesIn = (page) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(/^```(?:ts|js)\n(.*?)^```/gms),
    ([, code]) => code,
  );
const examples = PAGES.flatMap((page) =>
  examplesIn(page).map((code, n) => ({ page, n: n + 1, code })),
);
const folder = mkdtempSync(join(tmpdir(), 'streamscope-docs-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The names that an example takes from a reply's result. */
const namesTaken = (code) => /^const \{(.+)\} =/m.exec(code)?.[1] ?? '';

/**
 * Its imports point at the source and its files go to the folder. Each `// →` becomes an assertion,
 * and the names that it takes from a result are exported.
 */
function runnable(code) {
  const path = (...parts) => JSON.stringify(join(...parts));
  return `${code}export {${namesTaken(code)}};`
    .replace("'streamscope'", path(import.meta.dirname, 'index.ts'))
    .replace("'streamscope/sim'", path(import.meta.dirname, 'sim.ts'))
    .replace(/'([\w.]+\.json)'/, (_, name) => path(folder, name))
    .replaceAll(/^(.+); \/\/ → (.+)$/gm, 'expect($1).toEqual($2);');
}

async function* answer(after) {
  await after;
  yield 'The answer';
}

test.for(PAGES)('%s has examples to run', (page) => {
  expect(examplesIn(page)).not.toEqual([]);
});

test.for(examples)('example $n of $page does what it says', async (example) => {
  const { code } = example;
  const { newApi, newRest, chats } = await startMocks();
  // Replies to one chat would share its pace.
  const chatId = examples.indexOf(example) + 1;
  // An example that asks a question gets the answer once its button has been pressed.
  let press;
  const pressed = new Promise((resolve) => (press = resolve));
  // oxlint-disable-next-line unicorn/no-thenable -- it is pressed when the example waits for it
  const buttonPress = { then: (resolve) => resolve(press()) };
  const [api, source] = [newApi(), answer(code.includes('buttonPress') && pressed)];
  const ctx = { api, chat: { id: chatId } };
  const given = {
    api,
    chatId,
    ctx,
    rest: newRest(),
    channelId: CHANNEL,
    source,
    claudeStream: source,
    buttonPress,
  };
  for (const [name, value] of Object.entries({ ...given, expect })) vi.stubGlobal(name, value);
  const arrows = code.split('// →').length - 1;
  expect.assertions(arrows + (namesTaken(code) ? 2 : 1));

  const file = join(folder, `${chatId}.ts`);
  writeFileSync(file, runnable(code));
  const taken = await import(file);
  const last = chats.all.map(({ log }) => log.changes.at(-1));
  const answered = last.filter(({ content }) => content.text === 'The answer');
  // An example with no value to show streams the answer.
  expect(answered).toHaveLength(arrows === 0 ? 1 : 0);
  if (!namesTaken(code)) return;
  expect({ ...taken }).toEqual({ messageIds: [answered[0].messageId], text: 'The answer' });
});

test.for(['docs/library.md', 'examples/discord-bot.ts'])(
  '%s names the routes that are tested with discord.js',
  (file) => {
    const routes = LEAVE_RETRIES.rejectOnRateLimit.map((route) => `'${route}'`).join(', ');
    expect(readFileSync(file, 'utf8')).toContain(`rejectOnRateLimit: [${routes}]`);
  },
);
