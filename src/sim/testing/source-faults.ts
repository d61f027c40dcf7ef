// Random runs in which the bot's own side misbehaves, on top of the platform's faults.
import fc from 'fast-check';
import { toDeltas } from '../../core/claude/to-deltas.ts';
import { chatChosenBy } from '../../core/platform.ts';
import { eachSnapshot, snapshotAfter, toDelta } from '../../core/recording/snapshot.ts';
import type { StreamDelta } from '../../core/stream/delta.ts';
import { dispatch } from '../../core/stream/dispatch.ts';
import type { ReplyResult } from '../../core/stream/events.ts';
import { createStreamSender } from '../../core/stream/reply.ts';
import type { Transport } from '../../core/stream/transport.ts';
import { ENGLISH } from '../../core/words.ts';
import { runOf } from '../../library/simulate.ts';
import { buildTrace } from '../trace/build-trace.ts';
import { logEvent } from '../trace/run-log.ts';
import type { PlayedReply } from '../trace/trace.ts';
import { createVirtualClock } from '../virtual-clock.ts';
import { createWorld } from '../world/world.ts';
import { drawRun, recordingOf, type RunScale } from './random-run.ts';

const IDLE_MS = 60_000;
const QUESTION = 'Allow this?';
const fail = (): Promise<never> => Promise.reject(new Error('It broke'));
const throwNow = (): unknown => JSON.parse('{');

interface SourceFault {
  /** What the source gives in place of a snapshot, which must end the reply with `note`. */
  item?: () => unknown;
  note?: 'error' | 'idle';
  onEvent?: () => unknown;
  chooseKeyboard?: () => unknown;
  asks?: true;
  warns?: true;
  rejects?: true;
}

const SOURCE_FAULTS: Record<string, SourceFault> = {
  'a number as thinking': { item: () => ({ phase: 'thinking', thinking: 7 }), note: 'error' },
  'an object as content': { item: () => ({ phase: 'final', content: {} }), note: 'error' },
  'a final with no content': { item: () => ({ phase: 'final' }), note: 'error' },
  'an unknown item': { item: () => ({ type: 'unheard-of' }), note: 'error' },
  'a source that throws': { item: fail, note: 'error' },
  silence: { item: () => new Promise(() => {}), note: 'idle' },
  'an async onEvent that throws': { onEvent: fail, warns: true },
  'an onEvent that throws': { onEvent: throwNow, rejects: true },
  'a keyboard hook that throws': { chooseKeyboard: fail, warns: true },
  'a question and a long wait': { asks: true },
};

const draws = fc.record({
  entry: fc.constantFrom(...Object.entries(SOURCE_FAULTS)),
  share: fc.integer({ min: 0, max: 99 }),
});

/** Plays the run of this seed with one more fault, at a random point. Gives what went wrong, if anything did. */
export async function checkSourceFault(
  seed: number,
  scale?: RunScale,
): Promise<string | undefined> {
  const run = drawRun(seed, scale);
  const [drawn] = fc.sample(draws, { seed, numRuns: 1, unbiased: true });
  const { platform, row, mock, settings } = runOf(run);
  Object.assign(settings[platform], { idle_timeout_ms: IDLE_MS, max_chunks: 0 });
  const { origin, replies } = await recordingOf(run.input);
  if (!drawn || !replies[0]) throw new Error('Nothing was drawn');
  const [name, fault] = drawn.entry;
  const { arrivals, startAt } = replies[0];
  const faultAt = Math.floor((arrivals.length * drawn.share) / 100);

  const clock = createVirtualClock(() => new Promise((resolve) => setImmediate(resolve)));
  const until = (time: number): Promise<void> => new Promise((resolve) => clock.at(time, resolve));
  const world = createWorld({ platform, mock, settings, clock, origin });
  const played = (prompt: string): PlayedReply => ({
    prompt,
    startAt: 0,
    arrivals: [],
    cuts: [],
    undelivered: [],
  });
  const [answer, question] = [played('Why?'), played('')];
  world.log.replies.push(answer);
  const { mockId } = chatChosenBy(row, settings[platform]);
  const transportOf = (reply: number): Transport =>
    mock.connect((request, signal) => world.request(request, { reply, signal }), mockId, reply + 1);

  let events = 0;
  const sender = createStreamSender({
    transport: transportOf(0),
    clock,
    row,
    settings,
    chooseKeyboard: fault.chooseKeyboard,
    onEvent(event) {
      logEvent(world.log, 0, event);
      return events++ >= faultAt ? fault.onEvent?.() : undefined;
    },
  });

  async function ask(): Promise<void> {
    const at = (question.startAt = clock.now());
    question.arrivals.push({ at, phase: 'final', content: { keep: 0, add: QUESTION } });
    world.log.replies.push(question);
    await sender.interject(QUESTION, transportOf(1));
    question.doneAt = clock.now();
    await sender.waitFor(until(clock.now() + 3 * IDLE_MS));
  }

  const snapshots = [...eachSnapshot(arrivals)];
  let [index, delayMs, isClosed] = [0, -startAt, false];
  const source: AsyncIterableIterator<StreamDelta> = {
    [Symbol.asyncIterator]: () => source,
    return: async () => ((isClosed = true), { done: true, value: undefined }),
    async next() {
      const [arrival, snapshot] = [arrivals[index], snapshots[index]];
      if (!arrival || !snapshot) return { done: true, value: undefined };
      const isDue = index++ === faultAt;
      if (isDue && fault.item) return { value: (await fault.item()) as StreamDelta };
      if (isDue && fault.asks) await ask().then(() => (delayMs = clock.now() - arrival.at));
      await until(arrival.at + delayMs);
      answer.arrivals.push({ ...arrival, at: clock.now() });
      return { value: toDelta(snapshot, arrival) };
    },
  };

  let rejection: unknown;
  const results: ReplyResult[] = [];
  dispatch(toDeltas(source, clock), sender).catch((error) => (rejection = error));
  void sender.finished.then((own) => (results.push(own), (answer.doneAt = clock.now())));
  await clock.run();
  const [result] = results;
  if (!result) return `With ${name}, the reply never finished.`;
  if (fault.note) {
    const at = answer.arrivals.at(-1)?.at ?? 0;
    answer.arrivals.push({ at, phase: 'error', error: result.error, cutoff: result.cutoff });
  }

  const { messages, verdict } = buildTrace(world.log, mock);
  const isAmbiguous = 'text' in run.input && run.input.isAmbiguous;
  const checks = {
    'The result lacks the text so far.': result.text === snapshotAfter(answer.arrivals).content,
    'Text was not delivered.': result.undelivered.length === 0,
    'The source was left open.': isClosed,
    'The ending is wrong.': result.ending === (fault.note ? 'error' : 'final'),
    'The chat does not say why it ends.':
      !fault.note || messages.at(-1)?.text.includes(ENGLISH[fault.note]),
    "The hook's failure is not in the warnings.":
      Boolean(fault.warns) === result.warnings.some(({ kind }) => kind === 'hook_failed'),
    'The reply rejects for no cause, or hides one.': Boolean(fault.rejects) === Boolean(rejection),
  };
  const problems = [
    ...Object.entries(checks).flatMap(([problem, isRight]) => (isRight ? [] : [problem])),
    ...verdict.problems
      .filter(({ kind }) => !isAmbiguous || kind === 'invalid_payload' || kind === 'early_retry')
      // A word that the question cuts in two is written again below it.
      .filter(({ why }) => !fault.asks || !/repeats (?:1 word|“\S+”\.)/.test(why))
      .map(({ kind, why }) => `${kind}: ${why}`),
  ];
  return problems.length > 0
    ? `With ${name} at snapshot ${faultAt}:\n${problems.join('\n')}`
    : undefined;
}
