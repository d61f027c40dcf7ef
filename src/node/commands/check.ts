import { rm, writeFile } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { startBot, settle, type Waits } from '../check/bot-process.ts';
import { SPEED_OPTION, speedOf } from '../check/pace.ts';
import { writeClaudeStandIn } from '../check/replay.ts';
import { Stage } from '../check/stage.ts';
import { defineCommand } from '../command.ts';
import { numberOption, readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { report, REPORT_OPTIONS } from '../output/run-report.ts';
import { causeOf } from '../read-text.ts';
import { startServer } from '../server/server.ts';

const SECONDS = { least: 0.1, most: 86_400 };
const SETTLE_SECONDS = 3;
/** For starting up, and for catching up once the answer is complete. */
const SPARE_SECONDS = 90;
const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const OPTIONS = {
  ...RECORDING_OPTIONS,
  ...SPEED_OPTION,
  prompt: { type: 'string', value: 'TEXT', help: "The user's message; else the recording's" },
  settle: {
    type: 'string',
    value: 'SECONDS',
    help: `The silence that ends a sound reply (${SETTLE_SECONDS})`,
  },
  timeout: {
    type: 'string',
    value: 'SECONDS',
    help: `The time limit (${SPARE_SECONDS} more than FILE and the faults take)`,
  },
  save: { type: 'string', value: 'FILE', help: 'Write the trace, which the app opens' },
  ...REPORT_OPTIONS,
} as const;

/** The bot is in a process group of its own, which Ctrl+C does not reach. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of INTERRUPTIONS) process.on(name, () => controller.abort());
  return controller.signal;
}

async function judge(stage: Stage, program: string[], bin: string, waits: Waits): Promise<Trace> {
  const server = await startServer(stage.services, 0);
  const { PATH, no_proxy, NO_PROXY = no_proxy } = process.env;
  const direct = [NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  try {
    const bot = await startBot(program, {
      ...process.env,
      ...stage.environment(server.url),
      PATH: [bin, PATH].filter(Boolean).join(delimiter),
      NO_PROXY: direct,
      no_proxy: direct,
    });
    return await settle(stage, bot, waits).finally(() => bot.end());
  } finally {
    await server.close();
  }
}

async function save(file: string, trace: Trace): Promise<void> {
  await writeFile(file, `${JSON.stringify(maskTrace(trace))}\n`).catch((error: unknown) => {
    throw new InputError(`Cannot write ${file}: ${causeOf(error)}.`);
  });
}

export const command = defineCommand({
  options: OPTIONS,
  async run(invocation) {
    const { options, program } = invocation;
    if (!program[0]) throw new InputError('Name the bot: streamscope check FILE -- COMMAND…');
    const speed = speedOf(options);
    const { text, ...input } = await readRecordingOptions(invocation);
    const stage = new Stage({ ...input, speed, prompt: options.prompt });
    const { faults, chars_per_second: pace } = resolveSettings(input.settings).simulation;
    const faultSeconds = faults.reduce((sum, { seconds = 0 }) => sum + seconds, 0);
    const usualTimeout = SPARE_SECONDS + stage.playMs / 1000 + faultSeconds;
    const waits = {
      settleMs: 1000 * (numberOption('settle', options.settle, SECONDS) ?? SETTLE_SECONDS),
      timeoutMs: 1000 * (numberOption('timeout', options.timeout, SECONDS) ?? usualTimeout),
      signal: interruption(),
    };

    const readAs = options.as === undefined ? [] : [`--as=${options.as}`];
    const replayOptions = [`--speed=${speed}`, `--set=simulation.chars_per_second=${pace}`];
    const bin = await writeClaudeStandIn(text, [...replayOptions, ...readAs]);
    const trace = await judge(stage, program, bin, waits).finally(() =>
      rm(bin, { recursive: true }),
    );
    const status = report(trace, options);
    if (options.save !== undefined) await save(options.save, trace);
    return status;
  },
});
