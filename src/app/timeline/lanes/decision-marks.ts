import { clamp } from '../../../core/clamp.ts';
import type { DecisionKind } from '../../../core/stream/events.ts';
import type { Trace } from '../../../sim/trace/trace.ts';
import type { Mark } from './mark.ts';

/** The reason for a call has no mark of its own: the call's mark gives it. */
const DECISIONS: Record<DecisionKind, Pick<Mark, 'look' | 'title' | 'label'> | undefined> = {
  typing: undefined,
  send: undefined,
  edit: undefined,
  delete: undefined,
  draft: undefined,
  hold: { look: 'throttle', title: 'Held', label: 'held' },
  flood_wait: { look: 'flood', title: 'Told to wait', label: 'told to wait' },
  back_off: { look: 'retry', title: 'Back-off', label: 'back-off' },
  skip: { look: 'note', title: 'Edit skipped' },
  split: { look: 'split', title: 'Split' },
  truncate: { look: 'warning', title: 'Truncated' },
  thinking_shown: { look: 'note', title: 'Thinking shown' },
  thinking_skipped: { look: 'note', title: 'Thinking not shown' },
  slow_down: { look: 'note', title: 'Slowed down' },
  call_failed: { look: 'warning', title: 'Call failed' },
  unknown_send: { look: 'warning', title: 'Send unconfirmed' },
  plain_fallback: { look: 'warning', title: 'Sent as plain text' },
  replace: { look: 'warning', title: 'Message replaced' },
  draft_fallback: { look: 'warning', title: 'Drafts given up' },
  source_error: { look: 'warning', title: 'Source failed' },
  give_up: { look: 'problem', title: 'Gave up' },
};

export function decisionMarks({ decisions, durationMs }: Trace): Mark[] {
  return decisions.flatMap(({ kind, at, until = at, why, setting, reply }, index): Mark[] => {
    const style = DECISIONS[kind];
    if (!style) return [];
    const endMs = clamp(until, at, durationMs);
    const target = { kind: 'decision', index } as const;
    return [{ ...style, startMs: at, endMs, detail: setting, why, reply, target }];
  });
}
