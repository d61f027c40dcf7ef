import { groupBy } from '../../core/group.ts';
import { partitionPoint, type Range } from '../../core/range.ts';
import { formatDuration } from '../../core/units.ts';
import {
  blameForGivingUp,
  holdUpFinder,
  isOwnBot,
  modelActivityOf,
  searchable,
  SILENT_MODEL,
  type Blame,
  type HoldUp,
} from './hold-ups.ts';
import type { Load } from './levels.ts';
import type { ReplyTiming } from './timing.ts';
import {
  MOST_OF_A_KIND,
  type Finding,
  type Freeze,
  type RunLog,
  type Trace,
  type Verdict,
} from './trace.ts';

/** Stretches of time, merged where they overlap. */
class TimeSet {
  /** In order, each with the length of all those before it. */
  readonly #stretches: (Range & { before: number })[] = [];

  constructor(ranges: readonly Range[]) {
    for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
      const last = this.#stretches.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else this.#stretches.push({ start, end, before: this.#lengthUpTo(start) });
    }
  }

  /** How much of `range` lies in the set. */
  overlap({ start, end }: Range): number {
    return this.#lengthUpTo(end) - this.#lengthUpTo(start);
  }

  #lengthUpTo(time: number): number {
    const stretch =
      this.#stretches[partitionPoint(this.#stretches, ({ start }) => start <= time) - 1];
    return stretch ? stretch.before + Math.min(time, stretch.end) - stretch.start : 0;
  }
}

/** A reader takes a shorter pause for the normal pace of the stream. */
export const SHORTEST_FREEZE_MS = 1500;
/** Past this, a reader takes the bot for broken. */
const WARNED_FREEZE_MS = 10_000;

interface Share {
  blame: Blame;
  ms: number;
}

/** Divides a time among its hold-ups. What none of them covers goes to `rest`. */
function sharesOf(time: Range, holdUps: HoldUp[], rest: Blame): Share[] {
  holdUps.sort((a, b) => a.rank - b.rank);
  const byTitle = groupBy(holdUps, ({ blame }) => blame.title);
  let covered: Range[] = [];
  let explainedMs = 0;
  const shares = [...byTitle.values()].map((alike) => {
    covered = covered.concat(alike);
    const ms = new TimeSet(covered).overlap(time) - explainedMs;
    explainedMs += ms;
    return { blame: alike[0].blame, ms };
  });
  return [...shares, { blame: rest, ms: time.end - time.start - explainedMs }];
}

/** When the reply had text to show. Text that a later one has overtaken was skipped, not held. */
function owingOf(waits: readonly Load[], sourceEnd: number): TimeSet {
  let overtakenAt = Infinity;
  const owed = waits.toReversed().map(({ start, end }) => {
    overtakenAt = Math.min(overtakenAt, end);
    return { start, end: Math.max(start, overtakenAt) };
  });
  return new TimeSet([...owed, { start: sourceEnd, end: Infinity }]);
}

/** The blame for text that waited while no call and no decision held it. */
function neglectOf(log: RunLog, { isTruncated }: ReplyTiming): Blame {
  const cause = 'bot';
  if (isTruncated && isOwnBot(log)) {
    const reason = 'the reply had filled the max_chunks messages that it may have';
    return { cause, title: 'The limit on messages', setting: 'max_chunks', reason };
  }
  return {
    cause,
    title: 'The bot held the text back',
    setting: log.settings.simulation.bot === 'naive' ? 'bot' : undefined,
    reason: 'there was new text and the bot did not send it',
  };
}

/** A watched bot's model is not seen, so a pause that no call explains cannot be blamed on it. */
export function unexplainedPause({ start, end, reply }: Range & { reply: number }): Freeze {
  const why = `The bot changed nothing for ${formatDuration(end - start)}. Only its calls are seen, so it may have been done, or waiting for its model.`;
  return { start, end, reply, cause: 'unknown', why };
}

function isLong({ start, end }: Range): boolean {
  return end - start >= SHORTEST_FREEZE_MS;
}

/** A long wait for the model, before the text that never showed, is no part of the endless freeze. */
function withLastSplit(pauses: readonly Range[], owing: TimeSet): readonly Range[] {
  const last = pauses.at(-1);
  if (!last) return pauses;
  const idle = { start: last.start, end: last.end - owing.overlap(last) };
  return isLong(idle) ? [...pauses.slice(0, -1), idle, { start: idle.end, end: last.end }] : pauses;
}

export function freezesOf(log: RunLog, timings: readonly ReplyTiming[]): Freeze[] {
  const holdUpsOf = holdUpFinder(log);
  const freezes = timings.flatMap((timing, reply) => {
    const { history, waits, pauses, isUnfinished } = timing;
    if (!isUnfinished && !pauses.some(isLong)) return [];
    const owing = owingOf(waits, history.sourceEnd);
    const parts = isUnfinished ? withLastSplit(pauses, owing) : pauses;
    const endless = isUnfinished ? parts.at(-1) : undefined;
    const long = parts.filter((it) => isLong(it) || it === endless);
    const holdUpsIn = holdUpsOf(reply, history);
    const activityIn = searchable(modelActivityOf(history, log));

    /** What took the most time is not what made a freeze last for ever, unless it is a flood. */
    function lastingBlame(longest: Blame): Blame {
      if (longest.cause === 'flood') return longest;
      const otherwise = longest.setting === 'latency_ms' ? neglectOf(log, timing) : longest;
      return blameForGivingUp(reply, endless?.start ?? 0, log) ?? otherwise;
    }

    return long.flatMap((pause): Freeze | [] => {
      // Text that is owed stays owed until the next change, so that is the last part of the pause.
      const owed = { start: pause.end - owing.overlap(pause), end: pause.end };
      const idle = { start: pause.start, end: owed.start };
      const shares = sharesOf(owed, holdUpsIn(owed), neglectOf(log, timing));
      const modelMs = pause === endless ? -1 : idle.end - idle.start;
      const isModel = shares.every((share) => share.ms <= modelMs);
      const { blame, ms } = (
        isModel ? sharesOf(idle, activityIn(idle), SILENT_MODEL) : shares
      ).reduce((most, share) => (share.ms > most.ms ? share : most));
      const { cause, title, setting, reason } = pause === endless ? lastingBlame(blame) : blame;

      // Without the source, a slow bot cannot be told from a slow model.
      const { sourceUnknown } = history.reply;
      if (sourceUnknown && cause === 'bot') return [];
      if (sourceUnknown && cause === 'model') return unexplainedPause({ ...pause, reply });
      const why =
        pause === endless
          ? `Nothing changed from ${formatDuration(pause.start)} on, and the rest of the reply never came: ${reason}.`
          : `Nothing changed for ${formatDuration(pause.end - pause.start)}: for ${formatDuration(ms)} of it, ${reason}.`;
      return {
        ...pause,
        reply,
        cause,
        title,
        why,
        waitingMs: Math.round(sourceUnknown ? ms : owed.end - owed.start),
        ...(setting && { setting }),
        ...(pause === endless && { unended: true }),
      };
    });
  });
  return freezes.sort((a, b) => a.start - b.start);
}

export function describeFreeze({ why, setting }: Freeze): string {
  return setting ? `${why} The setting behind it is ${setting}.` : why;
}

function findingsOver(mostMs: number, freezes: readonly Freeze[]): Finding<'freeze'>[] {
  return freezes
    .filter(({ waitingMs = 0 }) => waitingMs > mostMs)
    .slice(0, MOST_OF_A_KIND)
    .map((it) => ({ kind: 'freeze', at: it.start, reply: it.reply, why: describeFreeze(it) }));
}

/** The verdict, with a warning for each long freeze in which text was waiting. */
export function withFreezeWarnings(verdict: Verdict, freezes: readonly Freeze[]): Verdict {
  const { warnings } = verdict;
  const graver = partitionPoint(warnings, ({ kind }) => kind !== 'flood');
  const frozen = findingsOver(WARNED_FREEZE_MS, freezes);
  return { ...verdict, warnings: warnings.toSpliced(graver, 0, ...frozen) };
}

/** The trace, failed for each freeze in which text waited for longer than `seconds`. */
export function withMaxFreeze(trace: Trace, seconds: number | undefined): Trace {
  const tooLong = findingsOver((seconds ?? Infinity) * 1000, trace.freezes);
  if (tooLong.length === 0) return trace;
  const failed = new Set(tooLong.map(({ at }) => at));
  const { problems, warnings } = trace.verdict;
  const limit = `The limit is ${seconds} s.`;
  const verdict = {
    ok: false,
    problems: [
      ...problems,
      ...tooLong.map((found) => ({ ...found, why: `${found.why} ${limit}` })),
    ],
    warnings: warnings.filter(({ kind, at }) => kind !== 'freeze' || !failed.has(at)),
  };
  return { ...trace, verdict };
}
