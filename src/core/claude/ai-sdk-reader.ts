import { InputError, messageOf } from '../input-error.ts';
import { isObject, numberOf, objectOf, stringOf, type JsonObject } from '../json.ts';
import type { ReplyChange } from '../recording/recording.ts';
import type { Cutoff, CutoffReason } from '../stream/delta.ts';
import type { SourceFacts } from '../stream/events.ts';
import { cutoffNamed } from './cutoff.ts';
import type { Passage, ReplyWriter } from './reply-writer.ts';

/** By the AI SDK's own `finishReason`, for a provider whose raw reason is not known here. */
const REASONS = new Map<unknown, CutoffReason>([
  ['length', 'max_tokens'],
  ['content-filter', 'refusal'],
  ['error', 'incomplete'],
]);

/** Version 4 of the AI SDK calls the field `textDelta`, and its stream for browsers `delta`. */
function pieceOf({ type, text, textDelta, delta }: JsonObject): string {
  const piece = text ?? textDelta ?? delta;
  if (typeof piece === 'string') return piece;
  throw new InputError(`The AI SDK's ${stringOf(type)} part has no text.`);
}

/** A tool may return any value. One from an MCP server has blocks under `content`. */
function contentOf(output: unknown): unknown {
  if (typeof output === 'string') return output;
  if (isObject(output) && Array.isArray(output.content)) return output.content;
  return JSON.stringify(output, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
}

/** Writes the parts of the AI SDK's `fullStream` into one reply. */
export class AiSdkReader {
  readonly facts: SourceFacts = {};
  isOver = false;

  readonly #reply: ReplyWriter;
  /** A step's text blocks run on, since a provider also cuts them at citations and fallbacks. */
  #text: Passage | undefined;
  #thinking: Passage | undefined;
  readonly #unanswered = new Set<string>();
  #cutoff: Cutoff | undefined;
  #error: string | undefined;

  constructor(reply: ReplyWriter) {
    this.#reply = reply;
  }

  get ending(): ReplyChange | undefined {
    if (this.#error !== undefined) return { phase: 'error', error: this.#error };
    return this.isOver ? this.#reply.final(this.#cutoff) : undefined;
  }

  push(part: JsonObject): void {
    const callId = stringOf(part.toolCallId);
    switch (part.type) {
      case 'text-delta':
        return (this.#text ??= this.#reply.open('text')).append(pieceOf(part));
      case 'reasoning-start':
        this.#thinking = this.#reply.open('thinking');
        return;
      case 'reasoning-delta':
        return (this.#thinking ??= this.#reply.open('thinking')).append(pieceOf(part));
      case 'reasoning-end':
        return this.#reply.markThinking();
      case 'tool-call':
        this.#text = undefined;
        this.#unanswered.add(callId);
        return void this.#reply.call(callId, stringOf(part.toolName), part.input);
      case 'tool-result':
        return part.preliminary === true ? undefined : this.#answer(callId, contentOf(part.output));
      case 'tool-error':
        return this.#answer(callId, messageOf(part.error), true);
      case 'tool-approval-request':
        this.#cutoff = { reason: 'paused' };
        return;
      case 'finish-step':
        this.#text = this.#thinking = undefined;
        return this.#reply.describe({ model: stringOf(objectOf(part.response).modelId) });
      case 'finish':
        return this.#finish(part);
      case 'abort':
        this.isOver = true;
        this.#cutoff = { reason: 'interrupted' };
        return;
      case 'error':
        this.#error ??= messageOf(part.error ?? part.errorText);
        return;
    }
  }

  #answer(callId: string, content: unknown, isError = false): void {
    this.#unanswered.delete(callId);
    this.#reply.result(callId, content, isError);
  }

  #finish({ finishReason, rawFinishReason, totalUsage }: JsonObject): void {
    const { inputTokens, outputTokens } = objectOf(totalUsage);
    this.#reply.describe({
      input_tokens: numberOf(inputTokens),
      output_tokens: numberOf(outputTokens),
    });
    this.isOver = true;
    this.facts.stopReason = stringOf(rawFinishReason) || stringOf(finishReason) || undefined;
    this.#cutoff ??= cutoffNamed(rawFinishReason) ?? this.#cutoffFor(finishReason, rawFinishReason);
  }

  #cutoffFor(finishReason: unknown, rawFinishReason: unknown): Cutoff | undefined {
    // Calls without a result are the bot's to run. Otherwise `stopWhen` has ended the loop.
    if (finishReason === 'tool-calls') {
      return this.#unanswered.size > 0 ? undefined : { reason: 'max_turns' };
    }
    // The SDK also finishes a stream that broke off before the provider gave a reason.
    const brokeOff = !rawFinishReason && (finishReason === 'other' || finishReason === 'unknown');
    const reason = brokeOff ? 'incomplete' : REASONS.get(finishReason);
    return reason ? { reason } : this.#reply.missingAnswer;
  }
}
