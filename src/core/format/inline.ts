import type { Token } from 'markdown-it';
import { namesOtherAddress } from './addresses.ts';
import { isBlank, OMITTED, printable } from './characters.ts';
import {
  BOLD,
  CODE,
  ITALIC,
  LINK,
  MATH,
  NO_PREVIEW,
  NOTE_MARK,
  shownParts,
  STRIKE,
  textOf,
  withStyle,
  type Span,
  type Structures,
  type Style,
} from './document.ts';
import { LONGEST_UNFINISHED, withoutTrailing } from './inline-rules.ts';
import { LITERAL_REACH } from './literals.ts';
import { markdown } from './markdown.ts';
import { isFormulaAt } from './math.ts';
import { LONG_BLOCK } from './prelude.ts';
import type { References } from './references.ts';
import { simpleSpans } from './simple-inline.ts';
import type { Row } from './source-window.ts';

function sourceOf(rows: readonly Row[], growing: boolean): string {
  const whole = rows.length === 1 ? (rows[0]?.text ?? '') : rows.map(({ text }) => text).join('\n');
  return growing ? withoutTrailing(whole, '*_~\\ \t') : whole;
}

function tokenize(source: string, { references, draws }: InlineContext, growing: boolean): Token[] {
  const tokens: Token[] = [];
  // Searching forwards is much the quicker, and most text has no bracket.
  const lastBracket = source.includes(']') ? source.lastIndexOf(']') : -1;
  const env = { references: references.table, growing, lastBracket, footnotes: draws?.footnotes };
  markdown.inline.parse(source, markdown, env, tokens);
  return tokens;
}

/**
 * Parses the rows of a paragraph, a heading or a cell. If they are `growing`, markers at the end
 * are held back and those still open are closed.
 */
export function parseInline(
  rows: readonly Row[],
  context: InlineContext,
  growing: boolean,
  open = NOTHING_OPEN,
): InlineLine[] {
  const source = sourceOf(rows, growing);
  const simple = open.openers ? undefined : simpleLines(source, rows, open);
  if (simple) return simple;
  const tokens = tokenize(source, context, growing);
  const writer = new SpanWriter(source, rows, context, growing, open);
  tokens.forEach((token, index) => writer.write(token, tokens[index - 1]));
  return writer.lines;
}

const SPACED_BREAK = /\n(?:(?<=[ \t]\n)|[ \t])/;
/** A short paragraph gets no restart. */
const NONE_SETTLED: InlineLine['settled'] = [];

/** A line for each row, if all are simple and none has spaces beside a line break. */
function simpleLines(
  source: string,
  rows: readonly Row[],
  open: OpenMarkers,
): InlineLine[] | undefined {
  if (rows.length > 1 && SPACED_BREAK.test(source)) return undefined;
  const lines: InlineLine[] = [];
  for (const text of rows.length > 1 ? source.split('\n') : [source]) {
    const row = lines.length;
    const spans = simpleSpans(text, rows[row]?.start ?? 0);
    if (!spans) return undefined;
    const settled =
      source.length < LONG_BLOCK
        ? NONE_SETTLED
        : spans.flatMap(({ style }, span) => (style === 0 ? [{ span, open }] : []));
    lines.push({ row, start: undefined, spans, carried: 0, openAtStart: open, settled });
  }
  return lines;
}

/** How much text must follow a place before only a closing marker can change what precedes it. */
export function reachOf({ openers }: OpenMarkers): number {
  return /[[`]/.test(openers) ? LONGEST_UNFINISHED : LITERAL_REACH;
}

/** Whether the growing rows that follow some open markers leave them as they were. */
export function staysOpen(
  open: OpenMarkers,
  rows: readonly Row[],
  context: InlineContext,
): boolean {
  const source = sourceOf(rows, true);
  if (source.length < reachOf(open)) return false;
  const closers = open.openers.replaceAll('[', ']').match(/[^a ]/g);
  if (!closers?.some((closer) => source.includes(closer))) return true;
  let left = open.openers.length;
  for (const { type, content } of tokenize(open.openers + source, context, true)) {
    if (left <= 0) break;
    if (type !== 'text' && type !== 'unclosed') return false;
    left -= content.length;
  }
  return true;
}

export interface InlineContext {
  references: References;
  canLink: (href: string, label: string) => boolean;
  draws?: Structures;
  hasOmissions: boolean;
}

/** The markers before a place in a growing paragraph that later text might close. */
export interface OpenMarkers {
  /** A short stand-in for the text that opened them, such as `**a [a `. */
  readonly openers: string;
  /** The styles that are shown as if they will be closed. */
  readonly style: Style;
}

const NOTHING_OPEN: OpenMarkers = { openers: '', style: 0 };
const LONGEST_OPENERS = 60;
/** Each line of a label repeats the link's target. Past this in all, the target is shown once instead. */
const MOST_REPEATED_TARGET = 2048;

export interface InlineLine {
  /** Which of the given rows it starts on. */
  row: number;
  /** Its offset in the reply, if it starts inside that row, after a `<br>`. */
  start: number | undefined;
  spans: Span[];
  carried: Style;
  /** The indexes of the spans in which parsing can start again, and what is open there. */
  settled: { span: number; open: OpenMarkers }[];
  /** What is open at the line's start, if parsing can start again there. */
  openAtStart: OpenMarkers | undefined;
}

const STYLE_OF_TAG: Record<string, Style> = { strong: BOLD, em: ITALIC, s: STRIKE };

/** Adds a marker to the stand-in, once for each kind. Brackets are all kept, as they pair by count. */
function withOpener(openers: string | undefined, marker: string): string | undefined {
  if (openers === undefined || !marker || openers.length > LONGEST_OPENERS) return undefined;
  const isKnown = marker !== '[' && ` ${openers}`.includes(` ${marker}a`);
  return isKnown ? openers : `${openers}${marker}a `;
}

/** Turns markdown-it's inline tokens into lines of spans, following along in the source. */
class SpanWriter {
  readonly lines: InlineLine[] = [];
  private line: InlineLine;
  private readonly source: string;
  private readonly rows: readonly Row[];
  private readonly context: InlineContext;
  private readonly growing: boolean;
  private cursor = 0;
  private row = 0;
  /** Where the current row starts in `source`. */
  private rowAt = 0;
  private style: Style = 0;
  private readonly outerStyles: Style[] = [];
  /** Styles whose closing marker has not arrived. */
  private assumed: Style;
  /** As in `OpenMarkers`. It becomes undefined once something is open that no stand-in can replace. */
  private openers: string | undefined;
  private readonly links: { href: string; style: Style; line: number; span: number }[] = [];

  constructor(
    source: string,
    rows: readonly Row[],
    context: InlineContext,
    growing: boolean,
    open: OpenMarkers,
  ) {
    this.source = source;
    this.rows = rows;
    this.context = context;
    this.growing = growing;
    this.assumed = open.style;
    this.openers = open.openers;
    this.line = this.startLine();
  }

  write(token: Token, previous: Token | undefined): void {
    const end = token.map?.[1] ?? this.cursor + (token.markup || token.content).length;
    if (token.type === 'softbreak' || token.type === 'hardbreak') return this.breakLine();
    if (token.type === 'br') return this.breakRow(end);
    if (token.type === 'text') this.addText(token.content);
    else if (token.type === 'code_inline') this.addCode(token, end);
    else if (token.type === 'address') this.addAddress(token.content, end);
    else if (token.type === 'unclosed') this.addUnclosed(token, previous);
    else if (token.type === 'link_open') this.openLink(token);
    else if (token.type === 'link_close') this.closeLink(end);
    else if (token.type === 'note_mark') this.addNoteMark(token.content, end, previous);
    else if (this.isFormula(token, end)) this.add(token.content, this.cursor, end, MATH);
    else if (token.nesting > 0) this.openStyle(STYLE_OF_TAG[token.tag] ?? 0);
    else if (token.nesting < 0) this.style = this.outerStyles.pop() ?? 0;
    else this.add(printable(token.content).replace(/[\r\n]/g, ' '), this.cursor, end);
    this.cursor = end;
  }

  /** What is open at the cursor, or undefined if parsing cannot start again there. */
  private get open(): OpenMarkers | undefined {
    const { openers } = this;
    if (openers === undefined || this.outerStyles.length + this.links.length > 0) return undefined;
    return openers ? { openers, style: this.assumed } : NOTHING_OPEN;
  }

  private isFormula({ type }: Token, end: number): boolean {
    const { context, source, cursor } = this;
    return context.draws?.math === true && type === 'literal' && isFormulaAt(source, cursor, end);
  }

  /** Converts an offset in `source` to one in the reply. Offsets must be given in rising order. */
  private place(at: number): number {
    let row = this.rows[this.row];
    while (row && at > this.rowAt + row.text.length) {
      this.rowAt += row.text.length + 1;
      row = this.rows[++this.row];
    }
    return (row?.start ?? 0) + at - this.rowAt;
  }

  private startLine(startsRow = true): InlineLine {
    const start = this.place(this.cursor);
    const line = {
      row: this.row,
      start: startsRow ? undefined : start,
      spans: [],
      carried: this.style | this.assumed,
      settled: [],
      openAtStart: this.open,
    };
    this.lines.push(line);
    return line;
  }

  /** The next row keeps its indent, which may be all that gives a tree or a typed list its shape. */
  private breakLine(): void {
    const { source } = this;
    const start = source.indexOf('\n', this.cursor) + 1;
    this.cursor = start;
    this.line = this.startLine();
    while (source[this.cursor] === ' ' || source[this.cursor] === '\t') this.cursor++;
    this.add(source.slice(start, this.cursor), start, this.cursor);
  }

  /** At the end of a row, a `<br>` adds nothing to the break that is there. */
  private breakRow(end: number): void {
    this.cursor = end;
    if (end < this.source.length && this.source[end] !== '\n') this.line = this.startLine(false);
  }

  private add(text: string, from: number, to: number, extra: Style = 0): void {
    if (text === '') return;
    const style = this.style | this.assumed | extra;
    const span = { text, style, href: '', start: this.place(from), end: this.place(to) };
    if (!this.context.hasOmissions) this.line.spans.push(span);
    else for (const part of shownParts(span)) this.line.spans.push(part);
  }

  private addAddress(address: string, end: number): void {
    const start = this.source.lastIndexOf(address, end - address.length);
    this.add(address, start, start + address.length, address.includes('://') ? NO_PREVIEW : 0);
  }

  private addText(text: string): void {
    // What follows could still prove to be a link's target and title.
    if (this.openers?.includes('[') && text.includes('](')) this.openers = undefined;
    const open =
      (text.length > 1 || text === ' ') &&
      !(this.context.hasOmissions && text.includes(OMITTED)) &&
      this.open;
    if (open) this.line.settled.push({ span: this.line.spans.length, open });
    this.add(text, this.cursor, this.cursor + text.length);
  }

  /** Parsing can start again between two marks, since a mark is one whatever precedes it. */
  private addNoteMark(mark: string, end: number, previous: Token | undefined): void {
    const open = previous?.type === 'note_mark' && this.open;
    if (open) this.line.settled.push({ span: this.line.spans.length - 1, open });
    this.add(mark, this.cursor, end, NOTE_MARK);
  }

  private addCode({ content, markup }: Token, end: number): void {
    const from = this.cursor + markup.length;
    const padding = end - from - markup.length - content.length === 2 ? 1 : 0;
    this.add(content, from + padding, from + padding + content.length, CODE);
  }

  private addUnclosed({ content, info }: Token, previous: Token | undefined): void {
    this.openers = this.growing ? withOpener(this.openers, info) : undefined;
    if (!this.growing || /[[`]/.test(content)) {
      this.add(content, this.cursor, this.cursor + content.length);
    } else if (content === '~~') {
      this.assumed |= STRIKE;
    } else if (content === '*' || content === '_') {
      const isSecond = previous?.type === 'unclosed' && previous.content === content;
      const makesBold = isSecond && (this.assumed & ITALIC) !== 0;
      this.assumed = makesBold ? (this.assumed & ~ITALIC) | BOLD : this.assumed | ITALIC;
    }
  }

  private openStyle(style: Style): void {
    this.outerStyles.push(this.style);
    this.style |= style;
  }

  private openLink(token: Token): void {
    const target = String(token.attrGet('href'));
    const label = token.meta?.label;
    const hasTarget =
      typeof label !== 'string' ||
      this.context.references.use(label, target.length, this.place(this.cursor));
    const href = hasTarget ? printable(target).replace(/[\t\r\n]/g, ' ') : '';
    const style = token.markup === '<' ? NO_PREVIEW : 0;
    this.links.push({ href, style, line: this.lines.length - 1, span: this.line.spans.length });
  }

  /** Links the label, or else shows the target after it. An image in a link gives only its label. */
  private closeLink(end: number): void {
    const link = this.links.pop();
    if (!link || this.links.length > 0) return;
    const { href, style } = link;
    const parts = this.lines
      .slice(link.line)
      .map(({ spans }, index) => ({ spans, label: spans.splice(index === 0 ? link.span : 0) }));
    const label = parts.map((part) => textOf(part.label)).join(' ');
    const isLinked =
      !isBlank(label) &&
      (parts.length - 1) * href.length <= MOST_REPEATED_TARGET &&
      this.context.canLink(href, label) &&
      !namesOtherAddress(label, href);
    const target = href.replace(/^mailto:/i, '');
    const added = isLinked ? style | LINK : target === label ? style : 0;
    for (const { spans, label: labelSpans } of parts) {
      for (const span of withStyle(labelSpans, added, isLinked ? href : '')) spans.push(span);
    }
    if (isLinked || target === '' || target === label) return;
    const { cursor } = this;
    if (!isBlank(label)) this.add(' (', cursor, cursor);
    // A target stands in the source as it is shown, unless it has escapes or a definition gave it.
    const found = this.source.slice(cursor, end).indexOf(target);
    if (found < 0) this.add(target, cursor, end, style);
    else this.add(target, cursor + found, cursor + found + target.length, style);
    if (!isBlank(label)) this.add(')', end, end);
  }
}
