import type { Clock } from '../../core/clock.ts';
import { InputError, messageOf } from '../../core/input-error.ts';
import type { ReplyChange } from '../../core/recording/recording.ts';
import {
  answerOf,
  applyChange,
  EMPTY_SNAPSHOT,
  endsReply,
  toChange,
} from '../../core/recording/snapshot.ts';
import { createProvider, type DeltaSink, type StreamProvider } from '../../core/stream/provider.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { PROMPT_LIMITS } from '../../sources/live/protocol.ts';
import { Recorder, type FormatName, type Pace } from '../../sources/recorder.ts';
import type { LiveRun, ReadSource } from './live-run.ts';

const MINUTE_MS = 60_000;

export interface Question {
  prompt: string;
  /** The earlier prompts that got an answer, whole or not. */
  history: readonly { prompt: string; answer: string }[];
  /** Shows the user what the answer is waiting for. Undefined takes that away. */
  tell: (news: string | undefined) => void;
}

/** Whoever answers the prompts that are typed in the app. */
export interface Answerer {
  /** Such as a model's id. */
  title: string;
  name: FormatName;
  /** `left` fires once nobody is reading. A rejection becomes the reply's error. */
  answer(question: Question, sink: DeltaSink, left: AbortSignal): Promise<void>;
}

function providerOf(answerer: Answerer, clock: Clock): StreamProvider<Question> {
  return createProvider({
    clock,
    start(question, sink) {
      const reader = new AbortController();
      answerer
        .answer(question, sink, reader.signal)
        .catch((error: unknown) => sink.push({ phase: 'error', error: messageOf(error) }));
      return () => reader.abort();
    },
  });
}

/** Takes one prompt at a time, and records its answer in the run. */
export class Conversation {
  readonly #run: LiveRun;
  readonly #title: string;
  readonly #provider: StreamProvider<Question>;
  readonly #clock: Clock;
  readonly #read: ReadSource;
  readonly #recorder = new Recorder();
  #history: Question['history'] = [];
  #askedAt: number[] = [];
  #answering: AbortController | undefined;

  constructor(run: LiveRun, answerer: Answerer, pace: Pace, clock: Clock) {
    this.#run = run;
    this.#title = answerer.title;
    this.#provider = providerOf(answerer, clock);
    this.#clock = clock;
    this.#read = (isOpen) =>
      this.#recorder.recording(answerer.name, {
        ...pace,
        openUntil: isOpen ? clock.now() : undefined,
      });
    run.report({ prompts: { to: answerer.title, isAnswering: false } });
  }

  /** Throws an `InputError` that says why, if the prompt is refused. */
  ask(prompt: string): void {
    const title = this.#title;
    this.#check(prompt);
    this.#run.count(prompt);
    this.#run.claim(this.#read);
    this.#askedAt = [...this.#askedAt, this.#clock.now()].slice(-PROMPT_LIMITS.perMinute);
    this.#answering = new AbortController();
    void this.#record(prompt, this.#answering.signal).then((problem) => {
      this.#answering = undefined;
      this.#run.report({ prompts: { to: title, isAnswering: false }, problem });
    });
    this.#run.report({
      source: title,
      prompts: { to: title, isAnswering: true },
      problem: undefined,
    });
  }

  stop(): void {
    this.#answering?.abort();
  }

  #check(prompt: string): void {
    const { length, perMinute } = PROMPT_LIMITS;
    if (!this.#run.status.prompts) throw new InputError('This source takes no prompts.');
    if (this.#answering) throw new InputError('A reply is still coming. Wait for it, or stop it.');
    if (prompt.trim() === '') throw new InputError('The prompt is empty.');
    if (prompt.length > length) {
      throw new InputError(`The prompt is over the limit of ${countOf(length, 'character')}.`);
    }
    const waitMs = (this.#askedAt.at(-perMinute) ?? -Infinity) + MINUTE_MS - this.#clock.now();
    if (waitMs > 0) {
      throw new InputError(
        `The limit is ${perMinute} prompts a minute. Try again in ${formatDuration(waitMs)}.`,
      );
    }
  }

  /** Resolves with why the answer failed, if it did. */
  async #record(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const take = this.#recorderNow().startTake(prompt);
    const tell = (hint: string | undefined): void => this.#run.report({ hint });
    const question = { prompt, history: this.#history, tell };
    let snapshot = EMPTY_SNAPSHOT;
    let last: ReplyChange | undefined;
    try {
      for await (const delta of this.#provider.triggerStream(question, signal)) {
        last = toChange(snapshot, delta);
        this.#run.count(`${last.thinking?.add ?? ''}${last.content?.add ?? ''}`);
        this.#recorderNow().add(take, last);
        snapshot = applyChange(snapshot, last);
      }
      if (!endsReply(last)) {
        if (!signal.aborted) throw new Error('The answer broke off before its end.');
        this.#recorderNow().abort(take);
      }
    } catch (error) {
      last = { phase: 'error', error: messageOf(error) };
      this.#recorderNow().add(take, last);
    }
    const answer = answerOf(snapshot);
    if (answer.trim() !== '') this.#history = [...this.#history, { prompt, answer }];
    return last?.error;
  }

  #recorderNow(): Recorder {
    this.#recorder.moveTo({ receivedAt: this.#clock.now() });
    return this.#recorder;
  }
}
