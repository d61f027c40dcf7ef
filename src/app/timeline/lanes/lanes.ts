import { cached } from '../../../core/cached.ts';
import type { Trace } from '../../../sim/trace/trace.ts';
import type { Run } from '../../state/results.ts';
import { callMarks, decisionMarks, stateMarks } from './bot-marks.ts';
import { freezeMarks, messageMarks } from './message-marks.ts';
import { backlogLevel, budgetLevels, peakBacklog, type Level } from './levels.ts';
import { replyRows, type Mark } from './mark.ts';
import { modelMarks } from './model-marks.ts';

interface LaneSpec {
  id: 'model' | 'state' | 'decisions' | 'calls' | 'budget' | 'messages' | 'lag';
  title: string;
  hint: string;
  /** What stands in the lane when there is nothing to draw. */
  whenEmpty: string;
  marksOf?(trace: Trace): Mark[];
  levelsOf?(trace: Trace, runs: readonly Run[]): Level[];
}

/** What the reader felt comes first. Its causes follow in order: the model, the bot, the platform. */
export const LANES: readonly LaneSpec[] = [
  {
    id: 'lag',
    title: 'Reader’s lag',
    hint: 'Text written and not yet shown. Below it, each freeze of the chat, with its cause.',
    whenEmpty: 'No lag',
    marksOf: freezeMarks,
    levelsOf: (trace, runs) => [
      backlogLevel(trace, Math.max(...runs.map((run) => peakBacklog(run.trace)))),
    ],
  },
  {
    id: 'model',
    title: 'Model output',
    hint: 'What the model was doing: thinking, writing text, or using a tool.',
    whenEmpty: 'No output',
    marksOf: modelMarks,
  },
  {
    id: 'state',
    title: 'Bot state',
    hint: 'What the bot was doing: waiting for text (thinking), showing it (streaming), or completing the chat (finalizing).',
    whenEmpty: 'This bot does not report its state',
    marksOf: stateMarks,
  },
  {
    id: 'decisions',
    title: 'Decisions',
    hint: 'Where the bot held an edit back, waited, split the reply, or answered a failure.',
    whenEmpty: 'No waits or splits reported',
    marksOf: decisionMarks,
  },
  {
    id: 'calls',
    title: 'API calls',
    hint: 'Each request to the platform, from when it left until its response.',
    whenEmpty: 'No calls',
    marksOf: callMarks,
  },
  {
    id: 'budget',
    title: 'Flood budget',
    hint: 'How much of each flood limit was in use. A solid bar means that one of them is used up.',
    whenEmpty: 'No flood limit in use',
    levelsOf: budgetLevels,
  },
  {
    id: 'messages',
    title: 'Messages',
    hint: 'Each message in the chat, until the next one takes over, and the verdict’s findings.',
    whenEmpty: 'No messages',
    marksOf: messageMarks,
  },
];

/** One run's part of one lane. */
export interface Track {
  key: string;
  lane: LaneSpec;
  run: Run;
  /** In order of `startMs`. */
  marks: readonly Mark[];
  /** The same marks, with replies that overlap on separate rows. */
  rows: readonly (readonly Mark[])[];
  levels: readonly Level[];
}

/** A mark, and where it is. */
export interface Spot {
  track: Track;
  mark: Mark;
}

function splitIntoRows(marks: readonly Mark[], rowOfReply: readonly number[]): Mark[][] {
  const rows: Mark[][] = [];
  for (const mark of marks) {
    const row = rowOfReply[mark.reply ?? 0] ?? 0;
    while (rows.length <= row) rows.push([]);
    rows[row]?.push(mark);
  }
  return rows;
}

/** Kept with the trace, so a pinned run is not derived again when the other one changes. */
const marksByLane = cached((trace: Trace) => {
  const rowOfReply = replyRows(trace);
  return LANES.map((lane) => {
    const marks = lane.marksOf?.(trace).sort((a, b) => a.startMs - b.startMs) ?? [];
    return { lane, marks, rows: splitIntoRows(marks, rowOfReply) };
  });
});

function isSameOutput(a: Track, b: Track): boolean {
  const outline = ({ marks }: Track): string =>
    marks.map(({ startMs, endMs, why }) => `${startMs} ${endMs} ${why}`).join();
  return a.lane.id === 'model' && outline(a) === outline(b);
}

/** Everything that the timeline draws, from top to bottom: lane by lane, and in each, run by run. */
export const tracksOf = cached((runs: readonly Run[]): readonly Track[] => {
  const tracks = runs.flatMap((run) =>
    marksByLane(run.trace).map(({ lane, marks, rows }) => {
      const levels = lane.levelsOf?.(run.trace, runs) ?? [];
      return { key: `${lane.id} ${run.key}`, lane, run, marks, rows, levels };
    }),
  );
  return LANES.flatMap((lane) => {
    const [first, ...others] = tracks.filter((track) => track.lane === lane);
    // Runs of one input share the model's output, which is then drawn once.
    return first ? [first, ...others.filter((other) => !isSameOutput(first, other))] : [];
  });
});

/** Every mark, in order of `startMs`. */
export const spotsOf = cached((tracks: readonly Track[]): readonly Spot[] =>
  tracks
    .flatMap((track) => track.marks.map((mark) => ({ track, mark })))
    .sort((a, b) => a.mark.startMs - b.mark.startMs),
);
