import MarkdownIt, { type Env } from 'markdown-it';
import type { Range } from '../../core/range.ts';
import type { ToolRange } from '../../core/stream/delta.ts';
import { matchAt, rangeOfMatch, rangesOf, skip } from '../markup/scan.ts';
import { addCodeBlock, blankOut, expectLiteral, type Expected } from './expected.ts';
import { FENCE_OPENER, fencedAt, outdented } from './markdown-code.ts';
import { labelKey, readInline } from './markdown-inline.ts';
import { linesOf, skipMarkers, spanOf, type Line } from './markdown-lines.ts';
import { readTable } from './markdown-table.ts';

// Reads a reply's Markdown for what a reader is owed. Tool results, fences and tables are found
// first, line by line, since models write them more loosely than CommonMark allows. Each is then
// blanked out, and markdown-it finds the blocks in what is left.

const blockParser = new MarkdownIt().disable(['inline', 'text_join', 'strip_references', 'table']);
blockParser.validateLink = (): boolean => true;
blockParser.normalizeLink = (url: string): string => url;

const ALERT = /\[!(?:note|tip|important|warning|caution)\]/iy;
const HASHES = /#{1,6}(?:[ \t]+|$)/y;
const CLOSING_HASHES = /(?<=[ \t])#+[ \t]*$/;
const CALL = /^[ \t]*[●⏺] (?:\*\*[^*]+\*\* `|[\w:.-]+\()/;
/** A call without its input. It could be a bullet, so it counts only before a result or where the stream broke off. */
const BARE_CALL = /^[ \t]*[●⏺] \*\*[\w:.-]+\*\*[ \t]*$/;
const RESULT = /^[ \t]*⎿/;
const DELIMITER_ROW = /^[ \t>]*(?=[^|]*\|)(?=[^-]*-)[|:-][|: \t-]*$/;
const ENDS_TABLE = /^[ \t>]*(?:$|#{1,6} |(?:[-*+]|\d{1,9}[.)]) [^|]*$|[-*_]{3,}\s*$)/;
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
    const breaksOffAt = isUnfinished ? text.trimEnd().length : Infinity;
    const context = { targets, closedTags };
    const calls = expected.tools.filter(({ kind }) => kind === 'call');
    for (const { kind, start, end } of expected.tools) {
      const mark = kind === 'call' ? /\s*[●⏺]/y : /\s*⎿/y;
      expected.pieces.push({ kind: 'marker', start, end: Math.min(end, skip(mark, text, start)) });
    }
    const readPart = (whole: string, { start, end }: Range): void =>
      readInline(expected, whole.slice(start, end), start, {
        isUnfinished: end >= breaksOffAt,
        ...context,
      });
    for (const call of calls) readPart(text, call);
    const prose = blankOut(rest, this.#markers);
    for (const paragraph of paragraphs) readPart(prose, paragraph);
    for (const rows of this.#tables) readTable(expected, rows, context, breaksOffAt);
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
    const isCall = CALL.test(line.text) || this.#isBareCall(line, lines[first + 1]);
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
    this.#taken.push({ start: line.start + skipMarkers(line.text), end: spanOf(rows).end });
    return first + rows.length;
  }

  #isBareCall({ text, end }: Line, next: Line | undefined): boolean {
    if (!BARE_CALL.test(text)) return false;
    const { text: whole, isUnfinished } = this.expected;
    return (
      RESULT.test(next?.text ?? '') || (!!isUnfinished && skip(/\s*/y, whole, end) === whole.length)
    );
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
    const markers = text.slice(first, skipMarkers(text, first)).trimEnd();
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
