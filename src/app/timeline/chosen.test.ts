import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import {
  advance,
  currentPlayhead,
  seek,
  setSpeed,
  togglePlaying,
  usePlayback,
} from '../state/playback.ts';
import { useRuns } from '../state/results.ts';
import { useSelection } from '../state/selection.ts';
import { choose, stepToEvent, stepToLandmark } from './chosen.ts';
import { spotOfSelection } from './lanes/find.ts';
import { spotsOf, tracksOf } from './lanes/lanes.ts';
import { LISTS, rowsOf } from './table/EventTable.tsx';
import { callAt, replyWith, runWith } from './testing/traces.ts';
import { visibleSpan, fit, followPlayhead, setZoom } from './view-state.ts';

const cut = { offset: 40 };
const parts = {
  replies: [replyWith({ cuts: [cut] })],
  calls: [callAt(1000, { decision: 0 }), callAt(5000, { status: 429, retryAfter: 2 })],
  decisions: [
    { at: 1000, kind: 'edit', reply: 0, why: 'New text.' },
    { at: 3000, kind: 'split', reply: 0, why: 'Full.', cut },
    { at: 5100, kind: 'flood_wait', until: 7100, reply: 0, why: 'Wait.' },
  ],
  verdict: { problems: [], warnings: [{ kind: 'flood', at: 5000, call: 1, why: '' }] },
};
const runs = [runWith(parts), runWith({ calls: [callAt(2000)] }, 'Discord')];
const tracks = tracksOf(runs);

beforeEach(() => {
  useRuns.setState({ runs });
  usePlayback.setState({ position: 0, playing: false, speed: 1 });
  fit();
});

describe('stepping', () => {
  const walk = (step, direction, count) =>
    Array.from({ length: count }, () => {
      step(direction);
      return currentPlayhead();
    });

  it('visits the events of both runs in order, then the end, and comes back the same way', () => {
    expect(walk(stepToEvent, 1, 5)).toEqual([1100, 2100, 3000, 5100, 10_000]);
    expect(walk(stepToEvent, -1, 5)).toEqual([5100, 3000, 2100, 1100, 0]);
  });

  it('jumps from a split to a 429, selects it, and goes no further', () => {
    expect(walk(stepToLandmark, 1, 3)).toEqual([3000, 5100, 5100]);
    expect(useSelection.getState().selection).toEqual({ run: 'Telegram', kind: 'call', index: 1 });
  });
});

it('puts the playhead where a wait was clicked, and at the response of a call', () => {
  const spot = (look) => spotsOf(tracks).find(({ mark }) => mark.look === look);
  choose(spot('flood'), 6000);
  expect(currentPlayhead()).toBe(6000);
  choose(spot('call'), 1020);
  expect(currentPlayhead()).toBe(1100);
});

it.each([
  ['a cut', { kind: 'cut', reply: 0, index: 0 }, 'Split'],
  ['the reason for a call', { kind: 'decision', index: 0 }, 'Edit'],
  ['a flood warning', { kind: 'warning', index: 0 }, '429'],
  ['a call that is no longer there', { kind: 'call', index: 9 }, undefined],
])('finds the mark for %s', (_, target, title) => {
  expect(spotOfSelection(tracks, { run: 'Telegram', ...target })?.mark.title).toBe(title);
});

it('lists each call once, in order of time, and filters by every word', () => {
  const starts = (query) => rowsOf(tracks, LISTS.calls, query).map(({ mark }) => mark.startMs);
  expect(starts('')).toEqual([1000, 2000, 5000]);
  expect(starts(' 429  TELEGRAM')).toEqual([5000]);
  expect(starts('429 discord')).toEqual([]);
});

describe('playing', () => {
  let unfollow;
  beforeEach(() => void (unfollow = followPlayhead()));
  afterEach(() => unfollow());

  it('restarts from the end, goes at its speed, and stops at the end', () => {
    seek(10_000);
    togglePlaying();
    setSpeed(4);
    advance(100);
    expect(currentPlayhead()).toBe(400);
    for (let frame = 0; frame < 30; frame++) advance(100);
    expect(usePlayback.getState()).toMatchObject({ position: 'end', playing: false });
  });

  it('stays at the end of a growing run until the user goes back', () => {
    const growTo = (durationMs) => useRuns.setState({ runs: [runWith({ durationMs })] });
    seek(10_000);
    growTo(12_000);
    expect(currentPlayhead()).toBe(12_000);
    seek(11_000);
    growTo(14_000);
    expect(currentPlayhead()).toBe(11_000);
  });

  it('takes the view along, unless the user has panned away', () => {
    setZoom({ startMs: 0, endMs: 100 });
    togglePlaying();
    advance(200);
    expect(visibleSpan()).toEqual({ startMs: 150, endMs: 250 });
    setZoom({ startMs: 9000, endMs: 9100 });
    advance(200);
    expect(visibleSpan().startMs).toBe(9000);
  });
});
