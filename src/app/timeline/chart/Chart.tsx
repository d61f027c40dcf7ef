import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { usePlayhead } from '../../state/playback.ts';
import { useDurationMs, useRuns } from '../../state/results.ts';
import { useTimeline } from '../../state/timeline.ts';
import { useTracks } from '../chosen.ts';
import { bindGestures, timeUnder } from '../controls/gestures.ts';
import { overlaps, ticksOf, toPx, type Scale } from '../geometry/view.ts';
import type { Look } from '../lanes/mark.ts';
import { followPlayhead, useVisibleSpan } from '../view-state.ts';
import styles from './Chart.module.css';
import { Lanes } from './Lanes.tsx';
import { Minimap } from './Minimap.tsx';
import { Swatch } from './Swatch.tsx';
import { hideTip, showTipUnder } from './tip.ts';

/** A tick closer than this to the right edge has no room for its label. */
const TICK_LABEL_PX = 36;

function useWidthPx(element: HTMLElement | null): number {
  const [widthPx, setWidthPx] = useState(0);
  useEffect(() => {
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setWidthPx(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return widthPx;
}

function Ticks({ scale }: { scale: Scale }): ReactNode {
  return ticksOf(scale, useDurationMs()).map(({ atMs, label }) => {
    const leftPx = toPx(scale, atMs);
    return (
      <span key={atMs} className={styles.tick} style={{ left: leftPx }}>
        {leftPx + TICK_LABEL_PX < scale.widthPx && label}
      </span>
    );
  });
}

function Playhead({ scale }: { scale: Scale }): ReactNode {
  const playheadMs = usePlayhead();
  if (!overlaps(scale, playheadMs)) return null;
  return <div className={styles.playhead} style={{ translate: `${toPx(scale, playheadMs)}px` }} />;
}

/** The minimap, the axis and the lanes. */
export function Chart(): ReactNode {
  const tracks = useTracks();
  const runCount = useRuns(({ runs }) => runs.length);
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [axis, setAxis] = useState<HTMLElement | null>(null);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const view = useVisibleSpan();
  const widthPx = useWidthPx(axis);
  const scale = useMemo(() => ({ ...view, widthPx }), [view, widthPx]);

  useEffect(() => followPlayhead(), []);
  useEffect(() => hideTip, [scale, tracks]);
  useEffect(() => {
    if (!surface || !axis || !scroller) return undefined;
    return bindGestures({ element: surface, axis, scroller });
  }, [surface, axis, scroller]);

  return (
    <div className={styles.chart} data-runs={runCount}>
      <div className={styles.overview}>
        {widthPx > 0 && <Minimap tracks={tracks} view={scale} />}
      </div>
      <div
        ref={setSurface}
        className={styles.surface}
        onPointerMove={(event) =>
          axis && showTipUnder(event, tracks, timeUnder(axis, event.clientX))
        }
        onPointerLeave={hideTip}
      >
        <div aria-hidden className={styles.ruler}>
          <div ref={setAxis} className={styles.axis}>
            {widthPx > 0 && <Ticks scale={scale} />}
            {widthPx > 0 && <Playhead scale={scale} />}
          </div>
        </div>
        <div ref={setScroller} className={styles.scroller}>
          {widthPx > 0 && <Lanes tracks={tracks} scale={scale} />}
        </div>
      </div>
      <Legend />
      <Tooltip />
    </div>
  );
}

const ENTRIES: [Look, string][] = [
  ['throttle', 'held by our throttle'],
  ['flood', 'told to wait'],
  ['call', 'network time'],
  ['send', 'new message'],
  ['retry', 'network trouble'],
  ['silence', 'waiting for the model'],
  ['refused', '429'],
  ['split', 'split'],
  ['warning', 'warning'],
  ['problem', 'problem'],
];

function Legend(): ReactNode {
  return (
    <ul aria-label="Legend" className={styles.legend}>
      {ENTRIES.map(([look, words]) => (
        <li key={look}>
          <Swatch look={look} />
          {words}
        </li>
      ))}
    </ul>
  );
}

function Tooltip(): ReactNode {
  const tip = useTimeline((state) => state.tip);
  if (!tip) return null;
  const { look, title, facts, lines, clientX, clientY } = tip;
  // Centred on the point, as far as the window's edges allow.
  const x = `clamp(8px, ${clientX}px - 50%, 100vw - 100% - 8px)`;
  const y = `max(8px, ${clientY}px - 100% - 8px)`;
  return createPortal(
    <div role="tooltip" className={styles.tooltip} style={{ translate: `${x} ${y}` }}>
      <p className={styles.tipTitle}>
        {look && <Swatch look={look} />}
        {title}
      </p>
      {facts && <p className={styles.facts}>{facts}</p>}
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </div>,
    document.body,
  );
}
