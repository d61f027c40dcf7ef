import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { TABLE_HEAD, tableRow, type Suite } from './measure.ts';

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
for (const name of asked.length > 0 ? asked : known) {
  const { default: suite }: { default: Suite } = await import(`./${name}${SUFFIX}`);
  console.log(`\n## ${name}\n\n${TABLE_HEAD}`);
  for await (const result of suite()) {
    console.log(tableRow(result));
    if (result.target?.isMet === false) process.exitCode = 1;
  }
}
