import type { ReplyChange } from '../recording/recording.ts';
import type { Cutoff } from '../stream/delta.ts';
import { ENGLISH, type Words } from '../words.ts';
import { type Segment, SegmentList, type Edit } from './segment-list.ts';
import {
  tellingArgument,
  todoList,
  toolCallText,
  toolOutput,
  toolResultText,
  wordsForReader,
} from './tool-text.ts';

export interface ReplySink {
  /** `whole`: the text was logged in one piece, though the model wrote it bit by bit. */
  change(change: ReplyChange, whole: boolean): void;
  /** Something that was skipped or assumed, in a sentence. */
  note?(sentence: string): void;
}

export type PassageKind = 'text' | 'thinking';

/** A block of the model's words or thoughts, which can grow or be rewritten. */
export interface Passage {
  readonly kind: PassageKind;
  readonly text: string;
  append(text: string): void;
  replace(text: string): void;
  /** Makes it continue the passage before it, with no blank line between. */
  join(): void;
}

/** Takes something that was written out of the reply again. */
export type Withdraw = () => void;

/** A tool's call or its result, on its way into the reply. */
export interface ToolActivity {
  kind: 'call' | 'result';
  id: string;
  name: string;
  input: unknown;
  /** What is shown by default: a line of Markdown for a call, and the plain output for a result. */
  text: string;
  isError: boolean;
}

/** Gives the text to show. An empty one shows nothing, and a hidden call hides its result too. */
export type ToolRenderer = (activity: ToolActivity) => string;

export interface WriterOptions {
  renderTool?: ToolRenderer;
  /** For the notes in tool activity. */
  words?: Words;
}

interface ToolCall {
  name: string;
  input: unknown;
  segment: Segment;
  /** What it says to the reader, in place of its line and its result. */
  message?: Passage;
  /** Its input is shown as its result. */
  hasOwnResult?: boolean;
  isAnswered?: boolean;
}

/** Turns what a model does into the changes of one reply. It writes nothing after its end. */
export class ReplyWriter {
  readonly #sink: ReplySink;
  readonly #renderTool: ToolRenderer | undefined;
  readonly #words: Words;
  readonly #lists = { text: new SegmentList(), thinking: new SegmentList() };
  readonly #calls = new Map<string, ToolCall>();
  readonly #meta: Record<string, string | number> = {};
  #metaChanged = false;
  #ended = false;

  constructor(sink: ReplySink, { renderTool, words = ENGLISH }: WriterOptions = {}) {
    this.#sink = sink;
    this.#words = words;
    this.#renderTool = renderTool;
  }

  /** Whether the model has said anything, thinking and tool calls aside. */
  get hasText(): boolean {
    return this.#lists.text.hasWords;
  }

  /** The cutoff of a finished turn in which the model called tools and said nothing. */
  get missingAnswer(): Cutoff | undefined {
    return this.#calls.size > 0 && !this.hasText ? { reason: 'no_answer' } : undefined;
  }

  get ended(): boolean {
    return this.#ended;
  }

  open(kind: PassageKind): Passage {
    const list = this.#lists[kind];
    const segment = list.open();
    if (kind === 'thinking') this.markThinking();
    return {
      kind,
      get text() {
        return segment.text;
      },
      append: (text) => this.#write(kind, list.append(segment, text)),
      replace: (text) => this.#write(kind, list.update(segment, { text }), true),
      join: () => this.#write(kind, list.update(segment, { joined: true })),
    };
  }

  /** Says that the model is thinking at this moment, so that thinking with no text is timed too. */
  markThinking(): void {
    this.#write('thinking', { text: { keep: this.#lists.thinking.length, add: '' } });
  }

  /**
   * A call that was already written is not written again. One that is addressed to the reader, such
   * as a plan, is written as the model's words, so that no setting for tool output can hide it.
   */
  call(id: string, name: string, input: unknown): Withdraw {
    const known = id === '' ? undefined : this.#calls.get(id);
    const call = known ?? { name, input, segment: this.#lists.text.open(true) };
    this.#calls.set(id, call);
    this.completeCall(id, input);
    if (!known && !call.message) {
      const todos = todoList(name, input, this.#words);
      call.hasOwnResult = todos !== '';
      const line = toolCallText(name, tellingArgument(input), this.#words);
      const activity = { kind: 'call', id, name, input, text: line, isError: false } as const;
      const text = this.#renderTool?.(activity).trim() ?? line;
      const result = todos ? this.#resultText(id, call, todos, false) : undefined;
      this.#update(call.segment, { text, result });
    }
    return () => {
      call.message?.replace('');
      this.#update(call.segment, { text: '' });
      this.#calls.delete(id);
    };
  }

  /** More of a call's input has become known. If it is for the reader, it replaces the call's line. */
  completeCall(id: string, input: unknown): void {
    const call = this.#calls.get(id);
    const text = call && !call.message && wordsForReader(call.name, input, this.#words);
    if (!call || !text) return;
    this.#update(call.segment, { text: '' });
    call.message = this.open('text');
    call.message.replace(text);
  }

  awaitsReader(callId: string): boolean {
    const call = this.#calls.get(callId);
    return call?.message !== undefined && !call.isAnswered;
  }

  result(callId: string, content: unknown, isError = false): Withdraw {
    const call = this.#calls.get(callId);
    if (!call) this.note('A tool result whose call is not in the reply was left out.');
    else call.isAnswered = true;
    if (!call || (call.hasOwnResult && !isError)) return () => {};
    this.#update(call.segment, {
      result: this.#resultText(callId, call, toolOutput(content, this.#words), isError),
    });
    return () => this.#update(call.segment, { result: undefined });
  }

  /** Values for the footer. They go out with the next change; empty ones are ignored. */
  describe(values: Record<string, string | number | undefined>): void {
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined || value === '' || value === this.#meta[key]) continue;
      this.#meta[key] = value;
      this.#metaChanged = true;
    }
  }

  note(sentence: string): void {
    this.#sink.note?.(sentence);
  }

  /** The change that would finish the reply now. */
  final(cutoff?: Cutoff): ReplyChange {
    return { phase: 'final', meta: { ...this.#meta }, ...(cutoff && { cutoff }) };
  }

  end(change: ReplyChange = this.final()): void {
    if (!this.#ended) this.#sink.change(change, false);
    this.#ended = true;
  }

  fail(error: string): void {
    this.end({ phase: 'error', error });
  }

  #resultText(id: string, call: ToolCall, text: string, isError: boolean): string | undefined {
    const { name, input } = call;
    const shown = this.#renderTool?.({ kind: 'result', id, name, input, text, isError }) ?? text;
    return shown === '' && text !== '' ? undefined : toolResultText(shown, this.#words);
  }

  #update(segment: Segment, values: Partial<Pick<Segment, 'text' | 'result'>>): void {
    this.#write('text', this.#lists.text.update(segment, values));
  }

  #write(kind: PassageKind, edit: Edit | undefined, whole = false): void {
    if (!edit || this.#ended) return;
    // A thinking delta holds no content, so thinking after the first content is a content delta.
    const isThinking = kind === 'thinking' && this.#lists.text.length === 0;
    const change: ReplyChange = { phase: isThinking ? 'thinking' : 'content' };
    change[kind === 'text' ? 'content' : 'thinking'] = edit.text;
    if (edit.toolRanges) change.toolRanges = edit.toolRanges;
    if (this.#metaChanged) change.meta = { ...this.#meta };
    this.#metaChanged = false;
    this.#sink.change(change, whole);
  }
}

/** Adds up the time between changes that follow one another and are both thinking. */
export class ThinkingTimer {
  #totalMs = 0;
  #lastThoughtAt: number | undefined;

  /** The change with its `thinkingMs`, if it is thinking and does not say so itself. */
  stamp(change: ReplyChange, now: number): ReplyChange {
    if (!change.thinking) {
      this.#lastThoughtAt = undefined;
      return change;
    }
    this.#totalMs = change.thinkingMs ?? this.#totalMs + now - (this.#lastThoughtAt ?? now);
    this.#lastThoughtAt = now;
    return { ...change, thinkingMs: Math.round(this.#totalMs) };
  }
}
