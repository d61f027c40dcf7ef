import type { Range } from '../../core/range.ts';
import type { ReplyChange } from '../../core/recording/recording.ts';

/** Something that happened in a reply. With no change, it only says what time it was. */
export interface Step {
  change?: ReplyChange;
  /** The text was logged in one piece, though the model wrote it bit by bit. */
  whole?: boolean;
  /** By the input's own clock, where it says. */
  time?: number;
  /** Since the reply's start. Used only in a reply that has no `time` at all. */
  elapsed?: number;
  /** The part of the input that it was read from. */
  input?: Range;
}

/** How a reply ends if no more of it comes. Unless `certain`, that waits for the input's end. */
export interface Ending {
  change: ReplyChange;
  certain: boolean;
}

/** A reply as it was read, before every change has a time. */
export interface Take {
  prompt: string;
  steps: Step[];
  /** The user interrupted it, at its last step. */
  aborted: boolean;
  ending?: Ending;
}
