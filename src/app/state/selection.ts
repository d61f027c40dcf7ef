import { create } from 'zustand';
import type { MessageId } from '../../core/stream/transport.ts';

/** One thing in a trace. An `index` points into the trace's list of that kind. */
export type Subject =
  | { kind: 'call' | 'decision' | 'freeze' | 'problem' | 'warning' | 'reply'; index: number }
  | { kind: 'message'; id: MessageId }
  | { kind: 'cut'; reply: number; index: number };

/** A subject, and the key of its run. */
export type Selection = Subject & { run: string };

export const useSelection = create<{ selection?: Selection }>(() => ({}));

export function select(selection: Selection | undefined): void {
  useSelection.setState({ selection });
}
