import type { Range } from '../../core/range.ts';
import type { DecisionKind } from '../../core/stream/events.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import { formatDuration } from '../../core/units.ts';
import { floodWaitsOf } from '../verdict/calls.ts';
import type { ReplyHistory } from './history.ts';
import type { Load } from './levels.ts';
import { TimeSet } from './time-set.ts';
import type { Freeze, FreezeCause, RunLog } from './trace.ts';

const REASONS: Record<FreezeCause, string> = {
  model: 'the model had no new text',
  throttle: 'the bot held its next call to keep its own pace',
  flood: 'the platform made the bot wait',
  network: 'calls were slow or failed',
  bot: 'there was new text and the bot did not send it',
};

/** The stretches between the moments at which a reader saw the reply change. */
export function stillsOf(history: ReplyHistory, waits: readonly Load[]): Range[] {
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

/** When the chat was held up, by cause. Each set includes those before it, which take precedence. */
function holdUpsOf({ calls, decisions }: RunLog): [FreezeCause, TimeSet][] {
  const decided = (kind: DecisionKind): Range[] =>
    decisions.flatMap(({ at, until, ...decision }) =>
      decision.kind === kind && until !== undefined ? [{ start: at, end: until }] : [],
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

/** Gives a function that names, for stills of a reply, the cause that took most of each. */
export function createFreezeExplainer(
  log: RunLog,
): (reply: number, history: ReplyHistory, waits: readonly Load[], stills: Range[]) => Freeze[] {
  const holdUps = holdUpsOf(log);

  function sharesOf(still: Range, owedMs: number): [FreezeCause, number][] {
    // Text that is owed stays owed until the next change, so that time is the end of the still.
    const owed = { start: still.end - owedMs, end: still.end };
    let explained = 0;
    const shares = holdUps.map(([cause, times]): [FreezeCause, number] => {
      const share = times.overlap(owed) - explained;
      explained += share;
      return [cause, share];
    });
    return [['model', owed.start - still.start], ...shares, ['bot', owedMs - explained]];
  }

  return (reply, { sourceEnd }, waits, stills) => {
    const owing = new TimeSet([...waits, { start: sourceEnd, end: Infinity }]);
    return stills.map((still) => {
      const shares = sharesOf(still, owing.overlap(still));
      const [cause, ms] = shares.reduce((most, share) => (share[1] > most[1] ? share : most));
      const why = `Nothing changed for ${formatDuration(still.end - still.start)}: for ${formatDuration(ms)} of it, ${REASONS[cause]}.`;
      return { ...still, reply, cause, why };
    });
  };
}
