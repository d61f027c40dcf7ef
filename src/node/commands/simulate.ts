import { InputError } from '../../core/input-error.ts';
import { isBotLog } from '../../library/explain/is-bot-log.ts';
import { reportingClock, simulate } from '../../library/simulate.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import { defineCommand, EXIT } from '../command.ts';
import {
  maxFreezeOf,
  readRecordingOptions,
  RECORDING_OPTIONS,
  REPORT_OPTIONS,
} from '../options.ts';
import { print, printJson, withProgress } from '../output/print.ts';
import { describeRun } from '../output/run-report.ts';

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
    const maxFreeze = maxFreezeOf(invocation.options);
    const { recording, ...options } = await readRecordingOptions(invocation, refuseLog);
    const run = await withProgress((show) =>
      simulate(recording, {
        ...options,
        clock: reportingClock(recording, (share) => show(describeProgress(share))),
      }),
    );
    const trace = maskTrace(withMaxFreeze(run, maxFreeze));
    if (invocation.options.json) printJson(trace);
    else print(describeRun(trace));
    return trace.verdict.ok ? EXIT.ok : EXIT.failed;
  },
});
