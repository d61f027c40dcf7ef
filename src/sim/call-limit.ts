/** Refuses a run that will make too many calls before it has made them, but never one that would fit. */

import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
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
    `The run goes past the limit of ${countOf(LIMITS.callsPerRun, 'call')}. Lower edit_rate_limit, or use a shorter input.`,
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
    if (!('content' in arrival) || !arrival.content) continue;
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
 * without being made. Where floods or faults decide, only playing the run tells, and this is false.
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
