import { isObject, type JsonObject, stringOf } from '../core/claude/json.ts';
import type { Recording } from '../core/recording/recording.ts';
import { ClaudeCodeParser, isResultLine } from './claude-code/parser.ts';
import { GatewayParser, isGatewayLine } from './gateway/parser.ts';
import type { JsonRecord } from './json/records.ts';
import type { LineParserClass } from './line-reader.ts';
import { readMarkdown } from './markdown.ts';
import { MessagesApiParser } from './messages-api.ts';
import type { FormatName } from './recorder.ts';
import { isSavedRecording, isSavedTrace, readSaved } from './saved/recording-file.ts';
import { StreamDeltaParser } from './stream-deltas.ts';

export interface Pace {
  /** For text whose times the input does not give. */
  charsPerSecond: number;
}

/** A format made of JSON objects. The first object that any format claims decides. */
interface JsonFormat {
  claims(record: JsonObject, context: { inArray: boolean }): boolean;
}

/** One that is read line by line, so it can also be fed live: see `LineReader`. */
interface LineFormat extends JsonFormat {
  Parser: LineParserClass;
}

interface DocumentFormat extends JsonFormat {
  readDocument(record: JsonRecord, name: FormatName): Recording;
}

interface TextFormat {
  matches(text: string): boolean;
  readText(text: string, pace: Pace): Recording | Promise<Recording>;
}

export type Format<Id extends string = FormatId> = { id: Id; label: string } & (
  LineFormat | DocumentFormat | TextFormat
);

function isMessageLine({ type, message }: JsonObject): boolean {
  return (type === 'assistant' || type === 'user') && isObject(message);
}

function isStreamLine(line: JsonObject): boolean {
  const { type } = line;
  return (
    type === 'stream_event' || isMessageLine(line) || (type === 'system' && 'session_id' in line)
  );
}

const MARKDOWN = { format: 'markdown', label: 'Text or Markdown' } as const;

const TABLE = [
  {
    id: 'transcript',
    label: 'Claude Code transcript',
    claims: (line) => isMessageLine(line) && ('parentUuid' in line || 'sessionId' in line),
    Parser: ClaudeCodeParser,
  },
  {
    id: 'result-json',
    label: 'Claude Code JSON result',
    claims: (line, { inArray }) => isResultLine(line) || (inArray && isStreamLine(line)),
    Parser: ClaudeCodeParser,
  },
  {
    id: 'stream-json',
    label: 'Claude Code stream-json',
    claims: isStreamLine,
    Parser: ClaudeCodeParser,
  },
  {
    id: 'api-stream',
    label: 'Messages API stream',
    claims: ({ type }) => /^(?:message|content_block)_(?:start|delta|stop)$/.test(stringOf(type)),
    Parser: MessagesApiParser,
  },
  {
    id: 'api-response',
    label: 'Messages API response',
    claims: ({ type, role, error }) =>
      (type === 'message' && role === 'assistant') || (type === 'error' && isObject(error)),
    Parser: MessagesApiParser,
  },
  { id: 'gateway', label: 'OpenClaw gateway frames', claims: isGatewayLine, Parser: GatewayParser },
  {
    id: 'deltas',
    label: 'StreamDelta lines',
    claims: ({ phase }) => /^(?:thinking|content|final|error)$/.test(stringOf(phase)),
    Parser: StreamDeltaParser,
  },
  { id: 'recording', label: 'Saved recording', claims: isSavedRecording, readDocument: readSaved },
  { id: 'trace', label: 'Saved trace', claims: isSavedTrace, readDocument: readSaved },
  {
    id: MARKDOWN.format,
    label: MARKDOWN.label,
    matches: () => true,
    readText: (text, { charsPerSecond }) => readMarkdown(text, MARKDOWN, charsPerSecond),
  },
] as const satisfies readonly Format<string>[];

export type FormatId = (typeof TABLE)[number]['id'];

/** Every format that streamscope reads, in the order in which they are tried. */
export const FORMATS: readonly Format[] = TABLE;
