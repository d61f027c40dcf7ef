import { memo, type ReactNode } from 'react';
import { classNames } from '../../ui/class-names.ts';
import { boxesOf, nameOfBox } from '../geometry/boxes.ts';
import { withLabels, type LabelledBox } from '../geometry/labels.ts';
import type { Scale } from '../geometry/view.ts';
import type { Track } from '../lanes/lanes.ts';
import { layerOf, type Mark } from '../lanes/mark.ts';
import { drawn } from './drawn.ts';
import looks from './looks.module.css';
import styles from './Track.module.css';

export const CHOSEN_ID = 'timeline-chosen-mark';
const WHY_ID = 'timeline-chosen-why';

function boxElement(box: LabelledBox, track: Track, isChosen: boolean): ReactNode {
  const { first: mark, index, leftPx, rightPx, label, coveredPx } = box;
  return (
    <div
      key={index}
      ref={(element) => {
        if (element) drawn.set(element, { track, mark, box, element });
      }}
      id={isChosen ? CHOSEN_ID : undefined}
      role="option"
      aria-selected={isChosen}
      aria-label={nameOfBox(box)}
      aria-describedby={isChosen ? WHY_ID : undefined}
      className={classNames(looks.shape, styles.mark)}
      style={{ left: leftPx, width: rightPx - leftPx }}
    >
      {label && <span style={{ translate: coveredPx }}>{label}</span>}
      {isChosen && (
        <p id={WHY_ID} hidden>
          {mark.why}
        </p>
      )}
    </div>
  );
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
  const boxes = withLabels(boxesOf(row, scale, chosen), scale.widthPx);
  const layers = [...new Set(boxes.map(({ first }) => first.look))].sort(
    (a, b) => layerOf(a) - layerOf(b),
  );
  return (
    <div className={styles.row}>
      {layers.map((look) => (
        <div
          key={look}
          data-look={look}
          className={classNames(looks.look, looks[look], styles.layer)}
        >
          {boxes
            .filter(({ first }) => first.look === look)
            .map((box) => boxElement(box, track, box.first === chosen))}
        </div>
      ))}
    </div>
  );
});
