import { expect, it } from 'vitest';
import { createWheelReader } from './wheel.ts';

const wheel = (timeStamp, parts) => ({ timeStamp, deltaX: 0, deltaY: 0, deltaMode: 0, ...parts });

it('does not pan on the inertia that follows a zoom, however long it runs', () => {
  const read = createWheelReader();
  expect(read(wheel(0, { deltaY: -10, ctrlKey: true }), false).factor).toBeGreaterThan(1);
  for (let ms = 16; ms < 1000; ms += 16) {
    expect(read(wheel(ms, { deltaY: -5 }), false).kind).toBe('inertia');
  }
  expect(read(wheel(1500, { deltaY: -5 }), false)).toEqual({ kind: 'pan', byPx: -5 });
});

it('leaves an upright wheel to lanes that can scroll, and pans on any other', () => {
  const read = createWheelReader();
  expect(read(wheel(0, { deltaY: 30 }), true).kind).toBe('scroll');
  expect(read(wheel(1, { deltaY: 30, shiftKey: true }), true)).toEqual({ kind: 'pan', byPx: 30 });
  expect(read(wheel(2, { deltaX: 2, deltaMode: 1 }), true)).toEqual({ kind: 'pan', byPx: 32 });
});
