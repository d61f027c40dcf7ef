import type { Layout } from '../screen/layout.ts';
import type { Block } from './blocks.ts';

export type ScreenState = 'idle' | 'thinking' | 'streaming' | 'tool' | 'approval';

/** `lastBlock` is the lowest block of the conversation. */
export function screenState(
  layout: Layout,
  lastBlock: Block | undefined,
  hasGrown: boolean,
): ScreenState {
  if (layout.question !== undefined) return 'approval';
  if (!layout.isBusy) return 'idle';
  if (lastBlock?.isRunning) return 'tool';
  if (lastBlock?.kind === 'text' && (hasGrown || !layout.hasSpinner)) return 'streaming';
  return 'thinking';
}
