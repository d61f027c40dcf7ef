import type { Box } from '../geometry/boxes.ts';
import type { Spot } from '../lanes/lanes.ts';

/** A mark of two pixels is hard to hit, so the pointer also reaches this far to each side. */
const REACH_PX = [0, -2, 2, -4, 4, -6, 6];

export interface Drawn extends Spot {
  box: Box;
  element: Element;
}

/** What each mark's element shows, so that one listener can serve them all. */
export const drawn = new WeakMap<Element, Drawn>();

export function drawnNear({
  clientX,
  clientY,
}: Pick<MouseEvent, 'clientX' | 'clientY'>): Drawn | undefined {
  for (const offsetPx of REACH_PX) {
    const element = document.elementFromPoint(clientX + offsetPx, clientY);
    if (element && drawn.has(element)) return drawn.get(element);
  }
  return undefined;
}
