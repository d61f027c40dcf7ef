import { partitionPoint, type Range } from '../../core/range.ts';
import type { Arrival } from '../../core/recording/recording.ts';
import { commonPrefixLength } from '../../core/recording/snapshot.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import { align } from '../verdict/align.ts';
import { pageAt, shownPlacesOf } from '../verdict/alignment.ts';
import { blankOut } from '../verdict/expected.ts';
import type { AlignedReply } from '../verdict/aligned-reply.ts';
import { foreignPartsOf, readShown } from '../verdict/shown.ts';
import type { Source } from '../verdict/source.ts';
import { placeAt, readWords } from '../verdict/words.ts';
import type { ReplyHistory } from './history.ts';
import type { Load } from './levels.ts';
import type { TraceCall, Metrics } from './trace.ts';

/** How one reply reached its reader. */
export interface ReplyTiming {
  history: ReplyHistory;
  /** How long the reply's characters waited between their arrival and their display. */
  waits: Load[];
  /** The stretches in which its messages did not change. */
  pauses: Range[];
  /** The chat says that the end was left out. */
  isTruncated: boolean;
  /** The bot is done, and the reply's end never showed. Its last pause does not end. */
  isUnfinished: boolean;
}

/** `lacksText` comes from the verdict. Where there is none, what the bot reported as undelivered counts. */
export function timingOf(
  aligned: AlignedReply,
  calls: TraceCall[],
  lacksText = aligned.reply.undelivered.length > 0,
): ReplyTiming {
  const waits = waitsOf(aligned, calls);
  const isTruncated = !!aligned.truncation;
  const isUnfinished = lacksText && !isTruncated && waits.at(-1)?.end === Infinity;
  return { history: aligned, waits, pauses: pausesOf(aligned, waits), isTruncated, isUnfinished };
}

/** To see how far a tail window slid, this many of its last characters are sought in its next text. */
const ANCHOR_LENGTH = 40;

/** From `at` on, the content was never shorter than `length`. */
interface Growth {
  at: number;
  length: number;
}

function growthOf(arrivals: readonly Arrival[]): Growth[] {
  const growth: Growth[] = [];
  for (const { at, content } of arrivals) {
    if (!content) continue;
    const length = Math.min(content.keep, growth.at(-1)?.length ?? 0) + content.add.length;
    let since = at;
    while ((growth.at(-1)?.length ?? -1) >= length) since = growth.pop()?.at ?? since;
    growth.push({ at: since, length });
  }
  return growth;
}

/** What an edit added to a message. Only that needs reading, which keeps the work in step with the reply's length. */
function newPartOf(text: string, before: string): string {
  const same = commonPrefixLength(before, text);
  const hasSlid = before.length - same > ANCHOR_LENGTH;
  const anchor = hasSlid ? text.indexOf(before.slice(-ANCHOR_LENGTH), same) : -1;
  return text.slice(anchor < 0 ? same : anchor + ANCHOR_LENGTH);
}

/** The places of the source that a text shows. Most edits just go on with `expected`, and need no search. */
function placesShownBy(text: string, source: Source, expected: Range): Range[] {
  const words = readWords(text);
  const { start } = expected;
  const end = start + words.letters.length;
  if (end <= expected.end && source.words.letters.startsWith(words.letters, start)) {
    return [{ start, end }];
  }
  return align(source, readShown(text, words), expected).map((copy) => copy.source);
}

/** For each place in the source, when a message or a draft first showed it. Infinite if none did. */
function firstShownTimes(
  aligned: AlignedReply,
  growth: Growth[],
  calls: TraceCall[],
): Float64Array {
  const { source, quotes } = aligned;
  const times = new Float64Array(source.length).fill(Infinity);
  const texts = new Map<MessageId | undefined, string>();
  let reach = 0;
  for (const change of aligned.changes) {
    if (!('content' in change)) continue;
    const madeAt = calls[change.call]?.at ?? change.at;
    const length = growth[partitionPoint(growth, ({ at }) => at <= madeAt) - 1]?.length ?? 0;
    const arrived = placeAt(source.words, length);
    if (arrived === 0) continue;

    const holder = change.kind === 'draft' ? undefined : change.messageId;
    const foreign = foreignPartsOf(change.content, quotes, !!aligned.truncation);
    const text = blankOut(change.content.text, foreign);
    const fresh = newPartOf(text, texts.get(holder) ?? '');
    texts.set(holder, text);
    for (const places of placesShownBy(fresh, source, { start: reach, end: arrived })) {
      const end = Math.min(places.end, arrived);
      for (let place = places.start; place < end; place++) {
        if (times[place] === Infinity) times[place] = change.at;
      }
      if (places.start < end) reach = Math.max(reach, end);
    }
  }
  return times;
}

/** What the chat ends up holding was shown, at the latest, by its message's last change. */
function addFinalChat(aligned: AlignedReply, times: Float64Array): void {
  for (const copy of aligned.copies) {
    for (let place = copy.source.start; place < copy.source.end; place++) {
      if (times[place] !== Infinity) continue;
      const { start } = shownPlacesOf(aligned, copy, { start: place, end: place + 1 });
      const message = pageAt(aligned.pages, aligned.shown.words.offsets[start] ?? 0)?.message;
      if (message) times[place] = message.editedAt ?? message.sentAt;
    }
  }
}

/**
 * The reply's characters, each waiting from its arrival until it was shown. Spaces and punctuation
 * go with the letter before them, and what a bot may leave out counts only if it was shown.
 */
function waitsOf(aligned: AlignedReply, calls: TraceCall[]): Load[] {
  const { source } = aligned;
  const growth = growthOf(aligned.arrivals);
  const times = firstShownTimes(aligned, growth, calls);
  addFinalChat(aligned, times);

  const waits: Load[] = [];
  const { offsets } = source.words;
  let step = 0;
  for (let place = 0; place < source.length; place++) {
    const shownAt = times[place] ?? Infinity;
    if (shownAt === Infinity && !source.isText(place)) continue;
    const offset = offsets[place] ?? 0;
    while ((growth[step]?.length ?? Infinity) <= offset) step++;
    const start = growth[step]?.at ?? 0;
    const end = Math.max(start, shownAt);
    const amount = (offsets[place + 1] ?? source.content.length) - offset;
    const last = waits.at(-1);
    if (last?.start === start && last.end === end) last.amount += amount;
    else waits.push({ start, end, amount });
  }
  return waits;
}

/** The stretches between the moments at which a reader saw the reply change. */
function pausesOf(history: ReplyHistory, waits: readonly Load[]): Range[] {
  const texts = new Map<MessageId | undefined, string>();
  const moments = [history.reply.startAt];
  for (const change of history.changes) {
    if (!('content' in change)) continue;
    const holder = change.kind === 'draft' ? undefined : change.messageId;
    if (texts.get(holder) !== change.content.text) moments.push(change.at);
    texts.set(holder, change.content.text);
  }
  if (history.isOpen || waits.some(({ end }) => end === Infinity)) moments.push(history.settledAt);
  return moments.slice(1).map((end, index) => ({ start: moments[index] ?? end, end }));
}

function most(values: readonly number[]): number | null {
  return values.length > 0 ? Math.round(values.reduce((a, b) => Math.max(a, b))) : null;
}

function wasShown({ end }: Load): boolean {
  return end < Infinity;
}

function lagPercentiles(waits: readonly Load[], shares: number[]): (number | null)[] {
  const lags = waits
    .map(({ start, end, amount }) => ({ ms: end - start, amount }))
    .sort((a, b) => a.ms - b.ms);
  const total = lags.reduce((sum, { amount }) => sum + amount, 0);
  return shares.map((share) => {
    let seen = 0;
    const lag = lags.find(({ amount }) => (seen += amount) >= share * total);
    return lag ? Math.round(lag.ms) : null;
  });
}

function firstTextMs({ history, waits }: ReplyTiming): number {
  return waits.reduce((first, { end }) => Math.min(first, end), Infinity) - history.reply.startAt;
}

function finishMs({ history: { changes, sourceEnd } }: ReplyTiming): number {
  const lastWrite = changes.findLast((change) => 'messageId' in change);
  return Math.max(0, (lastWrite?.at ?? 0) - sourceEnd);
}

export function metricsOf(calls: readonly TraceCall[], timings: readonly ReplyTiming[]): Metrics {
  const unfinished = timings.filter(({ isUnfinished }) => isUnfinished).length;
  const counts = { send: 0, edit: 0, delete: 0, typing: 0, draft: 0 };
  for (const { kind } of calls) counts[kind]++;
  const shown = timings.filter(({ waits }) => waits.some(wasShown));
  const waits = shown.flatMap((timing) => timing.waits.filter(wasShown));
  const [lagMedianMs = null, lagP95Ms = null] = lagPercentiles(waits, [0.5, 0.95]);
  const pauses = timings.flatMap((timing) => timing.pauses);
  return {
    calls: counts,
    floods: calls.filter(({ status }) => status === 429).length,
    stalls: calls.filter(({ stalled }) => stalled).length,
    firstTextMs: most(shown.map(firstTextMs)),
    lagMedianMs,
    lagP95Ms,
    longestFreezeMs: most(pauses.map(({ start, end }) => end - start)) ?? 0,
    finishMs: most(shown.filter(({ history }) => !history.isOpen).map(finishMs)),
    // Figures of the part that did arrive would flatter the run.
    ...(unfinished > 0 && { unfinished, lagMedianMs: null, lagP95Ms: null, finishMs: null }),
  };
}
