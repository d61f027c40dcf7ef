import { endsMidRow, type Block, type BlockJob } from './block-job.ts';
import { BOLD, BULLET, createLine, sliceSpan, withStyle, type Span } from './document.ts';
import { parseInline, type InlineLine } from './inline.ts';
import { isLeadIn, SHORT_LINE, takeCheckBox, withBoldLabel } from './line-styles.ts';
import { LITERAL_REACH } from './literals.ts';
import type { Row } from './source-window.ts';

/** A checkpoint stays this far from a paragraph's end, so that no pattern can reach across it. */
const MARGIN = LITERAL_REACH + 20;
/** Between words or CJK sentences, before a letter or digit that starts no other kind of block. */
const RESTART = /(?<=[ 。，])(?=(?!\p{DI})\p{L}|\d+ )/u;
const STARTS_OTHER_BLOCK = /^(?:[\s[]|\d+[.)])/;

/** A paragraph's rows, without the spaces that markdown-it took off its ends. */
function paragraphRows({ window }: BlockJob, { content, row, endRow }: Block): Row[] {
  const rows = window.rowsOf(content, row);
  const last = rows.at(-1);
  if (last) last.start = window.find(last.text, Math.min(row + rows.length, endRow) - 1);
  return rows;
}

interface Restart {
  line: InlineLine;
  spans: number;
  offset: number;
}

/** The last place in a line, up to `limit`, where no marker is open. Divides the span there. */
function restartInside(line: InlineLine, row: Row, limit: number): Restart | undefined {
  // Near its start a line could still prove to be a lead-in, and after a pipe a table's header.
  const earliest = row.start + 2 * SHORT_LINE;
  const pipe = row.text.indexOf('|');
  const latest = pipe < 0 ? limit : Math.min(limit, row.start + pipe);
  for (const index of line.settled.toReversed()) {
    const span = line.spans[index];
    if (!span || span.start >= latest) continue;
    const to = Math.min(span.text.length, latest - span.start);
    const from = Math.max(to - SHORT_LINE, 0);
    const found = span.text.slice(from, to).search(RESTART);
    const at = from + found;
    if (found < 0 || span.start + at < earliest) continue;
    line.spans.splice(index, 1, sliceSpan(span, 0, at), sliceSpan(span, at));
    return { line, spans: index + 1, offset: span.start + at };
  }
  return undefined;
}

/** Where parsing can start again in a long paragraph, so that it is not read whole each time. */
function findRestart(lines: InlineLine[], rows: Row[]): Restart | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  const limit = last.start + last.text.length - MARGIN;
  if (limit - first.start < MARGIN / 2 || /^\[.*\]:/s.test(first.text)) return undefined;
  for (const line of lines.toReversed()) {
    const row = rows[line.row];
    if (!row || row.start > limit) continue;
    const inside = restartInside(line, row, limit);
    if (inside) return inside;
    if (line.row > 0 && line.startsSettled && !STARTS_OTHER_BLOCK.test(row.text)) {
      return { line, spans: 0, offset: row.start };
    }
  }
  return undefined;
}

/** Joins what follows a checkpoint in the middle of a line to what came before it. */
function continueLine({ out, from }: BlockJob, spans: Span[], restart: Restart | undefined): void {
  const line = out.lines.pop();
  out.forgetBlanks();
  if (restart) markRestart(out, restart, from.spans);
  if (line) out.lines.push(createLine(line.spans.slice(0, from.spans).concat(spans), line));
}

function markRestart(out: BlockJob['out'], { offset, spans }: Restart, spansBefore = 0): void {
  out.checkpoint(offset, offset + MARGIN, { block: 'paragraph' }, spansBefore + spans);
}

export function writeParagraph(job: BlockJob, block: Block): void {
  const { out, window, from } = job;
  const rows = paragraphRows(job, block);
  const box = out.marker && rows[0] ? takeCheckBox(rows[0]) : undefined;
  const nextRowIsOpen =
    job.partial && block.endRow === window.lastRow && window.isEmpty(block.endRow);
  const lines = parseInline(rows, job.inline, nextRowIsOpen || endsMidRow(job, block));
  const restart = out.isNested ? undefined : findRestart(lines, rows);
  const isResumed = block.row === 0 && from.within?.block === 'paragraph';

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
}

export function writeHeading(job: BlockJob, block: Block, level: number): void {
  const { out, window } = job;
  for (const line of parseInline(paragraphRows(job, block), job.inline, endsMidRow(job, block))) {
    out.add(line.spans, { start: window.startOf(block.row + line.row), role: 'heading', level });
  }
}
