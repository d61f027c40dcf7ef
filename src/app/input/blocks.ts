import { shift, type Range } from '../../core/range.ts';
import type { Selection } from '../state/selection.ts';
import type { Line, SourceMark } from './lines.ts';

/** Lines are drawn in blocks, so that a mark that moves with the playhead redraws only one of them. */
export const BLOCK_LINES = 16;

export interface CutFlag {
  offset: number;
  /** Which run's cut it is, so that two runs' flags stand side by side. */
  lane: number;
  label: string;
  why: string;
  selection: Selection;
  isSelected: boolean;
}

/** What it holds counts from its own start, so text typed above it leaves that as it is. */
export interface Block extends Range {
  firstLine: number;
  lines: Line[];
  marks: SourceMark[];
  cuts: CutFlag[];
  /** What it holds as one string, for a quick comparison. */
  signature: string;
}

export function marksWithin({ start, end }: Range, marks: readonly SourceMark[]): SourceMark[] {
  return marks
    .filter((mark) => mark.start < end && mark.end > start)
    .map((mark) => ({
      kind: mark.kind,
      start: Math.max(mark.start, start) - start,
      end: Math.min(mark.end, end) - start,
    }));
}

export function blocksOf(
  lines: readonly Line[],
  marks: readonly SourceMark[],
  cuts: readonly CutFlag[],
): Block[] {
  const blocks: Block[] = [];
  for (let firstLine = 0; firstLine < lines.length; firstLine += BLOCK_LINES) {
    const own = lines.slice(firstLine, firstLine + BLOCK_LINES);
    const start = own[0]?.start ?? 0;
    const end = lines[firstLine + BLOCK_LINES]?.start ?? (own.at(-1)?.end ?? 0) + 1;
    const held = {
      lines: own.map((line) => ({ text: line.text, ...shift(line, -start) })),
      marks: marksWithin({ start, end }, marks),
      cuts: cuts
        .filter(({ offset }) => offset >= start && offset < end)
        .map((cut) => ({ ...cut, offset: cut.offset - start })),
    };
    blocks.push({ firstLine, start, end, ...held, signature: JSON.stringify(held) });
  }
  return blocks;
}
