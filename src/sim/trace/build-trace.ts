import { answerOf } from '../../core/recording/snapshot.ts';
import { readReply } from '../verdict/reading.ts';
import { judge } from '../verdict/verdict.ts';
import { waitsOf } from './display-times.ts';
import { createFreezeExplainer, stillsOf } from './freezes.ts';
import { messageHistoriesOf, replyHistoriesOf } from './history.ts';
import { levelsOf } from './levels.ts';
import { metricsOf, type ReplyTiming } from './metrics.ts';
import { TRACE_VERSION, type Freeze, type RunLog, type Trace, type TraceCall } from './trace.ts';

/** A reader takes anything shorter for the pace of the stream. */
const SHORTEST_FREEZE_MS = 1500;

/** Copies of the calls, each linked to the decision of the same kind, reply and time. */
function linkedCalls({ calls, decisions, openUntil }: RunLog): TraceCall[] {
  const keyOf = ({ kind, reply, at }: { kind: string; reply: number; at: number }): string =>
    `${kind} ${reply} ${at}`;
  const unclaimed = new Map<string, number[]>();
  for (const [index, decision] of decisions.entries()) {
    const key = keyOf(decision);
    unclaimed.set(key, [...(unclaimed.get(key) ?? []), index]);
  }
  return calls.map((call) => {
    const decision = unclaimed.get(keyOf(call))?.shift();
    const doneAt = call.pending ? Math.max(call.at, openUntil ?? 0) : call.doneAt;
    return { ...call, doneAt, ...(decision !== undefined && { decision }) };
  });
}

function freezesOf(log: RunLog, timings: readonly ReplyTiming[]): Freeze[] {
  const explain = createFreezeExplainer(log);
  return timings
    .flatMap(({ history, waits, stills }, reply) => {
      const long = stills.filter(({ start, end }) => end - start >= SHORTEST_FREEZE_MS);
      const freezes = long.length > 0 ? explain(reply, history, waits, long) : [];
      // Without the source, a slow bot cannot be told from a slow model.
      return freezes.filter(({ cause }) => cause !== 'bot' || !history.reply.sourceUnknown);
    })
    .sort((a, b) => a.start - b.start);
}

function durationOf(log: RunLog, timings: readonly ReplyTiming[]): number {
  const ends = [
    ...timings.map(({ history }) => history.settledAt),
    ...log.calls.map((call) => call.doneAt),
    ...[log.decisions, log.phases, log.changes].map((events) => events.at(-1)?.at ?? 0),
  ];
  return ends.reduce((a, b) => Math.max(a, b), log.openUntil ?? 0);
}

/** Works out all that follows from a log. The log is not changed, and may go on growing. */
export function buildTrace(runLog: RunLog): Trace {
  const log: RunLog = {
    ...runLog,
    calls: linkedCalls(runLog),
    decisions: [...runLog.decisions],
    phases: [...runLog.phases],
    changes: [...runLog.changes],
    budgets: runLog.budgets.map((budget) => ({ ...budget })),
  };
  const messages = messageHistoriesOf(log.changes).flatMap((states) => states.at(-1)?.state ?? []);
  const readings = replyHistoriesOf(log, messages).map(readReply);
  const timings = readings.map((history) => {
    const waits = waitsOf(history, log.calls);
    return { history, waits, stills: stillsOf(history, waits) };
  });

  return {
    version: TRACE_VERSION,
    ...log,
    durationMs: durationOf(log, timings),
    replies: readings.map(({ reply, snapshot, messages: own }) => ({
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
    freezes: freezesOf(log, timings),
    verdict: judge(log, readings),
    metrics: metricsOf(log.calls, timings),
  };
}
