import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import { shorten } from '../../core/text.ts';
import { fillReplay, markOf, MARKS, REPLAY_TEMPLATE } from '../../library/replay-page.ts';
import type { AuditReport, ScenarioResult } from '../../library/replay-page.ts';
import { checkPlatform, PLATFORM_NAMES, PLATFORMS } from '../../platforms/index.ts';
import { auditBot } from '../audit/audit-bot.ts';
import { auditFormatter, FORMATTER_SCENARIOS } from '../audit/audit-formatter.ts';
import { FORMATTER_OPTION } from '../audit/formatter.ts';
import { junitOf } from '../audit/junit.ts';
import { describeAudit } from '../audit/print-audit.ts';
import { botScenarios, choose, type Scenario } from '../audit/scenarios.ts';
import { BOT_OPTIONS, botOf } from '../check/run-bot.ts';
import { defineCommand, EXIT, type Invocation, type OptionValues } from '../command.ts';
import { checkWritable, writeText } from '../files.ts';
import { MAX_FREEZE_OPTION, maxFreezeOf, numberOption, payloadKindOf } from '../options.ts';
import { columns, print, printJson } from '../output/print.ts';
import { interruptible } from '../processes.ts';
import { APP_FOLDER } from '../server/server.ts';

/** A bot spends most of a scenario waiting, so more of them run than there are processors. */
const BOTS_AT_ONCE = 6;

const OPTIONS = {
  platform: {
    type: 'string',
    value: 'NAME',
    help: `${PLATFORMS.join(' or ')} (default: the one that the bot calls)`,
  },
  only: {
    type: 'string',
    multiple: true,
    value: 'ID,…',
    help: 'Run only these scenarios. An answer such as table, or a condition such as timeout, names all of its scenarios',
  },
  skip: {
    type: 'string',
    multiple: true,
    value: 'ID,…',
    help: 'Leave out these scenarios, answers or conditions',
  },
  list: { type: 'boolean', help: "Print each scenario's id and why it matters, and run nothing" },
  ...BOT_OPTIONS,
  ...MAX_FREEZE_OPTION,
  jobs: {
    type: 'string',
    value: 'N',
    help: `How many scenarios run at once (default: ${BOTS_AT_ONCE}, or 1 with --webhook)`,
  },
  ...FORMATTER_OPTION,
  as: {
    type: 'string',
    value: 'KIND',
    help: "The formatter's dialect: html, markdownv2, markdown, rich, rich-html, discord or json (default: detected)",
  },
  html: {
    type: 'string',
    value: 'FILE',
    help: 'Write the report as one offline page, in which each scenario opens its replay',
  },
  junit: { type: 'string', value: 'FILE', help: 'Write the report as JUnit XML, for CI' },
  json: { type: 'boolean', help: 'Print the results as JSON' },
} as const;

type Options = OptionValues<typeof OPTIONS>;

function scenariosOf(
  options: Options,
  platform = checkPlatform(options.platform ?? PLATFORMS[0]),
): Scenario[] {
  return options.formatter === undefined
    ? choose(botScenarios(platform), options, PLATFORMS.flatMap(botScenarios))
    : choose(FORMATTER_SCENARIOS, options);
}

/** A line for each scenario as it ends, which also suits the log of a CI job. */
function progress(): (result: ScenarioResult, total: number) => void {
  let done = 0;
  return (result, total) => {
    const count = String(++done).padStart(String(total).length);
    const note = result.unmet ? ' (not applicable)' : '';
    process.stderr.write(`${count}/${total} ${MARKS[markOf(result)].sign} ${result.id}${note}\n`);
    if (done === total) process.stderr.write('\n');
  };
}

async function audit(
  { options, program }: Invocation<typeof OPTIONS>,
  signal: AbortSignal,
): Promise<AuditReport> {
  const { formatter: command, webhook } = options;
  const platform = options.platform === undefined ? undefined : checkPlatform(options.platform);
  const given = numberOption('jobs', options.jobs, { least: 1, most: 64 });
  const jobs = given && Math.floor(given);
  const [onResult, start] = [progress(), performance.now()];
  const finish = (subject: string, target: string, scenarios: ScenarioResult[]): AuditReport => ({
    subject: shorten(maskSecrets(subject).replace(/\s+/g, ' '), 120),
    target,
    scenarios,
    durationMs: Math.round(performance.now() - start),
  });

  if (command !== undefined) {
    const { target, results } = await auditFormatter({
      command,
      kind: payloadKindOf(options),
      platform,
      scenarios: scenariosOf(options),
      jobs: jobs ?? availableParallelism(),
      signal,
      onResult,
    });
    return finish(command, target, results);
  }
  const [bot, maxFreeze] = [botOf(program, options, signal), maxFreezeOf(options)];
  process.stderr.write('Starting the bot. Each scenario runs in real time.\n');
  const ended = await auditBot({
    bot,
    platform,
    scenariosOn: (each) => scenariosOf(options, each),
    // Every copy of the bot would want the webhook's port.
    jobs: webhook === undefined ? (jobs ?? BOTS_AT_ONCE) : 1,
    maxFreeze,
    onResult,
  });
  return finish(program.join(' '), PLATFORM_NAMES[ended.platform], ended.results);
}

function checkUsage({ options, file, program }: Invocation<typeof OPTIONS>): void {
  const hasFormatter = options.formatter !== undefined;
  if (
    file !== undefined ||
    hasFormatter === Boolean(program[0]) ||
    options.formatter?.trim() === ''
  ) {
    throw new InputError(
      "Name a bot or a formatter: streamscope audit -- COMMAND…, or streamscope audit --formatter 'COMMAND'",
    );
  }
  const foreign = hasFormatter ? Object.keys({ ...BOT_OPTIONS, ...MAX_FREEZE_OPTION }) : ['as'];
  const misplaced = foreign.find((name) => name in options);
  if (misplaced)
    throw new InputError(`--${misplaced} is only for a ${hasFormatter ? 'bot' : 'formatter'}.`);
}

/** An audit takes minutes, so the page's template is read first. */
async function templateFor({ html }: Options): Promise<string> {
  if (html === undefined) return '';
  return readFile(join(APP_FOLDER, REPLAY_TEMPLATE), 'utf8').catch(() => {
    throw new InputError('--html needs the built app. Run: npm run build');
  });
}

export const command = defineCommand({
  options: OPTIONS,
  async run(invocation) {
    const { options } = invocation;
    const listed = scenariosOf(options);
    if (options.list) {
      if (options.json) printJson({ scenarios: listed });
      else print(columns(listed.map(({ id, why }) => [id, why])).replace(/^ {2}/gm, ''));
      return EXIT.ok;
    }
    checkUsage(invocation);
    await checkWritable(options.html, options.junit);
    const template = await templateFor(options);
    const report = await interruptible((signal) => audit(invocation, signal));
    const { scenarios } = report;

    if (options.json) {
      printJson({ ...report, scenarios: scenarios.map((each) => ({ ...each, trace: undefined })) });
    } else print(describeAudit(report));
    if (options.html !== undefined) await writeText(options.html, fillReplay(template, report));
    if (options.junit !== undefined) await writeText(options.junit, junitOf(report));
    if (scenarios.some(({ result }) => result === 'fail')) return EXIT.failed;
    return scenarios.some(({ result }) => result === 'unjudged') ? EXIT.unjudged : EXIT.ok;
  },
});
