import { endsMidRow, type Block, type BlockJob } from './block-job.ts';
import { BOLD, BULLET, createLine, withStyle, type Span } from './document.ts';
import { parseInline, staysOpen } from './inline.ts';
import { isLeadIn, takeCheckBox, withBoldLabel } from './line-styles.ts';
import { findRestart, marginOf, type Restart } from './paragraph-restart.ts';
import type { Row } from './source-window.ts';

/**
 * A message that was made earlier may still hold a line, which must then stay as it was. No message
 * can hold one with more spans than this, so it grows in place.
 */
const MOST_COPIED = 10_000;

/** A paragraph's rows, without the spaces that markdown-it took off its ends. */
function paragraphRows({ window }: BlockJob, { content, row, endRow }: Block): Row[] {
  const rows = window.rowsOf(content, row);
  const last = rows.at(-1);
  if (last) last.start = window.find(last.text, Math.min(row + rows.length, endRow) - 1);
  return rows;
}

/** Joins what follows a checkpoint in the middle of a line to what came before it. */
function continueLine({ out, from }: BlockJob, spans: Span[], restart: Restart | undefined): void {
  const line = out.lines.pop();
  out.forgetBlanks();
  if (restart) markRestart(out, restart, from.spans);
  if (!line) return;
  const joined =
    from.spans > MOST_COPIED ? (line.spans as Span[]) : line.spans.slice(0, from.spans);
  joined.length = from.spans;
  for (const span of spans) joined.push(span);
  out.lines.push(createLine(joined, line));
}

function markRestart(
  out: BlockJob['out'],
  { offset, spans, open }: Restart,
  spansBefore = 0,
): void {
  out.checkpoint(
    offset,
    offset + marginOf(open),
    { block: 'paragraph', open },
    spansBefore + spans,
  );
}

/** Gives false if a marker that was open at the checkpoint has closed, or never will. */
export function writeParagraph(job: BlockJob, block: Block): boolean {
  const { out, window, from } = job;
  const rows = paragraphRows(job, block);
  const box = out.marker && rows[0] ? takeCheckBox(rows[0]) : undefined;
  const nextRowIsOpen =
    job.partial && block.endRow === window.lastRow && window.isEmpty(block.endRow);
  const growing = nextRowIsOpen || endsMidRow(job, block);
  const open = block.row === 0 && from.within?.block === 'paragraph' ? from.within.open : undefined;
  if (open?.openers && !(growing && staysOpen(open, rows, job.inline))) return false;
  const lines = parseInline(rows, job.inline, growing, open);
  const restart = out.isNested ? undefined : findRestart(block.content, lines, rows);
  const isResumed = open !== undefined;

  for (const line of lines) {
    const isFirst = line === lines[0];
    const own = restart?.line === line ? restart : undefined;
    if (isFirst && isResumed && from.spans > 0) {
      continueLine(job, line.spans, own);
      continue;
    }
    if (own) markRestart(out, own);
    const isWhole = !(line === lines.at(-1) && endsMidRow(job, block)) && !own?.spans;
    const leadsIn = isWhole && !out.isNested && isLeadIn(line.spans, isFirst && !isResumed);
    let spans = leadsIn ? withStyle(line.spans, BOLD) : line.spans;
    if (out.marker === BULLET) spans = withBoldLabel(spans);
    out.add(isFirst && box ? [box, ...spans] : spans, {
      start: window.startOf(block.row + line.row),
      role: leadsIn ? 'lead-in' : 'text',
      carried: line.carried,
    });
  }
  return true;
}

export function writeHeading(job: BlockJob, block: Block, level: number): void {
  const { out, window } = job;
  for (const line of parseInline(paragraphRows(job, block), job.inline, endsMidRow(job, block))) {
    out.add(line.spans, { start: window.startOf(block.row + line.row), role: 'heading', level });
  }
}
