import { keptStyles, type Draft } from '../chunk/dialect.ts';
import { BOLD, BULLET, CODE, ITALIC, LINK, STRIKE } from '../format/document.ts';
import { isSameBlock, runsOf, textOf } from '../format/document.ts';
import type { Line, Run, Style } from '../format/document.ts';
import {
  escapeLineStart,
  escapeStrictly,
  escapeText,
  fencedText,
  inlineCode,
  linkTarget,
  SEPARATOR,
} from './escape.ts';

/** Outermost first. */
const MARKERS = new Map<Style, string>([
  [LINK, '['],
  [STRIKE, '~~'],
  [BOLD, '**'],
  [ITALIC, '*'],
]);
const DEEPEST_HEADING = 3;
const URL_AT_END = /https?:\/\/[^\s<>]+$/;
const FENCE = '```';
const QUOTE = '> ';

/** Discord finds a style's end before it looks inside, so it would stop at a marker in code. */
function usableStyle({ text, style }: Run, added: Style): Style {
  let usable = style | added;
  if (!(style & CODE) && !text.includes('://')) return usable;
  const verbatim = style & CODE ? text : (text.match(/https?:\/\/\S+/g)?.join(' ') ?? '');
  if (/\*|\\$/.test(verbatim)) usable &= ~(BOLD | ITALIC);
  if (/~~|\\$/.test(verbatim)) usable &= ~STRIKE;
  if (style & LINK && /[[\]]/.test(verbatim)) usable &= ~CODE;
  return usable;
}

/** A line's text. Markers hug their words, and none is left open at the end. */
class InlineWriter {
  private text = '';
  private readonly open: Style[] = [];
  private href = '';
  /** The bare URL that the last words ended in. */
  private url = '';
  /** Spaces that wait until the markers before them are closed. */
  private spaces = '';
  private readonly isStrict: boolean;

  constructor(isStrict: boolean) {
    this.isStrict = isStrict;
  }

  add({ text, href }: Run, style: Style): void {
    const words = style & CODE ? text : text.trim();
    if (words.trim() === '') {
      this.spaces += text;
      return;
    }
    const leading = text.indexOf(words);
    this.close(href === this.href ? style : style & ~LINK);
    if (!this.spaces && leading === 0) this.endUrl();
    this.text += this.spaces + text.slice(0, leading);
    this.spaces = text.slice(leading + words.length);
    this.href = href;

    let opening = '';
    for (const [flag, marker] of MARKERS) {
      if (!(style & flag) || this.open.includes(flag)) continue;
      this.open.push(flag);
      opening += marker;
    }
    const escape = style || this.isStrict ? escapeStrictly : escapeText;
    this.append(opening + (style & CODE ? inlineCode(words) : escape(words)), style);
    this.url = style & CODE || !words.includes('://') ? '' : (URL_AT_END.exec(words)?.[0] ?? '');
  }

  /** A bare URL would run on into the markup after it, unless angle brackets end it. */
  private endUrl(): void {
    const { text, url } = this;
    if (url && text.endsWith(url)) this.text = `${text.slice(0, -url.length)}<${url}>`;
  }

  finish(): string {
    this.close(0);
    return this.text + this.spaces;
  }

  private append(markup: string, style: Style): void {
    const first = markup.charAt(0);
    const wouldMerge = '*`~'.includes(first) && this.text.endsWith(first);
    const wouldBeImage = first === '[' && style & LINK && this.text.endsWith('!');
    this.text += wouldMerge || wouldBeImage ? SEPARATOR + markup : markup;
  }

  private close(keep: Style): void {
    for (const flag of this.open.splice(keptStyles(this.open, keep)).reverse()) {
      this.text += flag === LINK ? `](${linkTarget(this.href)})` : MARKERS.get(flag);
    }
  }
}

function inlineText(line: Line, added: Style): string {
  const runs = runsOf(line.spans);
  const [first] = runs;
  if (first && runs.length === 1 && !(first.style | added) && !first.text.includes('://')) {
    return escapeText(first.text);
  }
  const isStrict = runs.some(
    ({ text, style }) =>
      style & LINK || ((style & CODE || text.includes('://')) && /_\b/.test(text)),
  );
  const writer = new InlineWriter(isStrict);
  for (const run of runs) writer.add(run, usableStyle(run, added));
  return writer.finish();
}

/** A line's marker counts only if text follows it, not another kind of space. */
function afterMarker(marker: string, text: string): string {
  return `${marker} ${/^\s/.test(text) ? SEPARATOR : ''}${text}`;
}

function lineText(line: Line): string {
  const { role, level, indent, marker } = line;
  if (line.code) return fencedText(textOf(line.spans));
  if (role === 'footer') return afterMarker('-#', inlineText(line, 0));
  if (role === 'heading' && level <= DEEPEST_HEADING && !marker && indent === 0) {
    return afterMarker('#'.repeat(level), inlineText(line, 0));
  }
  const text = escapeLineStart(inlineText(line, role === 'heading' ? BOLD : 0));
  return ' '.repeat(indent) + (marker ? afterMarker(marker.replace(BULLET, '-'), text) : text);
}

/** The number that Discord would draw after an item, since it counts on from a list's first marker. */
function followingMarker(marker: string): string {
  return marker === BULLET ? BULLET : marker.replace(/\d+/, (number) => String(Number(number) + 1));
}

/** An item that Discord would renumber starts a new list, after a blank line. */
function breaksBefore(line: Line, draft: Draft): number {
  if (!line.marker || line.breaks > 1) return line.breaks;
  let above = draft;
  while (above.line && above.previous && above.line.indent > line.indent) above = above.previous;
  const marker = above.line?.indent === line.indent ? above.line.marker : '';
  return marker && followingMarker(marker) !== line.marker ? 2 : 1;
}

function closingOf(line: Line | undefined): string {
  return line?.code ? `\n${line.quote ? QUOTE : ''}${FENCE}` : '';
}

export function writeDiscordLine(draft: Draft, line: Line): Draft {
  const { line: previous } = draft;
  const { code, quote } = line;
  const prefix = quote ? QUOTE : '';
  const staysInCode = isSameBlock(code, previous?.code);
  let body = draft.body;
  if (previous) {
    const blankLine = isSameBlock(quote, previous.quote) ? `\n${QUOTE}` : '\n';
    body += `${staysInCode ? '' : draft.closing}${blankLine.repeat(breaksBefore(line, draft) - 1)}\n`;
  }
  if (code && !staysInCode) body += `${prefix}${FENCE}${code.language}\n`;
  body += prefix + lineText(line);
  const closing = closingOf(line);
  return {
    body,
    closing,
    length: body.length + closing.length,
    entities: 0,
    linkTargets: 0,
    open: draft.open,
    line,
    previous: draft,
    lineCount: draft.lineCount + 1,
  };
}
