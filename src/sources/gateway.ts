import { cutoffNamed } from '../core/claude/cutoff.ts';
import { textOf } from '../core/claude/message-reader.ts';
import { ReplyWriter, type Passage, type ReplySink } from '../core/claude/reply-writer.ts';
import { isObject, objectOf, stringOf, type JsonObject } from '../core/json.ts';
import type { ReplyChange } from '../core/recording/recording.ts';
import { commonPrefixLength } from '../core/recording/snapshot.ts';
import type { Cutoff } from '../core/stream/delta.ts';
import type { LineParser, Recorder } from './recorder.ts';
import { timeOf } from './timing.ts';

/** A log may hold a frame as it is, or under `frame` beside the logger's own fields. */
function frameOf(line: JsonObject): JsonObject {
  return isObject(line.frame) ? line.frame : line;
}

/** The payload of an `agent` or `chat` event, which a log may also hold without its frame. */
function runEventOf(frame: JsonObject): JsonObject | undefined {
  const isRunEvent = frame.event === 'agent' || frame.event === 'chat';
  const payload = isRunEvent ? objectOf(frame.payload) : frame;
  return 'runId' in payload && ('stream' in payload || 'state' in payload) ? payload : undefined;
}

export function isGatewayLine(line: JsonObject): boolean {
  const frame = frameOf(line);
  if (frame.type === 'event') return typeof frame.event === 'string' && 'payload' in frame;
  if (frame.type === 'req') return typeof frame.method === 'string';
  return runEventOf(frame) !== undefined;
}

/** Routes an OpenClaw gateway's frames by `runId`: each run is a reply. */
export class GatewayParser implements LineParser {
  readonly #recorder: Recorder;
  readonly #runs = new Map<unknown, GatewayRun>();
  /** The parameters of each `chat.send`, by the request's id. */
  readonly #sent = new Map<unknown, JsonObject>();
  /** Each run's prompt, by `runId`. */
  readonly #prompts = new Map<unknown, string>();

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  push(line: JsonObject): void {
    const frame = frameOf(line);
    const event = runEventOf(frame);
    if (event) return this.#readEvent(event);
    if (frame.type === 'res') return this.#readResponse(frame);
    if (frame.method === 'chat.send') {
      const params = objectOf(frame.params);
      this.#sent.set(frame.id, params);
      this.#prompts.set(params.idempotencyKey, stringOf(params.message));
    }
  }

  #readResponse({ id, ok, payload, error }: JsonObject): void {
    const sent = this.#sent.get(id);
    const errorMessage = stringOf(objectOf(error).message);
    if (sent && ok === false) {
      this.#readEvent({ runId: sent.idempotencyKey, state: 'error', errorMessage });
    } else if (sent) {
      this.#prompts.set(objectOf(payload).runId, stringOf(sent.message));
    } else if (ok === false) {
      this.#recorder.note(`The gateway refused a request: ${errorMessage}.`);
    }
  }

  #readEvent(event: JsonObject): void {
    const { runId, ts, message, sessionKey, isHeartbeat } = event;
    if (isHeartbeat === true) return this.#recorder.skip('from heartbeat runs');
    if (stringOf(sessionKey).includes(':subagent:')) {
      return this.#recorder.skip('from nested agents');
    }
    this.#recorder.stampLine(timeOf(ts ?? objectOf(message).timestamp));
    const run = this.#runs.get(runId) ?? this.#startRun(this.#prompts.get(runId));
    this.#runs.set(runId, run);
    run.push(event);
  }

  #startRun(prompt: string | undefined): GatewayRun {
    const recorder = this.#recorder;
    const take = recorder.startTake(prompt);
    return new GatewayRun({
      ...recorder.sinkFor(take),
      abort: () => recorder.abort(take),
      tick: () => recorder.tick(take),
      mayEnd: (change) => (take.ending = change && { change, certain: false }),
    });
  }
}

const FAILED = 'The gateway reported an error';

/** Gateways of February 2026 send thinking as a `Reasoning:` line, then each line in italics. */
function plainThinking(text: string): string {
  const heading = 'Reasoning:\n';
  return text.startsWith(heading) ? text.slice(heading.length).replace(/^_(.*)_$/gm, '$1') : text;
}

/** The gateway calls a whole answer's reason `stop`, so `length` for `max_tokens` is a guess. */
function cutoffFor(stopReason: unknown): Cutoff | undefined {
  return cutoffNamed(stopReason === 'length' ? 'max_tokens' : stopReason);
}

interface RunSink extends ReplySink {
  abort(): void;
  /** The run is still going. */
  tick?(): void;
  /** The run ends with this change, if nothing more comes. Undefined takes that back. */
  mayEnd?(change: ReplyChange | undefined): void;
}

/** Writes the `agent` and `chat` events of one run into a reply. */
export class GatewayRun {
  readonly #sink: RunSink;
  readonly #reply: ReplyWriter;
  readonly #text: RunText;
  #thinking: Passage | undefined;
  /** Which of the two streams that carry the answer is followed: the first to have text. */
  #speaker: 'assistant' | 'chat' | undefined;
  /** Gateways that have `itemId` and `deltaText` put the whole run's text in a `chat` event. */
  #chatIsWholeRun = false;
  #isAborted = false;
  /** A lifecycle error. It stands unless the run starts again, as it does to retry. */
  #error: string | undefined;
  #cutoff: Cutoff | undefined;

  constructor(sink: RunSink) {
    this.#sink = sink;
    this.#reply = new ReplyWriter(sink);
    this.#text = new RunText(this.#reply);
  }

  get isOver(): boolean {
    return this.#reply.ended || this.#isAborted;
  }

  push(payload: JsonObject): void {
    if (this.isOver) return;
    if ('stream' in payload) this.#readAgent(payload.stream, objectOf(payload.data));
    else this.#readChat(payload);
  }

  #readAgent(stream: unknown, data: JsonObject): void {
    switch (stream) {
      case 'thinking':
        return this.#readThinking(data);
      case 'assistant':
        return this.#readAssistant(data);
      case 'tool':
        return this.#readTool(data);
      case 'lifecycle':
        return this.#readLifecycle(data);
      case 'run_status':
        return this.#sink.tick?.();
    }
  }

  #readThinking({ text, delta }: JsonObject): void {
    const thought = typeof text === 'string' ? plainThinking(text) : undefined;
    if (!this.#thinking || (thought !== undefined && startsAfresh(this.#thinking.text, thought))) {
      this.#thinking = this.#reply.open('thinking');
    }
    if (thought === undefined) this.#thinking.append(stringOf(delta));
    else this.#thinking.replace(thought);
  }

  #readAssistant({ text, delta, itemId, replace }: JsonObject): void {
    if ((this.#speaker ??= 'assistant') !== 'assistant') return;
    const id = stringOf(itemId);
    this.#chatIsWholeRun ||= id !== '';
    if (typeof text === 'string') this.#text.setItem(id, text, replace === true);
    else this.#text.appendToItem(id, stringOf(delta));
  }

  #readTool({ phase, toolCallId, name, args, result, partialResult }: JsonObject): void {
    const id = stringOf(toolCallId);
    if (phase === 'start') {
      this.#text.closeItem();
      this.#reply.call(id, stringOf(name), args);
    }
    // Early gateways strip results unless they are asked for them.
    const output = result ?? partialResult;
    if (output !== undefined) this.#reply.result(id, objectOf(output).content ?? output);
  }

  #readLifecycle({ phase, model, aborted, error, stopReason }: JsonObject): void {
    this.#reply.describe({ model: stringOf(model) });
    this.#sink.tick?.();
    if (phase === 'start') return this.#restart();
    if (phase === 'end' && aborted === true) return this.#abort();
    if (phase === 'error') this.#error = stringOf(error) || FAILED;
    else if (phase === 'end') this.#cutoff = cutoffFor(stopReason);
    else return;
    // The last `chat` event follows, if the input has that stream, and may complete the text.
    this.#sink.mayEnd?.(this.#ending());
  }

  #restart(): void {
    if (this.#error !== undefined) {
      this.#text.withdrawItem();
      this.#reply.note('A run failed and was started again; its unfinished text was withdrawn.');
    }
    this.#error = undefined;
    this.#cutoff = undefined;
    this.#sink.mayEnd?.(undefined);
  }

  #ending(): ReplyChange {
    const error = this.#error;
    return error === undefined ? this.#reply.final(this.#cutoff) : { phase: 'error', error };
  }

  #readChat({ state, message, deltaText, replace, errorMessage, stopReason }: JsonObject): void {
    if (state === 'error')
      return this.#reply.fail(stringOf(errorMessage) || (this.#error ?? FAILED));
    this.#chatIsWholeRun ||= deltaText !== undefined || replace === true || state === 'status';
    const text = textOf(objectOf(message).content);
    if (state === 'delta' && (this.#speaker ??= 'chat') === 'chat') {
      if (message) this.#text.setAll(text, this.#chatIsWholeRun);
      else if (replace === true) this.#text.setAll(stringOf(deltaText), true);
      else this.#text.appendToItem('', stringOf(deltaText));
    }
    if (state !== 'final' && state !== 'aborted') return;
    // The `assistant` stream misses no item, so after it this text is never a new one.
    const corrects = this.#chatIsWholeRun || this.#speaker === 'assistant';
    if (text !== '') this.#text.setAll(text, this.#chatIsWholeRun, corrects);
    this.#cutoff ??= cutoffFor(stopReason);
    if (state === 'final') this.#reply.end(this.#ending());
    else this.#abort();
  }

  #abort(): void {
    this.#isAborted = true;
    this.#sink.abort();
  }
}

/** Whether `text` is a new piece of writing, and not `current` grown or touched up. */
function startsAfresh(current: string, text: string): boolean {
  return commonPrefixLength(current, text) < Math.min(current.length, text.length) / 2;
}

/** The items of a run's answer, which the gateway sends one by one and also all joined. */
class RunText {
  readonly #reply: ReplyWriter;
  /** The items before the open one, in order. */
  readonly #closed = new Set<Passage>();
  readonly #byId = new Map<string, Passage>();
  /** The item that is being written: none after a tool call. */
  #open: Passage | undefined;
  #lastClosed: Passage | undefined;

  constructor(reply: ReplyWriter) {
    this.#reply = reply;
  }

  closeItem(): void {
    if (!this.#open) return;
    this.#closed.add(this.#open);
    this.#lastClosed = this.#open;
    this.#open = undefined;
  }

  /** The attempt that was writing the open item has failed, and another begins. */
  withdrawItem(): void {
    this.#open?.replace('');
    this.closeItem();
  }

  /** One item's text so far. Early gateways give no id: there, a new item shows by its text. */
  setItem(id: string, text: string, replace: boolean): void {
    const item = id === '' ? this.#continued(text, replace) : this.#byId.get(id);
    (item ?? this.#startItem(id)).replace(text);
  }

  appendToItem(id: string, delta: string): void {
    const item = id === '' ? this.#open : this.#byId.get(id);
    (item ?? this.#startItem(id)).append(delta);
  }

  /**
   * The text of a `chat` event. If `isWholeRun`, it is all the items joined by blank lines;
   * otherwise it may be only the latest. If `corrects`, it replaces the open item however they differ.
   */
  setAll(text: string, isWholeRun: boolean, corrects = isWholeRun): void {
    if (!isWholeRun && text.trim() === (this.#open ?? this.#lastClosed)?.text.trim()) return;
    const rest = this.#withoutClosedItems(text, isWholeRun);
    const open = this.#continued(rest, corrects);
    if (open?.text.trim() === rest.trim()) return;
    if (rest !== '' || (open && isWholeRun)) (open ?? this.#startItem()).replace(rest);
  }

  /**
   * Each item that is visited is found in `text`, or is dropped for good, or ends the walk. So an
   * event costs as much as its own text, however many items the run has had.
   */
  #withoutClosedItems(text: string, isWholeRun: boolean): string {
    let rest = text;
    for (const item of this.#closed) {
      const left = takeItem(item, rest);
      if (left !== undefined) rest = left;
      else if (isWholeRun) item.replace('');
      else return takeItem(this.#lastClosed ?? item, rest) ?? rest;
      if (item.text.trim() === '') this.#closed.delete(item);
    }
    return rest;
  }

  #continued(text: string, replace: boolean): Passage | undefined {
    const open = this.#open;
    return open && (replace || !startsAfresh(open.text, text)) ? open : undefined;
  }

  #startItem(id = ''): Passage {
    this.closeItem();
    this.#open = this.#reply.open('text');
    this.#byId.set(id, this.#open);
    return this.#open;
  }
}

/** Takes a closed item's words off the front of `text`, and gives what is left if they were there. */
function takeItem(item: Passage, text: string): string | undefined {
  const own = item.text.trim();
  const rest = text.trimStart();
  if (own === '') return text;
  if (!rest.startsWith(own)) return undefined;
  // `chat` is paced, so an item's last words may come after the tool call that closed it.
  const blankLine = rest.indexOf('\n\n', own.length);
  const end = blankLine < 0 ? rest.length : blankLine;
  if (rest.slice(own.length, end).trim() !== '') item.replace(rest.slice(0, end));
  return rest.slice(end).replace(/^\n+/, '');
}
