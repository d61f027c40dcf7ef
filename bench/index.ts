import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

const SUFFIX = '.bench.ts';

const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);

const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No suite is named ${unknown.join(' or ')}. The suites are: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}`);
// Each suite gets a process of its own, so that none inherits another's heap or compiled code.
for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n## ${name}\n`);
  const args = [...process.execArgv, join(import.meta.dirname, 'run-suite.ts'), name + SUFFIX];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
