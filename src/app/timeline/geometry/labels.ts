import type { Box } from './boxes.ts';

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
