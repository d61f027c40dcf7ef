/** Where one pass of the parser starts, and what it hands to the writer of each block. */

import type { PlatformSettings } from '../settings/schema.ts';
import type { ToolRange } from '../stream/delta.ts';
import type { Words } from '../words.ts';
import type { Container, Quote, Structures } from './document.ts';
import type { LineBuilder } from './line-builder.ts';
import type { References } from './references.ts';
import type { OpenContainers } from './prelude.ts';
import type { Prelude, SourceWindow } from './source-window.ts';
import type { InlineContext, OpenMarkers } from './inline.ts';
import type { Widths } from './table.ts';

/** The block that a checkpoint lies in: its token's type, and what the parser must know to go on. */
export type Within = { start: number } & (
  | { type: 'paragraph_open'; open: OpenMarkers; margin: number; standIn: string }
  | { type: 'table'; widthsBefore: Widths; widthsShown: Widths }
  | WithinRows
);

export interface WithinRows {
  type: 'fence' | 'code_block' | 'tool_result' | 'math' | 'literal';
  layout: string;
  /** How many of the block's rows before the checkpoint the prelude leaves out. */
  skippedRows: number;
}

/** The outermost `<details>` that is open. */
export interface Details {
  readonly quote: Quote;
  /** How many `<details>` are open, this one included. */
  readonly depth: number;
  /** How many list items and quotes lie around it. */
  readonly nesting: number;
}

/** A place from which parsing can start again, with the same result as from the top. */
export interface Checkpoint {
  offset: number;
  /** The checkpoint holds for every snapshot whose text is the same up to this offset. */
  needs: number;
  /** How many whole lines come before it. Inside a line, `spans` of the next line do too. */
  lines: number;
  spans: number;
  /** Blank rows since the last line. */
  blanks: number;
  toolResults: number;
  details?: Details;
  path?: readonly Container[];
  prelude?: Prelude;
  within?: Within;
}

export function openersAt({ within }: Checkpoint): string {
  return within?.type === 'paragraph_open' ? within.open.openers : '';
}

/** The few ways in which the platform and the settings shape the document itself. */
export interface ParseOptions {
  toolOutput: PlatformSettings['tool_output'];
  /** Long tool output is cut short, where it cannot be collapsed. */
  foldsToolOutput: boolean;
  words?: Words;
  draws?: Structures;
  canLink: (href: string, label: string) => boolean;
}

/** What the writer of each kind of block is given. */
export interface BlockJob {
  readonly out: LineBuilder;
  readonly window: SourceWindow;
  readonly from: Checkpoint;
  readonly containers: OpenContainers;
  readonly options: ParseOptions;
  readonly inline: InlineContext;
  readonly references: References;
  /** More text will come. */
  readonly partial: boolean;
  readonly toolRanges: readonly ToolRange[];
}

/** A block's content and the rows of the window that it takes up. */
export interface LeafBlock {
  content: string;
  row: number;
  endRow: number;
}

/** What the checkpoint knows of a block, if this pass started inside that block. */
export function resumedIn({ from, window }: BlockJob, { row }: LeafBlock): Within | undefined {
  return row <= window.firstRow ? from.within : undefined;
}

/** Whether more text could still become part of the block's last row. */
export function endsMidRow({ partial, window }: BlockJob, { endRow }: LeafBlock): boolean {
  return partial && endRow > window.lastRow;
}
