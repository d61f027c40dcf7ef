import { create } from 'zustand';
import type { Judgement } from '../../library/judge-output.ts';
import type { Opening } from '../../sources/live/protocol.ts';

export interface YoursState {
  /** The command that the server was started with. Without one, the user pastes its output. */
  formatter?: Opening['formatter'];
  /** What that command last printed. */
  printed?: string;
  judgement?: Judgement;
  /** Why there is no judgement. */
  failure?: string;
  /** The text or the payload has changed since. */
  isStale: boolean;
}

/** What someone else's formatter made of the input, for Preview. */
export const useYours = create<YoursState>(() => ({ isStale: false }));
