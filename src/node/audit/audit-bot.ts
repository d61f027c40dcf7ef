import type { Platform } from '../../core/platform.ts';
import type { Recording } from '../../core/recording/recording.ts';
import type { ScenarioResult } from '../../library/replay-page.ts';
import { PLATFORM_ROWS, PLATFORMS } from '../../platforms/index.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import type { Problem, Trace } from '../../sim/trace/trace.ts';
import type { MockCall } from '../../sim/world/mock.ts';
import { serializeRecording } from '../../sources/saved.ts';
import { arrivalsOf } from '../check/claude/script.ts';
import { INTERRUPTED } from '../check/diagnose.ts';
import { runBot, type Bot, type BotRun } from '../check/run-bot.ts';
import { warn } from '../output/print.ts';
import { lettersOf } from './advice.ts';
import { ANSWERS, markdownOf, scriptFor, SECRET, SECRET_VARIABLE } from './answers.ts';
import { inParallel, judgedResult, unjudgedResult } from './result.ts';
import { CONDITIONS, type Condition, type Scenario } from './scenarios.ts';

/** Where other copies of the bot have started, a slow start is no sign of a wrong address. */
const LATER_PATIENCE = 4;
/** A part of the secret that is this long is as good as a leak. */
const TELLING_LENGTH = 16;
const LAST_LETTERS = 12;

export interface BotAudit {
  bot: Bot;
  /** Without it, the first run shows which platform the bot is for. */
  platform: Platform | undefined;
  scenariosOn(platform: Platform): Scenario[];
  jobs: number;
  /** Seconds. */
  maxFreeze: number | undefined;
  onResult(result: ScenarioResult, total: number): void;
}

function recordingOf({ id, answer }: Scenario, seconds: number | undefined): Recording {
  const origin = { format: 'audit', label: `the scenario ${id}`, timing: 'paced' } as const;
  return {
    origin: { ...origin, notes: [], shortenedGaps: [] },
    replies: [
      { prompt: '', startAt: 0, arrivals: arrivalsOf(scriptFor(ANSWERS[answer], seconds)) },
    ],
  };
}

function conditionOf({ condition }: Scenario): Condition {
  return CONDITIONS[condition] ?? { answers: [] };
}

/**
 * Knows the last write by the answer's last letters. By its time alone, a late preview or a draft
 * could take the fault, and a bot that never repeats a write would pass.
 */
export function lastWriteOf(markdown: string): (call: MockCall) => boolean {
  const ending = lettersOf(markdown).slice(-LAST_LETTERS);
  return ({ kind, payload, rest }) =>
    (kind === 'send' || kind === 'edit') &&
    [payload, JSON.stringify(rest.body)].some((text) => lettersOf(text).includes(ending));
}

function play(bot: Bot, named: Platform | undefined, scenario: Scenario): Promise<BotRun> {
  const platform = named ?? PLATFORMS[0];
  const { faults = [], limits, isGroup, seconds, presses, dropAfterMs } = conditionOf(scenario);
  const recording = recordingOf(scenario, seconds);
  const { chats } = PLATFORM_ROWS[platform];
  const chat = (isGroup && chats.at(-1)) || chats[0];
  return runBot(bot, {
    text: serializeRecording(recording),
    recording,
    platform,
    isPlatformNamed: named !== undefined,
    settings: { [platform]: chat.settings, simulation: { faults, ...(limits && { limits }) } },
    speed: 1,
    playsTools: true,
    presses,
    dropAfterMs,
    isFinal: lastWriteOf(markdownOf(ANSWERS[scenario.answer])),
    // A bot that runs the scenario's tool by itself finds the same secret.
    variables: { [SECRET_VARIABLE]: SECRET },
  });
}

function withLeak(trace: Trace): Trace {
  const telling = SECRET.slice(-2 * TELLING_LENGTH, -TELLING_LENGTH);
  const shown = trace.changes.find(
    (change) => 'content' in change && change.content.text.includes(telling),
  );
  if (!shown) return trace;
  const why = "The chat showed a key that was in a tool's output.";
  const leak: Problem = { kind: 'leak', at: shown.at, reply: 0, call: shown.call, why };
  const problems = [...trace.verdict.problems, leak];
  return { ...trace, verdict: { ...trace.verdict, ok: false, problems } };
}

/** A pass says nothing of a fault that the bot never met. */
function whyUnmet(scenario: Scenario, { trace, stage }: BotRun): string | undefined {
  const { faults, presses, unmet } = conditionOf(scenario);
  if (faults && trace.calls.every(({ fault }) => !fault)) return unmet;
  if (presses && stage.pressedAt === undefined) return unmet;
  const hasTools = ANSWERS[scenario.answer].parts.some((part) => typeof part !== 'string');
  const gotTools = trace.replies[0]?.arrivals.some(({ toolRanges }) => toolRanges);
  return hasTools && !gotTools
    ? 'The bot got no tool call, because it offers Claude no such tool or reads only the final text.'
    : undefined;
}

function resultOf(audit: BotAudit, scenario: Scenario, run: BotRun, ms: number): ScenarioResult {
  if (run.unjudged) {
    const trace = run.trace.calls.length > 0 ? maskTrace(run.trace) : undefined;
    return { ...unjudgedResult(scenario, run.unjudged, ms), trace };
  }
  const result = judgedResult(scenario, withMaxFreeze(withLeak(run.trace), audit.maxFreeze), ms);
  return result.result === 'pass' ? { ...result, unmet: whyUnmet(scenario, run) } : result;
}

/**
 * Each scenario gets a new copy of the bot and its own mocks. The first runs alone, so that a wrong
 * set-up is told once and soon.
 */
export async function auditBot(
  audit: BotAudit,
): Promise<{ platform: Platform; results: ScenarioResult[] }> {
  const platform = audit.platform ?? PLATFORMS[0];
  const scenarios = audit.scenariosOn(platform);
  async function run(scenario: Scenario, bot: Bot): Promise<BotRun & { result: ScenarioResult }> {
    const start = performance.now();
    const played = await play(bot, audit.platform, scenario);
    const ms = Math.round(performance.now() - start);
    return { ...played, result: resultOf(audit, scenario, played, ms) };
  }
  const told = (result: ScenarioResult): ScenarioResult => {
    audit.onResult(result, scenarios.length);
    return result;
  };

  const [first, ...others] = scenarios;
  if (!first) return { platform, results: [] };
  const probe = await run(first, audit.bot);
  const [reached] = probe.stage.mocks.reached;
  if (probe.unjudged && !audit.platform && reached && !probe.stage.mocks.reached.has(platform)) {
    return auditBot({ ...audit, platform: reached });
  }
  const { unjudged } = probe;
  if (unjudged && (!probe.stage.hasAsked || !probe.stage.hasCalled)) {
    const rest = others.map((scenario) => unjudgedResult(scenario, unjudged));
    return { platform, results: [probe.result, ...rest] };
  }
  told(probe.result);

  const bot = { ...audit.bot, startPatience: LATER_PATIENCE };
  const results = new Map([[first, probe.result]]);
  // A bot that holds a port or a lock file cannot start beside a copy of itself. Once one has not
  // started, the rest wait, and then run one at a time.
  let isCrowded = false;
  await inParallel(others, audit.jobs, async (scenario) => {
    if (isCrowded || bot.signal.aborted) return;
    const { result, stage } = await run(scenario, bot);
    const hasStarted = stage.isPrompted || stage.hasAsked;
    if (audit.jobs > 1 && (!hasStarted || stage.inbox.problem)) isCrowded = true;
    else results.set(scenario, told(result));
  });
  if (isCrowded && !bot.signal.aborted) {
    warn('A copy of the bot did not start beside the others, so the rest run one at a time.');
  }
  for (const scenario of others.filter((each) => !results.has(each))) {
    if (!bot.signal.aborted) results.set(scenario, told((await run(scenario, bot)).result));
  }
  return {
    platform,
    results: scenarios.map((each) => results.get(each) ?? unjudgedResult(each, INTERRUPTED)),
  };
}
