import { TABLE_HEAD, tableRow, type Suite } from './measure.ts';

const { default: suite }: { default: Suite } = await import(`./${process.argv[2]}`);
console.log(TABLE_HEAD);
for await (const result of suite()) {
  console.log(tableRow(result));
  if (result.target?.isMet === false) process.exitCode = 1;
}
