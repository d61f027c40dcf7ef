/** One reply as a bot sees it: its hooks, its idle timeout, and its parts around the bot's own messages. */

import { composerOf } from '../chunk/reply-composer.ts';
import { messageOf } from '../input-error.ts';
import { answerOf } from '../recording/snapshot.ts';
import { formatDuration } from '../units.ts';
import { ENGLISH, type Words } from '../words.ts';
import type { ContentDelta, ErrorDelta, FinalDelta, StreamDelta, ThinkingDelta } from './delta.ts';
import { cutoffOf } from './ending-note.ts';
import type { EndedReply, ReplyResult, ReplyWarning, SourceFacts, StreamEvent } from './events.ts';
import { IdleTimer } from './idle-timer.ts';
import { below, breakOffset, joinParts, upTo } from './reply-parts.ts';
import type { FinishedPart, MarkedText } from './reply-parts.ts';
import {
  createMachineRun,
  type MachineRun,
  type SenderOptions,
  type StreamSender,
} from './sender.ts';
import { SharedChat } from './shared-chat.ts';
import type { Transport } from './transport.ts';

export interface ReplyOptions extends SenderOptions {
  /** What the source has said of itself so far. */
  facts?: () => SourceFacts;
  /** Chooses the keyboard. The last edit waits for it, for at most `call_timeout_ms`. */
  chooseKeyboard?: (reply: EndedReply) => unknown;
}

export interface ReplySender extends StreamSender {
  readonly words: Words;
  readonly finished: Promise<ReplyResult>;
  keepAlive(): void;
  /** Time until `answer` settles does not count toward `idle_timeout_ms`. */
  waitFor<Answer>(answer: PromiseLike<Answer>): Promise<Answer>;
  /** Finishes the current message, and sends `markdown` within the chat's budget. The reply goes on below. */
  interject(markdown: string, transport: Transport): Promise<ReplyResult>;
  /** Finishes the current message and calls `between`. The reply goes on in a new message. */
  startAnew(between: () => void): Promise<void>;
  /** Notes a hook's failure in the result. */
  hookFailed(hook: string, error: unknown): void;
}

type End = FinalDelta | ErrorDelta | { phase: 'aborted' | 'stopped' };

/** Keeps the sends of one part apart from those of the others, on a platform that drops repeats. */
const KEYS_PER_PART = 100_000;

function marked({ content, toolRanges = [] }: ContentDelta | FinalDelta): MarkedText {
  return { content, toolRanges };
}

/** Starts a reply at once, with the typing action. */
export function createStreamSender(options: ReplyOptions): ReplySender {
  const { transport, clock, row, onEvent, words = ENGLISH, chat = new SharedChat(clock) } = options;
  const { platform } = transport;
  const settings = options.settings[platform];
  const startedAt = clock.now();

  let latest: ContentDelta | FinalDelta = { phase: 'content', content: '' };
  /** The run that shows the newest text. There is none between two parts. */
  let part: MachineRun | undefined;
  const partsAbove: FinishedPart[] = [];
  /** Every run that is not finished, those of the bot's own messages included. */
  const runs = new Set<MachineRun>();
  /** The interjections under way. They go one at a time. */
  let interjecting: Promise<unknown> | undefined;
  let waits = 0;
  let hasEnded = false;
  let isAborted = false;
  let isComplete = false;

  let thrown: { error: unknown } | undefined;
  let warnings: ReplyWarning[] = [];
  const failedHooks = new Set<string>();
  let finish: (result: ReplyResult) => void;
  const finished = new Promise<ReplyResult>((resolve) => (finish = resolve));

  const idle = new IdleTimer(clock, settings.idle_timeout_ms, () => {
    const error = `The source was silent for ${formatDuration(settings.idle_timeout_ms)} (idle_timeout_ms).`;
    void end({ phase: 'error', error, cutoff: { reason: 'idle' } }).catch(() => {});
  });

  function keepAlive(): void {
    const awaitsPerson = waits > 0 || latest.toolRanges?.at(-1)?.waiting;
    // The source may be waiting for the bot's own message to go, however long that takes.
    if (hasEnded || awaitsPerson || interjecting) idle.stop();
    else idle.restart();
  }

  function hookFailed(hook: string, error: unknown): void {
    if (failedHooks.has(hook)) return;
    failedHooks.add(hook);
    warnings.push({ kind: 'hook_failed', why: `The option ${hook} failed: ${messageOf(error)}` });
  }

  function report(event: StreamEvent): void {
    try {
      const returned: unknown = onEvent?.(event);
      if (returned) Promise.resolve(returned).catch((error) => hookFailed('onEvent', error));
    } catch (error) {
      thrown ??= { error };
    }
  }

  function track(run: MachineRun): MachineRun {
    runs.add(run);
    void run.finished.then(() => runs.delete(run));
    return run;
  }

  function messagesAbove(): number {
    return partsAbove.reduce((sum, { result }) => sum + result.messageIds.length, 0);
  }

  /** What the current part is to show of a delta. The thinking heads the first message only. */
  function viewOf<Delta extends ContentDelta | FinalDelta>(delta: Delta): Delta {
    const above = partsAbove.at(-1);
    if (!above) return delta;
    const steps = delta.toolRanges?.filter(({ kind, waiting }) => kind === 'call' && !waiting);
    const seconds = Math.round((clock.now() - startedAt) / 1000);
    return {
      ...delta,
      ...below(above.text, marked(delta)),
      ...(messagesAbove() > 0 && { thinking: '' }),
      meta: { seconds, ...(steps?.length && { steps: steps.length }), ...delta.meta },
    };
  }

  /** Only the run that is still `part` ends the reply. One that made way for the bot's message does not. */
  function startPart(first?: StreamDelta): MachineRun {
    const firstChunk = messagesAbove();
    const above = partsAbove.at(-1)?.text;
    const maxChunks = settings.max_chunks && Math.max(1, settings.max_chunks - firstChunk);
    const run: MachineRun = createMachineRun({
      ...options,
      chat,
      firstKey: partsAbove.length * KEYS_PER_PART,
      settings: { ...options.settings, [platform]: { ...settings, max_chunks: maxChunks } },
      words: above && answerOf(above).trim() ? { ...words, no_answer: words.done } : words,
      onEvent(event) {
        if (run !== part && (event.type === 'done' || event.type === 'phase')) return;
        if (event.type === 'done') return complete(event.result);
        if (event.type !== 'decision' || event.chunk === undefined) return report(event);
        report({ ...event, chunk: firstChunk + event.chunk });
      },
    });
    part = track(run);
    run.start(first);
    return run;
  }

  function complete(own: ReplyResult): void {
    hasEnded = isComplete = true;
    chat.openReplies--;
    idle.stop();
    const text = marked(latest);
    const whole =
      partsAbove.length > 0
        ? { ...joinParts(partsAbove, { result: own, text }), answer: answerOf(text) }
        : own;
    // An async hook may fail later still, so the result shares this list.
    warnings = [...whole.warnings, ...warnings];
    const result = { ...whole, ...options.facts?.(), warnings };
    report({ type: 'done', at: clock.now(), result });
    finish(result);
  }

  /** Starts the part below, if the source has gone on. */
  function resumeIfNew(): void {
    if (part || interjecting || hasEnded) return;
    const view = viewOf(latest);
    if (/\S/.test(view.content)) startPart(view);
  }

  /** Starts the part below even without text, so that the placeholder shows that the work goes on. */
  function resumeNow(): void {
    if (waits === 0 && !part && !interjecting && !hasEnded) startPart(viewOf(latest));
  }

  function take(delta: ThinkingDelta | ContentDelta): void {
    if (hasEnded) return;
    report({ type: 'delta', at: clock.now(), delta });
    // The hook may have aborted the reply.
    if (hasEnded) return;
    if (delta.phase === 'content') latest = delta;
    keepAlive();
    if (!part) resumeIfNew();
    else if (delta.phase === 'content') part.take(viewOf(delta));
    else if (messagesAbove() === 0) part.take(delta);
  }

  async function chooseKeyboard(last: End): Promise<void> {
    const reply: EndedReply = {
      text: latest.content,
      answer: answerOf(marked(latest)),
      ending: last.phase,
      error: last.phase === 'error' ? last.error : undefined,
      cutoff: last.phase === 'error' || last.phase === 'final' ? cutoffOf(last) : undefined,
      ...options.facts?.(),
    };
    let cancel = (): void => {};
    const late = new Promise<never>((_, reject) => {
      const why = `it took longer than call_timeout_ms (${settings.call_timeout_ms}).`;
      cancel = clock.at(clock.now() + settings.call_timeout_ms, () => reject(new Error(why)));
    });
    try {
      await Promise.race([options.chooseKeyboard?.(reply), late]);
    } catch (error) {
      hookFailed('keyboard', error);
    }
    cancel();
  }

  function endPart(last: End): void {
    if (isComplete) return;
    const isFresh = !part;
    const run = part ?? startPart(viewOf(latest));
    if (last.phase === 'error') run.take(last);
    else if (last.phase !== 'final') run.end(last.phase);
    else if (!isFresh) run.take(viewOf(last));
    if (isAborted && last.phase !== 'aborted') run.end('aborted');
  }

  async function end(last: End): Promise<ReplyResult> {
    if (last.phase === 'aborted') {
      isAborted = true;
      // Runs that are already delivering their finished text stop waiting too.
      for (const run of runs) if (hasEnded || run !== part) run.end('aborted');
    }
    if (!hasEnded) {
      hasEnded = true;
      idle.stop();
      if (last.phase === 'final' || last.phase === 'error') {
        report({ type: 'delta', at: clock.now(), delta: last });
      }
      if (last.phase === 'final') latest = last;
      if (interjecting) await interjecting;
      if (options.chooseKeyboard) await chooseKeyboard(last);
      endPart(last);
    }
    const result = await finished;
    if (thrown) throw thrown.error;
    return result;
  }

  async function closePart(): Promise<void> {
    // The source may hold items that it made before the bot asked, such as the call in question.
    await new Promise<void>((resolve) => clock.at(clock.now(), resolve));
    const run = part;
    if (!run) return;
    const view = marked(viewOf(latest));
    const offset = breakOffset(view, composerOf(row, { ...settings, footer: '' }));
    const text = upTo(marked(latest), offset);
    part = undefined;
    run.breakOff({ phase: 'content', ...upTo(view, offset) });
    if (isAborted) run.end('aborted');
    partsAbove.push({ text, result: await run.finished });
  }

  function sendOwn(markdown: string, own: Transport): Promise<ReplyResult> {
    const run = createMachineRun({
      ...options,
      chat,
      transport: own,
      settings: { ...options.settings, [platform]: { ...settings, footer: '', max_chunks: 0 } },
      onEvent: undefined,
    });
    run.start({ phase: 'final', content: markdown });
    if (isAborted) run.end('aborted');
    return track(run).finished;
  }

  /** Finishes the current part, and starts no other until `task` is done. */
  function betweenParts<Value>(task: () => Value | Promise<Value>): Promise<Value> {
    if (hasEnded) return finished.then(task);
    const done = Promise.resolve(interjecting).then(closePart).then(task);
    const step: Promise<unknown> = done.then(() => {
      if (interjecting === step) interjecting = undefined;
      keepAlive();
      resumeIfNew();
    });
    interjecting = step;
    keepAlive();
    return done;
  }

  async function waitFor<Answer>(answer: PromiseLike<Answer>): Promise<Answer> {
    waits++;
    keepAlive();
    try {
      return await answer;
    } finally {
      waits--;
      keepAlive();
      resumeNow();
    }
  }

  chat.openReplies++;
  report({ type: 'start', at: startedAt, platform, settings: options.settings });
  startPart();
  keepAlive();
  return {
    finished,
    words,
    onThinkingDelta: take,
    onContentDelta: take,
    onFinal: end,
    onError: end,
    abort: (ending = 'aborted') => end({ phase: ending }),
    keepAlive,
    waitFor,
    interject: (markdown, own) => betweenParts(() => sendOwn(markdown, own)),
    startAnew: (between) => betweenParts(between).then(resumeNow),
    hookFailed,
  };
}
