import { create } from 'zustand';
import type { Reading } from '../worker/engine.ts';

interface ReadingState {
  /** The text that `reading` and the runs are of. It trails the input while the worker is busy. */
  text: string;
  reading: Reading;
  /** Told by the worker, which keeps the readers out of the page's own script. */
  formats: readonly { id: string; label: string }[];
}

export const useReading = create<ReadingState>(() => ({
  text: '',
  reading: { kind: 'empty' },
  formats: [],
}));
