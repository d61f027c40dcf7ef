import { formatDuration } from '../../../core/units.ts';
import { LOOKS, nameOf, type Look, type Mark } from '../lanes/mark.ts';
import { overlaps, toPx, type Scale } from './view.ts';

/** Marks that start closer together than this cannot be told apart, or pointed at. */
const MERGE_PX = 3;
/** A merged box stops growing at this many such steps, so pointing at it still says roughly when. */
const MAX_MERGED_STEPS = 10;
/** A row with more boxes than this is merged more coarsely, or zooming would crawl. */
const MAX_BOXES = 300;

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

function merged(row: readonly Mark[], scale: Scale, stepPx: number, apart?: Mark): Box[] {
  const boxes: Box[] = [];
  const growing = new Map<Look, { box: Box; lastLeftPx: number }>();
  row.forEach((mark, index) => {
    if (!overlaps(scale, mark.startMs, mark.endMs)) return;
    const leftPx = Math.max(0, toPx(scale, mark.startMs));
    const rightPx = Math.min(scale.widthPx, toPx(scale, mark.endMs));
    const canMerge = mark !== apart;
    const open = canMerge ? growing.get(mark.look) : undefined;
    if (
      open &&
      leftPx - open.lastLeftPx < stepPx &&
      leftPx - open.box.leftPx < stepPx * MAX_MERGED_STEPS
    ) {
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

/** The boxes for the marks in view, however many those are. The one `apart` always gets its own. */
export function boxesOf(row: readonly Mark[], scale: Scale, apart?: Mark): Box[] {
  for (let stepPx = MERGE_PX; ; stepPx *= 2) {
    const boxes = merged(row, scale, stepPx, apart);
    if (boxes.length <= MAX_BOXES || stepPx > scale.widthPx) return boxes;
  }
}

export function nameOfBox({ first, count, endMs }: Box): string {
  if (count === 1) return nameOf(first);
  const stretch = `${formatDuration(first.startMs)} to ${formatDuration(endMs)}`;
  return `${count} ${LOOKS[first.look]} from ${stretch}`;
}
