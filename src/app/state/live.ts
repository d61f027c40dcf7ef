import { create } from 'zustand';
import type { Recording } from '../../core/recording/recording.ts';
import type { LiveStatus } from '../../sources/live/protocol.ts';
import { useWorkspace, type Input } from './workspace.ts';

interface LiveState {
  /** Absent unless the server has a live source. */
  status?: LiveStatus;
  /** Trails the feed by as much as keeps the page fluid. */
  recording?: Recording;
  /** A terminal run's asciicast. */
  cast: string;
  /** The prompt that is being typed. */
  draft: string;
  /** Why the server turned the last prompt down. */
  refusal?: string;
}

export const useLive = create<LiveState>(() => ({ cast: '', draft: '' }));

/** Inputs that stand for the live run. One that was edited, stored or shared is only its text. */
export const liveInputs = new WeakSet<Input>();

export function useShowsLive(): boolean {
  return useWorkspace(({ input }) => liveInputs.has(input));
}
