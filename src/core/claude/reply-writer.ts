import type { ReplyChange } from '../recording/recording.ts';
import { type Block, BlockList, type Edit } from './block-list.ts';
import { toolCallText, toolResultText } from './tool-text.ts';
import { tellingArgument, toolOutput } from './tool-values.ts';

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

/** Turns what a model does into the changes of one reply. It writes nothing after its end. */
export class ReplyWriter {
  readonly #sink: ReplySink;
  readonly #lists = { text: new BlockList(), thinking: new BlockList() };
  readonly #calls = new Map<string, Block>();
  readonly #meta: Record<string, string | number> = {};
  #metaChanged = false;
  #hasText = false;
  #ended = false;

  constructor(sink: ReplySink) {
    this.#sink = sink;
  }

  /** Whether the model has said anything, thinking and tool calls aside. */
  get hasText(): boolean {
    return this.#hasText;
  }

  get ended(): boolean {
    return this.#ended;
  }

  open(kind: PassageKind): Passage {
    const list = this.#lists[kind];
    const block = list.open();
    const write = (edit: Edit | undefined, whole: boolean): void => {
      if (edit && kind === 'text') this.#hasText ||= /\S/.test(edit.text.add);
      this.#write(kind, edit, whole);
    };
    if (kind === 'thinking') this.markThinking();
    return {
      kind,
      get text() {
        return block.text;
      },
      append: (text) => write(list.append(block, text), false),
      replace: (text) => write(list.update(block, { text }), true),
      join: () => write(list.update(block, { joined: true }), false),
    };
  }

  /** Says that the model is thinking at this moment, so that thinking with no text is timed too. */
  markThinking(): void {
    this.#write('thinking', { text: { keep: this.#lists.thinking.length, add: '' } });
  }

  /** A call that was already written is not written again. */
  call(id: string, name: string, input: unknown): void {
    if (id !== '' && this.#calls.has(id)) return;
    const block = this.#lists.text.open(true);
    this.#calls.set(id, block);
    const text = toolCallText(name, tellingArgument(input));
    this.#write('text', this.#lists.text.update(block, { text }));
  }

  result(callId: string, content: unknown): void {
    const block = this.#calls.get(callId);
    if (!block) return this.note('A tool result whose call is not in the reply was left out.');
    const result = toolResultText(toolOutput(content));
    this.#write('text', this.#lists.text.update(block, { result }));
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
  final(): ReplyChange {
    return { phase: 'final', meta: { ...this.#meta } };
  }

  end(change: ReplyChange = this.final()): void {
    if (!this.#ended) this.#sink.change(change, false);
    this.#ended = true;
  }

  fail(error: string): void {
    this.end({ phase: 'error', error });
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
