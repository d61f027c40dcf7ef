/**
 * Parses the snapshots of one reply into lines of styled text.
 *
 * Parsing each snapshot whole would take quadratic time. So the parser leaves checkpoints: at the
 * start of each top-level block, and inside long quotes, list items and blocks. A checkpoint
 * records how much of the text it `needs` unchanged. The next snapshot is parsed from the last
 * checkpoint that still holds, and the lines before that are kept.
 *
 * The invariant: `read` gives the lines that a new parser would give for the same input. Some text
 * changes lines above it, as a link's definition or a wider table row does. Then the parser drops
 * the checkpoints that are affected and tries again from an earlier one.
 *
 * For example:
 *
 *   "# Plan\n\nFirst **st"      leaves a checkpoint at offset 8, which needs 9 characters
 *   "# Plan\n\nFirst **step**"  has those 9, so only "First **step**" is parsed
 *   "# Plans\n\nFirst **step**" differs at offset 6, so it is parsed from the top
 */

import type { Env, Token } from 'markdown-it';
import { commonPrefixLength } from '../recording/snapshot.ts';
import type { ToolRange } from '../stream/delta.ts';
import { openersAt, type BlockJob, type Checkpoint, type ParseOptions } from './parse-state.ts';
import { RESULT_MARK } from './block-rules.ts';
import type { BlockContext, Lookahead } from './rule-helpers.ts';
import type { Line, Position } from './document.ts';
import { shownEnd, shownEndOfCode } from './held-back.ts';
import { LineBuilder } from './line-builder.ts';
import { markdown } from './markdown.ts';
import { OpenContainers } from './prelude.ts';
import { createBlockState } from './quick-states.ts';
import { DEFINITION_REACH, References, type LabelSite } from './references.ts';
import { SourceWindow } from './source-window.ts';
import { writeBlocks } from './write-blocks.ts';
import { writeLiteral } from './write-verbatim.ts';

interface ParserInput {
  content: string;
  partial: boolean;
  /** The text is `partial` because it broke off, and no more will come. */
  hasStopped?: boolean;
  toolRanges?: readonly ToolRange[];
}

export interface Document {
  /** The parser's own array, which the next `read` changes. */
  lines: readonly Line[];
  /** The lines before this position are as they were after the last `read`. */
  changed: Position;
  /** The length of the content's start that is the same as in the last `read`. */
  sameContent: number;
  toolResults: number;
}

const SLICE = 32_768;

const noTool = (): undefined => undefined;

function toolFinder(window: SourceWindow, ranges: readonly ToolRange[]): BlockContext['toolAt'] {
  if (ranges.length === 0) return noTool;
  const byRow = new Map<number, ReturnType<BlockContext['toolAt']>>();
  let row = 0;
  for (const { kind, start, end, waiting } of ranges) {
    if (waiting || start < window.startOf(0)) continue;
    while (window.endOf(row) <= start) row++;
    const firstRow = row;
    if (!window.startsRow(start, firstRow)) continue;
    while (window.startOf(row + 1) < end) row++;
    byRow.set(firstRow, { kind, endRow: row + 1 });
  }
  return (at) => byRow.get(at);
}

/** The offset from which two lists of ranges differ. */
function firstRangeChange(before: readonly ToolRange[], after: readonly ToolRange[]): number {
  for (let index = 0; index < Math.max(before.length, after.length); index++) {
    const [a, b] = [before[index], after[index]];
    if (a && a.start === b?.start && a.kind === b.kind && a.waiting === b.waiting) {
      if (a.end === b.end) continue;
      return Math.min(a.end, b.end);
    }
    return Math.min(a?.start ?? Infinity, b?.start ?? Infinity);
  }
  return Infinity;
}

function parseBlocks(
  window: SourceWindow,
  partial: boolean,
  toolRanges: readonly ToolRange[],
): { tokens: Token[]; definitions: LabelSite[]; lookaheads: Lookahead[] } {
  const lookaheads: Lookahead[] = [];
  const context: BlockContext = {
    partial,
    firstRow: window.firstRow,
    searchedRow: window.text.includes(RESULT_MARK) || window.text.includes('```') ? 0 : Infinity,
    lookaheads,
    toolAt: toolFinder(window, toolRanges),
  };
  const env: Env = { context };
  const state = createBlockState(window.text, markdown, env);
  markdown.block.tokenize(state, 0, state.lineMax);
  const { tokens } = state;
  const { references } = env;
  if (!references) return { tokens, definitions: [], lookaheads };
  const definitions = tokens
    .filter(({ type }) => type === 'reference_definition')
    .map(({ meta, map }) => {
      const label = String(meta?.label);
      return { label, href: references[label]?.href ?? '', offset: window.startOf(map?.[0] ?? 0) };
    });
  return { tokens, definitions, lookaheads };
}

/** A checkpoint holds only while the text that earlier rows looked ahead to stays the same. */
function extendNeeds(
  checkpoints: Checkpoint[],
  lookaheads: Lookahead[],
  window: SourceWindow,
): void {
  lookaheads.sort((a, b) => a.row - b.row);
  let needs = 0;
  let index = 0;
  for (const checkpoint of checkpoints) {
    for (
      let next;
      (next = lookaheads[index]) && window.startOf(next.row) <= checkpoint.offset;
      index++
    ) {
      needs = Math.max(needs, window.startOf(next.lastRow + 1) + 1);
    }
    checkpoint.needs = Math.max(checkpoint.needs, needs);
  }
}

export class IncrementalParser {
  private readonly options: ParseOptions;
  private readonly prefixLength: typeof commonPrefixLength;
  private readonly lines: Line[] = [];
  private checkpoints: Checkpoint[] = [];
  private readonly references = new References();
  private content = '';
  private toolRanges: readonly ToolRange[] = [];

  constructor(options: ParseOptions, prefixLength = commonPrefixLength) {
    this.options = options;
    this.prefixLength = prefixLength;
  }

  read(source: ParserInput): Document {
    const { content, toolRanges = [] } = source;
    const sameContent = this.prefixLength(this.content, content);
    const same = Math.min(sameContent, firstRangeChange(this.toolRanges, toolRanges));
    this.content = content;
    this.toolRanges = toolRanges.map((range) => ({ ...range }));
    this.dropCheckpoints(({ needs }) => needs > same);
    const firsts = this.readAhead(content);
    const { from, toolResults } = this.parse(source);
    const { lines, spans } = firsts.reduceRight((a, b) => (b.offset <= a.offset ? b : a), from);
    const changed = { line: lines, span: spans, offset: 0 };
    return { lines: this.lines, changed, sameContent, toolResults };
  }

  /** Parses a large addition in slices, to save memory. Returns the checkpoints that it parsed from. */
  private readAhead(content: string): Checkpoint[] {
    const starts: Checkpoint[] = [];
    for (let reached = -1; this.latest.offset > reached;) {
      reached = this.latest.offset;
      // A marker that is open here shows as typed if the text ends without closing it.
      if (reached + 2 * SLICE > content.length || openersAt(this.latest)) break;
      starts.push(this.parse({ content: content.slice(0, reached + SLICE), partial: true }).from);
    }
    return starts;
  }

  private parse(source: ParserInput): { from: Checkpoint; toolResults: number } {
    const { content, partial, hasStopped } = source;
    const isProvisional = partial && !hasStopped && content.length > DEFINITION_REACH;
    const staleFrom = this.references.setProvisional(isProvisional);
    this.dropCheckpoints(({ offset }) => offset > staleFrom);
    for (;;) {
      const from = this.latest;
      const toolResults = this.parseFrom(from, source);
      if (toolResults !== undefined) return { from, toolResults };
    }
  }

  private get latest(): Checkpoint {
    return this.checkpoints.at(-1) ?? this.top();
  }

  private top(): Checkpoint {
    const offset = this.content.startsWith('\ufeff') ? 1 : 0;
    const path = this.options.draws?.nesting ? [] : undefined;
    return { offset, needs: 0, lines: 0, spans: 0, blanks: 0, toolResults: 0, path };
  }

  private dropCheckpoints(isStale: (checkpoint: Checkpoint) => boolean): undefined {
    this.checkpoints.length = this.checkpoints.findLastIndex((each) => !isStale(each)) + 1;
  }

  /** Where the part of the text that is parsed ends. */
  private endOf(from: Checkpoint, { content, partial, hasStopped }: ParserInput): number {
    if (!partial) return content.length;
    const end = shownEnd(content, from.offset);
    if (!hasStopped || end === content.length) return end;
    const whole = { start: from.offset, end: content.length };
    const window = new SourceWindow(content, whole, from.prelude);
    const { type, map } =
      parseBlocks(window, true, this.toolRanges).tokens.findLast((token) => token.map) ?? {};
    const endsInCode =
      type === 'fence' && map && map[0] < window.lastRow && map[1] > window.lastRow;
    return endsInCode ? shownEndOfCode(content, from.offset) : end;
  }

  /**
   * Returns the number of tool results. If lines before `from` prove to be out of date, it drops
   * their checkpoints and returns undefined, and the caller tries again.
   */
  private parseFrom(from: Checkpoint, source: ParserInput): number | undefined {
    const { options, lines, references, toolRanges } = this;
    const { content, partial } = source;
    const end = this.endOf(from, source);
    const window = new SourceWindow(content, { start: from.offset, end }, from.prelude);
    const { tokens, definitions, lookaheads } = parseBlocks(window, partial, toolRanges);
    const relinkFrom = references.startPass(from.offset, definitions);
    if (relinkFrom < from.offset) return this.dropCheckpoints(({ offset }) => offset > relinkFrom);

    lines.length = from.lines + (from.spans > 0 ? 1 : 0);
    const out = new LineBuilder(lines, window, from);
    const inline = {
      references,
      canLink: options.canLink,
      draws: options.draws,
      hasOmissions: window.hasOmissions,
    };
    const containers = new OpenContainers(window);
    const job = { out, window, from, containers, options, inline, references, partial, toolRanges };
    if (!writeBlocks(job, tokens)) {
      return this.dropCheckpoints((each) =>
        from.within ? !!each.within && openersAt(each) === openersAt(from) : !!each.prelude,
      );
    }
    const staleFrom = Math.min(references.endPass(), out.staleFrom);
    if (staleFrom < Infinity) return this.dropCheckpoints(({ offset }) => offset > staleFrom);

    if (lookaheads.length > 0) extendNeeds(out.checkpoints, lookaheads, window);
    for (const next of out.checkpoints) {
      if (next.needs <= end && next.offset > from.offset) this.checkpoints.push(next);
    }
    if (lines.length === 0 && !partial && options.toolOutput === 'full') this.showAsTyped(job);
    return out.toolResults;
  }

  /** Markup with nothing in it, such as an empty fence, is still an answer. */
  private showAsTyped(job: BlockJob): void {
    const from = this.top();
    const window = new SourceWindow(this.content, { start: from.offset, end: this.content.length });
    const out = new LineBuilder(this.lines, window, from);
    writeLiteral({ ...job, out, window }, { content: window.text, row: 0, endRow: window.lastRow });
    this.checkpoints = [];
  }
}
