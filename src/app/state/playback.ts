import { create } from 'zustand';
import { durationOf, useRuns } from './runs.ts';

interface PlaybackState {
  /** `end` stays at the end when the run grows or shrinks. */
  position: number | 'end';
  playing: boolean;
  speed: number;
}

export const usePlayback = create<PlaybackState>(() => ({
  position: 'end',
  playing: false,
  speed: 1,
}));

function resolvePosition(position: PlaybackState['position'], durationMs: number): number {
  return position === 'end' ? durationMs : Math.min(position, durationMs);
}

export function usePlayhead(): number {
  const durationMs = useRuns(({ runs }) => durationOf(runs));
  return usePlayback(({ position }) => resolvePosition(position, durationMs));
}

export function currentPlayhead(): number {
  return resolvePosition(usePlayback.getState().position, durationOf(useRuns.getState().runs));
}

export function seek(ms: number): void {
  const isAtEnd = ms >= durationOf(useRuns.getState().runs);
  usePlayback.setState({ position: isAtEnd ? 'end' : Math.max(0, ms) });
}
