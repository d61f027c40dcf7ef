import { isObject, type JsonObject, numberOf, objectOf, objectsOf, stringOf } from '../json.ts';
import type { ReplyChange } from '../recording/recording.ts';
import type { Cutoff } from '../stream/delta.ts';
import type { SourceFacts } from '../stream/events.ts';
import { blocksOf, MessageReader, textOf, tokenCounts } from './message-reader.ts';
import { cutoffNamed, usageLimit } from './cutoff.ts';
import type { ReplyWriter, Withdraw } from './reply-writer.ts';
import { commandOutput, wordsForReader } from './tool-text.ts';

const RESULT_ERRORS = new Map<unknown, string>([
  ['error_max_turns', 'Claude Code reached its limit of turns'],
  ['error_max_budget_usd', 'Claude Code reached its budget'],
]);

/** A Stop hook runs once the model has finished. Any other `terminal_reason` cuts the run short. */
const WHOLE_ENDINGS = new Set(['', 'completed', 'stop_hook_prevented', 'conversation_ended']);

/** `result` comes before `type` in this line, so a copy that is cut short may have lost its type. */
export function isResultLine(line: JsonObject): boolean {
  return line.type === 'result' || (!line.type && 'session_id' in line && 'result' in line);
}

export function isMessageLine({ type, message }: JsonObject): boolean {
  return (type === 'assistant' || type === 'user') && isObject(message);
}

export function isStreamLine(line: JsonObject): boolean {
  const { type } = line;
  return (
    type === 'stream_event' || isMessageLine(line) || (type === 'system' && 'session_id' in line)
  );
}

/** Whether a line comes from an agent that the main one started. */
export function isNested(line: JsonObject): boolean {
  return Boolean(line.parent_tool_use_id) || line.isSidechain === true;
}

function isApiError(line: JsonObject): boolean {
  return line.isApiErrorMessage === true || Boolean(line.error);
}

/** An `assistant` line that Claude Code wrote itself, such as "No response requested." */
export function isFiller(line: JsonObject): boolean {
  const isReport = 'context_usage' in line || 'usage_report' in line;
  return objectOf(line.message).model === '<synthetic>' && !isApiError(line) && !isReport;
}

/** Whether a `user` line says that the user stopped the turn. */
export function isInterruption(line: JsonObject): boolean {
  return textOf(objectOf(line.message).content).startsWith('[Request interrupted by user');
}

/** `is_error` also comes with a whole answer, when auto mode has denied an action that it could not check. */
function isFailedResult(line: JsonObject): boolean {
  if (stringOf(line.subtype).startsWith('error')) return true;
  const isUnchecked = objectsOf(line.permission_denials).some((each) => each.auto_mode_unchecked);
  const isWhole = !line.api_error_status && WHOLE_ENDINGS.has(stringOf(line.terminal_reason));
  return line.is_error === true && !(isUnchecked && isWhole);
}

/** Work that was queued behind a finished turn may fail before it asks the model anything. */
export function isStrayError(line: JsonObject, last: JsonObject | undefined): boolean {
  if (!last || isFailedResult(last) || last.session_id !== line.session_id) return false;
  return isFailedResult(line) && line.num_turns === 0;
}

/**
 * Whether a line is a result that no prompt asked for, such as that of a turn which a background
 * task set off. `last` is the result before it, if no turn has begun since.
 */
export function answersNoPrompt(line: JsonObject, last: JsonObject | undefined): boolean {
  if (line.type !== 'result' || line.user_message_uuid) return false;
  const isEmpty = last !== undefined && line.subtype === 'success' && !('result' in line);
  return isEmpty || isStrayError(line, last) || objectOf(line.origin).kind === 'task-notification';
}

/** Writes the lines of one Claude Code turn, from stream-json or a transcript, into a reply. */
export class TurnReader {
  readonly messages: MessageReader;

  readonly #reply: ReplyWriter;
  /** An API error that Claude Code reported. It stands unless the model goes on after it. */
  #apiError: { text: string; kind: unknown } | undefined;
  /** What a line other than the model's messages said of why the turn ends. */
  #cutoff: Cutoff | undefined;
  /** The latest `rate_limit_info`. */
  #usage: JsonObject = {};
  /** By a line's `uuid`: how to take back what it wrote. */
  readonly #written = new Map<unknown, Withdraw[]>();
  /** The text of the model's latest line. */
  #lastWords = '';
  #sessionId = '';
  #stopReason = '';

  constructor(reply: ReplyWriter) {
    this.#reply = reply;
    this.messages = new MessageReader(reply);
  }

  /** The change that ends the reply if no more comes, where Claude Code has reported an error. */
  get ending(): ReplyChange | undefined {
    return this.#apiError && this.#failWith(this.#apiError.text, this.#cutoff);
  }

  get isOver(): boolean {
    return this.#reply.ended;
  }

  get facts(): SourceFacts {
    const stopReason = this.#stopReason || this.messages.stopReason;
    return {
      ...(stopReason && { stopReason }),
      ...(this.#sessionId && { sessionId: this.#sessionId }),
    };
  }

  push(line: JsonObject): void {
    if (isNested(line)) return;
    this.#sessionId = stringOf(line.session_id) || this.#sessionId;
    this.#reply.describe({ branch: stringOf(line.gitBranch) });
    this.#retract(line.supersedes ?? line.retracted_message_uuids);
    switch (line.type) {
      case 'stream_event':
        return this.#readEvent(objectOf(line.event));
      case 'assistant':
        return this.#readAssistant(line);
      case 'user':
        return this.#readUser(line);
      case 'system':
        if (line.subtype === 'model_refusal_no_fallback') this.#cutoff = { reason: 'refusal' };
        if (line.subtype === 'local_command_output') {
          this.#reply.open('text').replace(commandOutput(stringOf(line.content)));
        }
        return;
      case 'rate_limit_event':
        this.#usage = objectOf(line.rate_limit_info);
        return;
      case 'result':
        return this.#readResult(line);
    }
  }

  /** Withdraws the lines that Claude Code takes back when it asks again, as it does after a refusal. */
  #retract(uuids: unknown): void {
    for (const uuid of Array.isArray(uuids) ? uuids.toReversed() : []) {
      const written = this.#written.get(uuid);
      if (!written) continue;
      this.#written.delete(uuid);
      for (const withdraw of written.toReversed()) withdraw();
      this.#reply.note('Messages that Claude Code took back were withdrawn.');
    }
  }

  #remember({ uuid }: JsonObject, written: Withdraw[]): void {
    if (uuid) this.#written.set(uuid, [...(this.#written.get(uuid) ?? []), ...written]);
  }

  #modelGoesOn(): void {
    this.#apiError = undefined;
    this.#cutoff = undefined;
  }

  #readEvent(event: JsonObject): void {
    if (event.type === 'message_start') this.#modelGoesOn();
    // Claude Code retries after an error event, and reports the error itself if it gives up.
    if (event.type !== 'error') this.messages.push(event);
  }

  #readAssistant(line: JsonObject): void {
    const message = objectOf(line.message);
    if (isApiError(line)) {
      const text = textOf(message.content) || 'The API reported an error';
      this.#apiError = { text, kind: line.error };
      this.#cutoff = cutoffNamed(message.stop_reason, line.error) ?? this.#cutoff;
    } else if (!isFiller(line)) {
      this.#modelGoesOn();
      this.#remember(line, this.messages.whole(message));
      this.messages.isAborted = line.aborted === true;
      this.#lastWords = textOf(message.content);
    }
  }

  #readUser(line: JsonObject): void {
    if (isInterruption(line)) this.#cutoff = { reason: 'interrupted' };
    const { plan } = objectOf(line.tool_use_result ?? line.toolUseResult);
    for (const block of blocksOf(objectOf(line.message).content)) {
      if (block.type !== 'tool_result') continue;
      // A plan that is kept in a file is not in its call, only beside the result.
      if (plan) this.#reply.completeCall(stringOf(block.tool_use_id), { plan });
      this.#remember(line, [this.messages.writeTool(block)]);
    }
  }

  #failWith(error: string, named: Cutoff | undefined): ReplyChange {
    const { status, isUsingOverage, resetsAt } = this.#usage;
    const isLimited =
      status === 'rejected' &&
      isUsingOverage !== true &&
      (this.#apiError?.kind ?? 'rate_limit') === 'rate_limit';
    const cutoff = named ?? (isLimited ? usageLimit(error, numberOf(resetsAt)) : undefined);
    return { phase: 'error', error, ...(cutoff && { cutoff }) };
  }

  #readResult(line: JsonObject): void {
    const text = stringOf(line.result);
    const cutoff =
      cutoffNamed(line.subtype, line.terminal_reason) ??
      this.#cutoff ??
      cutoffNamed(line.stop_reason);
    this.#stopReason = stringOf(line.stop_reason);
    const endedEarly = !WHOLE_ENDINGS.has(stringOf(line.terminal_reason));
    // Where a turn has failed, `result` holds the error, and not the model's last words.
    const isAnswer =
      line.subtype === 'success' && text !== '' && text === this.#lastWords && !endedEarly;
    const lacksText = !this.#reply.hasText;
    // Where only the result is printed, a plan or a question is found among the denied calls.
    for (const denial of objectsOf(line.permission_denials)) {
      const [name, input] = [stringOf(denial.tool_name), denial.tool_input];
      if (wordsForReader(name, input)) this.#reply.call(stringOf(denial.tool_use_id), name, input);
    }
    const hasApiError = line.is_error === true && this.#apiError !== undefined;
    if (hasApiError || (isFailedResult(line) && !isAnswer)) {
      const listed = Array.isArray(line.errors) ? stringOf(line.errors[0]) : '';
      const known = this.#apiError?.text ?? RESULT_ERRORS.get(line.subtype);
      const error = text || listed || known || 'Claude Code reported an error';
      return this.#reply.end(this.#failWith(error, cutoff));
    }
    // `result` holds the last message at most, so it is only a fallback.
    if (lacksText) {
      this.#reply.describe({ model: Object.keys(objectOf(line.modelUsage))[0] });
      this.#reply.open('text').replace(text || jsonBlock(line.structured_output));
    }
    this.#reply.describe({
      cost: numberOf(line.total_cost_usd ?? line.cost_usd)?.toFixed(4),
      turns: numberOf(line.num_turns),
      ...tokenCounts(line.usage),
    });
    const unnamed = endedEarly ? ({ reason: 'incomplete' } as const) : this.#reply.missingAnswer;
    this.#reply.end(this.#reply.final(cutoff ?? this.messages.cutoff ?? unnamed));
  }
}

/** With `--json-schema`, the answer is a value. No line of its JSON can close the fence. */
function jsonBlock(value: unknown): string {
  return isObject(value) ? `\`\`\`json\n${JSON.stringify(value, undefined, 2)}\n\`\`\`` : '';
}
