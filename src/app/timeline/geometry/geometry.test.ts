import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boxesOf, columnPeaks, stepPath, withLabels } from './boxes.ts';
import { confine, formatPosition, ticksOf, toPx, wholeSpan, zoomed } from './view.ts';

const scale = { startMs: 0, endMs: 10_000, widthPx: 1000 };
const mark = (startMs, endMs, look = 'call') => ({ look, startMs, endMs, title: '', why: '' });

describe('the view', () => {
  it('keeps the time under the pointer where it is, at any zoom', () => {
    const factors = fc.double({ min: 0.1, max: 1e6, noNaN: true });
    fc.assert(
      fc.property(factors, fc.nat(10_000), (factor, anchorMs) => {
        const after = { ...scale, ...zoomed(scale, factor, anchorMs) };
        expect(toPx(after, anchorMs)).toBeCloseTo(toPx(scale, anchorMs));
      }),
      { seed: 1 },
    );
  });

  it('slides back inside the run without changing its length', () => {
    const whole = wholeSpan(1000);
    expect(confine({ startMs: -50, endMs: 150 }, whole)).toEqual({ startMs: 0, endMs: 200 });
    expect(confine({ startMs: 4000, endMs: 4200 }, whole)).toEqual({ startMs: 800, endMs: 1000 });
    expect(confine({ startMs: 500, endMs: 9000 }, whole)).toEqual(whole);
  });
});

describe('boxes', () => {
  it('clips a mark to the view, and leaves out what is beyond it', () => {
    const boxes = boxesOf([mark(-900, -1), mark(-500, 2000), mark(10_001, 10_500)], scale);
    expect(boxes.map(({ leftPx, rightPx }) => [leftPx, rightPx])).toEqual([[0, 200]]);
  });

  it('counts 10,000 calls in a few dozen boxes, and hides neither a 429 nor the chosen one', () => {
    const row = Array.from({ length: 10_000 }, (_, ms) =>
      mark(ms, ms + 1, ms === 5000 ? 'refused' : 'call'),
    );
    const boxes = boxesOf(row, scale, row[7777]);
    expect(boxes.length).toBeLessThan(50);
    expect(boxes.reduce((sum, { count }) => sum + count, 0)).toBe(10_000);
    expect(boxes.filter(({ count }) => count === 1).map(({ first }) => first.startMs)).toEqual([
      5000, 7777,
    ]);
  });

  it('merges more coarsely when kinds alternate too densely to draw', () => {
    const looks = ['call', 'send', 'failed', 'refused'];
    const row = Array.from({ length: 1000 }, (_, at) => mark(at * 10, at * 10 + 5, looks[at % 4]));
    expect(boxesOf(row, scale).length).toBeLessThanOrEqual(300);
  });

  it('keeps marks apart once there is room between them', () => {
    expect(boxesOf([mark(0, 10), mark(40, 50), mark(80, 90)], scale)).toHaveLength(3);
  });
});

describe('labels', () => {
  const labelled = (startMs, endMs, label, more) => ({ ...mark(startMs, endMs), label, ...more });
  const labelsOf = (row) =>
    withLabels(boxesOf(row, scale), scale.widthPx).map(({ label }) => label);

  it('writes what fits, and does not repeat itself close by', () => {
    const row = [
      labelled(0, 500, 'held'),
      labelled(500, 1000, 'held'),
      labelled(1000, 1800, 'Message 1 · 12 edits'),
      labelled(2000, 2100, 'edit'),
      labelled(5000, 5500, 'held'),
    ];
    expect(labelsOf(row)).toEqual(['held', undefined, 'Message 1', undefined, 'held']);
  });

  it('writes nothing that a later mark would cover', () => {
    expect(labelsOf([labelled(0, 8000, 'retry after 8 s'), mark(400, 500)])).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('gives a 429 a badge only where it hides no other call', () => {
    const refused = (ms) => labelled(ms, ms + 20, '429', { look: 'refused' });
    expect(labelsOf([refused(0), refused(100), mark(2000, 2020)])).toEqual([
      undefined,
      '429',
      undefined,
    ]);
  });
});

describe('a level', () => {
  it('keeps a peak that is narrower than a pixel, and holds its last value', () => {
    const points = [
      { at: 1100, value: 9 },
      { at: 1200, value: 0 },
      { at: 3000, value: 2 },
    ];
    expect(columnPeaks(points, { startMs: 0, endMs: 5000, widthPx: 5 })).toEqual([0, 9, 0, 2, 2]);
  });

  it('is drawn with a step only where it changes, and no higher than full', () => {
    expect(stepPath([0.5, 0.5, 3])).toBe('M0 1H0V0.500H2V0.000H3V1');
  });
});

describe('the axis', () => {
  const labels = (startMs, endMs, durationMs) =>
    ticksOf({ startMs, endMs, widthPx: 300 }, durationMs).map(({ label }) => label);

  it('labels round times with as many decimals as tell them apart', () => {
    expect(labels(0, 20_000, 20_000)).toEqual(['0 s', '5 s', '10 s', '15 s', '20 s']);
    expect(labels(8190, 8310, 20_000)).toEqual(['8.20 s', '8.25 s', '8.30 s']);
    expect(labels(0, 240_000, 240_000)).toEqual(['0:00', '1:00', '2:00', '3:00', '4:00']);
  });

  it('carries a rounded second into the minutes', () => {
    expect(formatPosition(119_990, 1, 600_000)).toBe('2:00.0');
  });
});
