import { memo, type ReactNode } from 'react';
import { columnPeaks, stepPath } from '../geometry/level-path.ts';
import type { Scale } from '../geometry/view.ts';
import type { Level } from '../lanes/levels.ts';
import styles from './Track.module.css';

interface LevelChartProps {
  levels: readonly Level[];
  scale: Scale;
}

/** Of several levels it draws the fullest at each time, since that one decides. */
export const LevelChart = memo(function LevelChart({ levels, scale }: LevelChartProps): ReactNode {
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
