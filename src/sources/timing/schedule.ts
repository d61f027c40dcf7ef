import type { RecordingOrigin } from '../../core/recording/recording.ts';
import type { Step } from './take.ts';

/** A guess at how long a tool call, or its result, takes to come. */
const TOOL_MS = 400;
/** No model writes this slowly, so a longer stretch is taken for a wait and then the text. */
const SLOWEST_CHARS_PER_SECOND = 40;

export interface Schedule {
  /** For each step, ms since the reply's start. */
  times: number[];
  /** The reply's start by the input's clock, if it has one. */
  startTime: number | undefined;
  timing: RecordingOrigin['timing'];
}

/** How long each step would take at the given pace. */
function pacedCosts(steps: readonly Step[], charsPerSecond: number): number[] {
  const lengths = { thinking: 0, content: 0 };
  let thinkingMs = 0;
  return steps.map(({ change }) => {
    if (!change) return 0;
    let written = 0;
    for (const field of ['thinking', 'content'] as const) {
      const splice = change[field];
      const length = splice ? splice.keep + splice.add.length : lengths[field];
      written += Math.max(0, length - lengths[field]);
      lengths[field] = length;
    }
    const thought = (change.thinkingMs ?? thinkingMs) - thinkingMs;
    thinkingMs += thought;
    if (change.phase === 'thinking' && thought > 0) return thought;
    return change.toolRanges ? TOOL_MS : (written * 1000) / charsPerSecond;
  });
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Times for steps that lie after `from`, the last of them at `to`. */
function spread(costs: number[], from: number, to: number, charsPerSecond: number): number[] {
  const total = sum(costs);
  const stretch = (to - from) / total;
  const scale =
    charsPerSecond / stretch < SLOWEST_CHARS_PER_SECOND ? Math.min(1, stretch) : stretch;
  let done = 0;
  return costs.map((cost, index) => {
    done += cost;
    if (index === costs.length - 1) return to;
    return done === 0 ? from : Math.min(to, Math.max(from, to - (total - done) * scale));
  });
}

/** Keeps the times that are known, spreads steps between them, and paces those outside them. */
export function schedule(steps: readonly Step[], charsPerSecond: number): Schedule {
  const costs = pacedCosts(steps, charsPerSecond);
  const first = steps.findIndex(({ time }) => time !== undefined);
  const firstTime = steps[first]?.time;
  const startTime =
    firstTime === undefined ? undefined : firstTime - sum(costs.slice(0, first + 1));
  const known = steps.map(({ time, elapsed }) => {
    if (startTime === undefined) return elapsed;
    return time === undefined ? undefined : time - startTime;
  });

  const times: number[] = [];
  known.forEach((time, index) => {
    if (time === undefined) return;
    const from = times.at(-1) ?? 0;
    const between = costs.slice(times.length, index + 1);
    for (const at of spread(between, from, Math.max(from, time), charsPerSecond)) times.push(at);
  });
  const spreadsText = sum(costs.slice(first + 1, times.length)) > 0;
  for (const cost of costs.slice(times.length)) times.push((times.at(-1) ?? 0) + cost);

  const allKnown = costs.every((cost, index) => cost === 0 || known[index] !== undefined);
  if (allKnown && startTime !== undefined) return { times, startTime, timing: 'recorded' };
  return { times, startTime, timing: spreadsText ? 'spread' : 'paced' };
}
