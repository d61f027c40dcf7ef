import type { Box } from './boxes.ts';

const LETTER_PX = 5.8;
const PADDING_PX = 12;
/** A label is not repeated within this distance: a row of equal words is only noise. */
const REPEAT_PX = 260;
/** A 429 is too short to see at its true width, so it gets a badge after it if there is room. */
const BADGE_PX = 26;

export interface LabelledBox extends Box {
  label?: string;
  /** At the start of the box, the part that a badge covers. */
  coveredPx: number;
}

/** The label, or else its first fact, whichever fits. */
function fitting(label: string | undefined, widthPx: number): string | undefined {
  return [label, label?.split(' · ')[0]].find(
    (text) => text && text.length * LETTER_PX + PADDING_PX <= widthPx,
  );
}

/** Words for the boxes of one row that have room for them. */
export function withLabels(boxes: readonly Box[], widthPx: number): LabelledBox[] {
  const lastPxOf = new Map<string | undefined, number>();
  let badgeEndPx = -Infinity;
  return boxes.map((box, index) => {
    const { first, count, leftPx, rightPx } = box;
    if (first.look === 'refused') {
      const next = boxes.find((other, at) => at > index && !other.first.isPart);
      if (rightPx + BADGE_PX > (next?.leftPx ?? widthPx)) return { ...box, coveredPx: 0 };
      badgeEndPx = rightPx + BADGE_PX;
      return { ...box, rightPx: badgeEndPx, label: first.label, coveredPx: 0 };
    }
    const coveredPx = Math.max(0, Math.min(badgeEndPx, rightPx) - leftPx);
    const isRepeat = leftPx - (lastPxOf.get(first.label) ?? -Infinity) < REPEAT_PX;
    const label =
      count > 1 || isRepeat ? undefined : fitting(first.label, rightPx - leftPx - coveredPx);
    if (label) lastPxOf.set(first.label, leftPx);
    return { ...box, label, coveredPx };
  });
}
