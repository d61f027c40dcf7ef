import { once } from 'node:events';
import { atTheirTimes, SPEED_OPTION, speedOf } from '../check/pace.ts';
import { partsOf, REPLAY_URL_VARIABLE } from '../check/replay.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { inert } from '../output/print.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...SPEED_OPTION },
  async run(invocation) {
    const speed = speedOf(invocation.options);
    const { text, recording } = await readRecordingOptions(invocation);
    const { stdin, stdout } = process;
    // A bridge may write its prompt there, and would wait for it to be read.
    const drains = invocation.file !== '-' && !stdin.isTTY;
    if (drains) stdin.resume();

    const checkUrl = process.env[REPLAY_URL_VARIABLE];
    if (checkUrl) await fetch(`${checkUrl}?speed=${speed}`, { method: 'POST' });
    const readerGone = new AbortController();
    void once(stdout, 'error').then(() => readerGone.abort());
    for await (const { part } of atTheirTimes(partsOf(text, recording, speed), readerGone.signal)) {
      stdout.write(stdout.isTTY ? inert(part) : part);
    }
    if (drains) stdin.destroy();
    return EXIT.ok;
  },
});
