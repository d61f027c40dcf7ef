import { clamp } from '../../../core/range.ts';
import { pause, seek } from '../../state/playback.ts';
import { drawnNear } from '../chart/drawn.ts';
import { choose } from '../chosen.ts';
import { toMs } from '../geometry/view.ts';
import { visibleSpan, fit, panBy, zoomBy, zoomTo } from '../view-state.ts';
import { createWheelReader } from './wheel.ts';

/** A press that moves less than this is a click. */
const CLICK_SLOP_PX = 5;
const MIDDLE_BUTTON = 1;

interface Surface {
  /** Takes the pointer and the wheel. */
  element: HTMLElement;
  /** Spans exactly the view. */
  axis: HTMLElement;
  scroller: HTMLElement;
}

/** The time under a pointer, within the view. */
export function timeUnder(axis: HTMLElement, clientX: number): number {
  const { left, width: widthPx } = axis.getBoundingClientRect();
  return toMs({ ...visibleSpan(), widthPx }, clamp(clientX - left, 0, widthPx));
}

function bindPointer({ element, axis }: Surface, signal: AbortSignal): void {
  /** Where each pointer that is down was last seen. */
  const clientXs = new Map<number, number>();
  let gesture: 'click' | 'scrub' | 'pan' | 'pinch' = 'click';
  let press: PointerEvent | undefined;

  function onDown(event: PointerEvent): void {
    if (event.button > MIDDLE_BUTTON) return;
    if (event.isPrimary) clientXs.clear();
    clientXs.set(event.pointerId, event.clientX);
    gesture = clientXs.size > 1 ? 'pinch' : 'click';
    press = event;
  }

  function pinch(fromX: number, toX: number, otherX: number): void {
    const [beforePx, afterPx] = [Math.abs(fromX - otherX), Math.abs(toX - otherX)];
    if (Math.min(beforePx, afterPx) < CLICK_SLOP_PX) return;
    // Zooming about the finger at rest keeps the time under both fingers, so two fingers pan too.
    zoomBy(afterPx / beforePx, timeUnder(axis, otherX));
  }

  function onMove({ pointerId, clientX, clientY, buttons }: PointerEvent): void {
    const lastX = clientXs.get(pointerId);
    if (lastX === undefined || !press || buttons === 0) return;
    if (gesture === 'click') {
      if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < CLICK_SLOP_PX) return;
      gesture = press.shiftKey || press.button === MIDDLE_BUTTON ? 'pan' : 'scrub';
      element.setPointerCapture(pointerId);
    }
    clientXs.set(pointerId, clientX);
    const otherX = [...clientXs].find(([id]) => id !== pointerId)?.[1];
    if (otherX !== undefined) pinch(lastX, clientX, otherX);
    else if (gesture === 'pan') panBy((lastX - clientX) / axis.clientWidth);
    else if (gesture === 'scrub') {
      pause();
      seek(timeUnder(axis, clientX));
    }
  }

  function onUp(event: PointerEvent): void {
    const { pointerId, clientX, button } = event;
    if (!clientXs.delete(pointerId) || gesture !== 'click' || button === MIDDLE_BUTTON) return;
    const spot = drawnNear(event);
    if (spot) choose(spot, timeUnder(axis, clientX));
    else if (clientX >= axis.getBoundingClientRect().left) seek(timeUnder(axis, clientX));
  }

  function onDoubleClick(event: MouseEvent): void {
    const spot = drawnNear(event);
    if (spot) zoomTo(spot.mark);
    else fit();
  }

  element.addEventListener('pointerdown', onDown, { signal });
  element.addEventListener('pointermove', onMove, { signal });
  element.addEventListener('pointerup', onUp, { signal });
  element.addEventListener('pointercancel', () => clientXs.clear(), { signal });
  element.addEventListener('dblclick', onDoubleClick, { signal });
}

function bindWheel({ element, axis, scroller }: Surface, signal: AbortSignal): void {
  const read = createWheelReader();
  function onWheel(event: WheelEvent): void {
    const intent = read(event, scroller.scrollHeight > scroller.clientHeight);
    if (intent.kind === 'scroll') return;
    event.preventDefault();
    if (intent.kind === 'zoom') zoomBy(intent.factor, timeUnder(axis, event.clientX));
    if (intent.kind === 'pan') panBy(intent.byPx / axis.clientWidth);
  }
  // React's own wheel listeners are passive, and cannot keep the page from zooming.
  element.addEventListener('wheel', onWheel, { signal, passive: false });
}

/** Click, scrub, pan and zoom, until the returned function is called. */
export function bindGestures(surface: Surface): () => void {
  const controller = new AbortController();
  bindPointer(surface, controller.signal);
  bindWheel(surface, controller.signal);
  return () => controller.abort();
}
