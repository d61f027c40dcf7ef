import type { CallKind } from '../../../core/stream/transport.ts';
import { formatDuration } from '../../../core/units.ts';
import type { Trace, TraceCall } from '../../../sim/trace/trace.ts';
import { joinFacts, type Mark } from './mark.ts';

type Style = Pick<Mark, 'look' | 'title' | 'label'>;

const CALLS: Record<CallKind, Style> = {
  typing: { look: 'typing', title: 'Typing' },
  send: { look: 'send', title: 'Send', label: 'send' },
  edit: { look: 'call', title: 'Edit', label: 'edit' },
  delete: { look: 'call', title: 'Delete', label: 'delete' },
  draft: { look: 'call', title: 'Draft', label: 'draft' },
};

function isAccepted(status: number): boolean {
  return status >= 200 && status < 300;
}

function styleOf({ kind, status, pending }: TraceCall): Style {
  if (pending || isAccepted(status)) return CALLS[kind];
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
