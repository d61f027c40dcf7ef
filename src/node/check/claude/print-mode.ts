import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { InputError } from '../../../core/input-error.ts';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../../core/json.ts';
import { shorten } from '../../../core/text.ts';
import { contentOf, eventsOf, stopReasonOf, usageOf, type Event } from './events.ts';
import { allAtOnce, messagesOf, textOf, type Script, type ToolCall } from './script.ts';

// What `claude -p` prints for a script. The shapes are those of Claude Code 2.1.358.

export const VERSION = '2.1.358';
const MODEL = 'claude-stand-in';
const OUTPUT_FORMATS = ['text', 'json', 'stream-json'] as const;

/** The arguments of `claude` that change what it prints. */
export interface ClaudeArguments {
  /** Such as `auth`, where the first argument names one of its other commands. */
  subcommand: string | undefined;
  wantsVersion: boolean;
  isPrint: boolean;
  format: (typeof OUTPUT_FORMATS)[number];
  isVerbose: boolean;
  hasPartials: boolean;
  /** Prompts and control requests come as JSON lines, as from the Agent SDK. */
  readsLines: boolean;
  /** The caller answers requests for permission on standard input. */
  takesPermissionRequests: boolean;
  thinking: 'shown' | 'omitted' | 'off';
  model: string;
  sessionId: string;
}

const SUBCOMMANDS = ['auth', 'config', 'doctor', 'install', 'mcp', 'plugin', 'update'];

export function readArguments(args: string[]): ClaudeArguments {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    // A prompt that opens with a dash, as a list does, would be read as a row of short options.
    args: args.map((word) => (/\s/.test(word) ? 'words' : word)),
    strict: false,
    options: {
      print: { type: 'boolean', short: 'p' },
      version: { type: 'boolean', short: 'v' },
      help: { type: 'boolean', short: 'h' },
      'output-format': text,
      'input-format': text,
      'permission-prompt-tool': text,
      'thinking-display': text,
      'session-id': text,
      resume: { ...text, short: 'r' },
      thinking: text,
      model: text,
    },
  });
  const asked = stringOf(values['output-format']) || 'text';
  const format = OUTPUT_FORMATS.find((known) => known === asked);
  if (!format) {
    const known = OUTPUT_FORMATS.join(', ');
    throw new InputError(`--output-format must be one of ${known}, not ${shorten(asked)}.`);
  }
  const display = values['thinking-display'] === 'omitted' ? 'omitted' : 'shown';
  return {
    subcommand: SUBCOMMANDS.find((name) => name === args[0]),
    wantsVersion: Boolean(values.version ?? values.help),
    isPrint: Boolean(values.print ?? values['output-format']),
    format,
    isVerbose: Boolean(values.verbose),
    hasPartials: Boolean(values['include-partial-messages']),
    readsLines: values['input-format'] === 'stream-json',
    takesPermissionRequests: values['permission-prompt-tool'] === 'stdio',
    thinking: values.thinking === 'disabled' ? 'off' : display,
    model: stringOf(values.model) || MODEL,
    sessionId: stringOf(values['session-id'] ?? values.resume) || randomUUID(),
  };
}

/** `text` and `json` hold only the last message, and without partial messages a block comes whole. */
export function givenBy(script: Script, { format, hasPartials }: ClaudeArguments): Script {
  if (format !== 'stream-json') {
    const { blocks } = messagesOf(script).at(-1) ?? script;
    return allAtOnce({ ...script, blocks: blocks.filter(({ kind }) => kind === 'text') });
  }
  const blocks = script.blocks.map((block) =>
    block.kind === 'tool' || hasPartials
      ? block
      : { ...block, pieces: [{ at: block.pieces.at(-1)?.at ?? 0, text: textOf(block) }] },
  );
  return { ...script, blocks };
}

export interface TimedLine {
  at: number;
  line: JsonObject;
}

function lineOf({ sessionId }: ClaudeArguments, fields: Event): JsonObject {
  return { ...fields, session_id: sessionId, uuid: randomUUID() };
}

export function resultLine(script: Script, args: ClaudeArguments, fields = {}): JsonObject {
  const messages = messagesOf(script);
  const last = messages.at(-1) ?? script;
  const texts = last.blocks.flatMap((block) => (block.kind === 'text' ? textOf(block) : []));
  return lineOf(args, {
    type: 'result',
    subtype: 'success',
    is_error: script.error !== undefined,
    result: script.error ?? texts.join('\n\n'),
    stop_reason: stopReasonOf(last),
    duration_ms: script.endAt,
    duration_api_ms: script.endAt,
    num_turns: messages.length,
    total_cost_usd: 0,
    usage: usageOf(script),
    modelUsage: {},
    permission_denials: [],
    ...fields,
  });
}

/** The call that a line makes, if it is an `assistant` line with one. */
export function toolUseIn({ type, message }: JsonObject): JsonObject | undefined {
  const blocks = type === 'assistant' ? objectsOf(objectOf(message).content) : [];
  return blocks.find((block) => block.type === 'tool_use');
}

/** One turn as `stream-json` with partial messages. */
export function* linesOf(script: Script, args: ClaudeArguments): Generator<TimedLine> {
  const timed = (at: number, fields: Event): TimedLine => ({
    at,
    line: lineOf(args, { ...fields, parent_tool_use_id: null }),
  });
  const calls = script.blocks.filter((block): block is ToolCall => block.kind === 'tool');
  const init = {
    type: 'system',
    subtype: 'init',
    cwd: process.cwd(),
    model: args.model,
    tools: [...new Set(calls.map(({ name }) => name))],
    permissionMode: 'default',
    apiKeySource: 'ANTHROPIC_API_KEY',
    claude_code_version: VERSION,
    output_style: 'default',
    ...Object.fromEntries(
      ['mcp_servers', 'slash_commands', 'skills', 'plugins'].map((key) => [key, []]),
    ),
  };
  yield { at: 0, line: lineOf(args, init) };

  for (const message of messagesOf(script)) {
    let start: JsonObject = {};
    for (const { at, event } of eventsOf(message, args.model)) {
      if (event.type === 'message_start') start = objectOf(event.message);
      // A whole block comes before the event that ends it.
      const block = event.type === 'content_block_stop' && message.blocks[Number(event.index)];
      const whole = block && { ...start, content: [contentOf(block)] };
      if (whole) yield timed(at, { type: 'assistant', message: whole });
      if (event.type !== 'error') yield timed(at, { type: 'stream_event', event });
    }
    const call = message.blocks.at(-1);
    if (call?.kind === 'tool') {
      const { at = call.at, text = '' } = call.result ?? {};
      const content = [
        { type: 'tool_result', tool_use_id: call.id, content: text, is_error: false },
      ];
      yield timed(at, { type: 'user', message: { role: 'user', content } });
    } else if (message.error !== undefined) {
      const content = [{ type: 'text', text: message.error }];
      const failure = { ...start, id: randomUUID(), model: '<synthetic>', content };
      yield timed(message.endAt, { type: 'assistant', message: failure, error: 'unknown' });
    }
  }
  yield { at: script.endAt, line: resultLine(script, args) };
}
