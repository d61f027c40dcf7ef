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
