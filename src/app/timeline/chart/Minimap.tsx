import { memo, useRef, type PointerEvent, type ReactNode } from 'react';
import { clamp } from '../../../core/range.ts';
import { usePlayhead } from '../../state/playback.ts';
import { useDurationMs } from '../../state/results.ts';
import { boxesOf } from '../geometry/boxes.ts';
import { centred, overlaps, panned, spanMsOf, toMs, toPx, wholeSpan } from '../geometry/view.ts';
import type { Scale, TimeSpan } from '../geometry/view.ts';
import type { Track } from '../lanes/lanes.ts';
import { LANDMARKS, layerOf } from '../lanes/mark.ts';
import { fit, setZoom } from '../view-state.ts';
import styles from './Minimap.module.css';

/** A narrower stretch than this was a click. */
const MIN_STRETCH_PX = 5;

interface OverviewProps {
  tracks: readonly Track[];
  durationMs: number;
  widthPx: number;
}

/** The calls and the landmarks of the whole run. */
const Overview = memo(function Overview({ tracks, durationMs, widthPx }: OverviewProps): ReactNode {
  const scale = { ...wholeSpan(durationMs), widthPx };
  const boxes = tracks
    .map(({ lane, marks }) =>
      marks.filter(({ look }) => lane.id === 'calls' || LANDMARKS.has(look)),
    )
    .flatMap((marks) => boxesOf(marks, scale))
    .sort((a, b) => layerOf(a.first.look) - layerOf(b.first.look));
  return (
    <svg>
      {boxes.map(({ first, leftPx, rightPx }, index) => (
        <rect
          key={index}
          data-look={first.look}
          x={leftPx}
          width={Math.max(1.5, rightPx - leftPx)}
        />
      ))}
    </svg>
  );
});

function Needle({ scale }: { scale: Scale }): ReactNode {
  return <div className={styles.needle} style={{ translate: `${toPx(scale, usePlayhead())}px` }} />;
}

/** Drag the window to pan, drag outside it to zoom to a stretch, click to go there. */
export function Minimap({ tracks, view }: { tracks: readonly Track[]; view: Scale }): ReactNode {
  const durationMs = useDurationMs();
  const scale = { ...wholeSpan(durationMs), widthPx: view.widthPx };
  const isZoomed = spanMsOf(view) < spanMsOf(scale);
  const press = useRef<{ atMs: number; view: TimeSpan; movesWindow: boolean }>(undefined);

  function timeOf({ clientX, currentTarget }: PointerEvent): number {
    const xPx = clientX - currentTarget.getBoundingClientRect().left;
    return toMs(scale, clamp(xPx, 0, scale.widthPx));
  }

  function onPointerDown(event: PointerEvent): void {
    const atMs = timeOf(event);
    press.current = { atMs, view, movesWindow: isZoomed && overlaps(view, atMs) };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function onDrag(event: PointerEvent): void {
    if (!press.current) return;
    const { atMs: fromMs, view: from, movesWindow } = press.current;
    const atMs = timeOf(event);
    const stretch = { startMs: Math.min(fromMs, atMs), endMs: Math.max(fromMs, atMs) };
    if (movesWindow) setZoom(panned(from, atMs - fromMs));
    else if (toPx(scale, spanMsOf(stretch)) >= MIN_STRETCH_PX) setZoom(stretch);
    else if (event.type === 'pointerup') setZoom(centred(from, atMs));
  }

  return (
    <div
      aria-hidden
      title="Drag to zoom to a stretch of the run"
      className={styles.minimap}
      onPointerDown={onPointerDown}
      onPointerMove={onDrag}
      onPointerUp={onDrag}
      onLostPointerCapture={() => (press.current = undefined)}
      onDoubleClick={fit}
    >
      <Overview tracks={tracks} durationMs={durationMs} widthPx={scale.widthPx} />
      {isZoomed && (
        <div
          className={styles.window}
          style={{ left: toPx(scale, view.startMs), width: toPx(scale, spanMsOf(view)) }}
        />
      )}
      <Needle scale={scale} />
    </div>
  );
}
