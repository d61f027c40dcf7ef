import type { Line, Position } from '../format/document.ts';
import { EMPTY_DRAFT, rewind, type Draft } from './dialect.ts';
import { fillPage, repeatedHeader, type Page } from './page.ts';
import { isBefore, lineStart, skipBlank } from './position.ts';
import type { Room } from './room.ts';

/** Cuts a growing document into pages, and keeps those that its changes cannot reach. */
export class Paginator {
  private readonly room: Room;
  private readonly most: number;
  private pages: Page[] = [];
  private opening = EMPTY_DRAFT;
  /** The earliest change since `pages` was made, or else a place past every horizon. */
  private changed = lineStart(0);

  constructor(room: Room, mostPages: number) {
    this.room = room;
    this.most = mostPages;
  }

  noteChange(position: Position): void {
    if (isBefore(position, this.changed)) this.changed = position;
  }

  /** At least one page. If the last has an `end`, the rest did not fit. `opening` heads the first. */
  paginate(lines: readonly Line[], opening: Draft): readonly Page[] {
    if (opening !== this.opening) this.pages = [];
    this.opening = opening;
    const { pages, changed } = this;
    const stale = pages.splice(
      pages.findLastIndex(({ horizon }) => isBefore(horizon, changed)) + 1,
    );
    while (pages.length < this.most) {
      const previous = pages.at(-1);
      const start = previous ? previous.end?.next : skipBlank(lines, lineStart(0));
      if (!start) break;
      const page = this.fill(lines, start, previous ? undefined : opening, stale.shift());
      // A page starts where the one before ends, so it depends on all that one does.
      if (previous && isBefore(page.horizon, previous.horizon)) page.horizon = previous.horizon;
      pages.push(page);
    }
    this.changed = lineStart(lines.length + 1);
    return pages;
  }

  /** Goes on from the unchanged lines of the page that stood in the same place. */
  private fill(lines: readonly Line[], start: Position, opening?: Draft, old?: Page): Page {
    const unchanged = this.changed.line - start.line;
    if (old && unchanged > 0 && !isBefore(old.start, start) && !isBefore(start, old.start)) {
      const known = rewind(old.filled, old.head.lineCount + unchanged);
      return fillPage(lines, start, this.room, old.head, known);
    }
    return fillPage(lines, start, this.room, opening ?? repeatedHeader(lines, start, this.room));
  }
}
