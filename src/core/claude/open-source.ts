/** Turns whatever an SDK returns into one sequence of items, and knows how to stop each. */

import { InputError } from '../input-error.ts';
import { objectOf, objectsOf, type JsonObject } from '../json.ts';
import { shorten } from '../text.ts';

export interface OpenSource {
  next(): Promise<IteratorResult<unknown>>;
  /** Lets the source go. With `now`, it does not wait for the source's next item. */
  close(now: boolean): void;
  /** Stops the model's turn, where the source can do that and stay open. */
  interrupt(): void;
}

/** A tool runner's last item. If the model still calls tools then, it has run out of turns. */
export const RUNNER_DONE = Symbol('runner done');

type Methods<Name extends PropertyKey> = Record<Name, () => unknown>;

function has<Name extends PropertyKey>(value: unknown, ...names: Name[]): value is Methods<Name> {
  return names.every((name) => typeof Object(value)[name] === 'function');
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return has(value, Symbol.asyncIterator);
}

/** Calls a method, if there is one. Its failure is ignored, since the source is being stopped. */
function tryCall(target: unknown, method: string): void {
  if (has(target, method)) new Promise((done) => done(target[method]?.())).catch(() => {});
}

/** An item as an error names it, without any of its text. */
export function describeItem(item: unknown): string {
  if (item === null || item === undefined) return String(item);
  if (typeof item !== 'object') return `a ${typeof item}`;
  const { type } = objectOf(item);
  if (typeof type === 'string') return `an object of the type "${shorten(type)}"`;
  const name: unknown = item.constructor?.name;
  if (typeof name === 'string' && name !== 'Object') return `an instance of ${shorten(name)}`;
  return `an object with the keys {${shorten(Object.keys(item).slice(0, 6).join(', '))}}`;
}

/** The Anthropic SDK's `MessageStream`. It runs from its creation, but buffers only once iterated. */
interface MessageStream extends AsyncIterable<JsonObject> {
  readonly currentMessage?: JsonObject;
  readonly receivedMessages: readonly JsonObject[];
  readonly ended: boolean;
  done(): Promise<void>;
}

function isMessageStream(source: object): source is MessageStream {
  return 'receivedMessages' in source && has(source, 'done', 'abort');
}

function* blockEvents(index: number, block: unknown, isWhole: boolean): Generator<JsonObject> {
  yield { type: 'content_block_start', index, content_block: block };
  if (isWhole) yield { type: 'content_block_stop', index };
}

/** All of a stream's events: those that have passed are made again from its snapshot. */
async function* eventsOf(stream: MessageStream): AsyncGenerator<JsonObject> {
  // Nothing may be awaited between taking the snapshot and starting to buffer.
  const [whole] = stream.receivedMessages;
  const message = whole ? undefined : stream.currentMessage;
  const blocks = objectsOf(message?.content);
  const rest = whole || stream.ended ? undefined : stream[Symbol.asyncIterator]();

  if (whole) yield whole;
  if (message) yield { type: 'message_start', message };
  const last = blocks.length - 1;
  // The snapshot does not hold the pieces of a call's input, so an open call is taken once it is whole.
  let awaitsCall = last >= 0 && 'input' in objectOf(blocks[last]);
  for (const [index, block] of blocks.entries()) {
    const isOpenProse = index === last && (block.type === 'text' || block.type === 'thinking');
    if (index < last || !awaitsCall) yield* blockEvents(index, block, !isOpenProse);
  }
  for await (const event of rest ? { [Symbol.asyncIterator]: () => rest } : []) {
    if (awaitsCall && event.type === 'content_block_delta') continue;
    if (awaitsCall) yield* blockEvents(last, objectsOf(message?.content)[last], true);
    awaitsCall = false;
    yield event;
  }
  await stream.done();
}

/** A tool runner yields the model's messages. The results that answer them are in its history. */
function latestToolResults(runner: unknown): JsonObject[] {
  const messages = objectsOf(objectOf(objectOf(runner).params).messages);
  const blocks = objectsOf(messages.findLast(({ role }) => role === 'user')?.content);
  return blocks.filter(({ type }) => type === 'tool_result');
}

/** What a web `ReadableStream` and its reader are used for. */
interface WebStream {
  getReader(): { read(): Promise<IteratorResult<unknown>>; cancel(): Promise<void> };
}

/** A stream's own iterator cannot be closed during a read, but its reader can. */
function iteratorOf(source: AsyncIterable<unknown>): AsyncIterator<unknown> {
  if (!has(source, 'getReader')) return source[Symbol.asyncIterator]();
  const reader = (source as unknown as WebStream).getReader();
  return {
    next: () => reader.read(),
    return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
  };
}

/** Ends the request of a source that will not be read. */
export function closeUnread(source: unknown): void {
  openSource(source, { isClosed: true });
}

/** Starts to read a source. Whatever is wrong with it is thrown by `next`. */
export function openSource(given: unknown, { isClosed = false } = {}): OpenSource {
  /** The objects being read, and their iterators: a tool runner has a stream inside it. */
  const open = new Map<object, AsyncIterator<unknown>>();

  function stop(source: object, iterator: unknown, now: boolean): void {
    tryCall(iterator, 'return');
    if (!now) return;
    // The Anthropic SDK's streams, the Agent SDK's query, and Node's streams.
    tryCall(objectOf(source).controller, 'abort');
    if (has(source, 'interrupt')) tryCall(source, 'close');
    if (has(source, 'pipe')) tryCall(source, 'destroy');
  }

  async function* read(source: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    const iterator = isMessageStream(source) ? eventsOf(source) : iteratorOf(source);
    const isRunner = has(source, 'runUntilDone');
    const answered = new Set<unknown>();
    function* newResults(): Generator<JsonObject> {
      for (const result of latestToolResults(source)) {
        if (!answered.has(result.tool_use_id)) yield result;
        answered.add(result.tool_use_id);
      }
    }
    open.set(source, iterator);
    // A stream that fails with no one waiting for it is an unhandled rejection.
    if (isMessageStream(source)) tryCall(source, 'done');
    if (isClosed) return stop(source, iterator, true);
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
      if (isRunner) yield* newResults();
      if (isAsyncIterable(next.value)) yield* read(next.value);
      else yield next.value;
    }
    open.delete(source);
    if (!isRunner) return;
    yield* newResults();
    yield RUNNER_DONE;
  }

  async function* items(source: unknown): AsyncGenerator<unknown> {
    // A tool runner has `then` too, and awaiting it would run it unseen.
    if (isAsyncIterable(source)) yield* read(source);
    else if (has(source, 'then')) yield* items(await (source as PromiseLike<unknown>));
    else if ('fullStream' in objectOf(source)) yield* items(objectOf(source).fullStream);
    else if (typeof source === 'string' || 'type' in objectOf(source)) yield source;
    else if (has(source, Symbol.iterator)) yield* source as Iterable<unknown>;
    else throw new InputError(`The source is ${describeItem(source)}, and not a stream.`);
  }

  const sequence = items(given);
  // An SDK's request has already gone out, and its failure must find a listener.
  let first: Promise<IteratorResult<unknown>> | undefined = sequence.next();
  first.catch(() => {});

  return {
    next() {
      const step = first ?? sequence.next();
      first = undefined;
      return step;
    },
    close(now) {
      isClosed = true;
      for (const [source, iterator] of open) stop(source, iterator, now);
      open.clear();
    },
    interrupt() {
      for (const source of open.keys()) tryCall(source, 'interrupt');
    },
  };
}
