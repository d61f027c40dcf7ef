import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CLI = resolve('lib/node/cli.js');
const NOT_IN_LIB = /^app\b|\btesting\b|\.test\./;

let isChecked = false;

/** The path of the built command, which starts far faster than its source. An old build is refused. */
export function builtCommand() {
  if (isChecked) return CLI;
  const builtAt = statSync(CLI, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const changed = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !NOT_IN_LIB.test(file))
    .find((file) => statSync(join('src', file)).mtimeMs > builtAt);
  if (changed) throw new Error(`lib/ is older than src/${changed}. Run: npm run build:lib`);
  isChecked = true;
  return CLI;
}

/**
 * Runs the built command in a process of its own, with no key or address from this one. Resolves once
 * it and all that shares its output have ended.
 */
export function spawnStreamscope(args: string[], { input = '', nodeOptions = [] } = {}) {
  const words = [...nodeOptions, builtCommand(), ...args];
  return new Promise((done) => {
    const { stdin } = execFile(
      process.execPath,
      words,
      { env: { PATH: process.env.PATH } },
      (error, stdout, stderr) => done({ status: error ? error.code : 0, stdout, stderr }),
    );
    stdin.end(input);
  });
}
