import type { Env, Token } from 'markdown-it';
import { isBlank, printable } from './characters.ts';
import { addedSpan, BOLD, CODE, ITALIC, LINK, sourceSpan, STRIKE, textOf } from './document.ts';
import type { Span, Style } from './document.ts';
import { hasMarkup, withoutTrailing } from './inline-rules.ts';
import { markdown } from './markdown.ts';
import type { Row } from './source-window.ts';

export interface InlineContext {
  references: Env['references'];
  /** Collects the labels of the link definitions that were used. */
  usedLabels: Set<unknown>;
  canLink: (href: string, label: string) => boolean;
}

export interface InlineLine {
  /** Which of the given rows it starts on. */
  row: number;
  spans: Span[];
  carried: Style;
  /** Indexes of the spans that are plain text outside any marker, even one not yet closed. */
  settled: number[];
  /** The same for the line's start. */
  startsSettled: boolean;
}

const STYLE_OF_TAG: Record<string, Style> = { strong: BOLD, em: ITALIC, s: STRIKE };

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
  private assumed: Style = 0;
  private hasUnclosed = false;
  private readonly links: { href: string; line: number; span: number }[] = [];

  constructor(source: string, rows: readonly Row[], context: InlineContext, growing: boolean) {
    this.source = source;
    this.rows = rows;
    this.context = context;
    this.growing = growing;
    this.line = this.startLine();
  }

  write(token: Token, previous: Token | undefined): void {
    const end = token.map?.[1] ?? this.cursor + (token.markup || token.content).length;
    if (token.type === 'softbreak' || token.type === 'hardbreak') return this.breakLine();
    if (token.type === 'text') this.addText(token.content);
    else if (token.type === 'code_inline') this.addCode(token, end);
    else if (token.type === 'unclosed') this.addUnclosed(token, previous);
    else if (token.type === 'link_open') this.openLink(token);
    else if (token.type === 'link_close') this.closeLink(end);
    else if (token.nesting > 0) this.openStyle(STYLE_OF_TAG[token.tag] ?? 0);
    else if (token.nesting < 0) this.style = this.outerStyles.pop() ?? 0;
    else this.add(printable(token.content).replace(/[\r\n]/g, ' '), this.cursor, end);
    this.cursor = end;
  }

  private get isSettled(): boolean {
    return !this.hasUnclosed && this.outerStyles.length === 0 && this.links.length === 0;
  }

  /** From an offset in `source`, which must not go back, to one in the reply. */
  private place(at: number): number {
    let row = this.rows[this.row];
    while (row && at > this.rowAt + row.text.length) {
      this.rowAt += row.text.length + 1;
      row = this.rows[++this.row];
    }
    return (row?.start ?? 0) + at - this.rowAt;
  }

  private startLine(): InlineLine {
    this.place(this.cursor);
    const carried = this.style | this.assumed;
    const line = { row: this.row, spans: [], carried, settled: [], startsSettled: this.isSettled };
    this.lines.push(line);
    return line;
  }

  private breakLine(): void {
    this.cursor = this.source.indexOf('\n', this.cursor) + 1;
    while (this.source[this.cursor] === ' ' || this.source[this.cursor] === '\t') this.cursor++;
    this.line = this.startLine();
  }

  private add(text: string, from: number, to: number, extra: Style = 0): void {
    if (text === '') return;
    const style = this.style | this.assumed | extra;
    this.line.spans.push({ text, style, href: '', start: this.place(from), end: this.place(to) });
  }

  private addText(text: string): void {
    if (text.length > 1 && this.isSettled) this.line.settled.push(this.line.spans.length);
    this.add(text, this.cursor, this.cursor + text.length);
  }

  private addCode({ content, markup }: Token, end: number): void {
    const from = this.cursor + markup.length;
    const padding = end - from - markup.length - content.length === 2 ? 1 : 0;
    this.add(content, from + padding, from + padding + content.length, CODE);
  }

  private addUnclosed({ content }: Token, previous: Token | undefined): void {
    this.hasUnclosed = true;
    if (!this.growing || content === '[') {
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
    this.context.usedLabels.add(token.meta?.label);
    const href = printable(String(token.attrGet('href'))).replace(/[\t\r\n]/g, ' ');
    this.links.push({ href, line: this.lines.length - 1, span: this.line.spans.length });
  }

  /** Links the label, or else shows the target after it. An image in a link gives only its label. */
  private closeLink(end: number): void {
    const link = this.links.pop();
    if (!link || this.links.length > 0) return;
    const { href } = link;
    const parts = this.lines
      .slice(link.line)
      .map(({ spans }, index) => ({ spans, label: spans.splice(index === 0 ? link.span : 0) }));
    const label = parts.map((part) => textOf(part.label)).join(' ');
    const isLinked = !isBlank(label) && this.context.canLink(href, label);
    for (const { spans, label: labelSpans } of parts) {
      for (const span of labelSpans) {
        spans.push(isLinked ? { ...span, style: span.style | LINK, href } : span);
      }
    }
    const target = href.replace(/^mailto:/i, '');
    if (isLinked || target === '' || target === label) return;
    const shown = isBlank(label) ? target : ` (${target})`;
    const added = addedSpan(shown, this.place(this.cursor), this.style | this.assumed);
    this.line.spans.push({ ...added, end: this.place(end) });
  }
}

/**
 * Parses the rows of a paragraph, a heading or a cell. If they are `growing`, markers at the end
 * are held back and those still open are closed.
 */
export function parseInline(
  rows: readonly Row[],
  context: InlineContext,
  growing: boolean,
): InlineLine[] {
  const whole = rows.length === 1 ? (rows[0]?.text ?? '') : rows.map(({ text }) => text).join('\n');
  const source = growing ? withoutTrailing(whole, '*_~\\ \t') : whole;
  if (!hasMarkup(source)) {
    const spans = source ? [sourceSpan(source, rows[0]?.start ?? 0)] : [];
    return [{ row: 0, spans, carried: 0, settled: [0], startsSettled: true }];
  }
  const tokens: Token[] = [];
  const env = { references: context.references, growing, lastBracket: source.lastIndexOf(']') };
  markdown.inline.parse(source, markdown, env, tokens);
  const writer = new SpanWriter(source, rows, context, growing);
  tokens.forEach((token, index) => writer.write(token, tokens[index - 1]));
  return writer.lines;
}
