import { countOf, formatDuration } from '../../core/units.ts';
import { isAccepted, type Trace } from '../../sim/trace/trace.ts';

export interface Figure {
  name: string;
  explanation: string;
  /** Null where no text was ever shown, a reply never finished, or a log cannot tell. */
  of: (trace: Trace) => number | null;
  /** The true figure may be higher. */
  isLowerBound?: (trace: Trace) => boolean;
  format: (value: number) => string;
  /** Stands for the figure where a reply never finished. */
  ifUnfinished?: string;
  /** Anything above 0 deserves a look. */
  alarms?: boolean;
}

/** A log of errors lacks the calls that succeeded. */
function showsOnlyFailures({ explanation, calls }: Trace): boolean {
  return !!explanation && !calls.some((call) => isAccepted(call) && call.kind !== 'typing');
}

/** Such as `2 messages · 9 edits`. A log need not show the messages, so there the calls count. */
export function describeCounts(trace: Trace): string {
  const { explanation, messages, calls, metrics } = trace;
  const { send, edit } = metrics.calls;
  if (!explanation) return `${countOf(messages.length, 'message')} · ${countOf(edit, 'edit')}`;
  if (!calls.some(isAccepted)) return countOf(calls.length, 'failed call');
  // A log may begin after the send, so a count of 0 would mislead.
  const counts = [send && countOf(send, 'send'), edit && countOf(edit, 'edit')].filter(Boolean);
  return counts.join(' · ') || countOf(calls.length, 'call');
}

const WAITS: Figure[] = [
  {
    name: 'First text',
    explanation:
      'From the start until the answer began to show. Placeholders and thinking do not count.',
    of: ({ metrics }) => metrics.firstTextMs,
    format: formatDuration,
  },
  {
    name: 'Lag p50',
    explanation: 'The median time that a character took from the model to the chat.',
    of: ({ metrics }) => metrics.lagMedianMs,
    format: formatDuration,
  },
  {
    name: 'Lag p95',
    explanation: '95% of the characters showed within this time of their arrival.',
    of: ({ metrics }) => metrics.lagP95Ms,
    format: formatDuration,
  },
  {
    name: 'Freeze',
    explanation: "The longest time in which a reply's text did not change.",
    // A log without times has no freeze that could be measured.
    of: ({ metrics }) => (metrics.unfinished ? null : metrics.longestFreezeMs || null),
    isLowerBound: ({ explanation }) => explanation?.longestGapMs === null,
    ifUnfinished: 'no end',
    format: formatDuration,
  },
];

const COSTS: Figure[] = [
  {
    name: 'Finish',
    explanation: 'From the last token until the chat was complete.',
    of: ({ metrics }) => metrics.finishMs,
    ifUnfinished: 'never',
    format: formatDuration,
  },
  {
    name: 'Calls',
    explanation: 'Sends, edits, deletes, drafts and typing, refused ones included.',
    of: (trace) =>
      showsOnlyFailures(trace)
        ? null
        : Object.values(trace.metrics.calls).reduce((sum, count) => sum + count, 0),
    format: String,
  },
  {
    name: 'Stalls',
    explanation: 'Calls that the platform delayed, rather than refuse them with a 429.',
    of: ({ metrics }) => metrics.stalls,
    format: String,
    alarms: true,
  },
  {
    name: '429s',
    explanation:
      'Calls that the platform refused with HTTP 429, Too Many Requests, and a time to wait.',
    of: ({ metrics }) => metrics.floods,
    format: String,
    alarms: true,
  },
];

/** Each group stays on one line. */
export const FIGURE_GROUPS = [WAITS, COSTS];

export function describeFigure(figure: Figure, trace: Trace): string {
  const value = figure.of(trace);
  if (value === null) return trace.explanation ? 'unknown' : '–';
  return (figure.isLowerBound?.(trace) ? '≥ ' : '') + figure.format(value);
}
