import { chatChosenBy } from '../core/platform.ts';
import { applyChange, EMPTY_SNAPSHOT, toChange } from '../core/recording/snapshot.ts';
import type { StreamEvent } from '../core/stream/events.ts';
import type { Call, CallOutcome } from '../core/stream/transport.ts';
import { PLATFORM_ROWS } from '../platforms/index.ts';
import { MOCKS } from '../platforms/mocks.ts';
import { buildTrace } from '../sim/trace/build-trace.ts';
import { maskTrace } from '../sim/trace/mask-trace.ts';
import { emptyLog, logEvent } from '../sim/trace/run-log.ts';
import type { RunLog, TraceCall, PlayedReply, Trace } from '../sim/trace/trace.ts';
import { Chat, DRAFT_MS, type Cause } from '../sim/world/chat.ts';
import { isAnswer } from '../sim/world/mock.ts';
import type { WireRequest } from '../sim/world/wire.ts';

type CallEvent = Extract<StreamEvent, { type: 'call' }>;

/** The request that the transport makes of a call, without its text. */
function requestFor(
  { platform, settings }: RunLog,
  call: Call,
): Pick<TraceCall, 'request' | 'jsonField'> {
  const row = PLATFORM_ROWS[platform];
  let seen: WireRequest = { method: '', path: '', body: {} };
  const listen = (request: WireRequest): Promise<never> => {
    seen = request;
    return Promise.reject(new Error('Only the request is wanted'));
  };
  const transport = MOCKS[platform].connect(
    listen,
    chatChosenBy(row, settings[platform]).mockId,
    1,
  );
  void transport.perform(call, new AbortController().signal);
  const mock = MOCKS[platform].create({
    chat: new Chat([]),
    epochMs: 0,
    now: () => 0,
    remember: (parse) => parse,
  });
  const read = mock.read(seen);
  return isAnswer(read) ? { request: seen } : { request: read.rest, jsonField: read.jsonField };
}

function notesOn(outcome: CallOutcome): Partial<TraceCall> & { status: number } {
  if (outcome.ok) return { status: 200, messageId: outcome.messageId };
  return {
    status: outcome.status,
    error: outcome.description,
    retryAfter: outcome.retryAfterMs && outcome.retryAfterMs / 1000,
    invalidPayload: outcome.failure === 'bad_markup' || undefined,
  };
}

/** Writes a real bot's calls into the log, and what they did to the chat as far as the bot was told. */
function createCallLogger(log: RunLog): (event: CallEvent) => void {
  const mock = MOCKS[log.platform];
  const chat = new Chat(log.changes);
  const counts = new Map<Call['kind'], number>();

  function apply({ call, outcome }: CallEvent, { messageId }: TraceCall, cause: Cause): void {
    const message = chat.find(messageId);
    if (!outcome.ok && outcome.failure === 'gone' && message) {
      return chat.delete(cause, message, { byUser: true });
    }
    if (!outcome.ok && outcome.failure === 'moved') return chat.leaveBehind(cause, cause.at);
    if (!outcome.ok && outcome.failure !== 'not_modified') return;
    if (call.kind === 'typing') return chat.showTyping(cause, mock.typingMs);
    if (call.kind === 'delete') return message && chat.delete(cause, message);
    const content = mock.contentOf(call.body);
    if (call.kind === 'draft') chat.showDraft(cause, DRAFT_MS, content);
    else if (message) chat.edit(cause, message, content);
    else if (messageId !== undefined) chat.send(cause, messageId, content);
  }

  return (event) => {
    const { at, doneAt, call, outcome } = event;
    const { kind } = call;
    const nth = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, nth);
    const entry: TraceCall = {
      at,
      doneAt,
      kind,
      nth,
      reply: 0,
      payload: 'body' in call ? call.body.payload : '',
      ...requestFor(log, call),
      ...notesOn(outcome),
      ...('messageId' in call && { messageId: call.messageId }),
    };
    apply(event, entry, { at: doneAt, reply: 0, call: log.calls.push(entry) - 1 });
  };
}

export interface Recorder {
  /** Give this to one reply as its `onEvent`. */
  onEvent: (event: StreamEvent) => void;
  /** What has happened so far. As JSON, the app opens it. */
  trace: () => Trace;
}

const ORIGIN: RunLog['origin'] = {
  format: 'production',
  label: 'a recorded bot',
  timing: 'recorded',
  notes: ['The chat is rebuilt from the calls that the platform confirmed; its id is made up.'],
  shortenedGaps: [],
};

function startRecording(
  { at: startedAt, platform, settings }: Extract<StreamEvent, { type: 'start' }>,
  prompt: string,
): Recorder {
  const reply: PlayedReply = { prompt, startAt: 0, arrivals: [], cuts: [], undelivered: [] };
  const log = emptyLog({ platform, settings, origin: ORIGIN });
  log.replies.push(reply);
  const logCall = createCallLogger(log);
  const since = (time: number): number => Math.round((time - startedAt) * 10) / 10;
  let snapshot = EMPTY_SNAPSHOT;

  function onEvent(event: StreamEvent): void {
    const at = since(event.at);
    log.openUntil = event.type === 'call' ? since(event.doneAt) : at;
    switch (event.type) {
      case 'delta': {
        const change = toChange(snapshot, event.delta);
        snapshot = applyChange(snapshot, change);
        reply.arrivals.push({ ...change, at });
        return;
      }
      case 'call':
        return logCall({ ...event, at, doneAt: since(event.doneAt) });
      case 'decision':
        return logEvent(log, 0, { ...event, at, until: event.until && since(event.until) });
      case 'done': {
        const { cuts, undelivered, ending } = event.result;
        const endedAt = log.phases.find(({ phase }) => phase === 'finalizing')?.at;
        const abortedAt = ending === 'aborted' ? endedAt : undefined;
        Object.assign(reply, { cuts, undelivered, abortedAt, doneAt: at });
        log.openUntil = undefined;
        return;
      }
      default:
        return logEvent(log, 0, { ...event, at });
    }
  }

  return { onEvent, trace: () => maskTrace(buildTrace(log, MOCKS[platform])) };
}

/** Writes a trace of one reply in production. It holds no chat id, and secrets in its text are masked. */
export function createRecorder({ prompt = '' }: { prompt?: string } = {}): Recorder {
  let started: Recorder | undefined;
  return {
    onEvent(event) {
      if (event.type !== 'start') return started?.onEvent(event);
      if (started) throw new Error('A recorder takes one reply. Create another for the next.');
      started = startRecording(event, prompt);
    },
    trace() {
      if (!started) throw new Error('Nothing is recorded yet. Pass onEvent to a reply first.');
      return started.trace();
    },
  };
}
