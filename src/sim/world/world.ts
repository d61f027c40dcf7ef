import type { Clock } from '../../core/clock.ts';
import type { InputError } from '../../core/input-error.ts';
import type { JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Platform } from '../../core/platform.ts';
import type { RecordingOrigin } from '../../core/recording/recording.ts';
import type { Settings } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import { tooManyCalls } from '../call-limit.ts';
import { sourceEndOf } from '../trace/history.ts';
import { emptyLog } from '../trace/run-log.ts';
import type { RunLog, TraceCall } from '../trace/trace.ts';
import { Chat } from './chat.ts';
import { createFaultPicker, FAULT_SECONDS, travelMs } from './faults.ts';
import type { BotLimit } from './limits.ts';
import { isAnswer, type Answer, type MockCall, type Remember, type MockRow } from './mock.ts';
import { Server } from './server.ts';
import { NoResponseError, type WireRequest, type WireResponse } from './wire.ts';

/** A fixed date, so that ids and timestamps are the same in every run. */
const SIMULATED_EPOCH_MS = Date.UTC(2026, 0, 1, 12);

export interface WorldOptions {
  platform: Platform;
  mock: MockRow;
  settings: Settings;
  /** Its times go into the log as they are, so it should start at 0. */
  clock: Clock;
  origin: RecordingOrigin;
  /** The Unix time, in ms, at which the clock shows 0. */
  epochMs?: number;
  remember?: Remember;
  /** The limit on the whole bot, if it has other chats. One chat alone could never reach it. */
  bot?: BotLimit;
}

interface Caller {
  reply: number;
  signal?: AbortSignal;
  /** Which calls a fault on `final` counts. Else it is all from the reply's last arrival on. */
  isFinal?: (call: MockCall) => boolean;
}

/** One chat on a mock platform, and the network in front of it. */
export interface World {
  /** The world fills calls, changes and budgets; whoever drives it pushes replies, decisions and phases. */
  readonly log: RunLog;
  readonly chat: Chat;
  /** Tells the mock of an event that the bot was sent. */
  announce(event: JsonObject): void;
  /** Set once the run has gone past a limit. From then on every request rejects with it. */
  readonly refusal: InputError | undefined;
  /**
   * Resolves with the platform's response when the bot would have it. Rejects when there is none:
   * once `signal` fires, or after a long hang.
   */
  request(request: WireRequest, from: Caller): Promise<WireResponse>;
}

export function createWorld(options: WorldOptions): World {
  const { settings, clock, epochMs = SIMULATED_EPOCH_MS, remember = (parse) => parse } = options;
  const log = emptyLog(options);
  const chat = new Chat(log.changes);
  const mock = options.mock.create({ chat, epochMs, remember, now: () => clock.now() });
  const { faults } = options.mock;
  const bot = settings.simulation.limits === 'measured' ? options.bot : undefined;
  const server = new Server({ mock, chat, clock, log, row: options.mock, bot });
  const pickFault = createFaultPicker(settings.simulation, faults);
  let refusal: InputError | undefined;

  function open(call: MockCall, from: Caller): { entry: TraceCall; fault: Fault | undefined } {
    const { kind, payload, messageId, rest: request } = call;
    const at = clock.now();
    const { reply } = from;
    const played = log.replies[reply];
    const isFinal = from.isFinal?.(call) ?? (!!played && at >= sourceEndOf(played, log.openUntil));
    const { nth, fault } = pickFault(call, { isFinal, hasTarget: !!chat.find(messageId) });
    const entry: TraceCall = { at, doneAt: at, kind, reply, payload, status: 0, nth, request };
    if (messageId !== undefined) entry.messageId = messageId;
    if (call.jsonField) entry.jsonField = call.jsonField;
    if (call.isUnmetered) entry.unmetered = true;
    if (fault) entry.fault = fault.do;
    return { entry, fault };
  }

  function transmit(call: MockCall, from: Caller): Promise<WireResponse> {
    const { entry, fault } = open(call, from);
    const index = log.calls.push(entry) - 1;
    const { response, deliver } = awaitResponse(entry, clock, from.signal);
    if (fault?.do === 'timeout_lost') return response;

    const travel = (way: string): number =>
      travelMs(settings.simulation, `${entry.kind} ${way}`, entry.nth);
    const respond = (answer: Answer): void => {
      if (answer.messageId !== undefined) entry.messageId = answer.messageId;
      if (fault?.do === 'timeout_delivered') return;
      clock.at(clock.now() + travel('back'), () => deliver(answer));
    };
    const delayMs = fault?.do === 'slow' ? (fault.seconds ?? FAULT_SECONDS) * 1000 : 0;
    clock.at(entry.at + travel('out') + delayMs, () =>
      server.receive({ call, fault, entry, index, respond }),
    );
    return response;
  }

  return {
    log,
    chat,
    announce: (event) => mock.observe(event),
    get refusal() {
      return refusal;
    },
    request(request, from) {
      if (log.calls.length >= LIMITS.callsPerRun) {
        refusal ??= tooManyCalls();
        return Promise.reject(refusal);
      }
      if (from.signal?.aborted) return Promise.reject(new Error('The request was never made.'));
      const call = mock.read(request);
      return isAnswer(call) ? Promise.resolve(call.response) : transmit(call, from);
    },
  };
}

/** A connection that stays silent this long is dropped. Above the largest `call_timeout_ms`. */
const HANG_MS = 150_000;

/** The caller's side of the wire: the call ends with the answer, the signal or a hang, whichever is first. */
function awaitResponse(
  entry: TraceCall,
  clock: Clock,
  signal: AbortSignal | undefined,
): { response: Promise<WireResponse>; deliver: (answer: Answer) => void } {
  let settle: ((answer: Answer | undefined) => void) | undefined;
  const response = new Promise<WireResponse>((resolve, reject) => {
    settle = (answer) =>
      answer
        ? resolve(answer.response)
        : reject(new NoResponseError('The request got no response.'));
  });
  const giveUp = (): void => end(undefined);
  const cancelHang = clock.at(entry.at + HANG_MS, giveUp);
  signal?.addEventListener('abort', giveUp);
  entry.pending = true;

  function end(answer: Answer | undefined): void {
    if (!entry.pending) return;
    delete entry.pending;
    entry.doneAt = clock.now();
    if (answer) record(entry, answer);
    cancelHang();
    signal?.removeEventListener('abort', giveUp);
    settle?.(answer);
  }

  return { response, deliver: end };
}

function record(entry: TraceCall, { response, briefBody, ...notes }: Answer): void {
  Object.assign(entry, notes);
  entry.status = response.status;
  entry.response = briefBody ? { ...response, body: briefBody } : response;
}
