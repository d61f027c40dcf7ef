import { parseArgs } from 'node:util';
import { drawRun, failureOf } from '../src/sim/testing/random-run.ts';

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '100000' }, from: { type: 'string', default: '1' } },
});
const runs = Number(values.runs);
const from = Number(values.from);

let failed = 0;
for (let done = 1; done <= runs; done++) {
  const seed = from + done - 1;
  const failure = await failureOf(drawRun(seed));
  if (failure) {
    failed++;
    console.log(`Seed ${seed}\n${failure}\n`);
  }
  if (done % 5000 === 0 || done === runs) console.log(`${done - failed} passed, ${failed} failed`);
}
process.exitCode = failed > 0 ? 1 : 0;
