import { expect, it } from 'vitest';
import { chatRows, clockTime, windowAround } from './chat-rows.ts';

const HOUR_MS = 3_600_000;
const trace = {
  origin: { shortenedGaps: [{ start: 5000, end: 7000, realMs: HOUR_MS }] },
  replies: [
    { prompt: 'First', startAt: 0 },
    { prompt: 'Second', startAt: 7000 },
    { prompt: '', startAt: 9000 },
  ],
};
const messages = [
  { id: 1, sentAt: 0 },
  { id: 2, sentAt: 7100 },
];

it('orders prompts, messages and shortened gaps, and leaves out an unknown prompt', () => {
  const keys = chatRows(trace, messages, 10_000).map(({ key }) => key);
  expect(keys).toEqual(['prompt 0', 'message 1', 'gap 7000', 'prompt 1', 'message 2']);
});

it('shows nothing before its time', () => {
  expect(chatRows(trace, messages.slice(0, 1), 4000)).toHaveLength(2);
});

it('counts a shortened gap at its real length on the clock', () => {
  expect([clockTime(trace, 4000), clockTime(trace, 7000)]).toEqual(['12:00', '13:00']);
});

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
