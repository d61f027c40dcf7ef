import { type JsonObject, numberOf, objectOf, stringOf } from '../../core/claude/json.ts';
import { ReplyWriter } from '../../core/claude/reply-writer.ts';
import { isNested, TurnReader } from '../../core/claude/turn-reader.ts';
import type { LineParser } from '../line-reader.ts';
import type { Recorder } from '../recorder.ts';
import { timeOf } from '../time-of.ts';
import type { Ending, Take } from '../timing/take.ts';
import { readUserLine } from './user-line.ts';

interface Turn {
  take: Take;
  reply: ReplyWriter;
  reader: TurnReader;
  /** Whether the model has begun on it. */
  answered: boolean;
  /** The latest time that a line gave. */
  time?: number;
}

/** A transcript has no line that ends a turn, and a stream may have lost its own. */
function endingOf({ reader, reply }: Turn): Ending | undefined {
  const { error, messages } = reader;
  if (error !== undefined) return { change: { phase: 'error', error }, certain: true };
  const { stopReason, streaming, endsInText } = messages;
  if (!endsInText || stopReason === 'tool_use' || (streaming && !stopReason)) return undefined;
  return { change: reply.final(), certain: stopReason === 'end_turn' };
}

/** `result` comes before `type` in this line, so a copy that is cut short may have lost its type. */
export function isResultLine(line: JsonObject): boolean {
  return line.type === 'result' || (!line.type && 'session_id' in line && 'result' in line);
}

/** Sorts Claude Code's lines into turns: stream-json, a JSON result and transcripts alike. */
export class ClaudeCodeParser implements LineParser {
  readonly #recorder: Recorder;
  readonly #seen = new Set<string>();
  #turn: Turn | undefined;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  push(line: JsonObject): void {
    if (isNested(line)) return this.#recorder.skip('from nested agents');
    if (isResultLine(line)) return this.#readResult({ ...line, type: 'result' });
    if (line.type === 'system') return this.#readSystem(line);
    if (line.type === 'stream_event') return this.#readEvent(line);
    if (line.type !== 'assistant' && line.type !== 'user') {
      return this.#recorder.skip('of other kinds');
    }
    if (this.#isRepeat(line)) return this.#recorder.skip('that the input repeats');
    if (line.type === 'assistant') this.#readAssistant(line);
    else this.#readUser(line);
  }

  /** A resumed session may log its history again. */
  #isRepeat({ uuid, parentUuid }: JsonObject): boolean {
    const id = stringOf(uuid);
    if (id === '' || parentUuid === undefined) return false;
    return this.#seen.has(id) || !this.#seen.add(id);
  }

  #readSystem(line: JsonObject): void {
    if (line.subtype === 'turn_duration') return this.#closeTurn();
    // A stream says `init` for each turn, and again after it compacts in the middle of one.
    if (line.subtype === 'init' && !this.#continues(line)) this.#startTurn();
    if (line.subtype === 'init') this.#session = line.session_id;
    if (this.#turn && !this.#turn.take.ending) this.#mark(this.#turn, timeOf(line.written_at));
  }

  #session: unknown;

  #continues(init: JsonObject): boolean {
    const take = this.#turn?.take;
    if (!take || take.aborted || take.ending) return false;
    return !this.#turn?.answered || init.session_id === this.#session;
  }

  #readEvent(line: JsonObject): void {
    const turn = this.#answeringTurn();
    const wait = numberOf(line.ttft_ms);
    if (wait !== undefined && turn.time !== undefined) this.#mark(turn, turn.time + wait);
    this.#feed(turn, line);
  }

  #readAssistant(line: JsonObject): void {
    const turn = this.#answeringTurn();
    const time = timeOf(line.timestamp);
    if (!turn.reader.messages.streaming) {
      const thoughtMs = numberOf(line.thinkingDurationMs ?? line.thinking_duration_ms);
      if (time !== undefined && thoughtMs !== undefined) this.#mark(turn, time - thoughtMs);
    }
    const stepCount = turn.take.steps.length;
    this.#feed(turn, line);
    const failed = turn.reader.error !== undefined;
    if (failed) this.#recorder.tick(turn.take);
    // Claude Code may add a message of its own long after the turn, which must not stretch it.
    const isIdle = turn.take.ending && turn.take.steps.length === stepCount;
    if (!isIdle) this.#mark(turn, time);
    if (!objectOf(line.message).content) this.#recorder.skip('of other kinds');
  }

  #readUser(line: JsonObject): void {
    const user = readUserLine(line);
    const time = timeOf(line.timestamp);
    const turn = this.#turn;
    if (user.kind === 'prompt' && !this.#isMidStream(line)) {
      const next =
        turn && !turn.answered && !turn.take.aborted && !turn.take.prompt
          ? turn
          : this.#startTurn();
      next.take.prompt = user.text;
      this.#mark(next, time);
      return this.#feed(next, line);
    }
    if (!turn || turn.take.aborted) return;
    if (user.kind === 'tool-result' || user.kind === 'interruption') {
      if (turn.take.ending?.certain) return;
      this.#feed(turn, line);
      if (user.kind === 'interruption') this.#recorder.abort(turn.take);
      return this.#mark(turn, time);
    }
    // Whatever the model says to a notice that comes after its answer is a reply of its own.
    if (turn.take.ending && !this.#isMidStream(line)) this.#mark(this.#startTurn(), time);
  }

  /** In stream-json only `result` ends a turn; text sent to the model before it is not a prompt. */
  #isMidStream(line: JsonObject): boolean {
    return 'session_id' in line && this.#turn?.answered === true && !this.#turn.take.aborted;
  }

  #readResult(line: JsonObject): void {
    const turn = this.#turn ?? this.#startTurn();
    if (!turn.take.aborted) {
      if (!turn.answered) this.#recorder.mark(turn.take, { elapsed: numberOf(line.ttft_ms) });
      turn.reader.push(line);
      this.#recorder.mark(turn.take, { elapsed: numberOf(line.duration_ms) });
    }
    this.#turn = undefined;
  }

  #feed(turn: Turn, line: JsonObject): void {
    turn.reader.push(line);
    turn.take.ending = endingOf(turn);
  }

  #mark(turn: Turn, time: number | undefined): void {
    if (time === undefined) return;
    turn.time = time;
    this.#recorder.mark(turn.take, { time });
  }

  #answeringTurn(): Turn {
    const turn = this.#turn && !this.#turn.take.aborted ? this.#turn : this.#startTurn();
    turn.answered = true;
    return turn;
  }

  #closeTurn(): void {
    const ending = this.#turn?.take.ending;
    if (ending) ending.certain = true;
    this.#turn = undefined;
  }

  #startTurn(): Turn {
    this.#closeTurn();
    const take = this.#recorder.startTake();
    const reply = new ReplyWriter(this.#recorder.sinkFor(take));
    this.#turn = { take, reply, reader: new TurnReader(reply), answered: false };
    return this.#turn;
  }
}
