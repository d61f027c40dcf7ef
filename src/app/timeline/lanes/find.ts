import { clamp } from '../../../core/range.ts';
import { linkedTo } from '../../state/linked.ts';
import type { Selection } from '../../state/selection.ts';
import { spotsOf, type Spot, type Track } from './lanes.ts';
import { keyOf, layerOf, playheadFor, type Mark } from './mark.ts';

export type Direction = -1 | 1;

/** The split that made a cut, or else the call or the message that a selection concerns. */
function standIn({ run: { trace } }: Track, selection: Selection): Mark['target'] {
  if (selection.kind === 'cut') {
    const offset = trace.replies[selection.reply]?.cuts[selection.index]?.offset;
    const index = trace.decisions.findLastIndex(
      ({ reply, cut }) => reply === selection.reply && cut !== undefined && cut.offset === offset,
    );
    if (index >= 0) return { kind: 'decision', index };
  }
  const { call, messageId } = linkedTo(trace, selection) ?? {};
  if (call !== undefined) return { kind: 'call', index: call };
  return messageId === undefined ? undefined : { kind: 'message', id: messageId };
}

/** The mark for a selection, or for the nearest thing to it that has one. */
export function spotOfSelection(tracks: readonly Track[], selection: Selection): Spot | undefined {
  const spotOf = (target: Mark['target']): Spot | undefined => {
    const key = target && keyOf(target);
    return spotsOf(tracks).find(
      ({ track, mark }) =>
        track.run.key === selection.run &&
        !mark.isPart &&
        mark.target &&
        keyOf(mark.target) === key,
    );
  };
  const ofRun = tracks.find(({ run }) => run.key === selection.run);
  return ofRun && (spotOf(selection) ?? spotOf(standIn(ofRun, selection)));
}

/** The first of `spots` past `fromMs`. Of several at one time, the one drawn on top. */
export function spotBeyond(
  spots: readonly Spot[],
  fromMs: number,
  direction: Direction,
): Spot | undefined {
  const distanceMs = ({ mark }: Spot): number => (playheadFor(mark) - fromMs) * direction;
  const order = (a: Spot, b: Spot): number =>
    distanceMs(a) - distanceMs(b) || layerOf(b.mark.look) - layerOf(a.mark.look);
  return least(
    spots.filter((spot) => distanceMs(spot) > 0),
    order,
  );
}

function least<Item>(
  items: readonly Item[],
  order: (a: Item, b: Item) => number,
): Item | undefined {
  return items.length
    ? items.reduce((best, item) => (order(item, best) < 0 ? item : best))
    : undefined;
}

export function nearestIn(track: Track, atMs: number): Spot | undefined {
  const distanceMs = ({ startMs, endMs }: Mark): number =>
    Math.max(0, startMs - atMs, atMs - endMs);
  const mark = least(track.marks, (a, b) => distanceMs(a) - distanceMs(b));
  return mark && { track, mark };
}

/** The mark so many places along its track, stopping at either end. */
export function spotAlong({ track, mark }: Spot, places: number): Spot {
  const index = clamp(track.marks.indexOf(mark) + places, 0, track.marks.length - 1);
  return { track, mark: track.marks[index] ?? mark };
}

/** The nearest mark in the next track, up or down, that has any. */
export function spotAcross(tracks: readonly Track[], from: Spot, direction: Direction): Spot {
  const marked = tracks.filter(({ marks }) => marks.length > 0);
  const track = marked[marked.indexOf(from.track) + direction];
  return (track && nearestIn(track, from.mark.startMs)) ?? from;
}
