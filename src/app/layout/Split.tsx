import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { clamp } from '../../core/range.ts';
import styles from './Split.module.css';

const KEY_STEP_PERCENT = 2;

const EDGES = {
  left: { grows: 'ArrowRight', shrinks: 'ArrowLeft', axis: 'width' },
  right: { grows: 'ArrowLeft', shrinks: 'ArrowRight', axis: 'width' },
  bottom: { grows: 'ArrowUp', shrinks: 'ArrowDown', axis: 'height' },
} as const;

interface SplitProps {
  /** Where the pane stands. The children take the rest. */
  edge: keyof typeof EDGES;
  /** Without one, the children take all the room, and keep their state. */
  pane: ReactNode;
  /** Holds until the user resizes the pane. */
  defaultPercent: number;
  /** In pixels: the least room for the pane, and for the rest. */
  least: [pane: number, rest: number];
  children: ReactNode;
}

/** A pane that can be resized by the pointer or the arrow keys. A double click resets it. */
export function Split({ edge, pane, defaultPercent, least, children }: SplitProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [percent = defaultPercent, setPercent] = useState<number>();
  const { grows, shrinks, axis } = EDGES[edge];
  const [leastPane, leastRest] = least;

  function resize(pixelsOf: (box: DOMRect) => number): void {
    const box = frame.current?.getBoundingClientRect();
    if (!box) return;
    const pixels = clamp(pixelsOf(box), leastPane, box[axis] - leastRest);
    setPercent((100 * pixels) / box[axis]);
  }

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    resize(
      ({ left, right, bottom }) =>
        ({ left: clientX - left, right: right - clientX, bottom: bottom - clientY })[edge],
    );
  }

  function moveByKey(event: KeyboardEvent): void {
    const direction = { [grows]: 1, [shrinks]: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize((box) => (box[axis] * (percent + direction * KEY_STEP_PERCENT)) / 100);
  }

  const size = `clamp(${leastPane}px, ${percent}%, 100% - ${leastRest}px)`;
  const sized = pane && <div style={{ flex: `0 0 ${size}` }}>{pane}</div>;
  return (
    <div ref={frame} className={styles.split} data-axis={axis}>
      {edge === 'left' ? sized : <div>{children}</div>}
      <div
        role="separator"
        hidden={!pane}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a movable separator is a widget
        tabIndex={0}
        aria-label={`Resize the ${edge} pane`}
        aria-orientation={axis === 'width' ? 'vertical' : 'horizontal'}
        aria-valuenow={Math.round(percent)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onKeyDown={moveByKey}
        onDoubleClick={() => setPercent(undefined)}
      />
      {edge === 'left' ? <div>{children}</div> : sized}
    </div>
  );
}
