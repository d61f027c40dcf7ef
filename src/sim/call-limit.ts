/**
 * Refuses a run that will make too many calls, without the half minute that it takes to make them.
 * Before the run, `mustCall` and `previewsExceed` count calls that are certain. Where those cannot
 * tell, as under floods or faults, `CallForecast` goes by the calls that the run has made so far.
 */

import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import { partitionPoint } from '../core/range.ts';
import type { RecordedReply } from '../core/recording/recording.ts';
import { answerOf, snapshotAfter } from '../core/recording/snapshot.ts';
import type { PlatformSettings, SimulationSettings } from '../core/settings/schema.ts';
import { ruleOf } from '../core/stream/strategies.ts';
import { countOf } from '../core/units.ts';
import { rangesOf } from './markup/scan.ts';
import { readMarkdown } from './verdict/markdown.ts';
import { travelMs } from './world/faults.ts';
import { limitsOf, type FloodLimit } from './world/limits.ts';

/** No markup hides a line that starts with a visible letter. */
const SHOWS_TEXT = /^(?!\p{DI})\p{L}/mu;

/** What may be a link's target or half a tag is held back while it arrives. */
const HELD_BACK = /\][([][^\s\]]*|<\S*/g;
const LETTER = /[\p{L}\p{N}](?<!\p{DI})/u;
/** Less than the smallest `tail_window`. */
const COMPARED = 100;
/** Even dense markup puts this much text in a message, if `chunk_size` has room for twice as much. */
const LEAST_PER_MESSAGE = 200;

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

/** A moment at which a reply gains a letter that the chat must show, and the text that it then ends with. */
interface Growth {
  at: number;
  newest: string;
  /** The characters that came since the last such moment. */
  added: number;
}

function growthOf({ arrivals, abortedAt = Infinity }: RecordedReply): Growth[] {
  const { content, toolRanges } = snapshotAfter(arrivals);
  const { pieces, tools } = readMarkdown(content, toolRanges);
  const isShown = new Uint8Array(content.length).fill(1);
  for (const { start, end } of [...pieces, ...tools, ...rangesOf(HELD_BACK, content)])
    isShown.fill(0, start, end);

  const growth: Growth[] = [];
  let length = 0;
  let counted = 0;
  for (const arrival of arrivals) {
    if (!arrival.content) continue;
    const { keep, add } = arrival.content;
    // Text that was rewritten is not the text that was parsed.
    if (keep < length) growth.length = 0;
    length = keep + add.length;
    const shows = add.split('').some((unit, at) => isShown[keep + at] && LETTER.test(unit));
    if (!shows || arrival.at > abortedAt) continue;
    const newest = content.slice(Math.max(length - COMPARED, 0), length);
    growth.push({ at: arrival.at, newest, added: Math.max(length - counted, 0) });
    counted = length;
  }
  return growth;
}

/** Whether nothing but the fixed pace and the network holds a preview back. */
function isSteady(
  settings: PlatformSettings,
  simulation: SimulationSettings,
  limits: readonly FloodLimit[],
): boolean {
  const { bot, faults, latency_ms, jitter_ms } = simulation;
  const { preview, asDraft } = ruleOf(settings.strategy);
  const isKept = ({ on, capacity, seconds, cost }: FloodLimit): boolean =>
    (!asDraft && !on.includes('edit') && !on.includes('send')) ||
    (!cost &&
      !on.includes('typing') &&
      (capacity * 1000) / settings.edit_rate_limit > seconds * 1000 + jitter_ms);
  return (
    bot === 'streamscope' &&
    faults.length === 0 &&
    latency_ms + jitter_ms < settings.call_timeout_ms &&
    preview !== undefined &&
    settings.pace === 'fixed' &&
    settings.max_chunks === 0 &&
    limitsOf(simulation.limits, limits).every(isKept)
  );
}

/**
 * Whether the previews alone come to more than `most` calls. A steady bot calls as soon as it has a
 * new letter to show, its last call is answered and its pace allows, so its calls can be counted
 * without being made. Where floods or faults decide, this is false.
 */
export function previewsExceed(
  most: number,
  replies: readonly RecordedReply[],
  settings: PlatformSettings,
  simulation: SimulationSettings,
  measuredLimits: readonly FloodLimit[],
): boolean {
  const arrivals = replies.reduce((sum, reply) => sum + reply.arrivals.length, 0);
  if (arrivals <= most || !isSteady(settings, simulation, measuredLimits)) return false;
  const { edit_rate_limit, calls_per_second, send_delay_ms, idle_timeout_ms } = settings;
  const gapMs = 1000 / Math.min(edit_rate_limit, calls_per_second || Infinity);
  // At worst, each message waits out the whole of send_delay_ms.
  const delayPerCharacter = send_delay_ms / Math.min(settings.chunk_size / 2, LEAST_PER_MESSAGE);
  let calls = 0;
  let calledAt = -Infinity;
  let freeAt = 0;
  let shown = '';
  const growth = replies.flatMap(growthOf).sort((a, b) => a.at - b.at);
  for (const [index, { at, newest, added }] of growth.entries()) {
    if (idle_timeout_ms > 0 && at - (growth[index - 1]?.at ?? 0) >= idle_timeout_ms) break;
    freeAt += added * delayPerCharacter;
    // A window on text that repeats itself may not change.
    if (at <= calledAt || newest === shown) continue;
    shown = newest;
    calls++;
    calledAt = Math.max(at, freeAt);
    const roundTrip =
      travelMs(simulation, 'edit out', calls) + travelMs(simulation, 'edit back', calls);
    freeAt = calledAt + Math.max(Math.ceil(gapMs), roundTrip);
  }
  // The real calls draw other delays. This margin is several standard deviations of that.
  return calls - Math.sqrt(calls) > most;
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
