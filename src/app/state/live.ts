import { create } from 'zustand';
import type { Recording } from '../../core/recording/recording.ts';
import type { LiveStatus } from '../../sources/live/protocol.ts';
import { useWork, type Work } from './open-work.ts';

interface LiveState {
  /** The id of the work that stands for the run. */
  workId?: string;
  /** Absent unless the server has a live source. */
  status?: LiveStatus;
  /** Trails the feed by as much as keeps the page fluid. */
  recording?: Recording;
  /** A terminal run's asciicast. */
  cast: string;
  /** Why the server turned the last prompt down. */
  refusal?: string;
}

export const useLive = create<LiveState>(() => ({ cast: '' }));

/** A live run that was stored by an earlier command is only its text. */
export function showsLive({ id }: Pick<Work, 'id'>): boolean {
  return id === useLive.getState().workId;
}

export function useShowsLive(): boolean {
  const id = useWork((work) => work.id);
  return useLive(({ workId }) => workId === id);
}
