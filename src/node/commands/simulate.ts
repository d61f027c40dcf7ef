import { simulate } from '../../sim/simulate.ts';
import { defineCommand } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options/recording.ts';
import { report, REPORT_OPTIONS } from '../output/run-report.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...REPORT_OPTIONS },
  async run(invocation) {
    const { recording, ...options } = await readRecordingOptions(invocation);
    return report(await simulate(recording, options), invocation.options);
  },
});
