import { InputError } from '../../core/input-error.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import { interruption } from '../check/bot-process.ts';
import { describeUnjudged } from '../check/diagnose.ts';
import { SPEED_OPTION, speedOf } from '../check/pace.ts';
import { BOT_OPTIONS, botOf, runBot } from '../check/run-bot.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { maxFreezeOf, report, REPORT_OPTIONS } from '../output/run-report.ts';
import { writeText } from '../read-text.ts';

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    ...SPEED_OPTION,
    ...BOT_OPTIONS,
    'play-tools': {
      type: 'boolean',
      help: "Have the stand-in API ask for FILE's tool calls, which the bot will really run",
    },
    save: { type: 'string', value: 'FILE', help: 'Write the trace, which the app opens' },
    ...REPORT_OPTIONS,
  },
  async run(invocation) {
    const { options, program } = invocation;
    if (!program[0]) throw new InputError('Name the bot: streamscope check FILE -- COMMAND…');
    const maxFreeze = maxFreezeOf(options);
    const scene = {
      speed: speedOf(options),
      ...(await readRecordingOptions(invocation)),
      isPlatformNamed: options.platform !== undefined,
      readAs: options.as,
      playsTools: options['play-tools'] === true,
    };
    const bot = { ...botOf(program, options, interruption()), echoes: true };
    const run = await runBot(bot, scene);
    const trace = run.unjudged ? run.trace : withMaxFreeze(run.trace, maxFreeze);

    if (run.unjudged && options.json) printJson(maskTrace(trace));
    else if (run.unjudged) print(`? Could not judge. ${describeUnjudged(run.unjudged)}`);
    const status = run.unjudged ? EXIT.unjudged : report(run.trace, options);
    if (options.save !== undefined) {
      await writeText(options.save, `${JSON.stringify(maskTrace(trace))}\n`);
    }
    return status;
  },
});
