import type { Recording } from '../../core/recording/recording.ts';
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

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...REPORT_OPTIONS },
  async run(invocation) {
    const { recording, ...options } = await readRecordingOptions(invocation);
    const trace = await withProgress((show) =>
      simulate(recording, { ...options, clock: clockThatShows(recording, show) }),
    );
    return report(trace, invocation.options);
  },
});
