import { formatDuration } from '../../../core/units.ts';
import type { Trace } from '../../../sim/trace/trace.ts';
import type { Subject } from '../../state/selection.ts';

/**
 * Every way that a mark can be drawn, from the bottom layer to the top, with the words for several
 * of them. The drawing itself is in `looks.module.css`.
 */
export const LOOKS = {
  quiet: 'pauses',
  gap: 'shortened gaps',
  thinking: 'spells of thinking',
  text: 'stretches of text',
  tool: 'tool calls',
  waiting: 'states',
  streaming: 'states',
  finalizing: 'states',
  message: 'messages',
  deleted: 'deleted messages',
  silence: 'freezes',
  neglect: 'freezes',
  throttle: 'waits for the throttle',
  flood: 'flood waits',
  retry: 'waits for the network',
  typing: 'typing actions',
  call: 'calls',
  send: 'sends',
  stall: 'stalls',
  note: 'decisions',
  split: 'splits',
  warning: 'warnings',
  failed: 'failed calls',
  refused: '429s',
  problem: 'problems',
} as const;

export type Look = keyof typeof LOOKS;

const LAYERS = Object.keys(LOOKS);

export function layerOf(look: Look): number {
  return LAYERS.indexOf(look);
}

/** The looks that a reader hunts for: the minimap shows them, and `[` and `]` jump to them. */
export const LANDMARKS: ReadonlySet<Look> = new Set([
  'stall',
  'split',
  'warning',
  'failed',
  'refused',
  'problem',
]);

/** Something that happened, at an instant or over a stretch of time. */
export interface Mark {
  look: Look;
  startMs: number;
  endMs: number;
  /** Where choosing it puts the playhead, if not at its start. */
  showsAtMs?: number;
  /** Such as `Edit`, or `429`. */
  title: string;
  /** Written on the mark where there is room. */
  label?: string;
  /** A few short facts. */
  detail?: string;
  why: string;
  reply?: number;
  /** What it stands for in its trace. */
  target?: Subject;
  /** Set where another mark stands for the same target, and this one shows only a part of it. */
  isPart?: boolean;
}

export function playheadFor(mark: Mark): number {
  return mark.showsAtMs ?? mark.startMs;
}

/** `429 at 8.2 s`. */
export function nameOf({ title, startMs }: Mark): string {
  return `${title} at ${formatDuration(startMs)}`;
}

/** The same for a target and for a selection of it. */
export function keyOf(target: Subject): string {
  if (target.kind === 'message') return `message ${target.id}`;
  if (target.kind === 'cut') return `cut ${target.reply} ${target.index}`;
  return `${target.kind} ${target.index}`;
}

export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

/** Past this many replies at once, rows are shared: more would push the other lanes out of sight. */
const MAX_ROWS = 4;

/** When the last thing happened in each reply. */
export function replyEndsMs({ replies, calls, openUntil }: Trace): number[] {
  const endsMs = replies.map(
    ({ startAt, doneAt, arrivals }) => doneAt ?? openUntil ?? arrivals.at(-1)?.at ?? startAt,
  );
  for (const { reply, doneAt } of calls) endsMs[reply] = Math.max(endsMs[reply] ?? 0, doneAt);
  return endsMs;
}

/** A row for each reply: the first that is free when it starts, so only overlaps add rows. */
export function replyRows(trace: Trace): number[] {
  const endsMs = replyEndsMs(trace);
  const busyUntilMs: number[] = [];
  return trace.replies.map(({ startAt }, reply) => {
    const free = busyUntilMs.findIndex((untilMs) => untilMs <= startAt);
    const row = free < 0 ? busyUntilMs.length : free;
    busyUntilMs[row] = endsMs[reply] ?? startAt;
    return row % MAX_ROWS;
  });
}
