import type { Arrival, RecordedReply, Recording } from '../../core/recording/recording.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { CALL_KINDS } from '../../core/settings/world.ts';
import { countOf } from '../../core/units.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { playRun } from '../../sim/play.ts';
import { messagesLeftBy, replyHistoriesOf, type ReplyHistory } from '../../sim/trace/history.ts';
import { metricsOf, timingOf } from '../../sim/trace/timing.ts';
import type { RunLog } from '../../sim/trace/trace.ts';
import { alignReply, type AlignedReply } from '../../sim/verdict/aligned-reply.ts';
import { createRemember } from '../../sim/world/mock.ts';
import { runOf } from '../simulate.ts';
import type { Outcome, Measure } from './sweep.ts';

/** Nearly three minutes at the default pace, which fills the longest window twice over. */
const MOST_CHARACTERS = 50_000;
const MOST_REPLIES = 20;

/** The reply, ended by the arrival that brings it to `length`. */
function cutAt(reply: RecordedReply, length: number): RecordedReply {
  const { arrivals } = reply;
  const end = arrivals.findIndex(
    ({ content }) => content && content.keep + content.add.length >= length,
  );
  const last = arrivals[end];
  if (!last || end === arrivals.length - 1) return reply;
  return {
    ...reply,
    abortedAt: undefined,
    arrivals: [...arrivals.slice(0, end), { ...last, phase: 'final' }],
  };
}

const STAND_IN = { seconds: 80, charsPerSecond: 300 };

/** Plain prose that streams for longer than the longest flood window. */
function standInReply(): RecordedReply {
  const { seconds, charsPerSecond } = STAND_IN;
  const arrivals: Arrival[] = [];
  for (let keep = 0, n = 1; keep < seconds * charsPerSecond; n++) {
    const add = `This is sentence ${n} of a long answer.${n % 8 === 0 ? '\n\n' : ' '}`;
    const at = Math.round((1000 * (keep + add.length)) / charsPerSecond);
    arrivals.push({ at, phase: 'content', content: { keep, add } });
    keep += add.length;
  }
  arrivals.push({ at: arrivals.at(-1)?.at ?? 0, phase: 'final' });
  return { prompt: '', startAt: 0, arrivals };
}

/**
 * A sweep plays its input dozens of times. Of a long one it takes the longest replies, which press
 * hardest on the limits, each at its own time. `note` says so.
 */
export function partToSweep(recording: Recording): { recording: Recording; note?: string } {
  const { replies } = recording;
  if (replies.every(({ arrivals }) => arrivals.length === 0)) {
    return {
      recording: { origin: recording.origin, replies: [standInReply()] },
      note: `This input does not hold the model's text, so the sweep plays a made-up answer of ${STAND_IN.seconds} s.`,
    };
  }
  const longest = replies
    .map((reply) => ({ reply, length: snapshotAfter(reply.arrivals).content.length }))
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_REPLIES);
  let room = MOST_CHARACTERS;
  const taken = longest.flatMap(({ reply, length }) => {
    const part = room > 0 ? [length > room ? cutAt(reply, room) : reply] : [];
    room -= length;
    return part;
  });
  if (taken.length === replies.length && room >= 0) return { recording };

  const which =
    replies.length > 1
      ? `the longest ${taken.length} of its ${countOf(replies.length, 'reply', 'replies')}`
      : 'its start';
  return {
    recording: { ...recording, replies: taken },
    note: `This input is long, so the sweep plays only ${which}, up to about ${countOf(MOST_CHARACTERS, 'character')}.`,
  };
}

/** The kind of each call that was held back by the headers, and not by a 429. */
function headerWaitsOf({ calls, decisions }: RunLog): string[] {
  const refusals = calls.filter(({ status }) => status === 429);
  const isAfter429 = (time: number): boolean =>
    refusals.some(
      ({ doneAt, retryAfter = 0 }) => doneAt <= time && time < doneAt + retryAfter * 1000,
    );
  const waitingReplies = new Set<number>();
  return decisions.flatMap(({ kind, at, reply }) => {
    if (kind === 'flood_wait' && !isAfter429(at)) waitingReplies.add(reply);
    const isCall = CALL_KINDS.some((callKind) => callKind === kind);
    return isCall && waitingReplies.delete(reply) ? [kind] : [];
  });
}

/** Leaves out the verdict and the rest of a trace. */
function outcomeOf(log: RunLog, readings: readonly AlignedReply[]): Outcome {
  const timings = readings.map((reading) => timingOf(reading, log.calls));
  const { lagMedianMs, lagP95Ms, longestFreezeMs, floods, stalls } = metricsOf(log.calls, timings);
  const waits = MOCKS[log.platform].hasLimitHeaders ? headerWaitsOf(log) : [];
  return {
    lagMedianMs: lagMedianMs ?? 0,
    lagP95Ms: lagP95Ms ?? 0,
    longestFreezeMs,
    calls: log.calls.length,
    floods,
    slowed: (stalls ?? 0) + waits.length,
    sendWaits: waits.filter((kind) => kind === 'send').length,
    truncated: readings.some(({ truncation, isOpen }) => truncation && !isOpen),
  };
}

/** Only the pace differs between most runs of a sweep, so they leave the same words to be read. */
function readAgain(history: ReplyHistory, earlier: AlignedReply | undefined): AlignedReply {
  const { reply, messages } = history;
  if (earlier?.reply.arrivals !== reply.arrivals || earlier.pages.length !== messages.length) {
    return alignReply(history);
  }
  const pages = earlier.pages.flatMap((page, index) => {
    const [before, message] = [page.message.content, messages[index]];
    const isSame =
      message?.content.payload === before.payload && message.content.text === before.text;
    return isSame ? { ...page, message } : [];
  });
  return pages.length === messages.length ? { ...earlier, ...history, pages } : alignReply(history);
}

/** Plays on this thread, one run after another, each reusing what it can of those before. */
export function measureHere(whole: Recording): Measure {
  const { recording, note } = partToSweep(whole);
  const remember = createRemember();
  let latest: Promise<{ readings: AlignedReply[] }> = Promise.resolve({ readings: [] });

  return async (platform, settings) => {
    const run = latest.then(async (earlier) => {
      const log = await playRun(recording, { ...runOf({ platform, settings }), remember });
      const readings = replyHistoriesOf(log, messagesLeftBy(log.changes)).map((history, reply) =>
        readAgain(history, earlier.readings[reply]),
      );
      return { readings, outcome: { ...outcomeOf(log, readings), note } };
    });
    latest = run;
    return (await run).outcome;
  };
}
