import { clamp } from '../../core/range.ts';
import type { Field } from '../../core/settings/fields.ts';

export type Scale = Pick<Extract<Field, { control: 'number' }>, 'min' | 'max' | 'step' | 'scale'>;

/** How many presses of an arrow key cross a slider. */
const KEY_STEPS = 50;

function warp({ scale, min }: Scale, value: number): number {
  if (scale !== 'log') return value;
  return min > 0 ? Math.log(value) : Math.log1p(value);
}

function unwarp({ scale, min }: Scale, warped: number): number {
  if (scale !== 'log') return warped;
  return min > 0 ? Math.exp(warped) : Math.expm1(warped);
}

function snap({ min, max, step }: Scale, value: number): number {
  // toPrecision drops the float noise of a fractional step.
  const stepped = Number((Math.round(value / step) * step).toPrecision(12));
  return clamp(stepped, min, max);
}

/** Where a value lies along the track, from 0 to 1. */
export function positionOf(scale: Scale, value: number): number {
  const start = warp(scale, scale.min);
  return (warp(scale, value) - start) / (warp(scale, scale.max) - start);
}

/** The round value nearest to a place on the track. */
export function valueAt(scale: Scale, position: number): number {
  if (position <= 0) return scale.min;
  if (position >= 1) return scale.max;
  const start = warp(scale, scale.min);
  const exact = unwarp(scale, start + position * (warp(scale, scale.max) - start));
  return snap(scale, Number(exact.toPrecision(scale.scale === 'log' ? 2 : 3)));
}

/** The value some key presses away: an even distance along the track, and at least one step. */
export function nudge(scale: Scale, value: number, presses: number): number {
  const moved = valueAt(scale, positionOf(scale, value) + presses / KEY_STEPS);
  const hasMoved = Math.sign(moved - value) === Math.sign(presses);
  return hasMoved ? moved : snap(scale, value + Math.sign(presses) * scale.step);
}
