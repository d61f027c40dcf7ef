import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { SECRET, startApi, startGateway } from '../src/node/live/testing/stand-ins.ts';
import {
  chat,
  choose,
  expectAccessible,
  inputBox,
  pickFile,
  samplePath,
  slider,
  verdict,
} from './testing/app.ts';
import { test } from './testing/command.ts';
import { downloadFrom } from './testing/files.ts';

const linesOf = (name) => readFileSync(`fixtures/recordings/${name}`, 'utf8').split(/(?<=\n)/);
const liveBar = (page) => page.getByRole('region', { name: 'Live run' });
const readAs = (page) => page.getByRole('combobox', { name: 'Read as' });
const durationOf = (page) => slider(page, 'Playhead').getAttribute('max');
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function ask(page, prompt) {
  await expect(button(page, 'Send')).toBeVisible();
  await page.getByRole('textbox', { name: 'Prompt' }).fill(prompt);
  await page.keyboard.press('Enter');
}

async function save(page) {
  const download = page.waitForEvent('download');
  await liveBar(page).getByRole('button', { name: 'Save' }).click();
  return readFileSync(await (await download).path(), 'utf8');
}

test('a pipe streams in', async ({ page, context, streamscope }) => {
  const { child, url } = await streamscope.start(['live']);
  const lines = linesOf('short.stream.jsonl');
  await expect(page.getByText('Waiting for a reply from standard input')).toBeVisible();
  child.stdin.write(lines.slice(0, -7).join(''));
  await expect(chat(page)).toContainText('uncommitted changes');
  await expect(verdict(page)).toContainText('so far');

  await test.step('the playhead can leave it, and catch up', async () => {
    await slider(page, 'Playhead').press('Home');
    const length = Number(await durationOf(page));
    await expect.poll(async () => Number(await durationOf(page))).toBeGreaterThan(length);
    await expect(slider(page, 'Playhead')).toHaveValue('0');
    await page.getByTitle('Follow the live run').click();
    await choose(page, 'Discord');
    await expect(chat(page, 'Discord')).toContainText('uncommitted changes');
  });

  await test.step('a sweep of it stays fresh while no text comes', async () => {
    await page.getByRole('tab', { name: 'Tune' }).click();
    const tune = page.getByRole('region', { name: 'Tune' });
    await tune.getByRole('radio', { name: /^0.5: / }).check({ timeout: 30_000 });
    await expect(tune.getByRole('status')).toHaveCount(0, { timeout: 30_000 });
    await page.getByRole('tab', { name: 'Replay' }).click();
  });

  await test.step('Share says that it has not ended', async () => {
    await button(page, 'Share').click();
    await expect(page.getByText('The reply is still coming')).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await page.close();
  const reopened = await context.newPage();

  await test.step('a page that is opened again has all of it, and its settings', async () => {
    await reopened.goto(url);
    await expect(chat(reopened, 'Discord')).toContainText('uncommitted changes');
    await expect(chat(reopened, 'Discord')).not.toContainText('untracked files');
    await expect(slider(reopened, 'edit_rate_limit')).toHaveValue('0.5');
    child.stdin.end(lines.slice(-7).join(''));
    await expect(chat(reopened, 'Discord')).toContainText('untracked files');
    await expect(liveBar(reopened)).toContainText('The pipe has closed');
    await expect(verdict(reopened)).toContainText('whole answer');
  });

  await test.step('it is exported, saved and shared with its timing', async () => {
    const duration = await durationOf(reopened);
    await button(reopened, 'Export').click();
    expect((await downloadFrom(reopened, 'Replay as HTML')).name).toBe('live.replay.html');
    await button(reopened, 'Share').click();
    const link = await reopened.getByRole('textbox', { name: 'Link' }).inputValue();
    await reopened.keyboard.press('Escape');

    await pickFile(reopened, 'saved.json', await save(reopened));
    await expect(readAs(reopened)).toContainText('Auto: Saved recording');
    await expect(slider(reopened, 'Playhead')).toHaveAttribute('max', duration);
    await expect(button(reopened, 'Back to the live run')).toBeVisible();

    await button(reopened, 'Clear').click();
    await expect(verdict(reopened)).toBeEmpty();
    await reopened.goto(link);
    await expect(slider(reopened, 'Playhead')).toHaveAttribute('max', duration);
  });
});

test('whole messages bring a hint, and a pipe that dies keeps what came', async ({
  page,
  streamscope,
}) => {
  const { child, printed } = await streamscope.start(['live', '--platform', 'discord']);
  child.stdin.end(linesOf('review.v2.1.37-blocks.jsonl').slice(0, 4).join(''));
  await printed('--include-partial-messages');
  await expect(liveBar(page)).toContainText('--include-partial-messages');
  await expect(liveBar(page).getByRole('alert')).toContainText('in the middle of a reply');
  await expect(chat(page, 'Discord')).toContainText('cart.js');
});

test('a growing transcript is followed until it is removed', async ({
  page,
  streamscope,
}, info) => {
  const path = info.outputPath('session.jsonl');
  const lines = linesOf('review.transcript.jsonl');
  const lastAnswer = lines.findLastIndex((line) => JSON.parse(line).type === 'assistant');
  writeFileSync(path, lines.slice(0, lastAnswer).join('') + lines[lastAnswer].slice(0, 99));
  await streamscope.start(['live', '--follow', path]);
  await expect(chat(page)).toContainText('cart.js');
  await expect(verdict(page)).toContainText('so far');
  appendFileSync(path, lines.slice(lastAnswer).join('').slice(99));
  await expect(verdict(page)).toContainText('whole answer');
  rmSync(path);
  await expect(liveBar(page).getByRole('alert')).toContainText('no such file');
  await expect(verdict(page)).toContainText('whole answer');
});

test('a command runs in a terminal that is typed into, resized and restored', async ({
  page,
  streamscope,
}) => {
  const program = [process.execPath, 'e2e/testing/screen-stand-in.mjs'];
  const { child, printed, output } = await streamscope.startInTerminal(['live', '--', ...program]);
  const pane = page.getByRole('region', { name: "Claude's output" });
  await printed('80 wide');
  child.write('Say something');
  await expect(pane).toContainText('80 columns');
  child.write('\r');
  await expect(chat(page)).toContainText('The first words.');
  child.resize(70, 20);
  await printed('70 wide');
  child.write('+');
  await expect(chat(page)).toContainText('Then bold ones.');
  await expect(pane).toContainText('70 columns');
  child.write('.');
  await expect(verdict(page)).toContainText('whole answer');

  child.write('!');
  await expect(liveBar(page).getByRole('alert')).toContainText('was ended by SIGKILL');
  await printed('\x1b[?1049l');
  await pickFile(page, 'saved.cast', await save(page));
  await expect(readAs(page)).toContainText('Auto: Terminal');
  await expect(chat(page)).toContainText('Then bold ones.');
  expect(output()).toContain('The app stays open');
});

test('the terminal is restored when the command itself is ended', async ({ streamscope }) => {
  const program = [process.execPath, 'e2e/testing/screen-stand-in.mjs'];
  const { printed, output } = await streamscope.startInTerminal(['live', '--', ...program]);
  await printed('80 wide');
  const [modes] = output().split('\r\n');
  process.kill(Number(/parent (\d+)/.exec(output())[1]), 'SIGTERM');
  await expect.poll(() => output().split('\x1b[?1049l')[1]).toContain(modes);
});

test('a gateway answers a prompt, the input follows its newest words, and Stop aborts its run', async ({
  page,
  streamscope,
}) => {
  const gateway = await startGateway();
  await streamscope.start(['live', '--gateway', gateway.url], { OPENCLAW_GATEWAY_TOKEN: SECRET });
  const { params } = await gateway.nextRequest();
  expect(params).toMatchObject({ caps: ['tool-events'], auth: { token: SECRET } });

  await ask(page, 'List the files');
  const run = await gateway.nextRequest();
  run.emit('agent', { runId: 'other', stream: 'assistant', data: { text: 'Not ours' } });
  run.agent('tool', { phase: 'start', name: 'exec', toolCallId: '1', args: { command: 'ls src' } });
  run.agent('assistant', { itemId: 'a', text: 'There is one file.' });
  await expect(chat(page)).toContainText('There is one file.');
  await expect(chat(page)).toContainText('ls src');
  await expect(chat(page)).not.toContainText('Not ours');
  run.agent('assistant', { itemId: 'b', text: `${'A line.\n'.repeat(80)}The newest` });
  await expect(inputBox(page).getByText('The newest')).toBeInViewport();
  await button(page, 'Stop').click();
  expect(await gateway.nextRequest()).toMatchObject({
    method: 'chat.abort',
    params: { runId: run.params.idempotencyKey },
  });
  gateway.close();
  await expect(liveBar(page).getByRole('alert')).toContainText('The gateway closed the connection');
  await expect(chat(page)).toContainText('There is one file.');
});

test('prompts make a conversation with the Messages API, and the key stays on the server', async ({
  page,
  streamscope,
}) => {
  const api = await startApi();
  let received = '';
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => (received += payload)),
  );
  const { child, output } = await streamscope.start(['live'], api.env);

  await ask(page, 'One?');
  const first = await api.nextCall();
  expect(first.body.model).toBe('claude-opus-5-6');
  first.say('The first answer.');
  first.finish();
  await expect(verdict(page)).toContainText('whole answer');

  await ask(page, 'Two?');
  const second = await api.nextCall();
  expect(second.body.messages.map(({ content }) => content)).toEqual([
    'One?',
    'The first answer.',
    'Two?',
  ]);
  second.say('Half of another');
  await expect(chat(page)).toContainText('Half of another');
  await button(page, 'Stop').click();
  await second.closed;

  await ask(page, 'Three?');
  (await api.nextCall()).refuse(401, `invalid key ${SECRET}`);
  await expect(liveBar(page).getByRole('alert')).toContainText('refused ANTHROPIC_API_KEY');
  expect(received).toContain('invalid key');
  expect(received + output()).not.toContain(SECRET);
  await expectAccessible(page, '[aria-label="Live run"]');

  child.kill();
  await expect(liveBar(page).getByRole('alert')).toContainText('has stopped');
  await expect(chat(page)).toContainText('Half of another');
  api.close();
});

test('the command opens the app on a file, with its settings and the mocks', async ({
  page,
  streamscope,
}) => {
  const { url } = await streamscope.start([
    samplePath('short.stream.jsonl'),
    '--preset',
    'discord-chunks',
    '--set',
    'discord.footer=the footer',
  ]);
  await expect(chat(page, 'Discord')).toContainText('untracked files');
  await expect(chat(page, 'Discord')).toContainText('the footer');
  expect(await (await fetch(`${url}bot1:made-up/getMe`)).json()).toMatchObject({ ok: true });

  await test.step("the command line's settings are not stored as the user's own", async () => {
    await slider(page, 'max_chunks').fill('999');
    const stored = () =>
      page.evaluate("JSON.stringify(JSON.parse(localStorage['streamscope.tab']).record)");
    await expect.poll(stored).toContain('"max_chunks":999');
    expect(await stored()).not.toMatch(/the footer|discord-chunks/);
  });
});

test('as static files the app makes no failing request, loads nothing for Telegram, and says how to go live', async ({
  page,
}) => {
  const failures = [];
  page.on('websocket', (socket) => failures.push(socket.url()));
  await page.route('**/*', async (route) => {
    const path = `dist${new URL(route.request().url()).pathname.replace(/\/$/, '/index.html')}`;
    if (path.includes('telegram')) failures.push(path);
    await route.fulfill({ path }).catch(() => failures.push(path));
  });
  await page.goto('./');
  await expect(verdict(page)).toContainText('whole answer');
  await button(page, 'Live').click();
  await expect(page.getByRole('group', { name: 'Live' })).toContainText(
    'streamscope live -- claude',
  );
  expect(failures).toEqual([]);
});
