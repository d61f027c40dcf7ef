import { groupBy } from '../core/group.ts';
import type { Problem, Trace, Warning } from '../sim/trace/trace.ts';

// The page that the build makes beside the app. Export fills it with a run, and `audit` with its
// report. It carries the code that reads its data, so that data cannot meet another version.

export const REPLAY_TEMPLATE = 'replay.html';
export const REPLAY_SLOT = '<!--replay-->';
export const REPLAY_DATA_ID = 'replay';

export interface Replay {
  title: string;
  runs: readonly { key: string; label: string; trace: Trace }[];
  playhead: number | 'end';
}

/** One cell of an audit's grid. */
export interface ScenarioResult {
  id: string;
  /** The ids of its row and its column. */
  answer: string;
  condition: string;
  /** Why the scenario matters. */
  why: string;
  result: 'pass' | 'fail' | 'unjudged';
  problems: Problem[];
  warnings: Warning[];
  /** Of any result but `pass`: what went wrong, in one line, and what to do about it. */
  cause?: string;
  remedy?: string;
  /** Of a `pass`: the answer arrived, but the bot never met the fault. This says so, and why. */
  unmet?: string;
  /** The last lines that the command printed, where it could not be judged. */
  output?: string;
  /** A small input on which a formatter fails in the same way, and what it prints for that. */
  reduced?: { input: string; payloads: string[] };
  durationMs: number;
  trace?: Trace;
}

export interface AuditReport {
  /** The command that was audited. */
  subject: string;
  /** The platform, or a formatter's dialect. */
  target: string;
  scenarios: ScenarioResult[];
  durationMs: number;
}

/** How a cell looks, in the terminal and on the page. */
export const MARKS = {
  pass: { sign: '✓', words: 'passed' },
  flawed: { sign: '!', words: 'passed with a warning' },
  unmet: { sign: '○', words: 'not applicable to this bot' },
  fail: { sign: '✗', words: 'failed' },
  unjudged: { sign: '?', words: 'could not be judged' },
} as const;

export type Mark = keyof typeof MARKS;

/** A warning under which the reader did not get the answer as it was written. */
function flawOf({ warnings }: ScenarioResult): Warning | undefined {
  return warnings.find(({ kind }) => kind === 'truncated' || kind === 'raw_markup');
}

/** What there is to say of a scenario besides its mark. It is empty for a plain pass. */
export function remarkOn(scenario: ScenarioResult): string {
  return scenario.cause ?? [flawOf(scenario)?.why, scenario.unmet].filter(Boolean).join(' ');
}

export function markOf(scenario: ScenarioResult): Mark {
  if (scenario.result !== 'pass') return scenario.result;
  if (flawOf(scenario)) return 'flawed';
  return scenario.unmet ? 'unmet' : 'pass';
}

/** How many scenarios have each mark, leaving out the marks that none has. */
export function tallyOf(scenarios: readonly ScenarioResult[]): [Mark, number][] {
  return (Object.keys(MARKS) as Mark[])
    .map((mark): [Mark, number] => [mark, scenarios.filter((each) => markOf(each) === mark).length])
    .filter(([, count]) => count > 0);
}

/** The scenarios of which there is something to say, the worst first. Those with the same words share a group. */
export function findingsOf(
  scenarios: readonly ScenarioResult[],
): [ScenarioResult, ...ScenarioResult[]][] {
  const worstFirst = ['fail', 'unjudged', 'flawed', 'unmet'].flatMap((mark) =>
    scenarios.filter((each) => markOf(each) === mark),
  );
  const groups = groupBy(worstFirst, (scenario) =>
    JSON.stringify([remarkOn(scenario), scenario.remedy, scenario.reduced]),
  );
  return [...groups.values()];
}

/** A row has a place for each column, and most rows leave some of them empty. */
export function gridOf(scenarios: readonly ScenarioResult[]): {
  conditions: string[];
  rows: { answer: string; cells: (ScenarioResult | undefined)[] }[];
} {
  const conditions = [...new Set(scenarios.map(({ condition }) => condition))];
  const rows = [...new Set(scenarios.map(({ answer }) => answer))].map((answer) => ({
    answer,
    cells: conditions.map((condition) =>
      scenarios.find((each) => each.answer === answer && each.condition === condition),
    ),
  }));
  return { conditions, rows };
}

export function fillReplay(template: string, content: Replay | AuditReport): string {
  if (!template.includes(REPLAY_SLOT)) throw new Error(`${REPLAY_TEMPLATE} is not the app's own.`);
  // Without a `<`, no text can end the element or begin a comment in it.
  const json = JSON.stringify(content).replaceAll('<', '\\u003c');
  const data = `<script type="application/json" id="${REPLAY_DATA_ID}">${json}</script>`;
  return template.replace(REPLAY_SLOT, () => data);
}
