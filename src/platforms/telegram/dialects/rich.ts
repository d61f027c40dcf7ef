/**
 * Telegram's rich messages, written as `blocks`, so that the server has no markup to misread.
 *
 * The chunker adds a line at a time and asks what the message costs. So `write` only decides where
 * the line goes (`rich-placement.ts`) and counts, and the tree is built once the message is cut
 * (`rich-blocks.ts`). The counts may be higher than the tree's, but never lower.
 */

import type { Dialect, Limit, PartialMessage } from '../../../core/chunk/dialect.ts';
import { MATH, NOTE_MARK, type Line, type Run } from '../../../core/format/document.ts';
import { utf8Length } from '../../../core/text.ts';
import { richMessageOf } from './rich-blocks.ts';
import { TELEGRAM_DIALECT } from './html.ts';
import { place, type Placement } from './rich-placement.ts';

/** The most text in one message. Telegram counts code points, and the chunker UTF-16 units. */
export const RICH_MESSAGE_CAP = 32_768;

/** Nested blocks, list items and table rows count too. */
const MOST_BLOCKS = 500;
const MOST_COLUMNS = 20;
/** `RICH_MESSAGE_TOO_LARGE` has been seen from about 5,850 styled runs. That cells count is a guess. */
const MOST_RUNS = 5000;
/**
 * Telegram silently cuts any one string at 34,996 bytes. A whole message that is smaller than that
 * is safe however its text is divided.
 */
const MOST_BYTES = 34_900;

interface RichPartial extends PartialMessage {
  readonly placement: Placement;
  readonly blocks: number;
  readonly bytes: number;
}

function asRich(message: PartialMessage | undefined): RichPartial | undefined {
  return message && 'placement' in message ? (message as RichPartial) : undefined;
}

/** One for each style. A footnote's mark is a superscript and a link. */
function stylesIn({ style }: Run): number {
  let count = style & NOTE_MARK ? 1 : 0;
  for (let rest = style; rest > 0; rest &= rest - 1) count++;
  return count;
}

function write(message: PartialMessage, line: Line): RichPartial {
  const before = asRich(message);
  const placement = place(line, before?.placement);
  const breaks = before ? line.breaks : 0;
  let length = message.length + breaks + placement.undrawnLength;
  let bytes = (before?.bytes ?? 0) + breaks;
  let entities = message.entities + (placement.leaf === 'note' ? 1 : 0);
  if (line.cells) entities += Math.max(line.cells.starts.length, line.cells.alignments.length);
  const isFormula = placement.leaf === 'formula' || line.code?.language === 'math';
  for (const runs of placement.cells) {
    for (const run of runs) {
      // Each % of a formula gets a backslash.
      const escapes = isFormula || run.style & MATH ? run.text.split('%').length - 1 : 0;
      length += run.text.length + escapes;
      bytes += utf8Length(run.text) + escapes + utf8Length(run.href);
      entities += stylesIn(run);
    }
  }
  // Named one by one, since adding to a spread is many times slower.
  return {
    body: '',
    closing: '',
    length,
    entities,
    linkTargets: 0,
    open: message.open,
    isStrict: false,
    line,
    previous: message,
    lineCount: message.lineCount + 1,
    placement,
    blocks: (before?.blocks ?? 0) + placement.blocks,
    bytes,
  };
}

function assemble(message: PartialMessage): string {
  const placements: Placement[] = [];
  for (let at = asRich(message); at; at = asRich(at.previous)) placements.push(at.placement);
  return JSON.stringify(richMessageOf(placements.reverse()));
}

const LIMITS: readonly Limit[] = [
  {
    budget: 'blocks',
    name: "Telegram's limit on blocks",
    limit: MOST_BLOCKS,
    used: (message) => asRich(message)?.blocks ?? 0,
  },
  {
    budget: 'entities',
    name: 'the budget for styles and cells',
    limit: MOST_RUNS,
    used: ({ entities }) => entities,
  },
  {
    budget: 'payload_bytes',
    name: 'the size at which Telegram silently cuts text',
    limit: MOST_BYTES,
    used: (message) => asRich(message)?.bytes ?? 0,
  },
];

/** `size` is `rich_chunk_size`. */
export function richDialect(size: number): Dialect {
  return {
    name: 'Telegram rich blocks',
    id: 'rich',
    size: { budget: 'rich_chunk_size', limit: size },
    draws: { nesting: true, tableColumns: MOST_COLUMNS, math: true, footnotes: true },
    drawsDraftThinking: true,
    fallback: TELEGRAM_DIALECT,
    limits: LIMITS,
    foldsToolOutput: false,
    canLink: TELEGRAM_DIALECT.canLink,
    write,
    assemble,
  };
}
