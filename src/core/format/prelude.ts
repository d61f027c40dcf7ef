/**
 * Parsing can start again inside a quote or a list item, if markdown-it first reads a few short rows
 * that open the same containers. These rows are the prelude. Each keeps the markers of a real row,
 * and its place in the reply, but has an empty heading for its content:
 *
 *   > Steps:                          > #
 *   > 1. Build it, with care     →    > 1. #
 *   >    - a thousand items
 *   >    - the last item              >    - the last item
 */

import { detach } from '../text.ts';
import type { Prelude, Row, SourceWindow } from './source-window.ts';

/** A block or a container that is shorter than this is parsed whole, and gets no checkpoint inside. */
export const LONG_BLOCK = 600;

const MARKER = /[ \t]*(?:>|[-*+]|\d+[.)])/y;
/** More space than this after a list's marker starts indented code. */
const MARKER_GAP = /[ \t]{1,4}(?=\S)/y;

interface Container {
  row: number;
  isQuote: boolean;
}

/** The start of a row up to the content of its `count`th container. */
function markersOf(text: string, count: number): string {
  let end = 0;
  for (let left = count; left > 0; left--) {
    MARKER.lastIndex = end;
    if (MARKER.test(text)) end = MARKER.lastIndex;
  }
  MARKER_GAP.lastIndex = end;
  return text.slice(0, end) + ((text[end - 1] !== '>' && MARKER_GAP.exec(text)?.[0]) || ' ');
}

/** The quotes and list items around the block that is being written. */
export class OpenContainers {
  private readonly window: SourceWindow;
  private readonly open: Container[] = [];

  constructor(window: SourceWindow) {
    this.window = window;
  }

  get depth(): number {
    return this.open.length;
  }

  enter(row: number, isQuote: boolean): void {
    this.open.push({ row, isQuote });
  }

  leave(): void {
    this.open.pop();
  }

  /** Whether a block that starts on `row` lies far into its containers, none of which starts with it. */
  isFarInside(row: number): boolean {
    const { open, window } = this;
    const [outermost] = open;
    if (!outermost || open.at(-1)?.row === row) return false;
    return window.startOf(row) - window.startOf(outermost.row) >= LONG_BLOCK;
  }

  /** For a block on `row`, whose `own` rows follow and open the containers that start with it. */
  prelude(row: number, own: readonly Row[] = [], lead?: Row): Prelude {
    const opening = this.markers(row).map(({ text, start }) => ({ text: `${text}#`, start }));
    return {
      rows: [...opening, ...own].map(detachRow),
      lead: lead && detachRow(lead),
      depth: this.depth,
    };
  }

  /** For a paragraph that goes on in `row`, where `standIn` takes the place of its text so far. */
  paragraphPrelude(row: number, standIn: string): Prelude {
    const indent =
      this.markers(Infinity)
        .at(-1)
        ?.text.replace(/[^>\t]/g, ' ') ?? '';
    return this.prelude(Infinity, [], { text: indent + standIn, start: this.window.startOf(row) });
  }

  /** The markers of each row before `endRow` that opens some of the containers. */
  private markers(endRow: number): Row[] {
    const { open, window } = this;
    const rows: Row[] = [];
    open.forEach(({ row }, index) => {
      if (row >= endRow || open[index + 1]?.row === row) return;
      const marked = open.slice(0, index + 1).filter((each) => each.isQuote || each.row === row);
      rows.push({ text: markersOf(window.textOf(row), marked.length), start: window.startOf(row) });
    });
    return rows;
  }
}

function detachRow({ text, start }: Row): Row {
  return { text: detach(text), start };
}
