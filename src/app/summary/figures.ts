import { formatDuration } from '../../core/units.ts';
import type { Metrics } from '../../sim/trace/trace.ts';

export interface Figure {
  name: string;
  explanation: string;
  /** Null where no text was ever shown, or a reply never finished. */
  of: (metrics: Metrics) => number | null;
  format: (value: number) => string;
  /** Stands for the figure where a reply never finished. */
  ifUnfinished?: string;
  /** Anything above 0 deserves a look. */
  alarms?: boolean;
}

const WAITS: Figure[] = [
  {
    name: 'First text',
    explanation:
      'From the start until the answer began to show. Placeholders and thinking do not count.',
    of: ({ firstTextMs }) => firstTextMs,
    format: formatDuration,
  },
  {
    name: 'Lag p50',
    explanation: 'The median time that a character took from the model to the chat.',
    of: ({ lagMedianMs }) => lagMedianMs,
    format: formatDuration,
  },
  {
    name: 'Lag p95',
    explanation: '95% of the characters showed within this time of their arrival.',
    of: ({ lagP95Ms }) => lagP95Ms,
    format: formatDuration,
  },
  {
    name: 'Freeze',
    explanation: "The longest time in which a reply's text did not change.",
    // A log without times has no freeze that could be measured.
    of: ({ longestFreezeMs, unfinished }) => (unfinished ? null : longestFreezeMs || null),
    ifUnfinished: 'never ends',
    format: formatDuration,
  },
];

const COSTS: Figure[] = [
  {
    name: 'Finish',
    explanation: 'From the last token until the chat was complete.',
    of: ({ finishMs }) => finishMs,
    ifUnfinished: 'never',
    format: formatDuration,
  },
  {
    name: 'Calls',
    explanation: 'Sends, edits, deletes, drafts and typing, refused ones included.',
    of: ({ calls }) => Object.values(calls).reduce((sum, count) => sum + count, 0),
    format: String,
  },
  {
    name: 'Stalls',
    explanation: 'Calls that the platform slowed down in place of a 429.',
    of: ({ stalls }) => stalls,
    format: String,
    alarms: true,
  },
  {
    name: '429s',
    explanation: 'Calls refused with a time to wait.',
    of: ({ floods }) => floods,
    format: String,
    alarms: true,
  },
];

/** Each group stays on one line. */
export const FIGURE_GROUPS = [WAITS, COSTS];
