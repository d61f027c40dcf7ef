import type { JsonObject } from '../../core/json.ts';
import type { ChatKind } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import type { LastingFault } from '../../core/settings/world.ts';
import type { ChatId } from '../../core/stream/channel.ts';
import type {
  CallKind,
  MessageId,
  Transport,
  TransportOptions,
  MessageBody,
} from '../../core/stream/transport.ts';
import type { RichText } from '../rich-text.ts';
import type { TraceCall, MessageContent } from '../trace/trace.ts';
import type { Cause, Chat } from './chat.ts';
import type { Budget, FloodLimit } from './limits.ts';
import type { WireRequest, WireResponse, Wire } from './wire.ts';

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
  jsonField?: TraceCall['jsonField'];
  /** The request without its text. */
  rest: WireRequest;
  /** The message that it edits or deletes. */
  messageId?: MessageId;
  /** What it gets if its markup is refused. Absent where it has none that could be. */
  markupRefusal?: Answer;
  /** Flood control neither counts it nor holds it up. */
  isUnmetered?: boolean;
  /** Checks it against the chat as it is now. */
  check(): Plan | Answer;
}

/** What a mock is built on. */
export interface MockParts {
  chat: Chat;
  /** The Unix time, in ms, at which the clock shows 0. */
  epochMs: number;
  now: () => number;
  remember: Remember;
}

/** One chat's mock: all that differs between the platforms. */
export interface Mock {
  /** An answer, where the request is for no simulated method. */
  read(request: WireRequest): MockCall | Answer;
  /** Learns of an event that the bot was sent, in the platform's own shape. */
  observe(event: JsonObject): void;
  /** The platform's own flood limits in this chat, whose kind the first call tells. */
  measuredLimits(): readonly FloodLimit[];
  /** How long a call must wait for a full budget, in seconds. */
  waitFor(budget: Budget, now: number): number;
  /** The server sits out this many seconds of waits before it answers with a 429. */
  patienceSeconds(kind: CallKind): number;
  flood(seconds: number): Answer;
  serverError(): Answer;
  /** What every response tells of the budgets that apply to the call. */
  limitHeaders(budgets: readonly Budget[], now: number): WireResponse['headers'];
}

/** A platform's answers to the faults that are not the same everywhere. */
export interface FaultAnswers {
  /** The refusal of a request under a lasting fault. Undefined where it does not meet that fault. */
  lasting: Partial<Record<LastingFault, (request: WireRequest) => Answer | undefined>>;
  /** The 5xx for a call that was carried out. */
  restart: Answer;
  /** The 429 of the limit on the whole bot. */
  botFlood(seconds: number): Answer;
}

/** What the simulator knows of a platform. Nothing in it may come from the formatter. */
export interface MockRow {
  create(parts: MockParts): Mock;
  /** The real transport, over a stand-in for the platform's client library. */
  connect(
    wire: Wire,
    chatId: ChatId,
    replyKey: number,
    options?: Omit<TransportOptions<never>, 'keyboard'>,
  ): Transport;
  measuredLimits(chat: ChatKind): readonly FloodLimit[];
  /** The limit that all of a bot's chats share. */
  botLimit: FloodLimit;
  faults: FaultAnswers;
  /** The kinds of call that must wait out a 429 on a call of this kind. */
  heldBy(kind: CallKind, refusal: WireResponse | undefined): readonly CallKind[];
  /** Responses tell what is left of each limit, and a bot waits on that. */
  hasLimitHeaders: boolean;
  /** How long the typing status shows. */
  typingMs: number;
  /** What a reader sees of a payload, and where each part came from. Throws if it is refused. */
  read(
    payload: string,
    dialect?: string,
  ): { message: RichText; sourceRange: (range: Range) => Range };
  /** What the chat shows for a call that the real platform has accepted. */
  contentOf(body: MessageBody): MessageContent;
  /** No markup is refused, so broken markup is found only in what the chat shows. */
  acceptsAnyMarkup: boolean;
  /** It cannot collapse a tool's result, so a bot may cut a long one short. */
  foldsToolOutput: boolean;
  /** How the naive bot writes Markdown for this platform. */
  naiveMarkup: (markdown: string) => string;
}

/** Wraps a mock's parser, which takes a fifth of a run's time, so that it may reuse its results. */
export type Remember = <Input, Output>(
  parse: (input: Input) => Output,
  keyOf: (input: Input) => string,
) => (input: Input) => Output;

const MOST_REMEMBERED = 1000;

/** For runs of one recording, which send many of the same texts. */
export function createRemember(): Remember {
  const byParser = new Map<unknown, Map<string, unknown>>();
  return <Input, Output>(parse: (input: Input) => Output, keyOf: (input: Input) => string) => {
    const known = (byParser.get(parse) ?? new Map()) as Map<string, Output>;
    byParser.set(parse, known);
    return (input: Input) => {
      if (known.size > MOST_REMEMBERED) known.clear();
      const key = keyOf(input);
      const output = known.get(key) ?? parse(input);
      known.set(key, output);
      return output;
    };
  };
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
