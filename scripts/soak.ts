import { parseArgs } from 'node:util';
import { drawCrowd, playCrowd, unreported } from '../src/sim/testing/crowd.ts';
import { checkRun, drawRun } from '../src/sim/testing/random-run.ts';
import { checkSourceFault } from '../src/sim/testing/source-faults.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '100000' },
    from: { type: 'string', default: '1' },
    short: { type: 'boolean' },
  },
});
const runs = Number(values.runs);
const from = Number(values.from);
const scale = values.short ? 'short' : 'full';

/** A crowd has about twenty chats, so one is played for every so many runs. */
const RUNS_PER_CROWD = 20;

const total = { failed: 0, exact: 0, messages: 0, plain: 0, metFault: 0 };
for (let done = 1; done <= runs; done++) {
  const seed = from + done - 1;
  const { failure, messages, plain, metFault } = await checkRun(drawRun(seed, scale));
  if (metFault) total.metFault++;
  total.messages += messages;
  total.plain += plain;
  if (failure) {
    total.failed++;
    console.log(`Seed ${seed}\n${failure}\n`);
  } else if (plain === 0) total.exact++;
  if (scale === 'full' && seed % RUNS_PER_CROWD === 0) {
    const faults = (await playCrowd(drawCrowd(seed))).flatMap(unreported);
    if (faults.length > 0) console.log(`Seed ${seed}, the crowd\n${faults.join('\n')}\n`);
    if (faults.length > 0 && !failure) total.failed++;
  }
  const sourceFailure = seed % 10 === 1 && (await checkSourceFault(seed, scale));
  if (sourceFailure) {
    total.failed += failure ? 0 : 1;
    console.log(
      `Seed ${seed}\n${sourceFailure}\nReplay: npm run soak -- --runs 1 --from ${seed}${values.short ? ' --short' : ''}\n`,
    );
  }
  if (done % 5000 === 0 || done === runs)
    console.log(`${done - total.failed} passed, ${total.failed} failed`);
}
console.log(
  `${total.metFault} of ${runs} runs met an injected fault, and ${total.exact} ended in exactly the formatter's payloads. Of ${total.messages} messages, ${total.plain} were its plain text or had links written out, after a fault refused markup.`,
);
process.exitCode = total.failed > 0 ? 1 : 0;
