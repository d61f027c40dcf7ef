import { rm } from 'node:fs/promises';
import { availableParallelism, loadavg } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/text.ts';
import { formatDuration } from '../../core/units.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import type { Problem, Trace } from '../../sim/trace/trace.ts';
import type { OptionValues } from '../command.ts';
import { numberOption } from '../options.ts';
import { lastLinesOf } from '../processes.ts';
import { startServer } from '../server/server.ts';
import { startBot, type BotProcess } from './bot-process.ts';
import { writeClaudeStandIn } from './claude/replay.ts';
import { diagnose, INTERRUPTED, type Unjudged } from './diagnose.ts';
import { REPLAY_PATH, Stage, type Scene, type User } from './stage.ts';

const SECONDS = { least: 0.1, most: 86_400 };
const SETTLE_SECONDS = 3;
const START_SECONDS = 10;
/** For starting up, and for catching up once the answer is complete. */
const SPARE_SECONDS = 90;
const LOOK_EVERY_MS = 50;
/** A chat with a problem gets this many times the quiet, since the bot may be backing off. */
const PATIENCE_WITH_PROBLEMS = 4;

/** The options of every command that runs a bot. */
export const BOT_OPTIONS = {
  prompt: {
    type: 'string',
    value: 'TEXT',
    help: 'The message that the simulated user sends to the bot',
  },
  'chat-id': {
    type: 'string',
    value: 'N',
    help: "The chat's id, for a bot that has an allow-list",
  },
  'user-id': {
    type: 'string',
    value: 'N',
    help: "The sender's id, for a bot that has an allow-list",
  },
  command: { type: 'string', value: 'NAME', help: 'Send that message as this slash command' },
  webhook: {
    type: 'string',
    value: 'URL',
    help: "Deliver Telegram's updates to the bot's webhook, which must be on this machine",
  },
  'start-timeout': {
    type: 'string',
    value: 'SECONDS',
    help: `How long the bot has to connect, and then to react (default: ${START_SECONDS}, or more on a busy machine)`,
  },
  settle: {
    type: 'string',
    value: 'SECONDS',
    help: `A reply counts as over after this much silence (default: ${SETTLE_SECONDS})`,
  },
  timeout: {
    type: 'string',
    value: 'SECONDS',
    help: `The time limit for a reply (default: ${SPARE_SECONDS}, plus the length of the answer and of any injected waits)`,
  },
} as const;

/** A bot, and how long it is waited for. */
export interface Bot {
  program: readonly string[];
  user: User;
  prompt: string | undefined;
  startMs: number | undefined;
  /** The time that it has to connect is multiplied by this. */
  startPatience?: number;
  /** The silence after which a reply counts as settled. */
  settleMs: number;
  timeoutMs: number | undefined;
  /** Its output goes to standard error. */
  echoes?: boolean;
  /** When this fires, the run ends at once and is not judged. */
  signal: AbortSignal;
}

export function botOf(
  program: readonly string[],
  options: OptionValues<typeof BOT_OPTIONS>,
  signal: AbortSignal,
): Bot {
  const ms = (name: 'settle' | 'timeout' | 'start-timeout'): number | undefined => {
    const seconds = numberOption(name, options[name], SECONDS);
    return seconds && seconds * 1000;
  };
  const [chatId, userId] = (['chat-id', 'user-id'] as const).map((name) => {
    const id = options[name];
    if (id === undefined || /^-?[1-9]\d{0,19}$/.test(id)) return id;
    throw new InputError(`--${name} must be a whole number other than 0, not ${shorten(id)}.`);
  });
  return {
    program,
    user: {
      chatId,
      userId,
      command: options.command?.replace(/^\//, ''),
      webhook: options.webhook,
    },
    prompt: options.prompt,
    startMs: ms('start-timeout'),
    settleMs: ms('settle') ?? SETTLE_SECONDS * 1000,
    timeoutMs: ms('timeout'),
    signal,
  };
}

export interface BotRun {
  trace: Trace;
  unjudged: Unjudged | undefined;
  stage: Stage;
}

/** A program starts slowly where others keep the processors busy. */
function usualStartMs(): number {
  const [load = 0] = loadavg();
  return START_SECONDS * 1000 * Math.max(1, load / availableParallelism());
}

function usualTimeoutMs({ scene, playMs }: Stage): number {
  const { faults } = resolveSettings(scene.settings).simulation;
  return playMs + 1000 * faults.reduce((sum, { seconds = 0 }) => sum + seconds, SPARE_SECONDS);
}

/**
 * Waits until the reply has settled, the bot has ended or the time is up. Gives a sentence on an
 * ending that is itself a fault.
 */
async function settle(stage: Stage, child: BotProcess, bot: Bot): Promise<string | undefined> {
  const { settleMs, timeoutMs = usualTimeoutMs(stage) + (bot.startMs ?? 0), signal } = bot;
  let deadline = performance.now() + timeoutMs;
  let idleSince = performance.now();
  let elsewhereSince = Infinity;
  /** The chat is judged once for each silence. */
  let isSound: boolean | undefined;

  while (performance.now() < deadline && !signal.aborted) {
    await setTimeout(LOOK_EVERY_MS);
    const wasPrompted = stage.isPrompted;
    stage.act();
    if (stage.isPrompted !== wasPrompted) {
      // The time that the bot took to start is no part of its reply.
      idleSince = performance.now();
      deadline = idleSince + timeoutMs;
    }
    const { quietMs, isCalling, hasAsked } = stage;
    if (child.ending && !isCalling) {
      // A command that ended well is no cause of what the verdict found.
      if (child.hasSucceeded || stage.trace().verdict.ok) return undefined;
      const said = lastLinesOf(child.output)
        ?.split('\n')
        .findLast((line) => /error|exception/i.test(line));
      return `The command ${child.ending}${said ? `, and printed “${said.trim()}”` : ''}.`;
    }
    // A bot for several platforms connects to them all within a short time.
    elsewhereSince = stage.listensElsewhere
      ? Math.min(elsewhereSince, performance.now())
      : Infinity;
    if (performance.now() - elsewhereSince >= settleMs) return undefined;
    const startMs = bot.startMs ?? usualStartMs();
    if (quietMs === undefined) {
      const patience = stage.isPrompted ? 1 : (bot.startPatience ?? 1);
      if (performance.now() - idleSince >= startMs * patience) return undefined;
      continue;
    }
    isSound = quietMs >= settleMs ? (isSound ?? stage.trace().verdict.ok) : undefined;
    if (isSound && (hasAsked || stage.trace().replies[0]?.answer)) return undefined;
    const patienceMs = Math.max(settleMs * PATIENCE_WITH_PROBLEMS, hasAsked ? 0 : startMs);
    if (quietMs >= patienceMs) return undefined;
  }
  return `The reply had not settled at the time limit of ${formatDuration(timeoutMs)} (--timeout).`;
}

/** Adds a cause that only the run knows, such as a crash, to the verdict's problems, so that it reaches the report, the JSON and the app. */
function withCause(trace: Trace, why: string): Trace {
  if (why === '') return trace;
  const { problems } = trace.verdict;
  const [worst, ...others] = problems;
  const explained: Problem[] =
    worst?.kind === 'missing'
      ? [{ ...worst, why: `${why} ${worst.why}` }, ...others]
      : [...problems, { kind: 'leftover', at: trace.durationMs, why }];
  return { ...trace, verdict: { ...trace.verdict, ok: false, problems: explained } };
}

function conclude(stage: Stage, child: BotProcess, bot: Bot, cause: string | undefined): BotRun {
  const trace = stage.trace();
  const unjudged = bot.signal.aborted ? INTERRUPTED : diagnose(stage, child, trace);
  if (unjudged) {
    // The words that a bot was never given are not missing.
    const why = `${unjudged.why} ${unjudged.cure}`;
    const problems: Problem[] = [{ kind: 'unjudged', at: trace.durationMs, why }];
    return { trace: { ...trace, verdict: { ok: false, problems, warnings: [] } }, unjudged, stage };
  }
  const { unsimulated } = stage.mocks;
  const isLost = trace.verdict.problems[0]?.kind === 'missing';
  const clues = [
    cause,
    isLost && stage.inbox.problem,
    isLost &&
      unsimulated.size > 0 &&
      `The bot asked for what is not simulated: ${[...unsimulated].join(', ')}.`,
  ];
  return { trace: withCause(trace, clues.filter(Boolean).join(' ')), unjudged, stage };
}

function replayOptionsOf({ speed, settings, readAs, presses }: Scene): string[] {
  const pace = resolveSettings(settings).simulation.chars_per_second;
  return [
    `--speed=${speed}`,
    `--set=simulation.chars_per_second=${pace}`,
    ...(readAs === undefined ? [] : [`--as=${readAs}`]),
    ...(presses === 'allow' ? ['--ask-permission'] : []),
  ];
}

/** Starts the mocks, the stand-ins for Claude and the bot, judges one reply, and ends them all. */
export async function runBot(bot: Bot, scene: Omit<Scene, 'user' | 'prompt'>): Promise<BotRun> {
  const stage = new Stage({ ...scene, user: bot.user, prompt: bot.prompt });
  const server = await startServer(stage.services, 0);
  const { PATH, no_proxy, NO_PROXY = no_proxy } = process.env;
  const direct = [NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  let bin: string | undefined;
  let child: BotProcess | undefined;
  try {
    bin = await writeClaudeStandIn(
      scene.text,
      replayOptionsOf(stage.scene),
      server.url + REPLAY_PATH,
    );
    const env = {
      PYTHONUNBUFFERED: '1',
      ...process.env,
      ...stage.environment(server.url),
      ...scene.variables,
      PATH: [bin, PATH].filter(Boolean).join(delimiter),
      CLAUDE_CODE_PATH: join(bin, 'claude'),
      NO_PROXY: direct,
      no_proxy: direct,
    };
    child = await startBot(bot.program, env, bot.echoes === true);
    return conclude(stage, child, bot, await settle(stage, child, bot));
  } finally {
    await child?.end();
    await server.close();
    if (bin !== undefined) await rm(bin, { recursive: true });
  }
}
