import { expect, it } from 'vitest';
import { chatRows, clockTime } from './chat-rows.ts';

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
