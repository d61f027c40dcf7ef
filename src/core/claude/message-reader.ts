import { InputError } from '../input-error.ts';
import { numberOf, objectOf, objectsOf, stringOf, tryParseJson, type JsonObject } from '../json.ts';
import type { ReplyChange } from '../recording/recording.ts';
import type { Cutoff } from '../stream/delta.ts';
import type { SourceFacts } from '../stream/events.ts';
import { cutoffNamed } from './cutoff.ts';
import type { Passage, PassageKind, ReplyWriter, Withdraw } from './reply-writer.ts';

const PASSAGE_KINDS = new Map<unknown, PassageKind>([
  ['text', 'text'],
  ['thinking', 'thinking'],
  ['redacted_thinking', 'thinking'],
  ['text_delta', 'text'],
  ['thinking_delta', 'thinking'],
]);

const STOP_NOTES = new Map([
  ['max_tokens', 'A message ends early because it reached max_tokens.'],
  ['refusal', 'A message ends with the stop reason "refusal".'],
]);

/** After these stop reasons, the next message goes on with the same reply. */
const UNFINISHED = new Set(['', 'tool_use', 'pause_turn', 'compaction']);

const UNKNOWN_BLOCK = 'A block that is neither text, thinking nor tool activity was left out.';

/** A content block of the current message. */
interface MessageBlock {
  start: JsonObject;
  passage?: Passage;
  /** A tool call's arguments, which stream as pieces of JSON. */
  inputJson: string;
  cited: boolean;
  previous: MessageBlock | undefined;
}

/** Also true of `server_tool_use` and `mcp_tool_use`. */
function isToolUse(block: JsonObject): boolean {
  return stringOf(block.type).endsWith('tool_use');
}

/** A call's input. Its JSON is missing if none was streamed, and broken if the tokens ran out. */
function inputOf({ inputJson, start }: MessageBlock): unknown {
  return tryParseJson(inputJson) ?? start.input;
}

/** An event's block or delta. Its type may be unknown, but without one its text would be lost unseen. */
function partOf(event: JsonObject, key: 'content_block' | 'delta'): JsonObject {
  const part = objectOf(event[key]);
  if (typeof part.type === 'string') return part;
  throw new InputError(`The ${stringOf(event.type)} event has no ${key} with a type.`);
}

/** The words in a block or a delta. Only a `text_delta` cannot do without them. */
function wordsOf(part: JsonObject, kind: PassageKind): string {
  const words = part[kind] ?? (part.type === 'text_delta' ? undefined : '');
  if (typeof words === 'string') return words;
  throw new InputError(`The ${kind} field of a ${stringOf(part.type)} part must be a string.`);
}

/** Writes Messages API messages into one reply, whether they come as events, whole, or both. */
export class MessageReader {
  /** The latest message's stop reason. It is empty until it is known. */
  stopReason = '';
  /** True from `message_start` until `message_stop`. */
  streaming = false;
  /** Claude Code says that the latest message broke off. */
  isAborted = false;

  readonly #reply: ReplyWriter;
  #id = '';
  #blocks: MessageBlock[] = [];
  readonly #byIndex = new Map<unknown, MessageBlock>();
  /** Streamed passages whose complete block has not come. */
  #unconfirmed: Passage[] = [];
  #hasStopped = false;
  /** Another model has taken over in mid-text, so the next text goes on where that broke off. */
  #isHandedOver = false;

  constructor(reply: ReplyWriter) {
    this.#reply = reply;
  }

  /** Whether the latest message ends in the model's words, as a finished answer does. */
  get endsInText(): boolean {
    return this.#blocks.at(-1)?.passage?.kind === 'text';
  }

  /** Whether the latest message ends in a plan or a question that still waits for the reader. */
  get endsInRequest(): boolean {
    return this.#reply.awaitsReader(stringOf(this.#blocks.at(-1)?.start.id));
  }

  /** Whether the latest message is over, and had no block at all. */
  get isEmpty(): boolean {
    return this.#blocks.length === 0 && this.stopReason !== '';
  }

  /** Why the reply is not whole, if it ends with the latest message. */
  get cutoff(): Cutoff | undefined {
    if (this.isAborted) return { reason: 'interrupted' };
    return this.stopReason === 'end_turn'
      ? this.#reply.missingAnswer
      : cutoffNamed(this.stopReason);
  }

  get ending(): ReplyChange | undefined {
    return this.#hasStopped || this.stopReason !== '' ? this.#reply.final(this.cutoff) : undefined;
  }

  get isOver(): boolean {
    return !UNFINISHED.has(this.stopReason);
  }

  get facts(): SourceFacts {
    return this.stopReason ? { stopReason: this.stopReason } : {};
  }

  /** Takes an event, a whole message or a tool result. Unknown types are ignored, as the API asks. */
  push(event: JsonObject): void {
    switch (event.type) {
      case 'message_start':
        return this.#startStream(objectOf(event.message));
      case 'content_block_start':
        return void this.#startBlock(event.index, partOf(event, 'content_block'));
      case 'content_block_delta':
        return this.#extendBlock(event.index, partOf(event, 'delta'));
      case 'content_block_stop':
        return this.#stopBlock(event.index);
      case 'message_delta':
        return this.#describe({ ...objectOf(event.delta), usage: event.usage });
      case 'message_stop':
        this.streaming = false;
        this.#hasStopped = true;
        return;
      case 'message':
        this.whole(event);
        this.#hasStopped = true;
        return;
      case 'tool_result':
        return void this.writeTool(event);
      case 'error':
        return this.#reply.fail(apiErrorText(event.error));
    }
  }

  /** Takes a message's complete blocks, all or some. Each replaces its own deltas, if it had any. */
  whole(message: JsonObject): Withdraw[] {
    const id = stringOf(message.id);
    if (id !== this.#id || id === '') this.#startMessage(id);
    this.#describe(message);
    const content = blocksOf(message.content);
    const known = this.#blocks.length;
    return content.map((block, position) => {
      const kind = PASSAGE_KINDS.get(block.type);
      const text = kind ? wordsOf(block, kind) : '';
      // A log may repeat a message as it grows: the one block again, or all of them so far.
      const earlier = this.#blocks[content.length > 1 ? position : known - 1]?.passage;
      const isRepeat = earlier && earlier.kind === kind && earlier.text === text;
      const own = this.#takeUnconfirmed(kind, text) ?? (isRepeat ? earlier : undefined);
      const passage = own ?? this.#addBlock(block).passage;
      passage?.replace(text);
      return passage ? () => passage.replace('') : this.writeTool(block);
    });
  }

  /** Takes a complete block that is neither text nor thinking. */
  writeTool(block: JsonObject): Withdraw {
    const { id, name, input, tool_use_id: callId, content, is_error: isError } = block;
    if (isToolUse(block)) return this.#reply.call(stringOf(id), stringOf(name), input);
    if ('tool_use_id' in block)
      return this.#reply.result(stringOf(callId), content, isError === true);
    if (block.type !== 'fallback') this.#reply.note(UNKNOWN_BLOCK);
    return () => {};
  }

  /** Finds a complete block's streamed passage by its text: Claude Code logs every block at index 0. */
  #takeUnconfirmed(kind: PassageKind | undefined, text: string): Passage | undefined {
    const alike = this.#unconfirmed.filter((passage) => passage.kind === kind);
    const own =
      alike.find((passage) => passage.text === text) ??
      alike.find((passage) => passage.text.trim() !== '') ??
      alike.at(-1);
    this.#unconfirmed = this.#unconfirmed.filter((passage) => passage !== own);
    return own;
  }

  #startStream(message: JsonObject): void {
    const brokeOff = (this.streaming && this.stopReason === '') || this.stopReason === 'refusal';
    if (brokeOff && this.#unconfirmed.length > 0) {
      this.#reply.note('A message broke off and was started again; its first try was withdrawn.');
      for (const passage of this.#unconfirmed.toReversed()) passage.replace('');
    }
    this.#unconfirmed = [];
    this.#byIndex.clear();
    this.streaming = true;
    this.#startMessage(stringOf(message.id));
    this.#describe(message);
  }

  #startMessage(id: string): void {
    this.#id = id;
    this.#blocks = [];
    this.stopReason = '';
    this.isAborted = this.#hasStopped = this.#isHandedOver = false;
  }

  #describe({ model, stop_reason: stopReason, usage }: JsonObject): void {
    this.stopReason = stringOf(stopReason) || this.stopReason;
    const note = STOP_NOTES.get(this.stopReason);
    if (note) this.#reply.note(note);
    this.#reply.describe({ model: stringOf(model), ...tokenCounts(usage) });
  }

  #addBlock(start: JsonObject): MessageBlock {
    const kind = PASSAGE_KINDS.get(start.type);
    const passage = kind && this.#reply.open(kind);
    const block = { start, passage, inputJson: '', cited: false, previous: this.#blocks.at(-1) };
    this.#blocks.push(block);
    if (start.type === 'redacted_thinking')
      this.#reply.note('Redacted thinking has no text to show.');
    if (Array.isArray(start.citations)) this.#cite(block);
    else if (kind === 'text' && block.previous?.cited) passage?.join();
    if (kind === 'text' && this.#isHandedOver) passage?.join();
    if (start.type === 'fallback') this.#handOver(start);
    else if (kind !== 'thinking') this.#isHandedOver = false;
    return block;
  }

  #handOver({ to }: JsonObject): void {
    const before = this.#blocks.findLast(
      ({ start, passage }) => start.type !== 'fallback' && passage?.kind !== 'thinking',
    );
    this.#isHandedOver = before?.passage !== undefined;
    this.#reply.describe({ model: stringOf(objectOf(to).model) });
  }

  /** The API cuts a sentence into blocks around the words that it cites. */
  #cite(block: MessageBlock): void {
    block.cited = true;
    if (block.previous?.passage?.kind === 'text') block.passage?.join();
    this.#reply.note('Citations are left out; the cited words are kept.');
  }

  #startBlock(index: unknown, start: JsonObject): MessageBlock {
    const block = this.#addBlock(start);
    this.#byIndex.set(index, block);
    if (block.passage) {
      this.#unconfirmed.push(block.passage);
      block.passage.append(wordsOf(start, block.passage.kind));
    }
    return block;
  }

  #extendBlock(index: unknown, delta: JsonObject): void {
    const kind = PASSAGE_KINDS.get(delta.type);
    const open = this.#byIndex.get(index);
    // A capture may lack a block's start event. Text must not run on in thinking, nor the reverse.
    const openKind = open?.passage?.kind ?? open?.start.type;
    const isOther = kind && openKind !== kind && (open?.passage || !openKind);
    const block = open && !isOther ? open : this.#startBlock(index, { type: kind });
    if (kind) block.passage?.append(wordsOf(delta, kind));
    else if (delta.type === 'citations_delta') this.#cite(block);
    else block.inputJson += stringOf(delta.partial_json);
  }

  #stopBlock(index: unknown): void {
    const block = this.#byIndex.get(index);
    this.#byIndex.delete(index);
    if (block?.passage?.kind === 'thinking') this.#reply.markThinking();
    else if (block && !block.passage) this.writeTool({ ...block.start, input: inputOf(block) });
  }
}

export function tokenCounts(usage: unknown): Record<string, number | undefined> {
  const { input_tokens: input, output_tokens: output } = objectOf(usage);
  return { input_tokens: numberOf(input), output_tokens: numberOf(output) };
}

function apiErrorText(error: unknown): string {
  const { message, type } = objectOf(error);
  return stringOf(message) || stringOf(type) || stringOf(error) || 'The API reported an error';
}

/** A message's `content`, which may be a plain string in place of one text block. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsOf(content);
}

/** The text blocks of a message's `content`, as paragraphs. */
export function textOf(content: unknown): string {
  return blocksOf(content)
    .filter((block) => block.type === 'text')
    .map((block) => stringOf(block.text))
    .join('\n\n');
}
