import { type JsonObject, numberOf, objectOf, stringOf } from '../json.ts';
import { blocksOf, textOf } from './content.ts';
import { MessageReader, tokenCounts } from './message-reader.ts';
import type { ReplyWriter } from './reply-writer.ts';

const RESULT_ERRORS = new Map<unknown, string>([
  ['error_max_turns', 'Claude Code reached its limit of turns'],
  ['error_max_budget_usd', 'Claude Code reached its budget'],
]);

/** Whether a line comes from an agent that the main one started. */
export function isNested(line: JsonObject): boolean {
  return Boolean(line.parent_tool_use_id) || line.isSidechain === true;
}

function isApiError(line: JsonObject): boolean {
  return line.isApiErrorMessage === true || Boolean(line.error);
}

/** An `assistant` line that Claude Code wrote itself, such as "No response requested." */
export function isFiller(line: JsonObject): boolean {
  return objectOf(line.message).model === '<synthetic>' && !isApiError(line);
}

/** Writes the lines of one Claude Code turn, from stream-json or a transcript, into a reply. */
export class TurnReader {
  readonly messages: MessageReader;
  /** An API error that Claude Code reported. It stands unless the model goes on after it. */
  error: string | undefined;

  readonly #reply: ReplyWriter;

  constructor(reply: ReplyWriter) {
    this.#reply = reply;
    this.messages = new MessageReader(reply);
  }

  push(line: JsonObject): void {
    if (isNested(line)) return;
    this.#reply.describe({ branch: stringOf(line.gitBranch) });
    switch (line.type) {
      case 'stream_event':
        return this.#readEvent(objectOf(line.event));
      case 'assistant':
        return this.#readAssistant(line);
      case 'user':
        for (const block of blocksOf(objectOf(line.message).content)) {
          if (block.type === 'tool_result') this.messages.push(block);
        }
        return;
      case 'result':
        return this.#readResult(line);
    }
  }

  #readEvent(event: JsonObject): void {
    if (event.type === 'message_start') this.error = undefined;
    // Claude Code retries after an error event, and reports the error itself if it gives up.
    if (event.type !== 'error') this.messages.push(event);
  }

  #readAssistant(line: JsonObject): void {
    const message = objectOf(line.message);
    if (isApiError(line)) {
      this.error = textOf(message.content) || 'The API reported an error';
    } else if (!isFiller(line)) {
      this.error = undefined;
      this.messages.whole(message);
    }
  }

  #readResult(line: JsonObject): void {
    const text = stringOf(line.result);
    if (line.is_error === true || stringOf(line.subtype).startsWith('error')) {
      const listed = Array.isArray(line.errors) ? stringOf(line.errors[0]) : '';
      const known = this.error ?? RESULT_ERRORS.get(line.subtype);
      return this.#reply.fail(text || listed || known || 'Claude Code reported an error');
    }
    // `result` holds the last message at most, so it is only a fallback.
    if (!this.#reply.hasText) {
      this.#reply.describe({ model: Object.keys(objectOf(line.modelUsage))[0] });
      this.#reply.open('text').replace(text);
    }
    this.#reply.describe({
      cost: numberOf(line.total_cost_usd ?? line.cost_usd)?.toFixed(4),
      turns: numberOf(line.num_turns),
      ...tokenCounts(line.usage),
    });
    this.#reply.end();
  }
}
