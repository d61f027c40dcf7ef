import { cached } from '../../core/cached.ts';
import type { Range } from '../../core/range.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import type { Finding, Trace, TraceCall, TraceReply } from '../../sim/trace/trace.ts';
import type { Selection } from './selection.ts';

/** What a selection stands for in each pane. */
export interface Linked {
  /** When it began. */
  at: number;
  /** When it was over, so the chat shows its result. Equal to `at` for an instant. */
  until: number;
  reply?: number;
  messageId?: MessageId;
  /** An index into `calls`. */
  call?: number;
  /** In the reply's last content. Empty for a cut, which is a position. */
  source?: Range;
}

/** The reply's whole text, which cuts and source ranges point into. */
export const contentOf = cached(
  (reply: TraceReply): string => snapshotAfter(reply.arrivals).content,
);

/** A bot's own run or its log has only the calls, and not what the model wrote. */
export function lacksSource({ replies }: Pick<Trace, 'replies'>): boolean {
  return replies.some(({ sourceUnknown }) => sourceUnknown);
}

/** Undefined where the trace has no such thing, as can happen once a run is simulated again. */
export function linkedTo(trace: Trace, selection: Selection): Linked | undefined {
  switch (selection.kind) {
    case 'call':
      return linkCall(trace, selection.index);
    case 'message':
      return linkMessage(trace, selection.id);
    case 'decision':
      return linkDecision(trace, selection.index);
    case 'cut':
      return linkCut(trace, selection.reply, selection.index);
    case 'freeze':
      return linkFreeze(trace, selection.index);
    case 'problem':
      return linkFinding(trace, trace.verdict.problems[selection.index]);
    case 'warning':
      return linkFinding(trace, trace.verdict.warnings[selection.index]);
    case 'reply':
      return linkReply(trace, selection.index);
  }
}

/** Which of its reply's messages a call carried, if the bot said. */
function chunkOf(trace: Trace, call: TraceCall): number | undefined {
  return call.decision === undefined ? undefined : trace.decisions[call.decision]?.chunk;
}

/** The message that held a chunk at `time`, or else the first that came to hold it. */
function messageOfChunk(
  trace: Trace,
  reply: number,
  chunk: number,
  time: number,
): MessageId | undefined {
  const calls = trace.calls.filter(
    (call) =>
      call.reply === reply && call.messageId !== undefined && chunkOf(trace, call) === chunk,
  );
  return (calls.findLast(({ at }) => at <= time) ?? calls[0])?.messageId;
}

export function sourceOfChunk(reply: TraceReply | undefined, chunk: number): Range | undefined {
  if (!reply || chunk > reply.cuts.length) return undefined;
  return {
    start: reply.cuts[chunk - 1]?.offset ?? 0,
    end: reply.cuts[chunk]?.offset ?? contentOf(reply).length,
  };
}

function sourceOfCall(trace: Trace, call: TraceCall): Range | undefined {
  const chunk = chunkOf(trace, call);
  return chunk === undefined ? undefined : sourceOfChunk(trace.replies[call.reply], chunk);
}

/** The message that the reply last wrote to by `time`. */
function newestMessage(trace: Trace, reply: number, time: number): MessageId | undefined {
  return trace.calls.findLast(
    (call) => call.reply === reply && call.at <= time && call.messageId !== undefined,
  )?.messageId;
}

function linkCall(trace: Trace, index: number): Linked | undefined {
  const call = trace.calls[index];
  if (!call) return undefined;
  const { at, doneAt, reply, messageId } = call;
  return { at, until: doneAt, reply, messageId, call: index, source: sourceOfCall(trace, call) };
}

function linkMessage(trace: Trace, id: MessageId): Linked | undefined {
  const changes = trace.changes.filter(
    (change) => (change.kind === 'send' || change.kind === 'edit') && change.messageId === id,
  );
  const [first, last] = [changes[0], changes.at(-1)];
  if (!first || !last) return undefined;
  return { ...linkCall(trace, last.call), at: first.at, until: last.at, messageId: id };
}

function linkDecision(trace: Trace, index: number): Linked | undefined {
  const decision = trace.decisions[index];
  if (!decision) return undefined;
  const call = trace.calls.findIndex((candidate) => candidate.decision === index);
  if (call >= 0) return linkCall(trace, call);
  const { at, until = at, reply, chunk, cut } = decision;
  const messageId =
    chunk === undefined ? newestMessage(trace, reply, at) : messageOfChunk(trace, reply, chunk, at);
  return { at, until, reply, messageId, source: cut && { start: cut.offset, end: cut.offset } };
}

function linkCut(trace: Trace, reply: number, index: number): Linked | undefined {
  const cut = trace.replies[reply]?.cuts[index];
  if (!cut) return undefined;
  const split = trace.decisions.findLast(
    (decision) => decision.reply === reply && decision.cut?.offset === cut.offset,
  );
  const at = split?.at ?? trace.replies[reply]?.doneAt ?? trace.durationMs;
  const messageId = messageOfChunk(trace, reply, index, Infinity);
  const settledAt = messageId === undefined ? undefined : linkMessage(trace, messageId)?.until;
  const source = { start: cut.offset, end: cut.offset };
  return { at, until: Math.max(at, settledAt ?? at), reply, messageId, source };
}

function linkFreeze(trace: Trace, index: number): Linked | undefined {
  const freeze = trace.freezes[index];
  if (!freeze) return undefined;
  const { start, end, reply } = freeze;
  return { at: start, until: end, reply, messageId: newestMessage(trace, reply, start) };
}

function linkFinding(trace: Trace, finding: Finding<string> | undefined): Linked | undefined {
  if (!finding) return undefined;
  const { at, call, source, shown } = finding;
  const ofCall = call === undefined ? undefined : linkCall(trace, call);
  const reply = finding.reply ?? ofCall?.reply;
  const newest = reply === undefined ? undefined : newestMessage(trace, reply, at);
  const messageId = shown?.messageId ?? ofCall?.messageId ?? newest;
  return { at, until: at, reply, call, source, messageId };
}

function linkReply(trace: Trace, index: number): Linked | undefined {
  const reply = trace.replies[index];
  if (!reply) return undefined;
  return {
    at: reply.startAt,
    until: reply.doneAt ?? trace.durationMs,
    reply: index,
    messageId: reply.messageIds[0],
    source: { start: 0, end: contentOf(reply).length },
  };
}
