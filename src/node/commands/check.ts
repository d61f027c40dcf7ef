import { InputError } from '../../core/input-error.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import { describeUnjudged } from '../check/diagnose.ts';
import { SPEED_OPTION, speedOf } from '../check/pace.ts';
import { BOT_OPTIONS, botOf, runBot } from '../check/run-bot.ts';
import { defineCommand, EXIT } from '../command.ts';
import { checkWritable, writeText } from '../files.ts';
import {
  maxFreezeOf,
  readRecordingOptions,
  RECORDING_OPTIONS,
  REPORT_OPTIONS,
} from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { describeRun } from '../output/run-report.ts';
import { interruptible } from '../processes.ts';

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    ...SPEED_OPTION,
    ...BOT_OPTIONS,
    'play-tools': {
      type: 'boolean',
      help: "Let the stand-in for the Messages API make FILE's tool calls. The bot will really run those tools",
    },
    save: {
      type: 'string',
      value: 'FILE',
      help: 'Write the whole trace to a file, which the app can open',
    },
    ...REPORT_OPTIONS,
  },
  async run(invocation) {
    const { options, program } = invocation;
    if (!program[0])
      throw new InputError(
        'Name the command that starts the bot after --, as in: streamscope check FILE -- python bot.py',
      );
    const maxFreeze = maxFreezeOf(options);
    const scene = {
      speed: speedOf(options),
      ...(await readRecordingOptions(invocation)),
      isPlatformNamed: options.platform !== undefined,
      readAs: options.as,
      playsTools: options['play-tools'] === true,
    };
    await checkWritable(options.save);
    const { unjudged, trace: run } = await interruptible((signal) =>
      runBot({ ...botOf(program, options, signal), echoes: true }, scene),
    );
    const trace = maskTrace(unjudged ? run : withMaxFreeze(run, maxFreeze));

    if (options.json) printJson(trace);
    else print(unjudged ? `? Could not judge. ${describeUnjudged(unjudged)}` : describeRun(trace));
    if (options.save !== undefined) await writeText(options.save, `${JSON.stringify(trace)}\n`);
    if (unjudged) return EXIT.unjudged;
    return trace.verdict.ok ? EXIT.ok : EXIT.failed;
  },
});
