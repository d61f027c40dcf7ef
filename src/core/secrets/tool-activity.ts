/** What a chat is shown of tool calls and their results. */

import { partitionPoint, type Range } from '../range.ts';
import { commonPrefixLength } from '../recording/snapshot.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import type { ToolRange } from '../stream/delta.ts';
import { overwrite, SecretTracker } from './find.ts';

export type ToolLevel = PlatformSettings['tool_output'];

interface Content {
  content: string;
  toolRanges?: readonly ToolRange[];
  /** More text will come. */
  partial: boolean;
}

const MARKS = ['⎿', '●', '⏺'];
const ROW_START = String.raw`^[ \t>\ufeff]*(?:(?:[-*+]|\d{1,9}[.)]) +)?`;
const ROWS = new RegExp(
  [
    // A fence is matched only so that nothing inside it is.
    String.raw`^[ \t>]*(?<fence>\x60{3,}(?![^\n]*\x60)|~{3,}(?!~))[^]*?(?:\n[ \t>]*\k<fence>|(?![^]))`,
    String.raw`(?<result>${ROW_START}⎿.*(?:(?:\r?\n[ \t]*)?\r?\n>?[ \t\u00a0].*)*)`,
    String.raw`(?<call>${ROW_START}[●⏺] (?:\*\*[^*\n]+\*\* \x60|[\w:.-]+\().*)`,
  ].join('|'),
  'gm',
);

/** The marked calls and results, and those told only by their `●` and `⎿`, in order. */
function allToolActivity(content: string, marked: readonly ToolRange[]): ToolRange[] {
  const text = overwrite(content, marked, (length) => '.'.repeat(length));
  const unmarked = [...text.matchAll(ROWS)].flatMap(
    ({ 0: rows, index, groups = {} }): ToolRange[] => {
      if (groups.fence) return [];
      const kind = groups.result ? 'result' : 'call';
      return [{ kind, start: index + rows.search(/[⎿●⏺]/), end: index + rows.length }];
    },
  );
  return [...marked, ...unmarked].sort((a, b) => a.start - b.start);
}

/** Finds the marks of tool activity in a reply's snapshots, and searches no text twice. */
export class MarkFinder {
  /** The last snapshot, if it had no mark from `start` on. */
  private unmarked = '';
  private start = 0;
  private readonly prefixLength: typeof commonPrefixLength;

  constructor(prefixLength = commonPrefixLength) {
    this.prefixLength = prefixLength;
  }

  hasMark(content: string, start: number): boolean {
    const known = start >= this.start ? this.prefixLength(this.unmarked, content) : 0;
    const hasMark = MARKS.some((mark) => content.includes(mark, Math.max(start, known)));
    this.unmarked = hasMark ? '' : content;
    this.start = start;
    return hasMark;
  }
}

/**
 * The content, at the same length, with the secrets in its tool calls and results masked. The
 * model's own words are left as they are. Give the same `tracker` and `marks` for each snapshot of a reply.
 */
export function maskToolActivity(
  { content, toolRanges = [], partial }: Content,
  tracker = new SecretTracker(),
  marks = new MarkFinder(),
): string {
  const markedEnd = toolRanges.at(-1)?.end ?? 0;
  const hasMore = marks.hasMark(content, markedEnd);
  const searched = hasMore ? content : content.slice(0, markedEnd);
  const secrets = tracker.update(searched, partial && searched.length === content.length);
  if (secrets.length === 0) return content;

  const lastEnd = secrets.reduce((most, { end }) => Math.max(most, end), 0);
  const activity = allToolActivity(content.slice(0, lastEnd), toolRanges);
  const inActivity = secrets.flatMap(({ start, end }) => {
    const around = activity[partitionPoint(activity, (range) => range.start <= start) - 1];
    return around && start < around.end ? [{ start, end: Math.min(end, around.end) }] : [];
  });
  return overwrite(content, inActivity);
}

/** A call that waits for the reader is never hidden. */
function hiddenAt(level: ToolLevel, ranges: readonly ToolRange[]): ToolRange[] {
  if (level === 'full') return [];
  return ranges.filter(({ kind, waiting }) => !waiting && (kind === 'result' || level === 'off'));
}

export function hiddenToolActivity(
  content: string,
  marked: readonly ToolRange[],
  { tool_output, tool_output_scope }: Pick<PlatformSettings, 'tool_output' | 'tool_output_scope'>,
): ToolRange[] {
  const hidesUnmarked = tool_output !== 'full' && tool_output_scope === 'all';
  return hiddenAt(tool_output, hidesUnmarked ? allToolActivity(content, marked) : marked);
}

/**
 * Spaces in place of the marked tool activity that `level` hides, so that every offset stays. The
 * parser never sees it, so no markup around it, such as a fence left open, can bring it back.
 */
export function blankHidden(
  content: string,
  marked: readonly ToolRange[],
  level: ToolLevel,
): string {
  if (marked.length === 0) return content;
  const callEnds = new Set(marked.map(({ kind, end }) => (kind === 'call' ? end : NaN)));
  return overwrite(content, hiddenAt(level, marked), (length, { start }) => {
    // An empty result takes no line under its call, whereas a blank row would.
    const keepsMark = level === 'summary' && callEnds.has(start - 1) && content[start] === '⎿';
    return (keepsMark ? '⎿' : '').padEnd(length);
  });
}

/** A part of the content without the `hidden` ranges, each of which takes its line break along. */
export function sliceWithout(content: string, hidden: readonly Range[], part: Range): string {
  const gaps = hidden.map(({ start, end }) => ({
    start: start - part.start - (content[start - 1] === '\n' ? 1 : 0),
    end: end - part.start,
  }));
  return overwrite(content.slice(part.start, part.end), gaps, () => '');
}
