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
import { INTERRUPTED, type Unjudged } from '../check/diagnose.ts';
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
 * Picks out the write that holds the answer's last letters. If the last write were picked by its
 * time, a late preview or a draft could take the fault, and a bot that never repeats a write would pass.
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

/** The fault never came, and nothing in the bot's design accounts for that. */
const MISSED: Unjudged = {
  why: "The answer arrived, but the fault was not tested: it is aimed at the write that holds the answer's last words, and no single write held them.",
  cure: 'Rely on the other scenarios of this condition, and leave this one out with --skip.',
};

/** Why the bot never met what the scenario is about, as the end of a sentence. */
function whyUnmet(scenario: Scenario, { trace, stage }: BotRun): string | undefined {
  const { presses, unmet = "the bot did not write the answer's last words" } =
    conditionOf(scenario);
  if (missesFault(scenario, trace) || (presses && stage.pressedAt === undefined)) return unmet;
  const hasTools = ANSWERS[scenario.answer].parts.some((part) => typeof part !== 'string');
  const gotTools = trace.replies[0]?.arrivals.some(({ toolRanges }) => toolRanges?.add.length);
  return hasTools && !gotTools
    ? 'the bot got no tool call, because it offers Claude no such tool or reads only the final text'
    : undefined;
}

function missesFault(scenario: Scenario, { calls }: Trace): boolean {
  return conditionOf(scenario).faults !== undefined && calls.every(({ fault }) => !fault);
}

/**
 * A bot cannot be blamed for a fault that its design keeps it from, such as a 429 on an edit that it
 * never makes. That scenario passes, and `unmet` says that it has tested no fault. But every bot has
 * a last write, so a fault that misses it leaves the scenario unjudged.
 */
export function resultOf(
  scenario: Scenario,
  run: BotRun,
  ms: number,
  maxFreeze?: number,
): ScenarioResult {
  const trace = withLeak(run.trace);
  // A key in the chat is a failure, whatever else could not be judged.
  if (run.unjudged && trace === run.trace) {
    const replay = trace.calls.length > 0 ? maskTrace(trace) : undefined;
    return { ...unjudgedResult(scenario, run.unjudged, ms), trace: replay };
  }
  const result = judgedResult(scenario, withMaxFreeze(trace, maxFreeze), ms);
  const reason = result.result === 'pass' && whyUnmet(scenario, run);
  if (!reason) return result;
  const isTruncated = result.warnings.some(({ kind }) => kind === 'truncated');
  if (missesFault(scenario, trace) && !conditionOf(scenario).unmet && !isTruncated) {
    return { ...unjudgedResult(scenario, MISSED, ms), trace: result.trace };
  }
  return { ...result, unmet: `This was not tested: ${reason}.` };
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
    return { ...played, result: resultOf(scenario, played, ms, audit.maxFreeze) };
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
