import type { CallKind, MessageId } from '../../core/stream/transport.ts';
import type { TraceCall } from '../trace/trace.ts';
import type { Budget } from './budget.ts';
import type { Cause, Chat } from './chat.ts';
import type { Parsers } from './parsers.ts';
import type { WireRequest, WireResponse } from './wire.ts';

/** A response, and what the trace says of it. */
export interface Answer extends Pick<
  TraceCall,
  'messageId' | 'retryAfter' | 'error' | 'invalidPayload'
> {
  response: WireResponse;
  /** The body without the message's text and entities, which the trace holds as a change. */
  briefBody?: unknown;
}

/** A valid call, which the flood limits may still hold up. */
export interface Plan {
  /** Code points that it adds to the chat. */
  growth: number;
  carryOut(cause: Cause): Answer;
}

/** A request for a simulated method. */
export interface MockCall {
  kind: CallKind;
  payload: string;
  /** The request without its text. */
  rest: WireRequest;
  /** The message that it edits or deletes. */
  messageId?: MessageId;
  /** What it gets if its markup is refused. Absent where it has none that could be. */
  markupRefusal?: Answer;
  /** Checks it against the chat as it is now. */
  check(): Plan | Answer;
}

/** What a mock is built on. */
export interface MockParts {
  chat: Chat;
  /** The Unix time, in ms, at which the clock shows 0. */
  epochMs: number;
  parsers: Parsers;
}

/** All that differs between the platforms. */
export interface MockPlatform {
  /** An answer, where the request is for no simulated method. */
  read(request: WireRequest): MockCall | Answer;
  isGroup(): boolean;
  /** How long a call must wait for a full budget, in seconds. */
  waitFor(budget: Budget, now: number): number;
  /** The server sits out this many seconds of waits before it answers with a 429. */
  patienceSeconds(kind: CallKind): number;
  flood(seconds: number): Answer;
  serverError(): Answer;
  /** What every response tells of the budgets that apply to the call. */
  limitHeaders(budgets: readonly Budget[], now: number): WireResponse['headers'];
}

export function isAnswer(result: Answer | MockCall | Plan): result is Answer {
  return 'response' in result;
}

/** A call that adds no text and whose answer is always the same. */
export function effect(answer: Answer, apply: (cause: Cause) => void): Plan {
  return {
    growth: 0,
    carryOut(cause) {
      apply(cause);
      return answer;
    },
  };
}
