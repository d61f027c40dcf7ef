import { isFiller, isNested } from '../../core/claude/turn-reader.ts';
import { isObject, type JsonObject, stringOf } from '../../core/json.ts';
import type { LineParser } from '../line-reader.ts';
import type { Recorder } from '../recorder.ts';
import { timeOf } from '../timing/time-of.ts';
import { Turn } from './turn.ts';
import { readUserLine } from './user-line.ts';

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

function isOutput(line: JsonObject): boolean {
  if (line.type === 'assistant') return isObject(line.message) && !isFiller(line);
  return line.type === 'stream_event';
}

/** Sorts Claude Code's lines into turns: stream-json, a JSON result and transcripts alike. */
export class ClaudeCodeParser implements LineParser {
  readonly #recorder: Recorder;
  readonly #seen = new Set<string>();
  #turn: Turn | undefined;
  #session: unknown;
  /** An interrupted turn still gets a `result` line, which says nothing new. */
  #interrupted = false;
  /** The time of the latest notice, which the model may answer without a prompt. */
  #noticeTime: number | undefined;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  push(line: JsonObject): void {
    if (isNested(line)) return this.#recorder.skip('from nested agents');
    if (this.#isRepeat(line)) return this.#recorder.skip('that the input repeats');
    if (isResultLine(line)) return this.#readResult(line);
    if (line.type === 'system') return this.#readSystem(line);
    if (line.type === 'user') return this.#readUser(line);
    if (isOutput(line)) (this.#turn ?? this.#startUnprompted()).push(line);
    else this.#recorder.skip('of other kinds');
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
    if (line.subtype === 'turn_duration') return this.#closeTurn();
    if (line.subtype === 'init') {
      const goesOn = this.#turn?.isMidAnswer && line.session_id === this.#session;
      if (!goesOn) this.#startTurn(this.#turn?.answered ? '' : this.#turn?.take.prompt);
      this.#session = line.session_id;
    }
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
    if (turn?.take.ending || isUnanswerable) this.#closeTurn();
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
    if (!this.#interrupted && !isEmpty)
      (this.#turn ?? this.#startTurn()).finish({ ...line, type: 'result' });
    this.#turn = undefined;
    this.#interrupted = false;
  }

  #closeTurn(): void {
    const turn = this.#turn;
    if (turn?.take.ending) turn.take.ending.certain = true;
    if (turn?.answered === false) this.#recorder.drop(turn.take);
    this.#turn = undefined;
  }

  #startTurn(prompt = ''): Turn {
    this.#closeTurn();
    this.#interrupted = false;
    this.#noticeTime = undefined;
    return (this.#turn = new Turn(this.#recorder, prompt));
  }

  #startUnprompted(): Turn {
    const time = this.#noticeTime;
    const turn = this.#startTurn();
    turn.mark(time);
    return turn;
  }
}
