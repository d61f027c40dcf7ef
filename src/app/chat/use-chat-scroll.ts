import { useLayoutEffect, useRef, useState, type RefObject } from 'react';
import type { Range } from '../../core/range.ts';
import { sizeOfRow, windowAround, type Row } from './chat-rows.ts';

const AT_END_PX = 3;
/** This near an end of what is drawn, the window moves on. */
const NEAR_EDGE_PX = 200;

/** The view stays by a row, rather than following the newest text. */
interface Hold {
  centre: number;
  /** The hold ends when the playhead leaves this time. Without it, only scrolling to the end does. */
  whileAt?: number;
  /** Scrolls the log, once the rows around `centre` are drawn. */
  arrive?: (row: HTMLElement, log: HTMLElement) => void;
}

interface ChatScroll {
  log: RefObject<HTMLDivElement | null>;
  /** The rows to draw. Each carries its index as `data-row`. */
  drawn: Range;
  isFollowing: boolean;
  onScroll: () => void;
  /** Undefined follows the newest text again. */
  hold: (hold: Hold | undefined) => void;
  /** Draws the rows around one at the window's edge, and keeps that one where it is. */
  shiftTo: (centre: number) => void;
}

function rowElement(log: HTMLElement | null, index: number): HTMLElement | undefined {
  return log?.querySelector<HTMLElement>(`[data-row="${index}"]`) ?? undefined;
}

/**
 * Keeps a log at its end until the user leaves it, and a long one down to the rows near the view.
 * TanStack Virtual chooses its rows after the scroll event, so a scrubbed chat would be blank.
 */
export function useChatScroll(rows: readonly Row[], wantedReach: number, time: number): ChatScroll {
  const log = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const lastRoom = useRef(0);
  const [held, setHeld] = useState<Hold & { reach: number }>();
  // A hold keeps its reach, so that no rows come or go above those that the user is reading.
  const reach = held?.reach ?? wantedReach;
  const hold = (next: Hold | undefined): void => setHeld(next && { ...next, reach });
  if (held && (held.centre >= rows.length || (held.whileAt ?? time) !== time)) hold(undefined);
  const isFollowing = held === undefined;
  const centre = Math.min(held?.centre ?? Infinity, rows.length - 1);
  const drawn = windowAround(rows, centre, reach, sizeOfRow);

  // A layout effect, so that following has stopped before a hold scrolls elsewhere.
  useLayoutEffect(() => {
    const element = log.current;
    if (!element || !isFollowing) return undefined;
    const observer = new ResizeObserver(() => {
      element.scrollTop = element.scrollHeight;
      lastTop.current = lastRoom.current = element.scrollTop;
    });
    for (const box of [element, ...element.children]) observer.observe(box);
    return () => observer.disconnect();
  }, [isFollowing]);

  useLayoutEffect(() => {
    const row = held && rowElement(log.current, held.centre);
    if (!row || !log.current) return;
    held.arrive?.(row, log.current);
    lastTop.current = log.current.scrollTop;
  }, [held]);

  function shiftTo(index: number): void {
    const top = rowElement(log.current, index)?.getBoundingClientRect().top ?? 0;
    hold({
      centre: index,
      arrive: (row, element) => element.scrollBy(0, row.getBoundingClientRect().top - top),
    });
  }

  function onScroll(): void {
    if (!log.current) return;
    const { scrollTop, scrollHeight, clientHeight } = log.current;
    const moved = scrollTop - lastTop.current;
    const below = scrollHeight - clientHeight - scrollTop;
    lastTop.current = scrollTop;
    // The browser also scrolls when the text gets shorter, and more may have come since.
    const isResized = Math.abs(scrollTop + below - lastRoom.current) > AT_END_PX;
    if (moved === 0 || (isFollowing && isResized)) return;
    if (below < AT_END_PX && drawn.end === rows.length) hold(undefined);
    else if (moved < 0 && scrollTop < NEAR_EDGE_PX && drawn.start > 0) shiftTo(drawn.start);
    else if (moved > 0 && below < NEAR_EDGE_PX && drawn.end < rows.length) shiftTo(drawn.end - 1);
    else if (moved < 0 && (isFollowing || held.whileAt !== undefined)) hold({ centre });
  }

  return { log, drawn, isFollowing, onScroll, hold, shiftTo };
}

const MARGIN_PX = 40;

/** Where in a tall message the selection's interest lies. */
export type Focus = 'whole' | 'end' | 'flagged';

/** Scrolls the log, and nothing around it, unless the part in question is already in sight. */
export function reveal(row: HTMLElement, log: HTMLElement, focus: Focus): void {
  const mark = focus === 'flagged' ? row.querySelector('mark') : null;
  const { top, bottom } = (mark ?? row).getBoundingClientRect();
  const view = log.getBoundingClientRect();
  if (focus === 'end') {
    const isInSight = bottom > view.top + 2 * MARGIN_PX && bottom <= view.bottom;
    if (!isInSight) log.scrollBy(0, bottom - view.bottom + MARGIN_PX);
  } else if (bottom < view.top + MARGIN_PX / 2 || top > view.bottom - MARGIN_PX / 2) {
    log.scrollBy(0, top - view.top - MARGIN_PX);
  }
}
