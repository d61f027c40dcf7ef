import { InputError } from '../../core/input-error.ts';
import { isBotLog } from '../../library/explain/is-bot-log.ts';
import { reportingClock, simulate } from '../../library/simulate.ts';
import { defineCommand } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { withProgress } from '../output/print.ts';
import { report, REPORT_OPTIONS } from '../output/run-report.ts';

function describeProgress(share: number): string {
  return `Simulating: ${share < 1 ? `${Math.floor(100 * share)}%` : 'finishing'}`;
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
      simulate(recording, {
        ...options,
        clock: reportingClock(recording, (share) => show(describeProgress(share))),
      }),
    );
    return report(trace, invocation.options);
  },
});
