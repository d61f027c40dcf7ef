import type { PlatformSettings } from '../settings/schema.ts';
import type { Checkpoint } from './checkpoint.ts';
import type { LineBuilder } from './line-builder.ts';
import type { References } from './references.ts';
import type { SourceWindow } from './source-window.ts';
import type { InlineContext } from './span-writer.ts';

/** The few ways in which the platform and the settings shape the document itself. */
export interface ReadOptions {
  toolOutput: PlatformSettings['tool_output'];
  /** Long tool output is cut short, where it cannot be collapsed. */
  foldsToolOutput: boolean;
  canLink: (href: string, label: string) => boolean;
}

/** What the writer of each kind of block is given. */
export interface BlockJob {
  readonly out: LineBuilder;
  readonly window: SourceWindow;
  readonly from: Checkpoint;
  readonly options: ReadOptions;
  readonly inline: InlineContext;
  readonly references: References;
  /** More text will come. */
  readonly partial: boolean;
}

/** A block's content and the rows of the window that it takes up. */
export interface Block {
  content: string;
  row: number;
  endRow: number;
}

/** Whether more text could still become part of the block's last row. */
export function endsMidRow({ partial, window }: BlockJob, { endRow }: Block): boolean {
  return partial && endRow > window.lastRow;
}
