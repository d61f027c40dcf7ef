import type { Clock } from '../clock.ts';
import { InputError } from '../input-error.ts';
import { isObject, objectOf, type JsonObject } from '../json.ts';
import { applyChange, EMPTY_SNAPSHOT, endsReply, toDelta } from '../recording/snapshot.ts';
import { checkDelta, withTextKept } from '../stream/check-delta.ts';
import type { ContentDelta, StreamDelta } from '../stream/delta.ts';
import { interruptible } from '../stream/dispatch.ts';
import type { SourceFacts } from '../stream/events.ts';
import { describeItem, openSource, RUNNER_DONE, type OpenSource } from './open-source.ts';
import { ReplyWriter, ThinkingTimer } from './reply-writer.ts';
import type { Passage, ReplySink, WriterOptions } from './reply-writer.ts';
import { STREAM_FORMATS, type StreamFormat, type StreamReader } from './stream-formats.ts';
import { answersNoPrompt } from './turn-reader.ts';

/** An event of one of the `STREAM_FORMATS`, typed by shape so that any SDK's own types fit. */
export interface ClaudeEvent {
  readonly type: string;
}

/** A tool runner yields whole streams. */
type Items = AsyncIterable<string | StreamDelta | ClaudeEvent | AsyncIterable<ClaudeEvent>>;

export type ReplySource = Items | PromiseLike<Items | ClaudeEvent> | { readonly fullStream: Items };

const FORMATS: readonly StreamFormat[] = Object.values(STREAM_FORMATS);

/** Gives each change of a reply to `emit` as a snapshot. `clock` times the thinking. */
export function deltaSink(clock: Clock, emit: (delta: StreamDelta) => void): ReplySink {
  const timer = new ThinkingTimer();
  let snapshot = EMPTY_SNAPSHOT;
  return {
    change(change) {
      snapshot = applyChange(snapshot, timer.stamp(change, clock.now()));
      emit(toDelta(snapshot, change));
    },
  };
}

/** Whether the source yielded a snapshot itself, or pieces and events from which it was built. */
type Origin = 'yielded' | 'built';

/** Turns a source's items into snapshots, which wait in `ready` until they are taken. */
class DeltaMaker {
  readonly ready: StreamDelta[] = [];
  /** Whether the reply's last item has come. */
  isDone = false;

  readonly #reply: ReplyWriter;
  readonly #readers = new Map<StreamFormat, StreamReader>();
  /** The format of the latest item. It has none if that was a piece of text or a delta. */
  #format: StreamFormat | undefined;
  #pieces: Passage | undefined;
  #latest: { delta: ContentDelta; origin: Origin } | undefined;

  constructor(clock: Clock, options: WriterOptions) {
    const sink = deltaSink(clock, (delta) => this.#add(delta, 'built'));
    this.#reply = new ReplyWriter(sink, options);
  }

  get facts(): SourceFacts {
    return Object.assign({}, ...Array.from(this.#readers.values(), ({ facts }) => facts));
  }

  get isTurnOver(): boolean {
    return this.#reader?.isOver === true;
  }

  get #reader(): StreamReader | undefined {
    return this.#format && this.#readers.get(this.#format);
  }

  push(item: unknown): void {
    if (item === RUNNER_DONE) {
      const isCut = this.facts.stopReason === 'tool_use';
      if (isCut) this.#reply.end(this.#reply.final({ reason: 'max_turns' }));
    } else if (typeof item === 'string') {
      this.#format = undefined;
      (this.#pieces ??= this.#reply.open('text')).append(item);
    } else if (isObject(item) && 'phase' in item && !('type' in item)) {
      this.isDone = item.phase === 'final' || item.phase === 'error';
      this.#add(checkDelta(item), 'yielded');
    } else {
      this.#readerOf(item).push(objectOf(item));
    }
  }

  /** No more items will come. */
  end(): void {
    const ending = this.#reader ? this.#reader.ending : this.#pieces && this.#reply.final();
    if (ending) this.#reply.end(ending);
    this.isDone = true;
  }

  #add(given: StreamDelta, origin: Origin): void {
    const latest = this.#latest;
    const delta = withTextKept(given, latest?.delta);
    // Neither origin knows of the other's text, so what looks like a rewrite here is a loss.
    const isSwitch = latest && latest.origin !== origin && 'content' in delta;
    if (isSwitch && !delta.content.trimStart().startsWith(latest.delta.content.trim())) {
      throw new InputError(
        'The source mixed StreamDeltas with strings or events. A StreamDelta holds the whole text so far, so yield only one kind.',
      );
    }
    if (delta.phase === 'content') this.#latest = { delta, origin };
    this.ready.push(delta);
    this.isDone ||= endsReply(delta);
  }

  /** An unknown type within a known stream goes to that stream's reader, since formats grow. */
  #readerOf(item: unknown): StreamReader {
    const fields = objectOf(item);
    const isOf = (format: StreamFormat): boolean => format.claims(fields) || format.accepts(fields);
    const current = typeof fields.type === 'string' ? this.#format : undefined;
    const format = current && isOf(current) ? current : (FORMATS.find(isOf) ?? current);
    if (!format) {
      const labels = FORMATS.map(({ label }) => label).join(', ');
      throw new InputError(
        `The source yielded ${describeItem(item)}. It must yield strings, StreamDeltas, or the objects of one of these: ${labels}.`,
      );
    }
    const reader = this.#readers.get(format) ?? format.read(this.#reply);
    this.#readers.set(format, reader);
    this.#format = format;
    return reader;
  }
}

export interface ReadOptions extends WriterOptions {
  /** The source stays open after this turn, so that the next call reads the next turn. */
  keepOpen?: boolean;
  /** Called for every item, whether or not it changes the reply. */
  onItem?: () => void;
}

/** A source, with the replies that take turns to read it. */
interface Conversation {
  source: OpenSource;
  /** Settles once every turn that has been asked for so far has been read to its end. */
  turnsRead: Promise<void>;
  listeners: Set<() => void>;
  /** Claude Code's latest result, until another turn begins. */
  lastResult?: JsonObject;
}

const keptOpen = new WeakMap<object, Conversation>();

/** A call without `keepOpen` may read the last turn of a source that earlier calls kept open. */
function conversationOf(source: ReplySource, keepOpen: boolean): Conversation {
  const conversation = keptOpen.get(source) ?? {
    source: openSource(source),
    turnsRead: Promise.resolve(),
    listeners: new Set(),
  };
  if (keepOpen && typeof source === 'object' && source) keptOpen.set(source, conversation);
  return conversation;
}

export type Deltas = AsyncGenerator<StreamDelta> & { facts(): SourceFacts };

/**
 * The snapshots of the reply that `source` streams, up to the first `final` or `error`.
 * A source that is cut short just ends, with neither. `clock` times the thinking.
 *
 * A reader that leaves early closes the source at once. With `keepOpen` it interrupts the turn
 * instead, whose rest is then read and dropped, so that it never shows in the next reply.
 */
export function toDeltas(source: ReplySource, clock: Clock, options: ReadOptions = {}): Deltas {
  const { keepOpen = false, onItem = () => {} } = options;
  const maker = new DeltaMaker(clock, options);
  const conversation = conversationOf(source, keepOpen);
  const { source: open, turnsRead: earlierTurns, listeners } = conversation;
  let release: () => void;
  conversation.turnsRead = new Promise((resolve) => (release = resolve));
  listeners.add(onItem);

  async function readItem(): Promise<void> {
    const next = await open.next();
    for (const listener of listeners) listener();
    if (next.done) return maker.end();
    const line = objectOf(next.value);
    if (keepOpen && answersNoPrompt(line, conversation.lastResult)) return;
    if (line.type === 'result') conversation.lastResult = line;
    else if (line.type !== 'system' || line.subtype === 'init') conversation.lastResult = undefined;
    maker.push(next.value);
    if (keepOpen && maker.isTurnOver) maker.end();
  }

  let isStopped = false;
  function stop(): void {
    if (isStopped) return;
    isStopped = true;
    if (!keepOpen) open.close(!maker.isDone);
    else void earlierTurns.then(() => maker.isDone || open.interrupt());
  }

  async function* deltas(): AsyncGenerator<StreamDelta> {
    try {
      await earlierTurns;
      while (!maker.isDone) {
        await readItem();
        for (const delta of maker.ready.splice(0)) yield delta;
      }
    } finally {
      stop();
      void dropRest().finally(() => {
        listeners.delete(onItem);
        release();
      });
    }
  }

  async function dropRest(): Promise<void> {
    if (!keepOpen) return;
    // A source that has thrown has ended too, so the next read ends this loop.
    while (!maker.isDone) {
      await readItem().catch(() => {});
      maker.ready.length = 0;
    }
  }

  return Object.assign(interruptible(deltas(), stop), { facts: () => maker.facts });
}
