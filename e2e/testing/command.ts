import { spawn } from 'node:child_process';
import { expect, test as base } from '@playwright/test';
import pty from '@lydell/node-pty';

const CLI = [process.execPath, 'lib/node/cli.js', '--no-open', '--port', '0'];
const ADDRESS = /streamscope is at (http:\S+)/;

/** Only what a test gives it, so that no real key or address can reach the command. */
const environment = (env) => ({ PATH: process.env.PATH, ...env });

function commandLine(args: string[]) {
  const [node, cli, ...options] = CLI;
  const name = args[0] === 'live' ? args.slice(0, 1) : [];
  return [node, cli, ...name, ...options, ...args.slice(name.length)];
}

/** Runs the real command, and ends it with the test. */
export const test = base.extend({
  streamscope: async ({ page }, run) => {
    const children = [];
    let output = '';
    const hear = (text) => (output += text);
    const printed = (text) => expect.poll(() => output).toMatch(text);

    async function open(child) {
      children.push(child);
      await printed(ADDRESS);
      const [, url] = ADDRESS.exec(output);
      await page.goto(url);
      return { child, url, printed, output: () => output };
    }

    await run({
      start(args, env = {}) {
        const [node, ...rest] = commandLine(args);
        const child = spawn(node, rest, { env: environment(env) });
        child.stdout.on('data', hear);
        child.stderr.on('data', hear);
        return open(child);
      },
      /** In a terminal of its own, whose modes a shell prints before and after. */
      startInTerminal(args) {
        const script = 'stty -g; "$@"; stty -g';
        const options = { cols: 80, rows: 24, env: environment({}) };
        const child = pty.spawn('sh', ['-c', script, 'sh', ...commandLine(args)], options);
        child.onData(hear);
        return open(child);
      },
    });
    for (const child of children) child.kill();
  },
});
