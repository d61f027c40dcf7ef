import { shorten } from '../../core/text.ts';
import type { ScenarioResult } from '../../library/replay-page.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { Unjudged } from '../check/diagnose.ts';
import { adviceOn } from './advice.ts';
import type { Scenario } from './scenarios.ts';

const LONGEST_CAUSE = 300;

export function oneLine(text: string): string {
  return shorten(text.replace(/\s+/g, ' '), LONGEST_CAUSE);
}

/** All that it holds is masked, since reports are passed around. */
export function judgedResult(scenario: Scenario, run: Trace, durationMs: number): ScenarioResult {
  const trace = maskTrace(run);
  const { problems, warnings } = trace.verdict;
  const judged = { ...scenario, problems, warnings, durationMs, trace };
  const worst = problems.find(({ kind }) => kind === 'leak') ?? problems[0];
  if (!worst) return { ...judged, result: 'pass' };
  const { cause, remedy } = adviceOn(worst, trace);
  return { ...judged, result: 'fail', cause: oneLine(cause), remedy };
}

export function unjudgedResult(
  scenario: Scenario,
  { why, cure, output }: Unjudged,
  durationMs = 0,
): ScenarioResult {
  const nothing = { problems: [], warnings: [] };
  return {
    ...scenario,
    result: 'unjudged',
    ...nothing,
    cause: why,
    remedy: cure,
    output,
    durationMs,
  };
}

/** Runs `jobs` of them at a time, and gives the results in the order of the items. */
export async function inParallel<Item, Result>(
  items: readonly Item[],
  jobs: number,
  run: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await run(item);
  };
  // Every job ends its own processes before an error is passed on.
  const ends = await Promise.allSettled(Array.from({ length: jobs }, work));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  return results;
}
