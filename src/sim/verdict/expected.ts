import type { Range } from '../../core/range.ts';
import type { ToolRange } from '../../core/stream/delta.ts';

/** A part of the source that the chat need not show as typed. Each is shown whole or not at all. */
export type Piece = Range & {
  /** It is certainly markup, so a reader who sees it sees raw Markdown. */
  isMarkup?: boolean;
} & (
    | { kind: 'optional' }
    /** Whole lines, such as a fence or a rule. */
    | { kind: 'lines' }
    /** Emphasis markers, backticks, or the bracket that opens a link. */
    | { kind: 'style' }
    /** What opens a quote, a heading or a list item. `numbers` are those that the item may be given. */
    | { kind: 'marker'; numbers?: number[]; isChecked?: boolean }
    /** What follows a link's label. */
    | { kind: 'address'; url: string }
    /** What lies between two cells, or a tag such as `<br>`. `labels` head the columns that start here. */
    | { kind: 'divider'; labels: string[] }
    /** A mention, a time or an emoji, for which Discord draws something else. */
    | { kind: 'token' }
    /** An HTML entity, or the like, which cannot be left out. */
    | { kind: 'entity'; means: string }
    /** All from one line of a code block to the first character of the next. */
    | { kind: 'indent'; block: number; indent: string }
  );

/** The range is that of the label. */
export interface Link extends Range {
  url: string;
  /** The address is its own label. */
  isBare?: boolean;
}

export interface ExpectedTable extends Range {
  header: Range;
  /** The header's cells that a table turned into labelled rows has to show. */
  labels: string[];
  /** The header and then each row, with their empty cells. */
  rows: (Range & { text: string })[][];
}

/** What a reader is owed: every character of `text` that is in no piece. Ranges are offsets in it. */
export interface Expected {
  text: string;
  pieces: Piece[];
  links: Link[];
  /** Code spans and blocks. */
  code: Range[];
  /** Each is a line that a bot may put in capitals and decorate. */
  headings: Range[];
  tables: ExpectedTable[];
  /** Of links. A bot shows their targets where the links are, if at all. */
  definitions: Range[];
  tools: ToolRange[];
  /** The stream broke off, so what follows the last word may be half a marker. */
  isUnfinished?: boolean;
}

/** A text that has to be shown just as it is. */
export function expectLiteral(text: string): Expected {
  const lists = { pieces: [], links: [], code: [], headings: [], tables: [], definitions: [] };
  return { text, ...lists, tools: [] };
}

export function piecesByStart(pieces: readonly Piece[]): Map<number, Piece> {
  return new Map(pieces.filter(({ start, end }) => end > start).map((each) => [each.start, each]));
}

/** What a plain rendering shows of a piece. */
function plainFormOf(piece: Piece, typed: string): string {
  if (piece.kind === 'entity') return piece.means;
  if (piece.kind === 'indent') return `\n${piece.indent}`;
  if (piece.kind === 'divider') return typed.includes('\n') ? '\n' : ' ';
  return piece.kind === 'token' || (piece.kind === 'marker' && piece.numbers) ? typed : '';
}

/** A range of the text without its markup. */
export function plainText(text: string, pieces: ReadonlyMap<number, Piece>, range: Range): string {
  let plain = '';
  for (let at = range.start; at < range.end;) {
    const piece = pieces.get(at);
    plain += piece ? plainFormOf(piece, text.slice(at, piece.end)) : text.charAt(at);
    at = piece?.end ?? at + 1;
  }
  return plain;
}

/** Adds a code block. Each line's range leaves out its line break and what its list or quote indents it by. */
export function addCodeBlock(expected: Expected, from: number, lines: readonly Range[]): number {
  const block = expected.code.length;
  let end = from;
  for (const line of lines) {
    const typed = expected.text.slice(line.start, line.end);
    const width = typed.search(/\S/);
    if (width < 0) continue;
    const indent = typed.slice(0, width);
    expected.pieces.push({ kind: 'indent', start: end, end: line.start + width, block, indent });
    end = line.start + typed.trimEnd().length;
  }
  expected.code.push({ start: from, end });
  return end;
}

/** Spaces in place of the ranges, which are in order, so that every other offset stays. */
export function blankOut(text: string, ranges: readonly Range[]): string {
  let blanked = '';
  for (const { start, end } of ranges) {
    blanked = blanked + text.slice(blanked.length, start);
    blanked += text
      .slice(blanked.length, end)
      .replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
  }
  return blanked + text.slice(blanked.length);
}
