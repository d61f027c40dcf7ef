import { STREAM_FORMATS } from '../core/claude/stream-formats.ts';
import { isMessageLine, isResultLine, isStreamLine } from '../core/claude/turn-reader.ts';
import { isObject, type JsonObject, stringOf } from '../core/json.ts';
import type { Recording } from '../core/recording/recording.ts';
import { ClaudeAiParser, isClaudeAiConversation } from './claude-ai.ts';
import { ClaudeCodeParser } from './claude-code.ts';
import { GatewayParser, isGatewayLine } from './gateway.ts';
import { Recorder, type FormatName, type LineParserClass, type Pace } from './recorder.ts';
import { isSavedRecording, isSavedTrace, readSaved } from './saved.ts';
import { StreamDeltaParser } from './stream-deltas.ts';
import { streamRow } from './stream-parser.ts';
import { hasCastEvents, isAnsiLog, isAsciicast, isCopiedScreen } from './terminal/detect.ts';
import type { TerminalFormat } from './terminal/read.ts';

/** The text exactly as given, as one reply. */
function readMarkdown(text: string, pace: Pace, name: FormatName): Recording {
  const recorder = new Recorder();
  recorder.moveTo({ input: { start: 0, end: text.length } });
  const take = recorder.startTake();
  recorder.add(take, { phase: 'content', content: { keep: 0, add: text } }, true);
  recorder.add(take, { phase: 'final' });
  return recorder.recording(name, pace);
}

interface Detection {
  /** For a format made of JSON objects. The first object that any format claims decides. */
  claims?(record: JsonObject, context: { text: string; inArray: boolean }): boolean;
  /** For the other formats, which are tried if the text has no JSON. */
  matches?(text: string): boolean;
}

type ReadText = (text: string, pace: Pace, name: FormatName) => Recording | Promise<Recording>;

/** A `Parser` goes line by line, so it can also be fed live. */
type FormatReader = { Parser: LineParserClass } | { readText: ReadText };

export type Format<Id extends string = FormatId> = { id: Id; label: string } & Detection &
  FormatReader;

const savedReader: ReadText = (text, _, name) => readSaved(text, name);

/** The terminal reader is loaded on demand, since its emulator would slow every command's start. */
function terminalReader(format: TerminalFormat): ReadText {
  return async (text, pace, { label }) =>
    (await import('./terminal/read.ts')).readTerminal(text, format, { ...pace, label });
}

/** The format of any text that no other format recognizes. */
export const MARKDOWN = {
  id: 'markdown',
  label: 'Text or Markdown',
  readText: readMarkdown,
} as const;

const TABLE = [
  MARKDOWN,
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
  // A file of Claude Code's lines has prompts, times and nested agents around its turns.
  { id: 'stream-json', ...streamRow(STREAM_FORMATS['stream-json']), Parser: ClaudeCodeParser },
  { id: 'api-stream', ...streamRow(STREAM_FORMATS['api-stream']) },
  {
    id: 'api-response',
    ...streamRow(STREAM_FORMATS['api-stream']),
    label: 'Messages API response',
    claims: ({ type, content, error }) =>
      (type === 'message' && Array.isArray(content)) || (type === 'error' && isObject(error)),
  },
  { id: 'ai-sdk', ...streamRow(STREAM_FORMATS['ai-sdk']) },
  {
    id: 'claude-ai',
    label: 'claude.ai export',
    claims: isClaudeAiConversation,
    Parser: ClaudeAiParser,
  },
  { id: 'gateway', label: 'OpenClaw gateway frames', claims: isGatewayLine, Parser: GatewayParser },
  {
    id: 'deltas',
    label: 'StreamDelta lines',
    claims: ({ phase }) => /^(?:thinking|content|final|error)$/.test(stringOf(phase)),
    Parser: StreamDeltaParser,
  },
  { id: 'recording', label: 'Saved recording', claims: isSavedRecording, readText: savedReader },
  { id: 'trace', label: 'Saved trace', claims: isSavedTrace, readText: savedReader },
  {
    id: 'asciicast',
    label: 'Terminal recording (asciicast)',
    claims: (header, { text }) => 'version' in header && isAsciicast(text),
    matches: hasCastEvents,
    readText: terminalReader('asciicast'),
  },
  {
    id: 'ansi-log',
    label: 'Terminal log (ANSI)',
    matches: isAnsiLog,
    readText: terminalReader('ansi-log'),
  },
  {
    id: 'copied-screen',
    label: "Text copied from Claude Code's screen",
    matches: isCopiedScreen,
    readText: terminalReader('copied-screen'),
  },
] as const satisfies readonly Format<string>[];

export type FormatId = (typeof TABLE)[number]['id'];

/** Every format that streamscope reads, in the order in which they are tried. */
export const FORMATS: readonly Format[] = TABLE;
