/** The streams of objects that hold a reply. Files and the library are both read by this table. */

import { stringOf, type JsonObject } from '../json.ts';
import type { ReplyChange } from '../recording/recording.ts';
import type { SourceFacts } from '../stream/events.ts';
import { AiSdkReader } from './ai-sdk-reader.ts';
import { MessageReader } from './message-reader.ts';
import type { ReplyWriter } from './reply-writer.ts';
import { isResultLine, isStreamLine, TurnReader } from './turn-reader.ts';

/** Writes one reply's items. It ignores types that it does not know, as each format asks. */
export interface StreamReader {
  push(item: JsonObject): void;
  /** How the reply ends if no more comes. Undefined if it would be cut short. */
  readonly ending: ReplyChange | undefined;
  /** Whether the model's turn is over, so that what follows belongs to another reply. */
  readonly isOver: boolean;
  readonly facts: SourceFacts;
}

export interface StreamFormat {
  label: string;
  /** Whether the item could be of no other format. This is how a file is recognized. */
  claims: (item: JsonObject) => boolean;
  /** Its other items, which are too common a shape to recognize a file by. */
  accepts(item: JsonObject): boolean;
  /** The types that begin a reply, or go on with one that is not over. */
  openers: readonly unknown[];
  read(reply: ReplyWriter): StreamReader;
}

function typed(pattern: RegExp): (item: JsonObject) => boolean {
  return ({ type }) => pattern.test(stringOf(type));
}

const isClaudeCodeType = typed(/^(?:system|assistant|user|rate_limit_event|keep_alive)$/);

export const STREAM_FORMATS = {
  'stream-json': {
    label: 'Claude Code stream-json',
    claims: (line) => isStreamLine(line) || isResultLine(line),
    accepts: (line) => isClaudeCodeType(line) || ('type' in line && 'session_id' in line),
    openers: ['system'],
    read: (reply) => new TurnReader(reply),
  },
  'api-stream': {
    label: 'Messages API stream',
    claims: typed(/^(?:message|content_block)_(?:start|delta|stop)$/),
    accepts: typed(/^(?:message|tool_result|ping|error)$/),
    openers: ['message_start', 'message'],
    read: (reply) => new MessageReader(reply),
  },
  'ai-sdk': {
    label: 'AI SDK stream',
    claims: typed(/^(?:(?:text|reasoning)-(?:start|delta|end)|(?:start|finish)-step|tool-call)$/),
    accepts: typed(/^(?:start|finish|abort|error)$/),
    openers: ['start', 'start-step'],
    read: (reply) => new AiSdkReader(reply),
  },
} satisfies Record<string, StreamFormat>;
