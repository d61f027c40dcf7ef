import { clamp } from '../../../core/range.ts';
import type { DecisionKind, Phase } from '../../../core/stream/events.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import { formatDuration } from '../../../core/units.ts';
import { isAccepted, type Trace, type TraceCall } from '../../../sim/trace/trace.ts';
import { joinFacts, type Look, type Mark } from './mark.ts';

const STATES: Record<Exclude<Phase, 'idle'>, { look: Look; why: string }> = {
  thinking: { look: 'waiting', why: 'The bot has no text to show yet.' },
  streaming: {
    look: 'streaming',
    why: 'Text is arriving, and the bot shows it as fast as its pace allows.',
  },
  finalizing: { look: 'finalizing', why: 'The model has ended, and the bot completes the chat.' },
};

export function stateMarks({ phases, durationMs }: Trace): Mark[] {
  const marks: Mark[] = [];
  const latest = new Map<number, Mark>();
  for (const { at, reply, phase } of phases) {
    const previous = latest.get(reply);
    if (previous) previous.endMs = at;
    latest.delete(reply);
    if (phase === 'idle') continue;
    const mark: Mark = {
      ...STATES[phase],
      startMs: at,
      endMs: durationMs,
      title: `State: ${phase}`,
      label: phase,
      reply,
      target: { kind: 'reply', index: reply },
      isPart: true,
    };
    latest.set(reply, mark);
    marks.push(mark);
  }
  return marks;
}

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
  format_fallback: { look: 'warning', title: 'Rich messages given up' },
  replace: { look: 'warning', title: 'Message replaced' },
  draft_fallback: { look: 'warning', title: 'Drafts given up' },
  drop_extra: { look: 'warning', title: 'Buttons or reply link left out' },
  migrate: { look: 'warning', title: 'Moved to the supergroup' },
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

type Style = Pick<Mark, 'look' | 'title' | 'label'>;

const CALLS: Record<CallKind, Style> = {
  typing: { look: 'typing', title: 'Typing' },
  send: { look: 'send', title: 'Send', label: 'send' },
  edit: { look: 'call', title: 'Edit', label: 'edit' },
  delete: { look: 'call', title: 'Delete', label: 'delete' },
  draft: { look: 'call', title: 'Draft', label: 'draft' },
};

function styleOf({ kind, status, pending }: TraceCall): Style {
  if (pending || isAccepted({ status })) return CALLS[kind];
  if (status === 429) return { look: 'refused', title: '429', label: '429' };
  return { look: 'failed', title: `Failed ${kind}`, label: status ? `${status}` : 'no response' };
}

function detailOf(call: TraceCall): string {
  const { kind, nth, status, pending, retryAfter, stalled, payload } = call;
  const outcome = status ? `HTTP ${status}` : 'no response';
  return joinFacts(
    `${kind} ${nth}`,
    pending ? 'in flight' : outcome,
    retryAfter !== undefined && `retry after ${formatDuration(retryAfter * 1000)}`,
    stalled && `stalled ${formatDuration(stalled.end - stalled.start)}`,
    payload !== '' && `${payload.length}-character payload`,
  );
}

function whyOf({ limitHit, error, fault, decision }: TraceCall, { decisions }: Trace): string {
  const sentences = [
    fault && `The fault “${fault}” was injected.`,
    limitHit ?? (error && `The platform said “${error}”.`),
    decision !== undefined && decisions[decision]?.why,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** The time that a call was told to wait: inside it for a stall, after it for a 429. */
function waitsOf(
  { stalled, retryAfter, doneAt }: TraceCall,
  durationMs: number,
): (Style & Pick<Mark, 'startMs' | 'endMs'>)[] {
  if (stalled) {
    const { start: startMs, end: endMs } = stalled;
    return [{ look: 'stall', title: 'Stall', label: 'stalled', startMs, endMs }];
  }
  if (retryAfter === undefined) return [];
  const endMs = Math.min(doneAt + retryAfter * 1000, durationMs);
  const label = `retry after ${formatDuration(retryAfter * 1000)}`;
  return [{ look: 'flood', title: 'Told to wait', label, startMs: doneAt, endMs }];
}

export function callMarks(trace: Trace): Mark[] {
  return trace.calls.flatMap((call, index) => {
    const mark: Mark = {
      ...styleOf(call),
      startMs: call.at,
      endMs: call.doneAt,
      showsAtMs: call.doneAt,
      detail: detailOf(call),
      why: whyOf(call, trace),
      reply: call.reply,
      target: { kind: 'call', index },
    };
    const waits = waitsOf(call, trace.durationMs);
    return [mark, ...waits.map((wait) => ({ ...mark, ...wait, isPart: true }))];
  });
}
