import { InputError } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import type { ScenarioResult } from '../../library/replay-page.ts';
import {
  platformOf,
  targetOf,
  traceOfPayloads,
  type Target,
} from '../../library/their-payloads.ts';
import { PAYLOAD_KINDS, type PayloadKind } from '../../platforms/debugger/detect.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { characterEnd } from '../../sources/timing.ts';
import { cureForStart, INTERRUPTED, type Unjudged } from '../check/diagnose.ts';
import { TOO_LONG } from './advice.ts';
import { ANSWERS, markdownOf } from './answers.ts';
import { runFormatter } from './formatter.ts';
import { reduce } from './reduce.ts';
import { inParallel, judgedResult, oneLine, unjudgedResult } from './result.ts';
import { cross, EVERY_ANSWER, type Scenario } from './scenarios.ts';

const MOST_PREFIXES = 24;
/** How often the formatter is run to reduce one failure. */
const MOST_TRIES = 200;
/** A text that is too long cannot become small, so it only loses its surplus paragraphs. */
const MOST_TRIES_ON_LENGTH = 16;
const MOST_REDUCING_MS = 12_000;
/** Each dialect writes this in a way of its own. */
const PROBE = 'Some **bold** text, and `code` with more (in brackets).';

export const FORMATTER_SCENARIOS = cross({
  whole: { answers: EVERY_ANSWER.filter((id) => id !== 'tool-calls' && id !== 'secret') },
  prefixes: {
    why: 'A streaming bot formats each unfinished prefix, and none of them may be refused.',
    answers: ['plain', 'long-code', 'table', 'symbols'],
  },
});

export interface FormatterAudit {
  command: string;
  kind: PayloadKind | undefined;
  platform: Platform | undefined;
  scenarios: Scenario[];
  jobs: number;
  signal: AbortSignal;
  onResult(result: ScenarioResult, total: number): void;
}

/** What became of one input. `symptom` is undefined for a pass, and equal for two failures of one fault. */
interface Trial {
  input: string;
  payloads: string[];
  trace?: Trace;
  error?: string;
  symptom: string | undefined;
}

function symptomOf({ verdict: { problems }, calls }: Trace): string | undefined {
  const refused = calls.find(({ status }) => status >= 400);
  const error = problems.length > 0 ? refused?.error : undefined;
  if (error === undefined) return problems[0]?.kind;
  return TOO_LONG.test(error) ? TOO_LONG.source : error.replace(/\d+|"[^"]*"|'.'/g, '');
}

/** Markup is most often broken just after a marker, so the cuts are there. */
export function prefixesOf(markdown: string): string[] {
  const marks = Array.from(markdown.matchAll(/[*`[\](<|\\&_]+[^]?/gu), (match) => ({
    kind: match[0].slice(0, -1),
    end: characterEnd(markdown, match.index + match[0].length),
  }));
  const firsts = marks.filter(
    ({ kind }, at) => marks.findIndex((each) => each.kind === kind) === at,
  );
  const stride = Math.ceil(marks.length / MOST_PREFIXES);
  const spread = marks.filter((_, at) => at % stride === 0);
  // The second cut is inside a marker of two or more characters.
  const ends = [
    ...firsts.flatMap(({ kind, end }) => [end, end - kind.length]),
    ...spread.map(({ end }) => end),
  ];
  return [...new Set(ends)].sort((a, b) => a - b).map((end) => markdown.slice(0, end));
}

/** Tries the scenario's inputs until one fails, and then shrinks that input while its symptom stays. */
async function judge(
  audit: FormatterAudit,
  target: Target,
  scenario: Scenario,
): Promise<ScenarioResult> {
  const start = performance.now();
  const isPrefix = scenario.condition === 'prefixes';
  async function attempt(input: string): Promise<Trial> {
    const answer = await runFormatter(audit.command, input, audit.signal);
    if ('error' in answer) {
      return { input, payloads: [], ...answer, symptom: answer.error.split('\n', 1)[0] };
    }
    const ending = { partial: isPrefix, cutoff: ANSWERS[scenario.answer].cutoff };
    const trace = await traceOfPayloads(input, answer.payloads, target, ending);
    return { input, ...answer, trace, symptom: symptomOf(trace) };
  }

  const markdown = markdownOf(ANSWERS[scenario.answer]);
  let trial: Trial | undefined;
  for (const input of isPrefix ? prefixesOf(markdown) : [markdown]) {
    trial = await attempt(input);
    if (trial.symptom !== undefined) break;
  }
  let smallest = trial;
  if (trial?.symptom !== undefined) {
    const { symptom } = trial;
    const deadline = performance.now() + MOST_REDUCING_MS;
    let triesLeft = symptom === TOO_LONG.source ? MOST_TRIES_ON_LENGTH : MOST_TRIES;
    await reduce(
      trial.input,
      async (candidate) => {
        triesLeft--;
        // Blank text fails for a reason of its own.
        const next = candidate.trim() === '' ? undefined : await attempt(candidate);
        if (next?.symptom === symptom) smallest = next;
        return next?.symptom === symptom;
      },
      () => triesLeft > 0 && performance.now() < deadline && !audit.signal.aborted,
    );
  }

  const durationMs = Math.round(performance.now() - start);
  if (!trial || !smallest || audit.signal.aborted) return unjudgedResult(scenario, INTERRUPTED);
  const reduced = {
    input: smallest.input,
    payloads: smallest.payloads.map((each) => maskSecrets(each)),
  };
  if (trial.trace) {
    const result = judgedResult(scenario, trial.trace, durationMs);
    return result.result === 'fail' ? { ...result, reduced } : result;
  }
  const why = trial.error ?? '';
  return {
    ...scenario,
    result: 'fail',
    problems: [{ kind: 'missing', at: 0, why }],
    warnings: [],
    cause: oneLine(why.replace(/\n[^]*\n(?=.*(?:Error|Exception)\b)/, ' ')),
    remedy:
      'Give a payload for every input, and fall back to plain text where the Markdown cannot be read.',
    reduced,
    durationMs,
  };
}

export async function auditFormatter(
  audit: FormatterAudit,
): Promise<{ target: string; results: ScenarioResult[] }> {
  const { command, kind, platform, scenarios, signal } = audit;
  if (kind === 'bot-log')
    throw new InputError(
      '--as must name the dialect that the formatter prints, and a log is not one.',
    );
  if (platform && platform !== (platformOf(kind) ?? platform)) {
    throw new InputError(`--as names a dialect that ${PLATFORM_NAMES[platform]} does not read.`);
  }
  const giveUp = (unjudged: Unjudged): { target: string; results: ScenarioResult[] } => ({
    target: 'a formatter',
    results: scenarios.map((scenario) => unjudgedResult(scenario, unjudged)),
  });
  const cure =
    'It must read Markdown on standard input, print one payload or a JSON array of them, and exit with 0.';
  const probe = await runFormatter(command, PROBE, signal);
  if ('error' in probe)
    return giveUp({ why: probe.error, cure: cureForStart(probe.error) ?? cure });
  if (probe.payloads.length === 0)
    return giveUp({ why: 'The formatter printed no payload.', cure });
  const target = targetOf(probe.payloads[0] ?? '', { kind, platform });
  if (!target) {
    return giveUp({
      why: "The formatter's output does not show which dialect it is in.",
      output: maskSecrets(oneLine(probe.payloads.join(' '))),
      cure: 'Name it with --as html, markdownv2, markdown, rich-markdown or discord.',
    });
  }
  const results = await inParallel(scenarios, audit.jobs, async (scenario) => {
    const result = await judge(audit, target, scenario);
    audit.onResult(result, scenarios.length);
    return result;
  });
  const name =
    target.kind === 'request-json'
      ? `${PLATFORM_NAMES[target.platform]} JSON`
      : PAYLOAD_KINDS[target.kind];
  return { target: name, results };
}
