import { expect, it } from 'vitest';
import { windowAround } from './row-window.ts';

const sizeOf = (size) => size;
const rows = Array.from({ length: 1000 }, () => 10);

it('draws enough rows on each side to cover the reach', () => {
  expect(windowAround(rows, 500, 25, sizeOf)).toEqual({ start: 497, end: 504 });
});

it('stops at the ends of the chat', () => {
  expect(windowAround(rows, 999, 25, sizeOf)).toEqual({ start: 996, end: 1000 });
  expect(windowAround(rows, 0, Infinity, sizeOf)).toEqual({ start: 0, end: 1000 });
  expect(windowAround([], -1, 25, sizeOf)).toEqual({ start: 0, end: 0 });
});

it('always draws a neighbour, so that the window can move past a huge row', () => {
  expect(windowAround([99, 99, 99, 99, 99], 2, 25, sizeOf)).toEqual({ start: 1, end: 4 });
});
