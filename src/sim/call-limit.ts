/**
 * Refuses a run that will make too many calls, without the half minute that it takes to make them.
 * Before the run, `mustCall` counts the replies that are certain to call. During it, `CallForecast`
 * goes by the calls that the run has made so far.
 */

import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import { partitionPoint } from '../core/range.ts';
import type { RecordedReply } from '../core/recording/recording.ts';
import { answerOf, snapshotAfter } from '../core/recording/snapshot.ts';
import type { PlatformSettings, SimulationSettings } from '../core/settings/schema.ts';
import { countOf } from '../core/units.ts';

/** No markup hides a line that starts with a visible letter. */
const SHOWS_TEXT = /^(?!\p{DI})\p{L}/mu;

export function tooManyCalls(): InputError {
  return new InputError(
    `The run would go past the limit of ${countOf(LIMITS.callsPerRun, 'call')}. Lower edit_rate_limit, or use a shorter input.`,
  );
}

/**
 * Whether a reply is certain to make a call. A fault or a custom window can bring a wait so long
 * that replies are given up without one.
 */
export function mustCall(
  { arrivals }: RecordedReply,
  { bot, faults, limits }: SimulationSettings,
): boolean {
  if (bot !== 'streamscope' || faults.length > 0 || Array.isArray(limits)) return false;
  return SHOWS_TEXT.test(answerOf(snapshotAfter(arrivals)));
}

/** A forecast goes by so many calls, which take under a second to play. */
const SAMPLE_CALLS = 1500;
/** Only this share of the calls that are forecast is counted, since a run's pace varies. */
const TRUSTED_SHARE = 0.9;

/** An arrival, with the characters and the replies that have come by then. */
interface Progress {
  at: number;
  characters: number;
  replies: number;
}

/** Text past `mostLength` of a reply is left out, since it brings no calls. */
function progressOf(replies: readonly RecordedReply[], mostLength: number): Progress[] {
  const steps = replies.flatMap(({ arrivals, abortedAt = Infinity }) => {
    let length = 0;
    const own = arrivals.flatMap(({ at, content }) => {
      if (at > abortedAt || length > mostLength) return [];
      const added = content ? Math.max(0, content.keep + content.add.length - length) : 0;
      length += added;
      return { at, added };
    });
    return own.map(({ at, added }, index) => ({ at, added, isLast: index === own.length - 1 }));
  });
  let characters = 0;
  let ended = 0;
  return steps
    .sort((a, b) => a.at - b.at)
    .map(({ at, added, isLast }) => ({
      at,
      characters: (characters += added),
      replies: (ended += Number(isLast)),
    }));
}

/**
 * Forecasts a run's calls from its latest sample of them. Calls grow with the time in which text
 * arrives, with the characters and with the replies, and the lowest of those three forecasts counts.
 * So if 1,500 calls covered 2% of the time and 3% of the text, and 90% of both is left, 45,000 will follow.
 */
export class CallForecast {
  readonly #replies: readonly RecordedReply[];
  readonly #mostLength: number;
  #progress: Progress[] | undefined;
  /** Where the sample that is being taken began. */
  #from = { calls: 0, at: 0 };
  #wasOver = false;

  constructor(replies: readonly RecordedReply[], { max_chunks, chunk_size }: PlatformSettings) {
    this.#replies = replies;
    // Markup can take up half of a message.
    this.#mostLength = (max_chunks * chunk_size) / 2 || Infinity;
  }

  /** Whether two samples in a row foretell more than `most` calls. The first may be of a bot that has yet to slow down. */
  exceeds(most: number, calls: number, now: number): boolean {
    const sampled = calls - this.#from.calls;
    if (sampled < SAMPLE_CALLS) return false;
    const ahead = sampled * this.#samplesAfter(now, (now - this.#from.at) / sampled);
    const wasOver = this.#wasOver;
    this.#wasOver = calls + TRUSTED_SHARE * ahead > most;
    this.#from = { calls, at: now };
    return wasOver && this.#wasOver;
  }

  /** How many times as much input lies after `now` as in the sample, whose calls were `gapMs` apart. */
  #samplesAfter(now: number, gapMs: number): number {
    const progress = (this.#progress ??= progressOf(this.#replies, this.#mostLength));
    const first = partitionPoint(progress, ({ at }) => at <= this.#from.at);
    const next = partitionPoint(progress, ({ at }) => at <= now);
    /** The time from one arrival up to another, without the silences that are longer than a gap. */
    const busyMs = (from: number, to: number): number =>
      progress
        .slice(from, to)
        .reduce(
          (sum, { at }, nth) => sum + Math.min(gapMs, at - (progress[from + nth - 1]?.at ?? 0)),
          0,
        );
    const growthIn =
      (measure: 'characters' | 'replies') =>
      (from: number, to: number): number =>
        (progress[to - 1]?.[measure] ?? 0) - (progress[from - 1]?.[measure] ?? 0);
    const ratios = [busyMs, growthIn('characters'), growthIn('replies')]
      .map((between) => between(next, progress.length) / between(first, next))
      .filter(Number.isFinite);
    return ratios.length > 0 ? Math.min(...ratios) : 0;
  }
}
