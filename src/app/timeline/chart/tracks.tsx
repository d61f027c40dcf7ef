import { memo, type ReactNode } from 'react';
import { classNames } from '../../ui/class-names.ts';
import { boxesOf, columnPeaks, nameOfBox, stepPath, withLabels } from '../geometry/boxes.ts';
import type { LabelledBox } from '../geometry/boxes.ts';
import type { Scale } from '../geometry/view.ts';
import type { Spot, Track } from '../lanes/lanes.ts';
import type { Level } from '../lanes/levels.ts';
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

const MarkRow = memo(function MarkRow({ track, row, scale, chosen }: MarkRowProps): ReactNode {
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

interface LevelChartProps {
  levels: readonly Level[];
  scale: Scale;
}

/** Of several levels it draws the fullest at each time, since that one decides. */
const LevelChart = memo(function LevelChart({ levels, scale }: LevelChartProps): ReactNode {
  const shares = levels
    .map(({ points, top }) => columnPeaks(points, scale).map((peak) => peak / top))
    .reduce((fullest, each) => fullest.map((share, xPx) => Math.max(share, each[xPx] ?? 0)));
  const isLimit = levels.some((level) => level.isLimit);
  return (
    <div className={styles.level} data-limit={isLimit}>
      <svg aria-hidden viewBox={`0 0 ${shares.length} 1`} preserveAspectRatio="none">
        <path d={stepPath(shares)} />
        {isLimit && <path className={styles.full} d={stepPath(shares.map(Math.floor))} />}
      </svg>
    </div>
  );
});

interface TrackViewProps {
  track: Track;
  scale: Scale;
  chosen: Spot | undefined;
  /** Whether to say which run it belongs to. */
  isOneOfSeveral: boolean;
}

export function TrackView({ track, scale, chosen, isOneOfSeveral }: TrackViewProps): ReactNode {
  const { key, lane, run, rows, levels } = track;
  return (
    <div
      role="group"
      aria-label={isOneOfSeveral ? `${lane.title}, ${run.label}` : lane.title}
      className={styles.track}
    >
      <div aria-hidden className={styles.run} title={isOneOfSeveral ? run.label : undefined}>
        {isOneOfSeveral && run.label.split(' ')[0]}
      </div>
      <div className={classNames(styles.plot, rows.length > 1 && styles.crowded)} data-track={key}>
        {levels.length > 0 && <LevelChart levels={levels} scale={scale} />}
        {rows.map((row, index) => (
          <MarkRow
            key={index}
            track={track}
            row={row}
            scale={scale}
            chosen={chosen?.track === track ? chosen.mark : undefined}
          />
        ))}
        {levels.length + rows.length === 0 && (
          <span aria-hidden className={styles.empty}>
            {lane.whenEmpty}
          </span>
        )}
      </div>
    </div>
  );
}
