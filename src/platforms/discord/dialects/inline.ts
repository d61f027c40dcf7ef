import { keptStyles } from '../../../core/chunk/dialect.ts';
import {
  BOLD,
  CODE,
  ITALIC,
  LINK,
  NO_PREVIEW,
  runsOf,
  STRIKE,
  type Line,
  type Run,
  type Style,
} from '../../../core/format/document.ts';
import {
  BRACKETS,
  escapeText,
  inlineCode,
  linkTarget,
  NEEDS_CARE,
  SEPARATOR,
  STARS,
} from './escape.ts';

/** Outermost first. */
const NESTING = [LINK, STRIKE, BOLD, ITALIC];
const MARKERS: Record<Style, string> = { [LINK]: '[', [STRIKE]: '~~', [BOLD]: '**', [ITALIC]: '*' };
const URL_AT_END = /https?:\/\/[^\s<>]+$/;
const WHOLE_URL = /^https?:\/\/[^\s<>]+$/;

function urlsIn(text: string): string {
  return text.includes('://') ? (text.match(/https?:\/\/\S+/g)?.join(' ') ?? '') : '';
}

/** Discord finds a style's end before it looks inside, so it would stop at a marker in code. */
function usableStyle({ text, style }: Run, added: Style): Style {
  let usable = style | added;
  if (!(usable & ~CODE) || (!(style & CODE) && !text.includes('://'))) return usable;
  const verbatim = style & CODE ? text : urlsIn(text);
  if (/\*|\\$/.test(verbatim)) usable &= ~(BOLD | ITALIC);
  if (/~~|\\$/.test(verbatim)) usable &= ~STRIKE;
  if (style & LINK && /[[\]]/.test(verbatim)) usable &= ~CODE;
  return usable;
}

function wordsText(words: string, style: Style, strict: number): string {
  if (style & CODE) return inlineCode(words);
  // A label may hold brackets that pair up, and a citation's do.
  if (style & LINK && /^\[\d+\]$/.test(words)) return words;
  const isBracketed = (style & (NO_PREVIEW | LINK)) === NO_PREVIEW && WHOLE_URL.test(words);
  return isBracketed ? `<${words}>` : escapeText(words, strict);
}

/** A line's text. Markers hug their words, and none is left open at the end. */
class InlineWriter {
  private text = '';
  private readonly open: Style[] = [];
  private href = '';
  private hasPreview = true;
  /** The bare URL that the last words ended in. */
  private url = '';
  /** Spaces that wait until the markers before them are closed. */
  private spaces = '';
  private readonly strict: number;

  constructor(strict: number) {
    this.strict = strict;
  }

  add({ text, href }: Run, style: Style): void {
    const words = style & CODE ? text : text.trim();
    if (words.trim() === '') {
      this.close(style);
      this.spaces += text;
      return;
    }
    const leading = words === text ? 0 : text.length - text.trimStart().length;
    this.close(href === this.href ? style : style & ~LINK);
    const touches = !this.spaces && leading === 0;
    if (touches) this.endUrl();
    this.text += this.spaces + text.slice(0, leading);
    this.spaces = text.slice(leading + words.length);
    this.href = href;
    this.hasPreview = !(style & NO_PREVIEW);

    const opening = style & ~CODE ? this.openStyles(style) : '';
    const strict = this.strict | (style & (BOLD | ITALIC) ? STARS : 0);
    const markup = wordsText(words, style, strict);
    if (touches && this.wouldMerge(opening || markup, style)) this.text += SEPARATOR;
    this.text += opening + markup;
    this.url = style & CODE || !words.includes('://') ? '' : (URL_AT_END.exec(words)?.[0] ?? '');
  }

  private openStyles(style: Style): string {
    let opening = '';
    for (const flag of NESTING) {
      if (!(style & flag) || this.open.includes(flag)) continue;
      this.open.push(flag);
      opening += MARKERS[flag];
    }
    return opening;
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

  /** Whether the text's last character and the markup's first would be read as one marker. */
  private wouldMerge(markup: string, style: Style): boolean {
    if (this.text === '') return false;
    const first = markup.charAt(0);
    if (first === '[' && style & LINK) return this.text.endsWith('!');
    return '*`~'.includes(first) && this.text.endsWith(first);
  }

  private close(keep: Style): void {
    if (this.open.length === 0) return;
    for (const flag of this.open.splice(keptStyles(this.open, keep)).reverse()) {
      this.text += flag === LINK ? this.linkEnd() : MARKERS[flag];
    }
  }

  private linkEnd(): string {
    const target = linkTarget(this.href);
    return this.hasPreview ? `](${target})` : `](<${target}>)`;
  }
}

/** Whether a run is plain words, or styled ones with no space at their ends, that need no care. */
function isSimple({ text, style }: Run): boolean {
  if (style === 0) return !NEEDS_CARE.test(text);
  if (style === CODE) return !text.includes('`') && text.trim() !== '';
  return (style === BOLD || style === ITALIC) && !NEEDS_CARE.test(text) && text.trim() === text;
}

/** Most lines need only their markers: nothing in them is escaped, and no two markers touch. */
function simpleText(runs: readonly Run[]): string | undefined {
  let text = '';
  let before: Style = 0;
  for (const run of runs) {
    const { style } = run;
    if ((before && style) || run.text === '' || !isSimple(run)) return undefined;
    const marker = style === 0 ? '' : style === CODE ? '`' : MARKERS[style];
    text += marker + run.text + marker;
    before = style;
  }
  return text;
}

export function inlineText(line: Line, strict: number, added: Style = 0): string {
  const runs = runsOf(line.spans);
  if (runs.length === 1 && runs[0]?.style === 0 && !added) return escapeText(runs[0].text, strict);
  const simple = added ? undefined : simpleText(runs);
  if (simple !== undefined) return simple;
  const hasLink = runs.some(({ style }) => style & LINK);
  const writer = new InlineWriter(strict | (hasLink ? BRACKETS : 0));
  for (const run of runs) writer.add(run, usableStyle(run, added));
  return writer.finish();
}

/** Whether a character stands in a line's text or its links' targets. */
export function holds({ spans }: Line, character: string): boolean {
  for (const { text, href } of spans) {
    if (text.includes(character) || (href && href.includes(character))) return true;
  }
  return false;
}

/**
 * Whether the line has an underscore that cannot be escaped, in code or a URL, and that would end
 * italics. Any `snake_case` earlier in the message would then start them.
 */
export function couldEndItalics(line: Line): boolean {
  if (!holds(line, '_')) return false;
  return runsOf(line.spans).some(({ text, style, href }) => {
    const verbatim = line.code || style & CODE ? text : urlsIn(text);
    return /_\b/.test(`${verbatim} ${href}`);
  });
}
