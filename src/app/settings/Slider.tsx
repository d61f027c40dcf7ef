import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { clamp } from '../../core/range.ts';
import { nudge, positionOf, valueAt, type Scale } from './scale.ts';
import styles from './Slider.module.css';

const PRESSES: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 5,
  PageDown: -5,
};

export interface SliderLimit {
  value: number;
  label: string;
}

interface SliderProps {
  id: string;
  describedBy: string;
  scale: Scale;
  value: number;
  limit?: SliderLimit;
  onChange: (value: number) => void;
}

/**
 * A native range input cannot be logarithmic. So it stays invisible and holds the real value, for
 * screen readers and tests, while the pointer and the arrow keys follow the track that is drawn.
 */
export function Slider({ id, describedBy, scale, value, limit, onChange }: SliderProps): ReactNode {
  const track = useRef<HTMLDivElement>(null);
  const isDragging = useRef(false);
  const percent = (of: number): string => `${clamp(positionOf(scale, of), 0, 1) * 100}%`;

  function drag({ clientX }: PointerEvent): void {
    if (!isDragging.current || !track.current) return;
    const { left, width } = track.current.getBoundingClientRect();
    const next = valueAt(scale, (clientX - left) / width);
    if (next !== value) onChange(next);
  }

  function startDrag(event: PointerEvent<HTMLInputElement>): void {
    if (event.button !== 0) return;
    event.preventDefault();
    event.currentTarget.focus({ preventScroll: true, focusVisible: false });
    event.currentTarget.setPointerCapture(event.pointerId);
    isDragging.current = true;
    // A finger may be on its way to scroll the pane.
    if (event.pointerType !== 'touch') drag(event);
  }

  function moveByKey(event: KeyboardEvent): void {
    const presses = PRESSES[event.key];
    if (!presses) return;
    event.preventDefault();
    onChange(nudge(scale, value, presses));
  }

  return (
    <div className={styles.slider}>
      <div ref={track} className={styles.track} aria-hidden>
        {limit && <div className={styles.beyond} style={{ left: percent(limit.value) }} />}
        <div className={styles.fill} style={{ width: percent(value) }} />
        {limit && <div className={styles.limit} style={{ left: percent(limit.value) }} />}
        <div className={styles.thumb} style={{ left: percent(value) }} />
      </div>
      <input
        id={id}
        type="range"
        aria-describedby={describedBy}
        min={scale.min}
        max={scale.max}
        step={scale.step}
        value={value}
        onChange={({ target }) => isDragging.current || onChange(target.valueAsNumber)}
        onKeyDown={moveByKey}
        onPointerDown={startDrag}
        onPointerMove={drag}
        onPointerUp={drag}
        onLostPointerCapture={() => (isDragging.current = false)}
      />
    </div>
  );
}
