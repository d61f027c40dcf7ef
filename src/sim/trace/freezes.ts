import { partitionPoint, type Range } from '../../core/range.ts';
import type { DecisionKind } from '../../core/stream/events.ts';
import { formatDuration } from '../../core/units.ts';
import { floodWaitsOf } from '../verdict/calls.ts';
import type { ReplyTiming } from './timing.ts';
import type { Freeze, FreezeCause, RunLog } from './trace.ts';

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
const SHORTEST_FREEZE_MS = 1500;

type KnownCause = Exclude<FreezeCause, 'unknown'>;

const REASONS: Record<KnownCause, string> = {
  model: 'the model had no new text',
  throttle: 'the bot held its next call to keep its own pace',
  flood: 'the platform made the bot wait',
  network: 'calls were slow or failed',
  bot: 'there was new text and the bot did not send it',
};

/** When the chat was held up, by cause. Each set includes those before it, which take precedence. */
type HoldUps = [KnownCause, TimeSet][];

function holdUpsOf({ calls, decisions }: RunLog): HoldUps {
  const decided = (wanted: DecisionKind): Range[] =>
    decisions.flatMap(({ kind, at, until }) =>
      kind === wanted && until !== undefined ? [{ start: at, end: until }] : [],
    );
  const stalls = calls.flatMap((call) => call.stalled ?? []);
  const flood = [...floodWaitsOf(calls), ...stalls, ...decided('flood_wait')];
  const inFlight = calls.map(({ at, doneAt }) => ({ start: at, end: doneAt }));
  const network = [...flood, ...inFlight, ...decided('back_off')];
  return [
    ['flood', new TimeSet(flood)],
    ['network', new TimeSet(network)],
    ['throttle', new TimeSet([...network, ...decided('hold')])],
  ];
}

/**
 * Divides a time in which the chat did not change among its causes, and gives the one with the
 * largest share. `owedMs` is the part of it in which the bot had text that it had not shown.
 */
function mainCause(pause: Range, owedMs: number, holdUps: HoldUps): [KnownCause, number] {
  // Text that is owed stays owed until the next change, so that time is the last part of the pause.
  const owed = { start: pause.end - owedMs, end: pause.end };
  const shares: [KnownCause, number][] = [['model', owed.start - pause.start]];
  let explained = 0;
  for (const [cause, times] of holdUps) {
    const share = times.overlap(owed) - explained;
    shares.push([cause, share]);
    explained += share;
  }
  shares.push(['bot', owedMs - explained]);
  return shares.reduce((most, share) => (share[1] > most[1] ? share : most));
}

/** A watched bot's model is not seen, so a pause that no call explains cannot be blamed on it. */
export function unexplainedPause({ start, end, reply }: Range & { reply: number }): Freeze {
  const why = `The bot changed nothing for ${formatDuration(end - start)}. Only its calls are seen, so it may have been done, or waiting for its model.`;
  return { start, end, reply, cause: 'unknown', why };
}

export function freezesOf(log: RunLog, timings: readonly ReplyTiming[]): Freeze[] {
  const holdUps = holdUpsOf(log);
  const freezes = timings.flatMap(({ history, waits, pauses }, reply) => {
    const long = pauses.filter(({ start, end }) => end - start >= SHORTEST_FREEZE_MS);
    if (long.length === 0) return [];
    const owing = new TimeSet([...waits, { start: history.sourceEnd, end: Infinity }]);
    return long.flatMap((pause): Freeze | [] => {
      const [cause, ms] = mainCause(pause, owing.overlap(pause), holdUps);
      // Without the source, a slow bot cannot be told from a slow model.
      if (cause === 'bot' && history.reply.sourceUnknown) return [];
      if (cause === 'model' && history.reply.sourceUnknown)
        return unexplainedPause({ ...pause, reply });
      const why = `Nothing changed for ${formatDuration(pause.end - pause.start)}: for ${formatDuration(ms)} of it, ${REASONS[cause]}.`;
      return { ...pause, reply, cause, why };
    });
  });
  return freezes.sort((a, b) => a.start - b.start);
}
