import { blocksOf, textOf } from '../core/claude/message-reader.ts';
import { ReplyWriter } from '../core/claude/reply-writer.ts';
import {
  isFiller,
  isInterruption,
  isNested,
  isResultLine,
  isStrayError,
  isStreamLine,
  TurnReader,
} from '../core/claude/turn-reader.ts';
import { isObject, numberOf, objectOf, stringOf, type JsonObject } from '../core/json.ts';
import type { LineParser, Recorder } from './recorder.ts';
import { timeOf, type PendingEnd, type Step, type Take } from './timing.ts';

const NESTED = 'from nested agents';

/**
 * Reads stream-json, a JSON result and transcripts alike. Nested agents are left out, unless the
 * input has only theirs, as the file that Claude Code keeps for a sub-agent does.
 */
export class ClaudeCodeParser implements LineParser {
  readonly #recorder: Recorder;
  readonly #main: Session;
  /** A session for each nested agent. They are dropped once the main agent has a line. */
  #nested: Map<unknown, Session> | undefined = new Map();
  #nestedLines = 0;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.#main = new Session(recorder);
  }

  push(line: JsonObject): void {
    if (isNested(line)) return this.#pushNested(line);
    const isResult = isResultLine(line);
    if (isResult || isStreamLine(line)) this.#leaveOutNested();
    this.#main.push(isResult ? { ...line, type: 'result' } : line);
  }

  cutShort(): void {
    for (const session of this.#nested?.values() ?? [this.#main]) session.cutShort();
  }

  #pushNested(line: JsonObject): void {
    if (!this.#nested) return this.#recorder.skip(NESTED);
    const agent = line.agentId ?? line.parent_tool_use_id;
    const session = this.#nested.get(agent) ?? new Session(this.#recorder);
    this.#nested.set(agent, session);
    this.#nestedLines++;
    session.push({ ...line, isSidechain: false, parent_tool_use_id: null });
  }

  #leaveOutNested(): void {
    if (!this.#nested) return;
    for (const session of this.#nested.values()) session.dropReplies();
    if (this.#nestedLines > 0) this.#recorder.skip(NESTED, this.#nestedLines);
    this.#nested = undefined;
  }
}

function isOutput(line: JsonObject): boolean {
  if (line.type === 'assistant') return isObject(line.message) && !isFiller(line);
  return line.type === 'stream_event';
}

/** A failed request that will be made again: `api_retry` in stream-json, `api_error` in a transcript. */
function retryIn(line: JsonObject): Step['retry'] {
  if (line.subtype !== 'api_retry' && line.subtype !== 'api_error') return undefined;
  const status = numberOf(line.error_status ?? objectOf(line.error).status);
  const waitMs = Math.max(0, numberOf(line.retry_delay_ms ?? line.retryInMs) ?? 0);
  return { error: status ? `status ${status}` : 'no response', waitMs };
}

/** Sorts one agent's lines into turns. */
class Session {
  readonly #recorder: Recorder;
  readonly #seen = new Set<string>();
  readonly #takes: Take[] = [];
  #turn: SessionTurn | undefined;
  #session: unknown;
  /** An interrupted turn still gets a `result` line, which says nothing new. */
  #interrupted = false;
  /** The result that ended the last turn, until another turn begins. */
  #lastResult: JsonObject | undefined;
  /** The time of the latest notice, which the model may answer without a prompt. */
  #noticeTime: number | undefined;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  push(line: JsonObject): void {
    if (this.#isRepeat(line)) return this.#recorder.skip('that the input repeats');
    if (line.type === 'result') return this.#readResult(line);
    if (line.type === 'system') return this.#readSystem(line);
    if (line.type === 'user') return this.#readUser(line);
    if (line.type === 'rate_limit_event') return this.#turn?.notice(line);
    if (isOutput(line)) (this.#turn ?? this.#startUnprompted()).push(line);
    else this.#recorder.skip('of other kinds');
  }

  /** The input ends inside a line, which may have gone on with a reply that looked finished. */
  cutShort(): void {
    const take = this.#turn?.take;
    if (take?.ending?.certain === false && !take.ending.change.cutoff) take.ending = undefined;
  }

  dropReplies(): void {
    for (const take of this.#takes) this.#recorder.drop(take);
  }

  /** The transcript of a resumed session may hold its history again. */
  #isRepeat({ uuid, parentUuid }: JsonObject): boolean {
    const id = stringOf(uuid);
    if (id === '' || parentUuid === undefined) return false;
    if (this.#seen.has(id)) return true;
    this.#seen.add(id);
    return false;
  }

  #readSystem(line: JsonObject): void {
    if (line.subtype === 'local_command_output')
      return (this.#turn ?? this.#startUnprompted()).push(line);
    if (line.subtype === 'turn_duration') return this.#closeTurn();
    if (line.subtype === 'init') {
      const goesOn = this.#turn?.isMidAnswer && line.session_id === this.#session;
      if (!goesOn) this.#startTurn(this.#turn?.answered ? '' : this.#turn?.take.prompt, true);
      this.#session = line.session_id;
    }
    this.#turn?.notice(line);
    const retry = retryIn(line);
    if (retry && this.#turn) this.#recorder.retry(this.#turn.take, retry);
    const time = timeOf(line.written_at);
    if (time !== undefined && !this.#turn?.take.ending) this.#turn?.mark(time);
  }

  #readUser(line: JsonObject): void {
    const user = readUserLine(line);
    const turn = this.#turn;
    if (user.kind === 'tool-result') return turn?.push(line);
    if (user.kind === 'interruption') return this.#interrupt(line);
    // In stream-json only `result` ends a turn: text that the model gets before it is no prompt.
    if (turn?.answered && 'session_id' in line) return;
    if (user.kind === 'prompt') return this.#startTurn(user.text).push(line);
    const isUnanswerable = user.kind === 'local-output' && !turn?.answered;
    // At the limit of output tokens, Claude Code tells the model to go on.
    const ending = turn?.take.ending?.change;
    if ((ending && ending.cutoff?.reason !== 'max_tokens') || isUnanswerable) this.#closeTurn();
    if (!this.#turn) this.#noticeTime = timeOf(line.timestamp);
  }

  #interrupt(line: JsonObject): void {
    const turn = this.#turn;
    if (!turn || turn.take.ending?.certain) return;
    turn.push(line);
    this.#recorder.abort(turn.take);
    this.#turn = undefined;
    this.#interrupted = true;
  }

  #readResult(line: JsonObject): void {
    const isEmpty = !this.#turn?.answered && line.subtype === 'success' && !('result' in line);
    if (isStrayError(line, this.#lastResult))
      return this.#recorder.skip('with an error after the answer');
    if (!this.#interrupted && !isEmpty) (this.#turn ?? this.#startTurn()).finish(line);
    this.#turn = undefined;
    this.#interrupted = false;
    this.#lastResult = line;
  }

  #closeTurn(): void {
    const turn = this.#turn;
    if (turn?.take.ending) turn.take.ending.certain = true;
    if (turn?.answered === false) this.#recorder.drop(turn.take);
    this.#turn = undefined;
  }

  #startTurn(prompt = '', expectsResult = false): SessionTurn {
    this.#closeTurn();
    this.#interrupted = false;
    this.#noticeTime = undefined;
    this.#lastResult = undefined;
    this.#turn = new SessionTurn(this.#recorder, prompt, expectsResult);
    this.#takes.push(this.#turn.take);
    return this.#turn;
  }

  #startUnprompted(): SessionTurn {
    const time = this.#noticeTime;
    const turn = this.#startTurn();
    turn.mark(time);
    return turn;
  }
}

/** One turn of Claude Code, with every time that its lines give. */
class SessionTurn {
  readonly take: Take;
  /** Whether the model has begun on this turn. */
  answered = false;

  readonly #recorder: Recorder;
  readonly #reply: ReplyWriter;
  readonly #reader: TurnReader;
  /** The turn began with `init`, so only a `result` or a stop reason shows that it is whole. */
  readonly #expectsResult: boolean;
  #latestTime: number | undefined;

  constructor(recorder: Recorder, prompt: string, expectsResult: boolean) {
    this.#recorder = recorder;
    this.#expectsResult = expectsResult;
    this.take = recorder.startTake(prompt);
    this.#reply = new ReplyWriter(recorder.sinkFor(this.take));
    this.#reader = new TurnReader(this.#reply);
  }

  /** The model has begun, and what it has written does not look like a whole answer. */
  get isMidAnswer(): boolean {
    return this.answered && !this.#ending();
  }

  /** What the turn holds so far was complete by this time. */
  mark(time: number | undefined): void {
    this.#latestTime = time ?? this.#latestTime;
    this.#recorder.mark(this.take, { time });
  }

  /** Takes a line that holds a part of the conversation. */
  push(line: JsonObject): void {
    const time = timeOf(line.timestamp);
    const startTime = this.#startTimeOf(line, time);
    if (startTime !== undefined) this.mark(startTime);
    this.answered ||= line.type !== 'user';
    this.#reader.push(line);
    const ending = this.#ending();
    const isGuess = !ending?.certain && this.#reader.messages.stopReason === '';
    this.take.ending = isGuess && this.#expectsResult ? undefined : ending;
    if (line.type !== 'stream_event') this.mark(time);
  }

  /** Takes a line about the turn, such as one that takes messages back. */
  notice(line: JsonObject): void {
    this.#reader.push(line);
  }

  finish(result: JsonObject): void {
    if (!this.answered) this.#recorder.mark(this.take, { elapsed: numberOf(result.ttft_ms) });
    this.#reader.push(result);
    this.#recorder.mark(this.take, { elapsed: numberOf(result.duration_ms) });
  }

  /** When the model began on what a line holds. Its `timestamp` is when the model finished. */
  #startTimeOf(line: JsonObject, time: number | undefined): number | undefined {
    const waitMs = numberOf(line.ttft_ms);
    if (waitMs !== undefined && this.#latestTime !== undefined) return this.#latestTime + waitMs;
    const thoughtMs = numberOf(line.thinkingDurationMs ?? line.thinking_duration_ms);
    const isWhole = !this.#reader.messages.streaming;
    return isWhole && time !== undefined && thoughtMs !== undefined ? time - thoughtMs : undefined;
  }

  /** How the turn ends if no more comes, since a transcript or a cut stream has no `result` line. */
  #ending(): PendingEnd | undefined {
    const { ending: failure, messages } = this.#reader;
    if (failure) return { change: failure, certain: true };
    const { stopReason, streaming, endsInText, cutoff } = messages;
    // Claude Code may still go on: it asks again after a cutoff, and once a plan is approved.
    if (cutoff || messages.isEmpty || messages.endsInRequest) {
      return { change: this.#reply.final(cutoff), certain: false };
    }
    if (!endsInText || stopReason === 'tool_use' || (streaming && !stopReason)) return undefined;
    return { change: this.#reply.final(), certain: stopReason === 'end_turn' };
  }
}

/** What a `user` line is. Besides prompts, Claude Code logs much of its own under that type. */
type UserLine =
  | { kind: 'prompt'; text: string }
  | { kind: 'tool-result' | 'interruption' | 'local-output' | 'aside' };

/** Claude Code's own elements: reminders, editor state, and what local commands printed. */
const ASIDE =
  /<(system-reminder|task-notification|user-prompt-submit-hook|(?:ide_|bash-|command-|local-command-)[\w-]{1,30})>[^]*?(?:<\/\1>|$)/g;

const ASIDE_FLAGS = ['isMeta', 'isSynthetic', 'isCompactSummary'];

function elementText(text: string, name: string): string {
  return new RegExp(`<${name}>([^]*?)(?:</${name}>|$)`).exec(text)?.[1] ?? '';
}

/** What the user typed. A slash command is logged as elements. */
function typedText(text: string): string {
  const typed = text.replace(ASIDE, '').trim();
  return (
    typed || `${elementText(text, 'command-name')} ${elementText(text, 'command-args')}`.trim()
  );
}

function readUserLine(line: JsonObject): UserLine {
  const blocks = blocksOf(objectOf(line.message).content);
  const text = textOf(blocks);
  if (isInterruption(line)) return { kind: 'interruption' };
  if (blocks.some(({ type }) => type === 'tool_result')) return { kind: 'tool-result' };
  if (text.startsWith('<local-command-std')) return { kind: 'local-output' };
  if (ASIDE_FLAGS.some((flag) => line[flag] === true)) return { kind: 'aside' };
  const typed = typedText(text) || (blocks.some(({ type }) => type === 'image') ? '[image]' : '');
  return typed === '' ? { kind: 'aside' } : { kind: 'prompt', text: typed };
}
