import { ReplyWriter } from '../../../core/claude/reply-writer.ts';
import { tellingArgument, toolCallText } from '../../../core/claude/tool-text.ts';
import { objectOf, objectsOf, stringOf, tryParseJson } from '../../../core/json.ts';
import type { JsonObject } from '../../../core/json.ts';
import { partitionPoint, type Range } from '../../../core/range.ts';
import type { Arrival, RecordedReply } from '../../../core/recording/recording.ts';
import { snapshotAfter } from '../../../core/recording/snapshot.ts';
import type { Cutoff } from '../../../core/stream/delta.ts';
import { characterEnd } from '../../../sources/timing.ts';

// A recording of any format is a growing text with its tool activity marked. The stand-ins for
// Claude need it as the model's own blocks again, and that form is a script.

export interface Piece {
  at: number;
  text: string;
}

export interface Passage {
  kind: 'thinking' | 'text';
  pieces: Piece[];
}

export interface ToolCall {
  kind: 'tool';
  id: string;
  at: number;
  name: string;
  input: JsonObject;
  result?: Piece;
}

export type Block = Passage | ToolCall;

/** What the model does, in order and with nothing taken back. Its times start at 0. */
export interface Script {
  blocks: Block[];
  endAt: number;
  error?: string;
  cutoff?: Cutoff;
}

export function textOf({ pieces }: Passage): string {
  return pieces.map(({ text }) => text).join('');
}

/** A recorded text, and the times at which it first reached each length. */
class GrowingText {
  readonly #text: string;
  readonly #steps: { at: number; length: number }[] = [];

  constructor(text: string, arrivals: readonly Arrival[], field: 'thinking' | 'content') {
    this.#text = text;
    const changes = arrivals.filter((arrival) => arrival[field]);
    for (const [index, { at, [field]: splice }] of changes.entries()) {
      const reached =
        splice && index < changes.length - 1 ? splice.keep + splice.add.length : Infinity;
      const length = characterEnd(text, Math.min(reached, text.length));
      if (length > (this.#steps.at(-1)?.length ?? 0)) this.#steps.push({ at, length });
    }
  }

  piecesIn({ start, end }: Range): Piece[] {
    if (start >= end) return [];
    const steps = this.#steps.slice(this.#stepOf(start + 1), this.#stepOf(end) + 1);
    return steps.map(({ at, length }, index) => ({
      at,
      text: this.#text.slice(steps[index - 1]?.length ?? start, Math.min(length, end)),
    }));
  }

  timeOf(offset: number): number {
    return this.#steps[this.#stepOf(offset)]?.at ?? 0;
  }

  #stepOf(offset: number): number {
    return partitionPoint(this.#steps, ({ length }) => length < offset);
  }
}

type Call = Pick<ToolCall, 'name' | 'input'>;

/** The whole tool calls in a file of JSON lines, by the line that a recording shows for each. */
function callsIn(file: string): Map<string, Call> {
  const lines = file.split('\n').filter((line) => line.includes('"tool_use"'));
  const records = lines.map((line) => objectOf(tryParseJson(line)));
  const calls = [...records, objectOf(lines.length > 0 && tryParseJson(file))]
    .flatMap((record) => objectsOf(objectOf(record.message).content ?? record.content))
    .filter(({ type }) => type === 'tool_use')
    .map(({ name, input }) => ({ name: stringOf(name), input: objectOf(input) }));
  return new Map(calls.map((call) => [toolCallText(call.name, tellingArgument(call.input)), call]));
}

const MAIN_ARGUMENTS: [tools: RegExp, name: string][] = [
  [/^(?:bash|exec)$/i, 'command'],
  [/^(?:read|write|edit)$/i, 'file_path'],
  [/^(?:grep|glob)$/i, 'pattern'],
  [/fetch/i, 'url'],
  [/search/i, 'query'],
];

/** Other formats keep only a call's name and its main argument. */
function callShownAs(line: string): Call {
  const [, label = 'Tool', , argument] = /\*\*(.+?)\*\*(?: (`+)(.*)\2)?/.exec(line) ?? [];
  const name = label.replace(/\\(.)/g, '$1');
  const [, key = 'description'] = MAIN_ARGUMENTS.find(([tools]) => tools.test(name)) ?? [];
  return { name, input: argument ? { [key]: argument.trim() } : {} };
}

/** `file` is the text that the reply was read from. */
export function scriptOf({ arrivals }: RecordedReply, file = ''): Script {
  const { thinking, content, toolRanges } = snapshotAfter(arrivals);
  const growing = new GrowingText(content, arrivals, 'content');
  const calls = callsIn(toolRanges.length > 0 ? file : '');
  const blocks: Block[] = [];
  let from = 0;

  function addTextUpTo(to: number): void {
    const text = content.slice(from, to);
    // The blank lines around tool activity are the recording's own.
    const start = from + text.search(/[^\n]|$/);
    const range = toolRanges.length > 0 ? { start, end: from + text.trimEnd().length } : undefined;
    const pieces = growing.piecesIn(range ?? { start: from, end: to });
    if (pieces.length > 0) blocks.push({ kind: 'text', pieces });
  }

  for (const [index, { kind, start, end }] of toolRanges.entries()) {
    addTextUpTo(start);
    from = end;
    const shown = content.slice(start, end);
    const at = growing.timeOf(end);
    const last = blocks.at(-1);
    if (kind === 'call') {
      const call = calls.get(shown) ?? callShownAs(shown);
      blocks.push({ kind: 'tool', id: `toolu_stand_in_${index}`, at, ...call });
    } else if (last?.kind === 'tool') {
      last.result = { at, text: shown.replace(/^(?:⎿ *| {2})/gm, '') };
    }
  }
  addTextUpTo(content.length);

  const firstAt = content === '' ? Infinity : growing.timeOf(1);
  const thoughts = new GrowingText(thinking, arrivals, 'thinking')
    .piecesIn({ start: 0, end: thinking.length })
    .map(({ at, text }) => ({ at: Math.min(at, firstAt), text }));
  if (thoughts.length > 0) blocks.unshift({ kind: 'thinking', pieces: thoughts });
  const { at: endAt = 0, error, cutoff } = arrivals.at(-1) ?? {};
  return { blocks, endAt, error, cutoff };
}

/** `omitted` keeps the block and its time, as the API does, and empties its text. */
export function withThinking(script: Script, display: 'shown' | 'omitted' | 'off'): Script {
  const blocks = script.blocks.flatMap((block): Block[] => {
    if (block.kind !== 'thinking' || display === 'shown') return [block];
    const pieces = block.pieces.map(({ at }) => ({ at, text: '' }));
    return display === 'off' ? [] : [{ ...block, pieces }];
  });
  return { ...script, blocks };
}

/** Each message of a turn. A tool call ends one, and only the last has the turn's own ending. */
export function messagesOf(script: Script): Script[] {
  const messages: Script[] = [];
  let blocks: Block[] = [];
  for (const block of script.blocks) {
    blocks.push(block);
    if (block.kind !== 'tool') continue;
    messages.push({ blocks, endAt: block.at });
    blocks = [];
  }
  return [...messages, { ...script, blocks }];
}

/** The script for a caller that gets nothing before its end. */
export function allAtOnce(script: Script): Script {
  const passages = script.blocks.filter((block) => block.kind !== 'tool');
  const blocks = passages.map((block) => ({
    ...block,
    pieces: [{ at: script.endAt, text: textOf(block) }],
  }));
  return { ...script, blocks: script.error === undefined ? blocks : [] };
}

/** What a bot gets from the script, as the verdict reads a source. */
export function arrivalsOf({ blocks, endAt, error, cutoff }: Script): Arrival[] {
  const arrivals: Arrival[] = [];
  let now = 0;
  const reply = new ReplyWriter({ change: (change) => arrivals.push({ ...change, at: now }) });
  for (const block of blocks) {
    if (block.kind === 'tool') {
      now = block.at;
      reply.call(block.id, block.name, block.input);
      now = block.result?.at ?? now;
      if (block.result) reply.result(block.id, block.result.text);
      continue;
    }
    now = block.pieces[0]?.at ?? now;
    const passage = reply.open(block.kind);
    for (const { at, text } of block.pieces) {
      now = at;
      passage.append(text);
    }
  }
  now = endAt;
  reply.end({ phase: error === undefined ? 'final' : 'error', error, cutoff });
  return arrivals;
}
