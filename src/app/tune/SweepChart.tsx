import { useId, useState, type ReactNode } from 'react';
import type { ChatKind } from '../../core/platform.ts';
import type { Settings } from '../../core/settings/schema.ts';
import { countOf } from '../../core/units.ts';
import { sustainedRates } from '../../library/sweep/bounds.ts';
import { CHATS, tuningOf, type Tuning } from '../../library/sweep/chats.ts';
import { isFlooding, type SweepPoint } from '../../library/sweep/sweep.ts';
import { axisOf, columnOf, PLOTS, readingOf, spreadOf } from './plots.ts';
import type { Axis, PlotSpec, Series } from './plots.ts';
import { applyTuning } from './question.ts';
import styles from './SweepChart.module.css';

const TICKS: Record<keyof Tuning, number[]> = {
  edit_rate_limit: [0.1, 0.3, 1, 3, 10],
  chunk_size: [200, 500, 1000, 2000, 4000],
};

/** Percent of the axis that the present value's label keeps free of ticks, either way. */
const LABEL_ROOM = 11;

const SHADES = {
  floods: 'hits the flood limit',
  longer: 'would hit the limit in a longer reply',
  truncated: 'cut short by max_chunks',
  sends: 'new messages wait for the limit on sends',
};

function shadeOf(
  { value, outcomes }: SweepPoint,
  sustained: number,
): keyof typeof SHADES | undefined {
  if (outcomes.some(isFlooding)) return 'floods';
  if (outcomes.some(({ truncated }) => truncated)) return 'truncated';
  if (value > sustained) return 'longer';
  return outcomes.some(({ sendWaits }) => sendWaits > 0) ? 'sends' : undefined;
}

function describePoint(point: SweepPoint, shade: keyof typeof SHADES | undefined): string {
  const readings = PLOTS.flatMap((spec) =>
    spec.series.map((series) => `${series.name} ${readingOf(point, series, spec)}`),
  );
  return `${point.value}: ${[...(shade ? [SHADES[shade]] : []), ...readings].join(', ')}`;
}

interface SweepChartProps {
  points: SweepPoint[];
  chat: ChatKind;
  setting: keyof Tuning;
  settings: Settings;
}

/** The plots share one axis, and each point is a radio button that runs through them all. */
export function SweepChart({ points, chat, setting, settings }: SweepChartProps): ReactNode {
  const name = useId();
  const [hovered, setHovered] = useState<number>();
  const present = tuningOf(chat, settings)[setting];
  const isInUse = setting === 'chunk_size' || settings[CHATS[chat].platform].pace === 'fixed';
  const marked = hovered ?? present;
  const shown = points.find(({ value }) => value === marked);
  const axis = axisOf(points);
  const [tightest] = setting === 'edit_rate_limit' ? sustainedRates(chat, settings) : [];
  const shades = points.map((point) => shadeOf(point, tightest?.rate ?? Infinity));
  const ticks = TICKS[setting].filter(
    (tick) => axis(tick) < 100 && Math.abs(axis(tick) - axis(marked)) > LABEL_ROOM,
  );

  return (
    <div className={styles.chart}>
      <div className={styles.plots}>
        <div role="radiogroup" aria-label={`Swept ${setting}`} className={styles.columns}>
          {points.map((point, index) => (
            <span
              key={point.value}
              style={columnOf(points, index, axis)}
              data-shade={shades[index]}
            >
              <input
                type="radio"
                name={name}
                aria-label={describePoint(point, shades[index])}
                checked={isInUse && point.value === present}
                onChange={() => applyTuning(chat, { [setting]: point.value })}
                onPointerEnter={() => setHovered(point.value)}
                onPointerLeave={() => setHovered(undefined)}
                onKeyDown={() => setHovered(undefined)}
              />
            </span>
          ))}
        </div>
        {PLOTS.map((spec, index) => (
          <Plot key={index} {...{ spec, points, axis, shown, present }} />
        ))}
      </div>
      <div className={styles.axis} aria-hidden>
        {ticks.map((tick) => (
          <span key={tick} style={{ left: `${axis(tick)}%` }}>
            {tick}
          </span>
        ))}
        <b style={{ left: `${axis(marked)}%` }} data-present={isInUse && marked === present}>
          {marked}
        </b>
      </div>
      <p className={styles.legend}>
        {Object.entries(SHADES)
          .filter(([shade]) => shades.some((each) => each === shade))
          .map(([shade, words]) => (
            <span key={shade}>
              <i data-shade={shade} /> {words}
            </span>
          ))}
        <span className={styles.note}>
          Click a point to apply it. Bands span{' '}
          {countOf(points[0]?.outcomes.length ?? 0, 'random run')}.
        </span>
      </p>
    </div>
  );
}

interface PlotProps {
  spec: PlotSpec;
  points: SweepPoint[];
  axis: Axis;
  /** The point whose figures are read out. */
  shown: SweepPoint | undefined;
  /** The setting's value now. */
  present: number;
}

/** A line through the seeds' medians, on a band from their least to their most. */
function Plot({ spec, points, axis, shown, present }: PlotProps): ReactNode {
  const highs = spec.series.flatMap((series) =>
    points.map((point) => spreadOf(point, series).high),
  );
  const top = Math.max(1, ...highs);

  function place(some: SweepPoint[], series: Series, edge: 'low' | 'median' | 'high'): string[] {
    return some.map(
      (point) => `${axis(point.value)},${100 - (100 * spreadOf(point, series)[edge]) / top}`,
    );
  }

  const dots = (some: SweepPoint[], series: Series): string =>
    place(some, series, 'median')
      .map((at) => `M${at}h0`)
      .join('');

  return (
    <div className={styles.plot}>
      <p>
        {spec.series.map((series) => (
          <span key={series.name}>
            <i style={{ background: series.color }} />
            {series.name} <b>{shown && readingOf(shown, series, spec)}</b>
          </span>
        ))}
        <small>{spec.format(top)}</small>
      </p>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
        <line x1={axis(present)} x2={axis(present)} y2={100} />
        {spec.series.map((series) => (
          <g key={series.name} style={{ color: series.color }}>
            <polygon
              points={[
                ...place(points, series, 'high'),
                ...place(points, series, 'low').reverse(),
              ].join(' ')}
            />
            <polyline points={place(points, series, 'median').join(' ')} />
            <path d={dots(points, series)} strokeWidth={4} />
            {shown && <path d={dots([shown], series)} strokeWidth={8} />}
          </g>
        ))}
      </svg>
    </div>
  );
}
