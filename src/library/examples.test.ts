import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeClaudeStandIn } from '../node/check/claude/replay.ts';
import { startApi } from '../node/live/testing/stand-ins.ts';
import { CHANNEL, startMocks, TOKEN } from '../node/mock-api/testing/mocks.ts';

const TSX = ['--import', import.meta.resolve('tsx')];
const PATIENT = { timeout: 150_000 };

/** Runs a bot against the mocks until the test ends. */
async function start(file, platform, variables) {
  const mocks = await startMocks();
  const chatId = platform === 'telegram' ? '7' : CHANNEL;
  const inbox = mocks.inboxes[platform];
  const env = {
    PATH: process.env.PATH,
    // The examples import `streamscope`, which this file maps to the source.
    TSX_TSCONFIG_PATH: 'tsconfig/node.json',
    TELEGRAM_API_ROOT: mocks.url,
    TELEGRAM_BOT_TOKEN: TOKEN,
    DISCORD_API_ROOT: `${mocks.url}/api`,
    DISCORD_BOT_TOKEN: TOKEN,
    ...variables,
  };
  const ready = new Promise((resolve) => (inbox.onReady = resolve));
  const child = spawn(process.execPath, [...TSX, file], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await ready;

  function messages() {
    const trace = mocks.traceOf(platform, chatId);
    return trace.messages.map(({ id, text }) => {
      const { buttons } = trace.changes.findLast(({ messageId }) => messageId === id).content;
      return { id, text, buttons: buttons?.flat() ?? [] };
    });
  }
  return {
    messages,
    say: (text) => inbox.say({ chatId, text }),
    shows: (text) => expect.poll(() => messages().at(-1)?.text, PATIENT).toContain(text),
    press: (label) => inbox.press({ chatId, messageId: messages().at(-1).id, label }),
    async terminate() {
      child.kill('SIGTERM');
      expect(await once(child, 'exit')).toEqual([0, null]);
    },
  };
}

/** The guide's bot, saved where its imports would not be found by name. */
function guideBot() {
  const folder = mkdtempSync(join(tmpdir(), 'streamscope-guide-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [, code] = /^```js\n(.*?)^```/ms.exec(readFileSync('docs/guides/write-a-bot.md', 'utf8'));
  const found = (name) => import.meta.resolve(name === 'streamscope' ? './index.ts' : name);
  const file = join(folder, 'bot.mjs');
  writeFileSync(
    file,
    code.replaceAll(/from '(.+)'/g, (_, name) => `from '${found(name)}'`),
  );
  return file;
}

test(
  'the bots of the guide and the examples obey Stop, and finish their replies on SIGTERM',
  PATIENT,
  async () => {
    async function check([file, platform]) {
      const api = await startApi();
      onTestFinished(api.close);
      const bot = await start(file, platform, api.env);
      async function ask(answer) {
        bot.say('Why?');
        const call = await api.nextCall();
        call.say(answer);
        await bot.shows(answer);
        return call;
      }
      const { closed } = await ask('First half');
      expect(bot.press('Stop')).toBe(true);
      await closed;
      await ask('Second half');
      await bot.terminate();
      expect(bot.messages(), file).toMatchObject([
        { text: 'First half\n\n(reply stopped)', buttons: [] },
        { text: 'Second half\n\n(reply stopped)', buttons: [] },
      ]);
    }
    const bots = [
      [guideBot(), 'telegram'],
      ['examples/grammy-bot.ts', 'telegram'],
      ['examples/discord-bot.ts', 'discord'],
    ];
    await Promise.all(bots.map(check));
  },
);

test(
  'the agent bot asks, goes on below, takes another turn and finishes it on SIGTERM',
  PATIENT,
  async () => {
    const line = (...content) => JSON.stringify({ type: 'assistant', message: { content } });
    const call = { type: 'tool_use', id: 't', name: 'Bash', input: { command: 'ls' } };
    const recording = [
      line({ type: 'text', text: 'Let me look.' }, call),
      line({ type: 'text', text: 'One file.' }),
    ];
    process.execArgv = TSX;
    const bin = await writeClaudeStandIn(
      recording.join('\n'),
      ['--speed=200', '--ask-permission'],
      '',
    );
    onTestFinished(() => rmSync(bin, { recursive: true }));
    const bot = await start('examples/agent-bot.ts', 'telegram', {
      CLAUDE_CODE_PATH: join(bin, 'claude'),
    });

    bot.say('What is here?');
    await bot.shows('Allow Bash?');
    expect(bot.press('Allow')).toBe(true);
    await bot.shows('One file.');
    bot.say('And now?');
    await bot.shows('Allow Bash?');
    await bot.terminate();

    const above = { text: 'Let me look.\n\n● Bash ls', buttons: [] };
    const question = { text: expect.stringContaining('"command": "ls"'), buttons: [] };
    expect(bot.messages()).toMatchObject([
      above,
      question,
      { text: 'One file.', buttons: [] },
      above,
      question,
      { text: '(reply stopped)', buttons: ['Continue'] },
    ]);
  },
);
