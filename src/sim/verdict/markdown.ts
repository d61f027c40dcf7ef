import MarkdownIt, { type Env } from 'markdown-it';
import type { Range } from '../../core/range.ts';
import type { ToolRange } from '../../core/stream/delta.ts';
import { matchAt, rangeOfMatch, rangesOf, skip } from '../markup/scan.ts';
import { addCodeBlock, blankOut, expectLiteral, piecesByStart, plainText } from './expected.ts';
import type { Expected } from './expected.ts';
import { labelKey, readInline, type InlineContext } from './markdown-inline.ts';

// Reads a reply's Markdown for what a reader is owed. Tool results, fences and tables are found
// first, line by line, since models write them more loosely than CommonMark allows. Each is then
// blanked out, and markdown-it finds the blocks in what is left.

interface Line extends Range {
  text: string;
}

const blockParser = new MarkdownIt().disable(['inline', 'text_join', 'strip_references', 'table']);
blockParser.validateLink = (): boolean => true;
blockParser.normalizeLink = (url: string): string => url;

/** `>= 5`, `>50%` and Python's prompt open no quote. */
const QUOTE = String.raw`(?!>>> )>(?![=\d])`;
const MARKERS = new RegExp(
  String.raw`(?:[ \t]*(?:${QUOTE}|(?:[-*+•●]|\d{1,9}[.)])(?=\s|$)(?:[ \t]+\[[ xX]\](?=\s|$))?)){0,200}[ \t]*`,
  'y',
);
const ALERT = /\[!(?:note|tip|important|warning|caution)\]/iy;
const HASHES = /#{1,6}(?:[ \t]+|$)/y;
const CLOSING_HASHES = /(?<=[ \t])#+[ \t]*$/;
const CALL = /^[ \t]*[●⏺] (?:\*\*[^*]+\*\* `|[\w:.-]+\()/;
const RESULT = /^[ \t]*⎿/;
/** Also at the end of a line of text, if a language follows. */
const FENCE_OPENER = /^[ \t>*+\d.)-]*?(`{3,}(?=[^`]*$)|~{3,}(?!~))|^[^`]*[^`\s] ?(`{3,})\w+\s*$/;
const FENCE_LINE = /^[ \t>]*(`{3,}|~{3,})(?![`~])[ \t]*([^`\s]*)[ \t]*$/;
const GLUED_CLOSER = /(?<=[^`\s])`{3,}[ \t]*$/;
/** How many lines are searched for the ends of a block within a block. */
const NESTING_REACH = 60;
/** How many lines are searched for the item around a fence, and for the end of a fence that leaves it. */
const ITEM_REACH = 400;
const ITEM = /[ \t]*(?:[-*+]|\d{1,9}[.)]) {1,4}(?=\S)/y;
const QUOTE_MARKS = /^(?:[ \t]*> ?)+/;
const CODE_INDENT = 4;
const TAB_STOP = 4;
const DELIMITER_ROW = /^[ \t>]*(?=[^|]*\|)(?=[^-]*-)[|:-][|: \t-]*$/;
const ENDS_TABLE = /^[ \t>]*(?:$|#{1,6} |(?:[-*+]|\d{1,9}[.)]) [^|]*$|[-*_]{3,}\s*$)/;
const CELL_PIPE = /\\.|\|/g;
const CELL_PIPE_OUTSIDE_CODE = /\\.|(?<!`)(`{1,9})(?!`).{1,500}?(?<!`)\1(?!`)|\|/g;
const CELL_PIPE_OUTSIDE_FORMULAS = new RegExp(
  String.raw`(?<!\w)\$(?!\s)[^$]{1,390}(?<!\s)\$(?!\w)|\\\(.{1,390}?\\\)|${CELL_PIPE_OUTSIDE_CODE.source}`,
  'g',
);
const PADDED_PIPE = /\s\||\|\s/;
const TERMINAL_ESCAPE =
  // oxlint-disable-next-line no-control-regex
  /\x1b(?:\[[0-?]{0,99}[ -/]?[@-~]|\][^\x07\x1b\n]{0,999}(?:\x07|\x1b\\)|[()][\dA-Z])/g;
// oxlint-disable-next-line no-control-regex
const HALF_AN_ESCAPE = /\x1b\[[0-?]*$/;
/** Markup with letters in it, where a stream broke off: a check box, an alert, a tag or one of Discord's tokens. */
const HALF_MARKUP =
  /(?<=^[ \t>]*(?:[-*+]|\d+[.)]) +)\[x$|(?<=^[ \t>]*> ?)\[![a-z]{1,9}$|<(?:details [open]{1,4}|[@#][!&]?\d+|t:\d*(?::\w?)?|a?:\w+:\d*)$/i;
const LONGEST_HALF = 200;

/** What a bot may hold back of a reply that broke off, since it is markup whose end never came. */
function halfMarkupOf({ text, code }: Expected): Range | undefined {
  const from = Math.max(text.lastIndexOf('\n') + 1, text.length - LONGEST_HALF);
  const line = text.slice(from);
  const isCode = code.some(({ end }) => end === text.length);
  const half = HALF_AN_ESCAPE.exec(line) ?? (isCode ? null : HALF_MARKUP.exec(line));
  return half ? { start: from + half.index, end: text.length } : undefined;
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  for (let start = 0, end = -1; end < text.length;) {
    end = skip(/[^\r\n]*/y, text, start);
    lines.push({ start, end, text: text.slice(start, end) });
    start = skip(/\r\n?|\n/y, text, end);
  }
  return lines;
}

function spanOf(lines: readonly Range[]): Range {
  return { start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0 };
}

/** The lines from `from` on for which `belongs` holds. */
function linesWhile(
  lines: readonly Line[],
  from: number,
  belongs: (text: string) => boolean,
): Line[] {
  let to = from;
  for (let line; (line = lines[to]) && belongs(line.text);) to++;
  return lines.slice(from, to);
}

/** A `⎿` line, and those indented under it. */
function resultAt(lines: readonly Line[], first: number): Line[] {
  const column = lines[first]?.text.indexOf('⎿') ?? 0;
  const rest = linesWhile(lines, first + 1, (text) => text.slice(0, column + 1).trim() === '');
  const last = rest.findLastIndex(({ text }) => text.trim() !== '');
  return lines.slice(first, first + last + 2);
}

/** Whether the next two fences from `from` on both look like closers, as after a block within a block. */
function isClosedTwice(lines: readonly Line[], from: number): boolean {
  const ahead = lines.slice(from, from + NESTING_REACH).map(({ text }) => text.trim());
  const fences = ahead.flatMap((text, index) => (FENCE_LINE.test(text) ? index : [])).slice(0, 2);
  const closes = (index: number): boolean =>
    /^[`~]+$/.test(ahead[index] ?? '') && !/(?:^|:)$/.test(ahead[index - 1] ?? '');
  return fences.length === 2 && fences.every(closes);
}

/** The column that some text ends in. */
function widthOf(text: string): number {
  let column = 0;
  for (const character of text) column += character === '\t' ? TAB_STOP - (column % TAB_STOP) : 1;
  return column;
}

/** A line's indent inside its quotes. A blank line has every indent. */
function indentOf(line: string): number {
  const text = line.replace(QUOTE_MARKS, '');
  const start = text.search(/\S/);
  return start < 0 ? Infinity : widthOf(text.slice(0, start));
}

/** The indent of the content of the list item that a line starts or lies in, or 0. */
function itemIndentAt(lines: readonly Line[], first: number): number {
  let least = Infinity;
  for (const { text } of lines.slice(Math.max(first - ITEM_REACH, 0), first + 1).reverse()) {
    const indent = widthOf(matchAt(ITEM, text.replace(QUOTE_MARKS, ''), 0)?.[0] ?? '');
    if (indent > 0 && indent <= least) return indent;
    least = Math.min(least, indentOf(text));
    if (least === 0) break;
  }
  return 0;
}

/**
 * Whether a fence's block goes on at line `from`, which lies outside its item or its indent. It does
 * only if the next fence closes it, or may yet have come.
 */
function closesLater(
  lines: readonly Line[],
  from: number,
  fence: string,
  closerIndent: number | undefined,
): boolean | undefined {
  const ahead = lines.slice(from - 1, from + ITEM_REACH).map(({ text }) => text);
  const at = ahead.findIndex((text, index) => index > 0 && text.includes(fence));
  const [before = '', closer] = at < 0 ? [] : ahead.slice(at - 1);
  if (closer === undefined) return undefined;
  if (!closer.trimEnd().endsWith(fence)) return false;
  if (closerIndent !== undefined) return indentOf(closer) === closerIndent;
  return GLUED_CLOSER.test(closer) || !/^[\s>]*$|[:：][*_]*\s*$/.test(before);
}

/** The lines of the code block that `fence` opens on line `first`, and the number of the line after its end. */
function fencedAt(
  lines: readonly Line[],
  first: number,
  fence: string,
  isUnfinished = false,
): [Line[], number] {
  const opener = lines[first]?.text ?? '';
  const isQuoted = /^[ \t]*>/.test(opener);
  const mayNest = /(?:markdown|md)\s*$/i.test(opener);
  const itemIndent = itemIndentAt(lines, first);
  const ownIndent = indentOf(opener) - itemIndent >= CODE_INDENT ? indentOf(opener) : undefined;
  let leastIndent = ownIndent ?? itemIndent;
  const body: Line[] = [];
  for (let line, depth = 0; (line = lines[first + 1 + body.length]); body.push(line)) {
    const next = first + 2 + body.length;
    if (isQuoted && !/^[ \t]*>/.test(line.text)) return [body, next - 1];
    const [, ticks = '', language] = FENCE_LINE.exec(line.text) ?? [];
    const isDeeper = line.text.indexOf(ticks) > opener.indexOf(fence) + 3;
    if (ticks.startsWith(fence) && !isDeeper && (isQuoted || !line.text.includes('>'))) {
      if (language) depth += Number(mayNest || isClosedTwice(lines, next));
      else if (depth-- === 0) return [body, next];
    }
    if (indentOf(line.text) < leastIndent) {
      if (!(closesLater(lines, next - 1, fence, ownIndent) ?? isUnfinished))
        return [body, next - 1];
      leastIndent = 0;
    }
    const glued = line.text.search(GLUED_CLOSER);
    if (depth === 0 && glued >= 0 && glued === line.text.indexOf(fence)) {
      return [[...body, { ...line, end: line.start + glued }], next];
    }
  }
  return [body, lines.length];
}

/** The lines without the quote marks and the indentation that they have from their container. */
function outdented(lines: readonly Line[], container: string): Range[] {
  const quotes = container.split('>').length - 1;
  const marks = new RegExp(String.raw`(?:[ \t]*>){0,${quotes}}`, 'y');
  const widest = widthOf(container.slice(container.lastIndexOf('>') + 1));
  const indents = lines.map(({ text }) => {
    const from = skip(marks, text, 0);
    const to = skip(/\s*/y, text, from);
    return { from, spaces: text.slice(from, to), isBlank: to === text.length };
  });
  const width = indents.reduce(
    (least, { spaces, isBlank }) => (isBlank ? least : Math.min(least, widthOf(spaces))),
    widest,
  );
  return lines.map(({ start, end }, index) => {
    const { from = 0, spaces = '' } = indents[index] ?? {};
    let taken = Math.min(width, spaces.length);
    if (spaces.includes('\t'))
      while (taken > 0 && widthOf(spaces.slice(0, taken - 1)) >= width) taken--;
    return { start: start + from + taken, end };
  });
}

/**
 * A pipe in a code span parts cells only if the row has too few without it. A pipe in a formula parts
 * none if the row is right without it, or if it alone has no space beside it.
 */
function cellsOf({ text, start }: Line, columns = 0): Range[] {
  const from = skip(MARKERS, text, 0);
  const splitBy = (pattern: RegExp): Range[] => {
    const pipes = [...text.matchAll(pattern)].filter(([token]) => token === '|');
    const cells = [from - 1, ...pipes.map(({ index }) => index)].map((before, nth) => {
      const cell = text.slice(before + 1, pipes[nth]?.index);
      const first = start + before + 1 + cell.length - cell.trimStart().length;
      return { start: first, end: first + cell.trim().length };
    });
    return cells.filter((cell, nth) => cell.end > cell.start || (nth > 0 && nth < pipes.length));
  };
  const cells = splitBy(CELL_PIPE_OUTSIDE_CODE);
  const fewer = /\$|\\\(/.test(text) ? splitBy(CELL_PIPE_OUTSIDE_FORMULAS) : cells;
  if (fewer.length < cells.length) {
    const isPadded = (cell: Range): boolean =>
      PADDED_PIPE.test(text.slice(cell.start - start, cell.end - start));
    if (fewer.length === columns || (PADDED_PIPE.test(text) && !fewer.some(isPadded))) return fewer;
  }
  return cells.length < columns ? splitBy(CELL_PIPE) : cells;
}

class MarkdownReader {
  readonly expected: Expected;
  /** The content without the tool activity that its source marks. */
  readonly #unmarked: string;
  readonly #lines: Line[];
  /** What markdown-it is not to read. */
  readonly #taken: Range[] = [];
  readonly #tables: Line[][] = [];
  readonly #markers: Range[] = [];

  constructor(content: string, tools: readonly ToolRange[]) {
    this.expected = expectLiteral(content);
    this.expected.tools = [...tools];
    this.#unmarked = blankOut(content, tools).replace(/^\ufeff/, ' ');
    this.#lines = linesOf(this.#unmarked);
  }

  read(isUnfinished: boolean): void {
    const { expected } = this;
    const { text } = expected;
    expected.isUnfinished = isUnfinished;
    for (let line = 0; line < this.#lines.length;) line = this.#looseBlockAt(line);
    const rest = blankOut(this.#unmarked, this.#taken);
    const { paragraphs, targets } = this.#strictBlocks(rest);

    const closedTags = new Set(
      Array.from(text.matchAll(/<\/([a-z\d]+)>/g), ([, name = '']) => name),
    );
    if (isUnfinished) closedTags.add('details').add('summary');
    const context = { targets, closedTags };
    const calls = expected.tools.filter(({ kind }) => kind === 'call');
    for (const { kind, start, end } of expected.tools) {
      const mark = kind === 'call' ? /\s*[●⏺]/y : /\s*⎿/y;
      expected.pieces.push({ kind: 'marker', start, end: Math.min(end, skip(mark, text, start)) });
    }
    const lastWord = isUnfinished ? text.trimEnd().length : Infinity;
    const readPart = (whole: string, { start, end }: Range): void =>
      readInline(expected, whole.slice(start, end), start, {
        ...context,
        isUnfinished: end >= lastWord,
      });
    for (const call of calls) readPart(text, call);
    const prose = blankOut(rest, this.#markers);
    for (const paragraph of paragraphs) readPart(prose, paragraph);
    for (const rows of this.#tables) this.#table(rows, context, lastWord);
    for (const range of rangesOf(TERMINAL_ESCAPE, text)) {
      expected.pieces.push({ kind: 'optional', ...range });
    }
    const half = isUnfinished && halfMarkupOf(expected);
    if (half) expected.pieces.push({ kind: 'optional', ...half });
  }

  /** Gives the number of the next line to read. */
  #looseBlockAt(first: number): number {
    const lines = this.#lines;
    const line = lines[first];
    if (!line) return lines.length;
    const isCall = CALL.test(line.text);
    if (isCall || RESULT.test(line.text)) {
      const own = isCall ? [line] : resultAt(lines, first);
      this.#taken.push(spanOf(own));
      this.expected.tools.push({ kind: isCall ? 'call' : 'result', ...spanOf(own) });
      return first + own.length;
    }
    const opener = FENCE_OPENER.exec(line.text);
    if (opener) return this.#fence(line, first, opener[1] ?? opener[2] ?? '');
    if (!line.text.includes('|') || !DELIMITER_ROW.test(lines[first + 1]?.text ?? ''))
      return first + 1;
    const isRow = (text: string): boolean =>
      !ENDS_TABLE.test(text) && !FENCE_OPENER.test(text) && !RESULT.test(text);
    const rows = lines.slice(first, first + 2).concat(linesWhile(lines, first + 2, isRow));
    this.#tables.push(rows);
    this.#taken.push({ start: line.start + skip(MARKERS, line.text, 0), end: spanOf(rows).end });
    return first + rows.length;
  }

  #fence(opener: Line, first: number, fence: string): number {
    const { expected } = this;
    const [body, next] = fencedAt(this.#lines, first, fence, expected.isUnfinished);
    const column = opener.text.indexOf(fence);
    const start = opener.start + column;
    const end = this.#lines[next - 1]?.end ?? opener.end;
    const codeEnd = addCodeBlock(
      expected,
      opener.end,
      outdented(body, opener.text.slice(0, column)),
    );
    expected.pieces.push(
      { kind: 'lines', start, end: opener.end, isMarkup: true },
      { kind: 'lines', start: codeEnd, end },
    );
    this.#taken.push({ start, end });
    return next;
  }

  #strictBlocks(text: string): { paragraphs: Range[]; targets: Map<string, string> } {
    const { expected } = this;
    const lines = linesOf(text);
    const env: Env = {};
    const paragraphs: Range[] = [];
    /** By line: the numbers that CommonMark gives the items that start there. */
    const counted = new Map<number, number[]>();
    const counters: number[] = [];
    const verbatim = new Set<Line>();

    for (const token of blockParser.parse(text, env)) {
      const { type, map, markup } = token;
      const [from = 0, to = 0] = map ?? [];
      if (type === 'ordered_list_open') counters.push(Number(token.attrGet('start') ?? 1));
      else if (type === 'ordered_list_close') counters.pop();
      else if (type === 'list_item_open' && /[.)]/.test(markup)) {
        const number = counters.pop() ?? 1;
        counters.push(number + 1);
        counted.set(from, [...(counted.get(from) ?? []), number]);
      } else if (type === 'inline') paragraphs.push(spanOf(lines.slice(from, to)));
      else if (type === 'heading_open') {
        const own = lines.slice(from, to);
        const underline = markup.startsWith('#') ? [] : own.splice(-1);
        expected.headings.push(spanOf(own));
        this.#hide(underline, verbatim);
      } else if (type === 'hr' || type === 'reference_definition') {
        const own = lines.slice(from, to);
        if (type !== 'hr') expected.definitions.push(spanOf(own));
        this.#hide(own, verbatim);
      } else if (type === 'code_block') {
        const own = lines.slice(from, to);
        const [{ start, text: head } = { start: 0, text: '' }] = own;
        const container = head.slice(0, head.indexOf(token.content.trim().charAt(0)));
        // Code that starts on its list item's own line has no layout to speak of.
        if (/[^\s>]/.test(container)) continue;
        addCodeBlock(expected, lines[from - 1]?.end ?? start, outdented(own, container));
        for (const line of own) verbatim.add(line);
      }
    }
    for (const [number, line] of lines.entries()) {
      if (!verbatim.has(line)) this.#lineMarkers(line, counted.get(number) ?? []);
    }
    const targets = Object.entries(env.references ?? {}).map(
      ([label, { href }]): [string, string] => [labelKey(label), href],
    );
    return { paragraphs, targets: new Map(targets) };
  }

  #hide(lines: readonly Line[], verbatim: Set<Line>): void {
    for (const line of lines) {
      verbatim.add(line);
      const start = line.end - line.text.trimStart().length;
      this.expected.pieces.push({ kind: 'lines', start, end: line.end });
    }
  }

  #lineMarkers({ text, start }: Line, counted: number[]): void {
    const { pieces } = this.expected;
    const first = text.search(/\S/);
    if (first < 0) return;
    const markers = text.slice(first, skip(MARKERS, text, first)).trimEnd();
    const end = first + markers.length;
    if (markers !== '') {
      const written = Array.from(markers.matchAll(/\d+/g), ([number]) => Number(number));
      const box = /\[(.)\]/.exec(markers)?.[1];
      pieces.push({
        kind: 'marker',
        start: start + first,
        end: start + end,
        numbers: written.length > 0 ? [...written, ...counted] : undefined,
        isChecked: box === undefined ? undefined : box !== ' ',
      });
      this.#markers.push({ start: start + first, end: start + end });
    }
    const body = skip(/[ \t]*/y, text, end);
    const alert = markers.includes('>') ? matchAt(ALERT, text, body) : null;
    const hashes = matchAt(HASHES, text, body);
    const within = (range: Range): Range => ({
      start: start + range.start,
      end: start + range.end,
    });
    if (alert) {
      const range = within(rangeOfMatch(alert));
      const kind = alert[0].slice(2, -1).toLowerCase();
      pieces.push({
        kind: 'divider',
        ...range,
        labels: [kind, kind.charAt(0).toUpperCase() + kind.slice(1)],
      });
      this.#markers.push(range);
    } else if (hashes) {
      pieces.push({ kind: 'marker', ...within(rangeOfMatch(hashes)), isMarkup: true });
      const closing = CLOSING_HASHES.exec(text);
      if (closing) pieces.push({ kind: 'optional', ...within(rangeOfMatch(closing)) });
    }
  }

  #table(lines: readonly Line[], context: InlineContext, lastWord: number): void {
    const { expected } = this;
    const { text, pieces } = expected;
    const [head, rule, ...body] = lines;
    if (!head || !rule) return;
    const readCells = (cells: Range[]): void => {
      const isUnfinished = spanOf(cells).end + 1 >= lastWord;
      for (const { start, end } of cells) {
        const cell = text.slice(start, end);
        readInline(expected, cell, start, { ...context, isUnfinished });
        // A pipe is escaped even inside a cell's code.
        for (const { index } of cell.matchAll(/\\\|/g)) {
          pieces.push({ kind: 'optional', start: start + index, end: start + index + 1 });
        }
      }
    };
    const columns = cellsOf(rule).length;
    const heads = cellsOf(head, columns);
    const known = pieces.length;
    readCells(heads);
    const own = piecesByStart(pieces.slice(known));
    // Text before the first pipe may be a title and no column.
    const hasTitle = heads.length === columns + 1 && /^[^|]*\|/.exec(rule.text)?.[0].trim() === '|';
    const labels = heads.slice(Number(hasTitle)).map((cell) => plainText(text, own, cell));
    const rows = body.map((line) => cellsOf(line, columns));
    for (const cells of rows) readCells(cells);
    const markup = piecesByStart(pieces.slice(known));
    const grid = [heads.slice(Number(hasTitle)), ...rows].map((cells) =>
      cells.map((cell) => ({ text: plainText(text, markup, cell).trim(), ...cell })),
    );

    const start = head.start + skip(MARKERS, head.text, 0);
    const { end } = spanOf(lines);
    let divider = { start, labels: new Set<string>() };
    const closeDivider = (at: number): void => {
      pieces.push({ kind: 'divider', start: divider.start, end: at, labels: [...divider.labels] });
    };
    for (const cells of [heads, ...rows]) {
      for (const [column, cell] of cells.entries()) {
        if (cells !== heads) divider.labels.add(labels[column] ?? '');
        if (cell.end === cell.start) continue;
        closeDivider(cell.start);
        divider = { start: cell.end, labels: new Set() };
      }
    }
    closeDivider(end);

    // A row's first cell can serve as its title, and a column with nothing in it needs no label.
    const filled = new Set(
      rows.flatMap((cells) =>
        cells.flatMap((cell, column) => (cell.end > cell.start ? column : [])),
      ),
    );
    const written = heads.slice(Number(hasTitle)).filter((cell) => cell.end > cell.start);
    expected.tables.push({
      start: head.start,
      end,
      header: written.length > 0 ? spanOf(written) : { start, end: start },
      labels: labels.filter((_, column) => column > 0 && filled.has(column)),
      rows: grid,
    });
  }
}

/** `isUnfinished`: the stream broke off, perhaps in the middle of some markup. */
export function readMarkdown(
  content: string,
  tools: readonly ToolRange[] = [],
  isUnfinished = false,
): Expected {
  const reader = new MarkdownReader(content, tools);
  reader.read(isUnfinished);
  return reader.expected;
}
