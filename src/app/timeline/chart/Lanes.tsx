import { memo, useEffect, type KeyboardEvent, type ReactNode } from 'react';
import { currentPlayhead } from '../../state/playback.ts';
import { choose, chooseNothing, useChosen } from '../chosen.ts';
import { overlaps, type Scale } from '../geometry/view.ts';
import { nearestIn, spotAcross, spotAlong } from '../lanes/find.ts';
import { LANES, type Spot, type Track } from '../lanes/lanes.ts';
import { bringIntoView, zoomTo } from '../view-state.ts';
import styles from './Chart.module.css';
import { CHOSEN_ID, TrackView } from './tracks.tsx';
import { hideTip, showTipOver } from './tip.ts';

const MOVES: Record<string, (from: Spot, tracks: readonly Track[]) => Spot> = {
  ArrowLeft: (from) => spotAlong(from, -1),
  ArrowRight: (from) => spotAlong(from, 1),
  Home: (from) => spotAlong(from, -Infinity),
  End: (from) => spotAlong(from, Infinity),
  ArrowUp: (from, tracks) => spotAcross(tracks, from, -1),
  ArrowDown: (from, tracks) => spotAcross(tracks, from, 1),
};

/** Keys start from the call nearest the playhead. */
function firstSpot(tracks: readonly Track[]): Spot | undefined {
  const marked = tracks.filter(({ marks }) => marks.length > 0);
  const track = marked.find(({ lane }) => lane.id === 'calls') ?? marked[0];
  return track && nearestIn(track, currentPlayhead());
}

function onKeyDown(event: KeyboardEvent, tracks: readonly Track[], chosen: Spot | undefined): void {
  if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
  const move = MOVES[event.key];
  const spot = move && (chosen ? move(chosen, tracks) : firstSpot(tracks));
  if (spot) choose(spot);
  else if (chosen && event.key === 'Enter') zoomTo(chosen.mark);
  else if (chosen && event.key === 'Escape') chooseNothing();
  else return;
  event.preventDefault();
}

/** Scrolls the lanes, and not the page, to the chosen mark. With keys, it gets the tooltip too. */
function revealChosen(): void {
  const element = document.getElementById(CHOSEN_ID);
  const list = element?.closest('[role="listbox"]');
  const scroller = list?.parentElement;
  if (!element || !list || !scroller) return hideTip();
  const [inner, outer] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  scroller.scrollTop +=
    Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  if (list.matches(':focus-visible')) showTipOver(element);
}

/** Spare height goes to the lanes with the most to show. */
function shareOf({ rows, levels }: Track): number {
  return Math.max(1, rows.length + Math.min(1, levels.length));
}

interface LanesProps {
  tracks: readonly Track[];
  scale: Scale;
}

/** Nothing here depends on the playhead, so scrubbing never draws the lanes again. */
export const Lanes = memo(function Lanes({ tracks, scale }: LanesProps): ReactNode {
  const chosen = useChosen();
  const isChosenInView = chosen && overlaps(scale, chosen.mark.startMs, chosen.mark.endMs);
  // By time, not by identity: a live run that grows must not pull the view back to the selection.
  const { startMs, endMs } = chosen?.mark ?? {};
  const trackKey = chosen?.track.key;

  useEffect(() => {
    if (startMs !== undefined) bringIntoView(startMs, endMs);
    const frame = requestAnimationFrame(revealChosen);
    return () => cancelAnimationFrame(frame);
  }, [trackKey, startMs, endMs]);

  return (
    <div
      role="listbox"
      aria-label="Marks"
      aria-orientation="horizontal"
      aria-activedescendant={isChosenInView ? CHOSEN_ID : undefined}
      tabIndex={0}
      className={styles.lanes}
      onKeyDown={(event) => onKeyDown(event, tracks, chosen)}
      onBlur={hideTip}
    >
      {LANES.map((lane) => {
        const ofLane = tracks.filter((track) => track.lane === lane);
        return (
          <div
            key={lane.id}
            className={styles.lane}
            style={{ flexGrow: Math.max(0, ...ofLane.map(shareOf)) }}
          >
            <div aria-hidden className={styles.title} title={lane.hint}>
              {lane.title}
              <small>{ofLane[0]?.levels[0]?.caption}</small>
            </div>
            <div className={styles.tracks}>
              {ofLane.map((track) => (
                <TrackView
                  key={track.key}
                  track={track}
                  scale={scale}
                  chosen={chosen}
                  isOneOfSeveral={ofLane.length > 1}
                />
              ))}
            </div>
          </div>
        );
      })}
    </div>
  );
});
