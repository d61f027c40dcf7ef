import { InputError } from '../../core/input-error.ts';
import type { Recording } from '../../core/recording/recording.ts';
import { isBotLog } from '../../library/explain/is-bot-log.ts';
import { simulate } from '../../library/simulate.ts';
import { createVirtualClock, type VirtualClock } from '../../sim/virtual-clock.ts';
import { defineCommand } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { withProgress } from '../output/print.ts';
import { report, REPORT_OPTIONS } from '../output/run-report.ts';

function clockThatShows({ replies }: Recording, show: (status: string) => void): VirtualClock {
  const clock = createVirtualClock();
  const end = replies.at(-1)?.arrivals.at(-1)?.at ?? 0;
  return {
    ...clock,
    run: (goOn) =>
      clock.run((next) => {
        // A slow chat may need long after the last arrival.
        show(`Simulating: ${next < end ? `${Math.floor((100 * next) / end)}%` : 'finishing'}`);
        return goOn?.(next) ?? true;
      }),
  };
}

/** Played as an answer, a log would be delivered whole and get a tick. */
function refuseLog(text: string): void {
  if (!isBotLog(text)) return;
  throw new InputError(
    "This is a bot's log, not Claude's output. Run streamscope explain on it, or streamscope lint for a refused text. To take it for an answer, add --as markdown.",
  );
}

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...REPORT_OPTIONS },
  async run(invocation) {
    const { recording, ...options } = await readRecordingOptions(invocation, refuseLog);
    const trace = await withProgress((show) =>
      simulate(recording, { ...options, clock: clockThatShows(recording, show) }),
    );
    return report(trace, invocation.options);
  },
});
