import { memo, type ReactNode } from 'react';
import { formatDuration } from '../../../core/units.ts';
import { classNames } from '../../ui/class-names.ts';
import { boxesOf, type Box } from '../geometry/boxes.ts';
import type { Scale } from '../geometry/view.ts';
import type { Spot, Track } from '../lanes/lanes.ts';
import { layerOf, LOOKS, nameOf, type Mark } from '../lanes/mark.ts';
import looks from './looks.module.css';
import styles from './Track.module.css';

export const CHOSEN_ID = 'timeline-chosen-mark';
const WHY_ID = 'timeline-chosen-why';

const LETTER_PX = 5.8;
const LABEL_PADDING_PX = 12;
/** A 429 is far too short to see at its true width, so it is drawn as a badge if there is room. */
const BADGE_PX = 26;

const drawn = new WeakMap<EventTarget, Spot & { box: Box }>();

/** What an element of the lanes shows, if it is a mark. */
export function drawnAs(target: EventTarget | null): (Spot & { box: Box }) | undefined {
  return target ? drawn.get(target) : undefined;
}

export function nameOfBox({ first, count, endMs }: Box): string {
  if (count === 1) return nameOf(first);
  const stretch = `${formatDuration(first.startMs)} to ${formatDuration(endMs)}`;
  return `${count} ${LOOKS[first.look]} from ${stretch}`;
}

/** The label, or else its first fact, whichever fits. */
function labelWithin({ label }: Mark, widthPx: number): string | undefined {
  return [label, label?.split(' · ')[0]].find(
    (text) => text && text.length * LETTER_PX + LABEL_PADDING_PX <= widthPx,
  );
}

function hasRoomForBadge(boxes: readonly Box[], index: number, leftPx: number): boolean {
  const next = boxes.find((box, at) => at > index && !box.first.isPart);
  return !next || next.leftPx - leftPx > BADGE_PX;
}

interface MarkRowProps {
  track: Track;
  row: readonly Mark[];
  scale: Scale;
  chosen: Mark | undefined;
}

export const MarkRow = memo(function MarkRow({
  track,
  row,
  scale,
  chosen,
}: MarkRowProps): ReactNode {
  const boxes = boxesOf(row, scale, chosen);
  return (
    <div className={styles.row}>
      {boxes.map((box, index) => {
        const { first: mark, leftPx, rightPx, count } = box;
        const isBadge = mark.look === 'refused' && hasRoomForBadge(boxes, index, leftPx);
        const widthPx = Math.max(rightPx - leftPx, isBadge ? BADGE_PX : 0);
        const label = isBadge ? mark.label : count === 1 && labelWithin(mark, widthPx);
        return (
          <div
            key={box.index}
            ref={(element) => {
              if (element) drawn.set(element, { track, mark, box });
            }}
            id={mark === chosen ? CHOSEN_ID : undefined}
            role="option"
            aria-selected={mark === chosen}
            aria-label={nameOfBox(box)}
            aria-describedby={mark === chosen ? WHY_ID : undefined}
            data-look={mark.look}
            className={classNames(styles.mark, looks.look, looks[mark.look])}
            style={{ left: leftPx, width: widthPx, zIndex: layerOf(mark.look) }}
          >
            {label && <span>{label}</span>}
            {mark === chosen && (
              <p id={WHY_ID} hidden>
                {mark.why}
              </p>
            )}
          </div>
        );
      })}
    </div>
  );
});
