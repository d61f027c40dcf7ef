import { clamp } from '../../../core/range.ts';

/** Wheel events closer together than this are one movement of the hand, or its inertia. */
const SAME_MOVEMENT_MS = 200;
/** A pinch on a trackpad comes in steps of a few pixels, a mouse's notch as about a hundred. */
const MAX_ZOOM_STEP_PX = 40;
const PX_PER_E_FOLD = 100;
const PX_PER_LINE = 16;

type Wheel = Pick<
  WheelEvent,
  'deltaX' | 'deltaY' | 'deltaMode' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'timeStamp'
>;

type WheelIntent =
  { kind: 'zoom'; factor: number } | { kind: 'pan'; byPx: number } | { kind: 'scroll' | 'inertia' };

/** Reads wheel events in turn. An upright one pans, unless the lanes have more to scroll to. */
export function createWheelReader(): (wheel: Wheel, canScroll: boolean) => WheelIntent {
  let zoomEndsMs = -Infinity;
  return (wheel, canScroll) => {
    const unitPx = wheel.deltaMode === 0 ? 1 : PX_PER_LINE;
    const [xPx, yPx] = [wheel.deltaX * unitPx, wheel.deltaY * unitPx];
    const isZoom = wheel.ctrlKey || wheel.metaKey;
    if (isZoom || wheel.timeStamp < zoomEndsMs) {
      zoomEndsMs = wheel.timeStamp + SAME_MOVEMENT_MS;
      const stepPx = clamp(yPx, -MAX_ZOOM_STEP_PX, MAX_ZOOM_STEP_PX);
      return isZoom
        ? { kind: 'zoom', factor: Math.exp(-stepPx / PX_PER_E_FOLD) }
        : { kind: 'inertia' };
    }
    if (Math.abs(xPx) > Math.abs(yPx)) return { kind: 'pan', byPx: xPx };
    return canScroll && !wheel.shiftKey ? { kind: 'scroll' } : { kind: 'pan', byPx: yPx };
  };
}
