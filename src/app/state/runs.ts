import { create } from 'zustand';
import type { Trace } from '../../sim/trace/trace.ts';

/** A trace on show. Its `key` stays the same when the run is simulated again. */
export interface Run {
  key: string;
  /** Such as `Telegram`, or `Pinned · Telegram`. */
  label: string;
  trace: Trace;
}

interface RunsState {
  /** One run, or two side by side on one playhead. Empty until there is something to show. */
  runs: readonly Run[];
}

export const useRuns = create<RunsState>(() => ({ runs: [] }));

export function durationOf(runs: readonly Run[]): number {
  return Math.max(0, ...runs.map(({ trace }) => trace.durationMs));
}
