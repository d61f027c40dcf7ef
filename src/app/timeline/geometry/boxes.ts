import type { Look, Mark } from '../lanes/mark.ts';
import { overlaps, toPx, type Scale } from './view.ts';

/** Marks that start closer together than this cannot be told apart, or pointed at. */
const MERGE_PX = 3;
/** A merged box stops growing here, so that pointing at it still says roughly when. */
const MAX_MERGED_PX = 32;

/** What is drawn: one mark, or several of one look that fall on the same few pixels. */
export interface Box {
  first: Mark;
  /** Of `first`, in its row. */
  index: number;
  count: number;
  endMs: number;
  leftPx: number;
  rightPx: number;
}

/**
 * The boxes for the marks in view. Their number is bounded by the width, however many marks there
 * are. The mark that is `apart` always gets its own.
 */
export function boxesOf(row: readonly Mark[], scale: Scale, apart?: Mark): Box[] {
  const boxes: Box[] = [];
  const growing = new Map<Look, { box: Box; lastLeftPx: number }>();
  row.forEach((mark, index) => {
    if (!overlaps(scale, mark.startMs, mark.endMs)) return;
    const leftPx = Math.max(0, toPx(scale, mark.startMs));
    const rightPx = Math.min(scale.widthPx, toPx(scale, mark.endMs));
    const canMerge = mark !== apart;
    const open = canMerge ? growing.get(mark.look) : undefined;
    if (open && leftPx - open.lastLeftPx < MERGE_PX && leftPx - open.box.leftPx < MAX_MERGED_PX) {
      open.lastLeftPx = leftPx;
      open.box.count++;
      open.box.endMs = Math.max(open.box.endMs, mark.endMs);
      open.box.rightPx = Math.max(open.box.rightPx, rightPx);
      return;
    }
    const box = { first: mark, index, count: 1, endMs: mark.endMs, leftPx, rightPx };
    boxes.push(box);
    if (canMerge) growing.set(mark.look, { box, lastLeftPx: leftPx });
  });
  return boxes;
}
