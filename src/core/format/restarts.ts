/**
 * Finds the checkpoint near the end of a long block, its restart, so that the block is not parsed
 * whole for each snapshot.
 */

import { CALL_MARKS } from './block-rules.ts';
import { OMITTED } from './characters.ts';
import { NOTE_MARK, sliceSpan, type Span } from './document.ts';
import { reachOf, type InlineLine, type OpenMarkers } from './inline.ts';
import { resumedIn, type BlockJob, type LeafBlock, type WithinRows } from './parse-state.ts';
import { LONG_BLOCK } from './prelude.ts';
import type { Row, SourceWindow } from './source-window.ts';

/** Extra margin for the markers at the text's end, which are held back. */
const SLACK = 20;
/** How many places in a span are tried. */
const SEARCHED = 60;
/** Nearer its start than this, a line could still prove to be a lead-in or to have a label. */
const LEAST_SHOWN = 120;

const WORD_START = String.raw`(?<!\u200d)(?![\p{DI}\p{RI}\p{EMod}])[\p{L}\d\p{EPres}]`;
/** A stretch without the characters at which a pattern may look far back. */
const PLAIN_STRETCH = String.raw`(?:[^\\*_<]|(?<=[a-z\d])_(?=[a-z\d])){100}`;
/**
 * A place across which no inline pattern looks back: after a space, before a word, a formula or an
 * opening marker, or else at a letter that a plain stretch follows.
 */
const RESTART = new RegExp(
  String.raw`(?<=[ 。，])(?:${WORD_START}|[\x60[$]|\\[([]|\*\*?\p{L}[\w ]{0,60}\*)|` +
    WORD_START +
    PLAIN_STRETCH,
  'uy',
);
const AFTER_NOTE_MARK = new RegExp(PLAIN_STRETCH, 'y');
/** What a star is after a full stop or a slash depends on the character before that. */
const LOOKS_BACK = /^[./]\*/;
/** A label and a target, with nothing after them but what may become a title. */
const STARTS_LIKE_DEFINITION = /^\[(?:[^\]\\]|\\.){0,2000}\]:\s*(?:<|\S*\s*$|\S*\s+["'(])/s;

export interface ParagraphRestart {
  line: InlineLine;
  /** How many of the line's spans come after it. */
  spansAfter: number;
  offset: number;
  open: OpenMarkers;
}

/** How many characters must follow a restart, so that no pattern can reach across it. */
export function marginOf(open: OpenMarkers): number {
  return reachOf(open) + SLACK;
}

/** What takes the place of a row's start. It keeps what could make the row a table's header or a call. */
export function standInFor(row = ''): string {
  const text = row.trimStart();
  const head = `${CALL_MARKS}|`.includes(text.charAt(0)) ? text.slice(0, LEAST_SHOWN) : 'a';
  return row.includes('|') ? `${head} | ` : `${head} `;
}

/** The last place in a span's text, up to `latest` in the reply, at which `RESTART` holds, or 0. */
function lastRestartIn(window: SourceWindow, span: Span, latest: number): number {
  const { text, start, end } = span;
  // A footnote's mark is never split.
  if (span.style & NOTE_MARK)
    return end <= latest && window.matchesAt(AFTER_NOTE_MARK, end) ? text.length : 0;
  const to = Math.min(text.length, latest - start);
  for (let at = to; at > Math.max(to - SEARCHED, 0); at--) {
    const splitsPair = (text.codePointAt(at - 1) ?? 0) > 0xffff;
    if (!splitsPair && window.matchesAt(RESTART, start + at)) return at;
  }
  return 0;
}

/** Finds a line's last restart that leaves its margin before `end`, and splits the span there. */
function restartInside(
  window: SourceWindow,
  line: InlineLine,
  row: Row,
  end: number,
): ParagraphRestart | undefined {
  const { spans } = line;
  for (const { span: index, open } of line.settled.toReversed()) {
    const span = spans[index];
    const latest = Math.min(end - marginOf(open), row.start + row.text.length - 1);
    const at = span ? lastRestartIn(window, span, latest) : 0;
    if (!span || at === 0) continue;
    const shown = spans.slice(0, index).reduce((sum, { text }) => sum + text.length, at);
    if (shown < LEAST_SHOWN) break;
    if (at < span.text.length) spans.splice(index, 1, sliceSpan(span, 0, at), sliceSpan(span, at));
    return { line, spansAfter: spans.length - index - 1, offset: span.start + at, open };
  }
  return undefined;
}

function restartBefore(line: InlineLine, row: Row, end: number): ParagraphRestart | undefined {
  const { openAtStart: open } = line;
  const startsRow = line.row > 0 && line.start === undefined;
  if (!open || !startsRow || row.start > end - marginOf(open) || LOOKS_BACK.test(row.text))
    return undefined;
  return { line, spansAfter: Infinity, offset: row.start, open };
}

export function findParagraphRestart(
  window: SourceWindow,
  content: string,
  lines: InlineLine[],
  rows: Row[],
): ParagraphRestart | undefined {
  const last = rows.at(-1);
  if (!last || content.length < LONG_BLOCK || STARTS_LIKE_DEFINITION.test(content))
    return undefined;
  const end = last.start + last.text.length;
  for (const line of lines.toReversed()) {
    const row = rows[line.row];
    if (!row || !window.holds(row)) continue;
    const restart = restartInside(window, line, row, end) ?? restartBefore(line, row, end);
    if (restart) return restart;
  }
  return undefined;
}

/** How much of a row the prelude keeps. That is enough to tell what kind of block it starts. */
const ROW_HEAD = 200;
/** More than the longest terminal escape, so that none can reach across a restart in a row. */
const ROW_MARGIN = 400;
const NOT_A_MARKER = /[\p{L}\d]/u;

/** The rows of a block that is shown as typed, and what a restart in it must keep. */
export interface VerbatimRows {
  type: WithinRows['type'];
  rows: readonly Row[];
  /** The window's row that holds the first of `rows`. */
  firstRow: number;
  /** All that later rows can change about earlier lines. Without it, the block gets no restart. */
  layout: string | undefined;
  /** How many of the block's first rows the prelude keeps. */
  keptRows: number;
  /** The first of the window's rows that may have a restart inside it. */
  splitsFrom: number;
}

export interface RowRestart {
  row: number;
  /** Its offset in the reply. */
  offset: number;
  /** Leaves the checkpoint, with `spans` of the next line before it. */
  mark: (spans: number) => void;
}

/** The offset of a restart inside a long row. */
function restartInRow({ text, start }: Row): number | undefined {
  const from = text.length - ROW_MARGIN - SEARCHED;
  if (from < ROW_HEAD || text.search(/\S/) > ROW_HEAD / 2) return undefined;
  const searched = text.slice(from, from + SEARCHED);
  const at = searched.includes(OMITTED) ? -1 : searched.search(NOT_A_MARKER);
  return at < 0 ? undefined : start + from + at;
}

/** The block's first rows, and the markers and indent of the first row with the least indent. */
function keptBefore(
  window: SourceWindow,
  block: LeafBlock,
  { rows, firstRow, keptRows }: VerbatimRows,
  row: number,
): Row[] {
  const kept = window.rowsFrom(block.row, Math.min(keptRows, row - block.row), ROW_HEAD);
  const index = rows.findIndex(({ text }) => /^[^ \t]/.test(text));
  const least = firstRow + index;
  if (index < 0 || least < block.row + kept.length || least >= row) return kept;
  const indent = window.textOf(least).slice(0, -(rows[index]?.text.length ?? 0));
  return [...kept, { text: `${indent}#`, start: window.startOf(least) }];
}

/** The restart of a block that is shown as typed: inside a long last row, or before the last whole one. */
export function findRowRestart(
  job: BlockJob,
  block: LeafBlock,
  verbatim: VerbatimRows,
): RowRestart | undefined {
  const { out, window, containers } = job;
  const { type, rows, firstRow, layout, splitsFrom } = verbatim;
  const start = window.startOf(block.row);
  const last = rows.at(-1);
  if (layout === undefined || !last || last.start + last.text.length - start < LONG_BLOCK)
    return undefined;
  const lastRow = firstRow + rows.length - 1;
  const splits = lastRow >= splitsFrom && last.start + last.text.length <= window.endOf(lastRow);
  const inside = splits ? restartInRow(last) : undefined;
  const row = inside ? lastRow : Math.min(lastRow, window.lastRow - 1);
  const offset = inside ?? window.startOf(row);
  if (offset <= Math.max(job.from.offset, start) || !out.wantsCheckpoint(offset)) return undefined;

  const kept = keptBefore(window, block, verbatim, row);
  const [lead] = inside ? window.rowsFrom(row, 1, ROW_HEAD) : [];
  const skippedRows = skippedRowsIn(job, block) + row - block.row - kept.length;
  const prelude = containers.prelude(block.row, kept, lead);
  const within = { type, start, layout, skippedRows };
  const needs = inside ? inside + ROW_MARGIN : window.startOf(row + 1);
  return { row, offset, mark: (spans) => out.checkpoint(offset, needs, prelude, within, spans) };
}

/** How many of a resumed block's rows the window leaves out. */
export function skippedRowsIn(job: BlockJob, block: LeafBlock): number {
  const resumed = resumedIn(job, block);
  return resumed && 'skippedRows' in resumed ? resumed.skippedRows : 0;
}
