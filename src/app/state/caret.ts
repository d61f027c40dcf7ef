import { create } from 'zustand';
import type { Range } from '../../core/range.ts';
import { setView, useWork } from './open-work.ts';

/** A stretch of what the reader sees of one of Preview's messages. */
export interface Passage extends Range {
  message: number;
}

/** The caret or the selection in Preview, and the pane that it was placed in. */
export type Caret =
  { in: 'input'; range: Range } | { in: 'payload' | 'message' | 'none'; passages: Passage[] };

export const useCaret = create<{ caret?: Caret }>(() => ({}));

export function moveCaret(caret: Caret | undefined): void {
  useCaret.setState({ caret });
}

// A place in one text means nothing in the next, nor does a place in a message once the cuts move.
useWork.subscribe((now, before) => {
  const isRecut = now.view.chats !== before.view.chats || now.settings !== before.settings;
  const isInMessage = useCaret.getState().caret?.in !== 'input';
  if (now.id !== before.id || (isRecut && isInMessage)) moveCaret(undefined);
});

/** The range that the Input box should select. The box clears it when it has. */
export const useWanted = create<{ place?: Range }>(() => ({}));

/** Gives the Input box the focus, with a range of its text selected and in sight. */
export function revealInInput(range: Range): void {
  setView({ pane: 'input', source: 'input' });
  useWanted.setState({ place: range });
}
