/** Writes paragraphs and headings. */

import { endsMidRow, resumedIn, type LeafBlock, type BlockJob } from './parse-state.ts';
import {
  addedSpan,
  BOLD,
  CHECK_BOXES,
  CODE,
  sliceSpans,
  textOf,
  withStyle,
  type Span,
} from './document.ts';
import { parseInline, staysOpen } from './inline.ts';
import { findParagraphRestart, marginOf, standInFor, type ParagraphRestart } from './restarts.ts';
import type { Row } from './source-window.ts';

/** A paragraph's rows, without the spaces that markdown-it took off its ends. */
function paragraphRows({ window }: BlockJob, { content, row, endRow }: LeafBlock): Row[] {
  if (endRow === row + 1) return [{ text: content, start: window.find(content, row) }];
  const rows = window.rowsOf(content, row);
  const last = rows.at(-1);
  if (last) last.start = window.find(last.text, Math.min(row + rows.length, endRow) - 1);
  return rows;
}

/** Leaves a checkpoint in or before the line that is added next, which has `spans`. */
function markRestart(
  job: BlockJob,
  block: LeafBlock,
  { line, spansAfter, offset, open }: ParagraphRestart,
  margin: number,
  spans: readonly Span[],
): void {
  const { out, window, containers } = job;
  const row = block.row + line.row;
  const before = Math.max(spans.length - spansAfter, 0);
  const standIn = standInFor(block.content.split('\n', line.row + 1).at(-1));
  const start = resumedIn(job, block)?.start ?? window.startOf(block.row);
  const within = { type: 'paragraph_open', start, open, margin, standIn } as const;
  const prelude = containers.paragraphPrelude(row, standIn);
  out.checkpoint(offset, offset + marginOf(open), prelude, within, before);
}

/** Rows keep only the indent that they have beyond the first row's. */
function takeMargin(row: Row, margin: number): void {
  const width = Math.min(row.text.search(/[^ ]|$/), margin);
  row.text = row.text.slice(width);
  row.start += width;
}

/**
 * `indent` is the first row's. Returns false if a marker that was open at the checkpoint has now
 * closed or never will, since that restyles the text before the checkpoint.
 */
export function writeParagraph(
  job: BlockJob,
  block: LeafBlock,
  indent = 0,
  startsQuote = false,
): boolean {
  const { out, window, from } = job;
  const within = resumedIn(job, block);
  const resumed = within?.type === 'paragraph_open' ? within : undefined;
  const { open, margin } = resumed ?? { margin: indent };
  const rows = paragraphRows(job, block);
  if (margin > 0) for (const row of rows) takeMargin(row, margin);
  const [first] = rows;
  if (first && resumed)
    rows[0] = { text: first.text.slice(resumed.standIn.length), start: from.offset };
  const label = first && (startsQuote ? takeAlert(first) : out.marker && takeCheckBox(first));
  const nextRowIsOpen =
    job.partial && block.endRow === window.lastRow && window.isEmpty(block.endRow);
  const growing = nextRowIsOpen || endsMidRow(job, block);
  if (open?.openers && !(growing && staysOpen(open, rows, job.inline))) return false;
  const lines = parseInline(rows, job.inline, growing, open);
  const restart = findParagraphRestart(window, block.content, lines, rows);
  const isResumed = open !== undefined;

  for (const line of lines) {
    const isFirst = line === lines[0];
    const isWhole = !(line === lines.at(-1) && endsMidRow(job, block)) && !out.continuesLine;
    const leadsIn = isWhole && !out.isNested && isLeadIn(line.spans, isFirst && !isResumed);
    let spans = leadsIn ? withStyle(line.spans, BOLD) : line.spans;
    if (out.marker?.length === 1) spans = withBoldLabel(spans);
    const isAlertLabel = isFirst && startsQuote && label && spans.length === 0;
    if (isFirst && label) spans = [label, ...spans];
    if (restart?.line === line) markRestart(job, block, restart, margin, spans);
    out.add(spans, {
      start: line.start ?? window.startOf(block.row + line.row),
      role: leadsIn || isAlertLabel ? 'lead-in' : 'text',
      carried: line.carried,
    });
  }
  return true;
}

export function writeHeading(job: BlockJob, block: LeafBlock, level: number): void {
  const { out, window } = job;
  for (const line of parseInline(paragraphRows(job, block), job.inline, endsMidRow(job, block))) {
    const start = line.start ?? window.startOf(block.row + line.row);
    out.add(line.spans, { start, role: 'heading', level });
  }
}

/** The longest lead-in or label that is made bold. */
const SHORT_LINE = 60;

const LABEL_END = ' — ';
const TASK_BOX = /^\[([ xX])\](?:[ \t]+|$)/;
const ALERT = /^\[!(note|tip|important|warning|caution)\](?!\()[ \t]*/i;

/** A short line that ends in a colon, unless it is the end of a sentence that was wrapped. */
function isLeadIn(spans: readonly Span[], startsParagraph: boolean): boolean {
  const last = spans.at(-1);
  if (!last || last.style & CODE || !':：'.includes(last.text.slice(-1))) return false;
  const text = textOf(spans);
  return text.length <= SHORT_LINE && (startsParagraph || !/^\p{Ll}/u.test(text));
}

/** `label — description`, unless the author chose what to stress in the label. */
function withBoldLabel(spans: Span[]): Span[] {
  let before = 0;
  for (const { text, style } of spans) {
    if (before > SHORT_LINE || style & BOLD) break;
    // A search that starts with a space stops at every word, so the dash is looked for first.
    const at = style === 0 && text.includes('—') ? text.indexOf(LABEL_END) : -1;
    const length = before + at;
    if (at >= 0 && length > 0 && length <= SHORT_LINE) {
      return withStyle(sliceSpans(spans, 0, length), BOLD).concat(sliceSpans(spans, length));
    }
    before += text.length;
  }
  return spans;
}

/** Takes `[ ]` or `[x]` off an item's first row, and gives the check box to show for it. */
function takeCheckBox(row: Row): Span | undefined {
  const [typed, state] = (row.text.startsWith('[') && TASK_BOX.exec(row.text)) || [];
  if (!typed) return undefined;
  const box = addedSpan(`${state === ' ' ? CHECK_BOXES.open : CHECK_BOXES.done} `, row.start);
  skip(row, typed);
  return box;
}

/** Takes `[!WARNING]` or its like off a quote's first row, and gives the label to show for it. */
function takeAlert(row: Row): Span | undefined {
  const [typed, kind] = ALERT.exec(row.text) ?? [];
  if (!typed || !kind) return undefined;
  const start = row.start + '[!'.length;
  skip(row, typed);
  const name = kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase();
  const text = /^[^:]/.test(row.text) ? `${name}: ` : name;
  return { text, style: BOLD, href: '', start, end: start + kind.length };
}

function skip(row: Row, { length }: string): void {
  row.text = row.text.slice(length);
  row.start += length;
}
