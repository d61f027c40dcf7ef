import { create } from 'zustand';
import type { ChatKind } from '../../core/platform.ts';
import type { Tuning } from '../../library/sweep/chats.ts';
import type { Paces } from '../../library/sweep/paces.ts';
import type { Recommendation } from '../../library/sweep/recommend.ts';
import type { SweepPoint } from '../../library/sweep/sweep.ts';

/** All that a result depends on. It is stale once any item differs. */
export type Basis = unknown[];

interface TuneState {
  key: keyof Tuning;
  sweeps: Partial<Record<`${ChatKind} ${keyof Tuning}`, { basis: Basis; points: SweepPoint[] }>>;
  compared?: { basis: Basis; recommendation: Recommendation; paces: Paces };
  /** Present while the workers are at it. */
  progress?: { done: number; total: number };
  failure?: string;
}

export const useTune = create<TuneState>(() => ({ key: 'edit_rate_limit', sweeps: {} }));
