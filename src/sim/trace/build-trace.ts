import { groupBy } from '../../core/group.ts';
import { answerOf } from '../../core/recording/snapshot.ts';
import { alignReply } from '../verdict/aligned-reply.ts';
import { judge } from '../verdict/verdict.ts';
import type { MockRow } from '../world/mock.ts';
import { freezesOf, withFreezeWarnings } from './freezes.ts';
import { messagesLeftBy, replyHistoriesOf, type ReplyHistory } from './history.ts';
import { levelsOf } from './levels.ts';
import { metricsOf, timingOf } from './timing.ts';
import type { RunLog, Trace, TraceCall } from './trace.ts';

/** Copies of the calls, each linked to the decision of the same kind, reply and time. */
function linkedCalls({ calls, decisions, openUntil }: RunLog): TraceCall[] {
  const keyOf = ({ kind, reply, at }: { kind: string; reply: number; at: number }): string =>
    `${kind} ${reply} ${at}`;
  const unclaimed = groupBy(decisions.entries(), ([, decision]) => keyOf(decision));
  return calls.map((call) => {
    const decision = unclaimed.get(keyOf(call))?.shift()?.[0];
    const doneAt = call.pending ? Math.max(call.at, openUntil ?? 0) : call.doneAt;
    return decision === undefined ? { ...call, doneAt } : { ...call, doneAt, decision };
  });
}

function durationOf(log: RunLog, histories: readonly ReplyHistory[]): number {
  const ends = [
    ...histories.map(({ settledAt }) => settledAt),
    ...log.calls.map((call) => call.doneAt),
    ...[log.decisions, log.phases, log.changes].map((events) => events.at(-1)?.at ?? 0),
  ];
  return ends.reduce((a, b) => Math.max(a, b), log.openUntil ?? 0);
}

/** Works out all that follows from a log. The log is not changed, and may go on growing. */
export function buildTrace(runLog: RunLog, mock: MockRow): Trace {
  const log: RunLog = {
    ...runLog,
    calls: linkedCalls(runLog),
    decisions: [...runLog.decisions],
    phases: [...runLog.phases],
    changes: [...runLog.changes],
    budgets: runLog.budgets.map((budget) => ({ ...budget })),
  };
  const messages = messagesLeftBy(log.changes);
  const replies = replyHistoriesOf(log, messages).map(alignReply);
  const verdict = judge(log, replies, mock);
  const lacking = new Set(verdict.problems.map(({ kind, reply }) => kind === 'missing' && reply));
  const timings = replies.map((aligned, at) => timingOf(aligned, log.calls, lacking.has(at)));
  const freezes = freezesOf(log, timings);

  return {
    version: 1,
    ...log,
    durationMs: durationOf(log, replies),
    replies: replies.map(({ reply, snapshot, messages: own }) => ({
      ...reply,
      answer: answerOf(snapshot),
      messageIds: own.map(({ id }) => id),
    })),
    messages: messages.map(({ id, reply, content: { payload, text } }) => ({
      id,
      reply,
      payload,
      text,
    })),
    backlog: levelsOf(timings.flatMap(({ waits }) => waits)),
    freezes,
    verdict: withFreezeWarnings(verdict, freezes),
    metrics: metricsOf(log.calls, timings),
  };
}
