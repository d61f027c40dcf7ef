import { formatDuration } from '../../../core/units.ts';
import type { Point } from '../../../sim/trace/trace.ts';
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

const LETTER_PX = 5.8;
const PADDING_PX = 10;
/** A label is not repeated within this distance: a row of equal words is only noise. */
const REPEAT_PX = 200;
/** A 429 is too short to see at its true width, so it gets a badge after it if there is room. */
const BADGE_PX = 24;

export interface LabelledBox extends Box {
  label?: string;
  /** At the start of the box, the part that a badge covers. */
  coveredPx: number;
}

function fits(text: string, widthPx: number): boolean {
  return text.length * LETTER_PX + PADDING_PX <= widthPx;
}

/** Words for the boxes of one row that have room for them: the label, or else its first fact. */
export function withLabels(boxes: readonly Box[], widthPx: number): LabelledBox[] {
  const lastPxOf = new Map<string, number>();
  let badgeEndPx = -Infinity;
  return boxes.map((box, index) => {
    const { first, count, leftPx, rightPx } = box;
    const bare = { ...box, coveredPx: 0 };
    if (!first.label) return bare;
    const nextPx = (isInTheWay: (other: Box) => boolean): number =>
      boxes.find((other, at) => at > index && isInTheWay(other))?.leftPx ?? widthPx;

    if (first.look === 'refused') {
      if (rightPx + BADGE_PX > nextPx((other) => !other.first.isPart)) return bare;
      badgeEndPx = rightPx + BADGE_PX;
      return { ...bare, rightPx: badgeEndPx, label: first.label };
    }

    const [gist = ''] = first.label.split(' · ');
    if (count > 1 || rightPx - (lastPxOf.get(gist) ?? -Infinity) < REPEAT_PX) return bare;
    const fromPx = Math.max(leftPx, badgeEndPx);
    const untilPx = Math.min(
      rightPx,
      nextPx((other) => other.leftPx > leftPx),
    );
    const label = [first.label, gist].find((text) => fits(text, untilPx - fromPx));
    if (label) lastPxOf.set(gist, leftPx);
    return { ...box, label, coveredPx: fromPx - leftPx };
  });
}

/** The highest value in each pixel column, so that no peak is lost however far the view is out. */
export function columnPeaks(points: readonly Point[], scale: Scale): number[] {
  const peaks = Array.from({ length: Math.ceil(scale.widthPx) }, () => 0);
  points.forEach(({ at, value }, index) => {
    const fromPx = Math.max(0, Math.floor(toPx(scale, at)));
    const untilPx = Math.min(peaks.length, toPx(scale, points[index + 1]?.at ?? Infinity));
    for (let xPx = fromPx; xPx < untilPx; xPx++) peaks[xPx] = Math.max(peaks[xPx] ?? 0, value);
  });
  return peaks;
}

/** A stepped SVG outline of shares from 0 to 1, a unit wide each, with 1 at y = 0 and 0 at y = 1. */
export function stepPath(shares: readonly number[]): string {
  const steps = shares.map((share, xPx) =>
    share === shares[xPx - 1] ? '' : `H${xPx}V${(1 - Math.min(1, share)).toFixed(3)}`,
  );
  return `M0 1${steps.join('')}H${shares.length}V1`;
}
