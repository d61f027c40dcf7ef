import type { Range } from '../../../core/range.ts';
import type { Format } from '../../../sim/markup/reading.ts';
import { matchAt, skip, skipBack } from '../../../sim/markup/scan.ts';
import { emojiOrTimeFormat } from '../mock/markup/links.ts';
import { isWordCharacter, PYTHON_NAME } from '../../debugger/markers.ts';
import { linkTo } from './meaning.ts';

/** A piece of Markdown, as its author would read it. */
export type Token = Range &
  (
    | { kind: 'text' | 'escape' | 'syntax' }
    // One without a partner is text.
    | { kind: 'marker'; spelling: string; partner?: Token }
    | { kind: 'code'; inner: Range; isBlock: boolean; language: string }
    | { kind: 'link'; inner: Range; target: string; format: Format }
  );
type Marker = Extract<Token, { kind: 'marker' }>;

/** What tells MarkdownV2 and legacy Markdown apart. */
export interface Syntax {
  escape: RegExp;
  /** Runs of one style's character. */
  markers: RegExp;
  /** The marks of a quote, and the empty pairs that keep two markers apart. */
  structure?: RegExp;
}

const PLAIN = /(?:[^\\`*_~|[!>\rh]|h(?!ttps?:\/\/))+/y;
/** Less any markers and punctuation at its end. */
const ADDRESS = /https?:\/\/(?:(?:\\[^\s\w]|\\_|[^\s\\`[\]]){0,2000}(?:[\p{L}\d/=]))?/uy;
const LABEL = /(!?)\[((?:\\.|[^\\[\]]|\[[^[\]\n]{0,200}\]){1,1000})\]\(/y;
const FENCE_HEAD = /(`{3,})(?:([^\s`]{0,40})[ \t]*\r?\n)?/y;
const FENCE_LINE = /^([ \t]*)(`{3,})([^\s`]*)[ \t]*\r?$/gm;
const LONGEST_TARGET = 4096;

/** Whether a marker may begin a style: not in `a * b`, `file_name`, `src/*` or `count(*)`. */
export function canOpen(source: string, { start, end }: Range): boolean {
  const [before, after] = [source.charAt(start - 1), source.charAt(end)];
  const isAfterPath = before === '/' && !/[*_~]/.test(source.charAt(start - 2));
  if (isWordCharacter(before) || isAfterPath || /[.)\]]/.test(before)) return false;
  return /[^\s.,;)\]}=]/.test(after);
}

/** Whether a marker may end one: not in `lib/*` or `a*.js`, but in `*Total: *5` and `*Title *`. */
function canClose(source: string, { start, end }: Range, opener: Range): boolean {
  const [before, after] = [source.charAt(start - 1), source.charAt(end)];
  const isGlob =
    before === '(' ||
    /^\\?\.[a-z]/.test(source.slice(end, end + 3)) ||
    (before === '/' && skip(/\S{0,2100}/y, source, opener.end) < start);
  if (isGlob) return false;
  if (/[^ \t\n]/.test(before)) return before === ':' || !isWordCharacter(after);
  const last = source.charAt(skipBack(' ', source, start, start - 2) - 1);
  const isLineEnd = /^[\r\n]?$/.test(after) && /[\p{L}\d]/u.test(last);
  return (last === ':' || isLineEnd) && /[\p{L}\d]/u.test(source.charAt(opener.end));
}

export function tokensOf(source: string, range: Range, syntax: Syntax): Token[] {
  return new Scanner(source, range, syntax).scan();
}

class Scanner {
  /** Cut at the range's end, so that nothing is found past it. */
  readonly #source: string;
  readonly #start: number;
  readonly #syntax: Syntax;
  readonly #tokens: Token[] = [];
  /** The markers that wait for a partner, in order and by their spelling. */
  readonly #open: Marker[] = [];
  readonly #openBySpelling = new Map<string, Marker[]>();
  #hasFenceLines = true;

  constructor(source: string, { start, end }: Range, syntax: Syntax) {
    this.#source = source.slice(0, end);
    this.#start = start;
    this.#syntax = syntax;
  }

  scan(): Token[] {
    const { escape, structure } = this.#syntax;
    for (let at = this.#start; at < this.#source.length;) {
      at =
        this.#take('text', PLAIN, at) ??
        this.#take('escape', escape, at) ??
        (structure && this.#take('syntax', structure, at)) ??
        this.#address(at) ??
        this.#take('text', PYTHON_NAME, at) ??
        this.#code(at) ??
        this.#link(at) ??
        this.#markers(at) ??
        this.#push({ kind: 'text', start: at, end: at + 1 });
    }
    return this.#tokens;
  }

  #push(token: Token): number {
    this.#tokens.push(token);
    return token.end;
  }

  #take(kind: 'text' | 'escape' | 'syntax', pattern: RegExp, start: number): number | undefined {
    const end = skip(pattern, this.#source, start);
    return end > start ? this.#push({ kind, start, end }) : undefined;
  }

  /** An address has escapes, but no styles. */
  #address(start: number): number | undefined {
    const end = skip(ADDRESS, this.#source, start);
    if (end === start) return undefined;
    let at = start;
    while (at < end) {
      const next = Math.min(end, Math.max(at + 1, skip(/[^\\]{0,2100}/y, this.#source, at)));
      at =
        this.#take('escape', this.#syntax.escape, at) ??
        this.#push({ kind: 'text', start: at, end: next });
    }
    return at;
  }

  #code(start: number): number | undefined {
    const source = this.#source;
    const after = skip(/`*/y, source, start);
    if (after === start) return undefined;
    if (after - start >= 3) return this.#block(start);
    const closer =
      after - start === 1 ? /(?:\\.|[^`\\])*`(?!``)/sy : /(?:\\.|[^`\\]|`(?!`))*``(?!`)/sy;
    // `C:\` ends at its backtick, though Telegram takes that for an escape.
    const isPath =
      skip(/[^`\n]{0,200}\w:?\\`(?=[\s.,]|$)/y, source, after) > after &&
      /:\\/.test(source.slice(after, after + 3));
    const end = isPath ? source.indexOf('`', after) + 1 : skip(closer, source, after);
    const isApostrophe =
      isWordCharacter(source.charAt(start - 1)) && isWordCharacter(source.charAt(after));
    if (end === after || isApostrophe) return this.#push({ kind: 'text', start, end: after });
    const inner = { start: after, end: end - (after - start) };
    return this.#push({ kind: 'code', start, end, inner, isBlock: false, language: '' });
  }

  #block(start: number): number {
    const source = this.#source;
    const [head = '', fence = '', language] = matchAt(FENCE_HEAD, source, start) ?? [];
    const from = start + head.length;
    const close =
      (language === undefined ? undefined : this.#fenceLine(from, fence)) ??
      this.#nextFence(from, fence);
    const isMention = !close && language === undefined && /^[ .,]?$/.test(source.charAt(from));
    if (isMention) return this.#push({ kind: 'text', start, end: from });
    const { start: innerEnd, end } = close ?? { start: source.length, end: source.length };
    const inner = { start: from, end: innerEnd };
    return this.#push({ kind: 'code', start, end, inner, isBlock: true, language: language ?? '' });
  }

  /** A fence that ends a line closes a block, unless it belongs to a block inside, which names a language. */
  #fenceLine(from: number, fence: string): Range | undefined {
    const source = this.#source;
    const glued = this.#nextFence(from, fence);
    const isGlued =
      glued &&
      /\S/.test(source.charAt(glued.start - 1)) &&
      /^[\r\n]?$/.test(source.charAt(glued.end));
    if (isGlued || !this.#hasFenceLines) return undefined;
    let depth = 0;
    for (let line = matchAt(FENCE_LINE, source, from); line; line = FENCE_LINE.exec(source)) {
      const [, indent = '', ticks = '', language] = line;
      if (ticks.length < fence.length) continue;
      depth += language ? 1 : -1;
      const at = line.index + indent.length;
      if (depth < 0) return { start: at, end: at + ticks.length };
    }
    this.#hasFenceLines = false;
    return undefined;
  }

  #nextFence(from: number, fence: string): Range | undefined {
    const found = matchAt(new RegExp(String.raw`(?<!\\)${fence}(?!\x60)`, 'g'), this.#source, from);
    return found ? { start: found.index, end: found.index + fence.length } : undefined;
  }

  #link(start: number): number | undefined {
    const source = this.#source;
    const [head, bang] = matchAt(LABEL, source, start) ?? [];
    if (!head) return undefined;
    const from = start + head.length;
    const to = targetEnd(source, from);
    const target = source.slice(from, to).replace(/\\([^\p{L}\d\s])/gu, '$1');
    const hasScheme = /^[a-z]+:/i.test(target);
    // As in `handlers[name](event.data)`, or a target that has a title.
    const isText = hasScheme
      ? /\s["']|\n/.test(target)
      : /\s/.test(target) || isWordCharacter(source.charAt(start - 1));
    const format = bang ? this.#syntax.structure && emojiOrTimeFormat(target) : linkTo(target);
    if (to === from || isText || !format) return undefined;
    const inner = { start: start + (bang ? 2 : 1), end: from - 2 };
    return this.#push({ kind: 'link', start, end: to + 1, inner, target, format });
  }

  /** A run first closes the styles that it can, and what is left of it may open one. */
  #markers(start: number): number | undefined {
    const source = this.#source;
    const run = { start, end: skip(this.#syntax.markers, source, start) };
    if (run.end === start) return undefined;
    let at = start;
    while (at < run.end && run.end - start <= 3) {
      const opener = this.#openerFor(source.slice(at, run.end));
      const isEmpty = opener?.end === start;
      if (!opener || isEmpty || !canClose(source, run, opener)) break;
      const { spelling } = opener;
      opener.partner = {
        kind: 'marker',
        start: at,
        end: at + spelling.length,
        spelling,
        partner: opener,
      };
      at = this.#push(opener.partner);
      // Markers that opened inside the style, and are still open, are text.
      for (let last; last !== opener;) {
        last = this.#open.pop();
        this.#openBySpelling.get(last?.spelling ?? '')?.pop();
      }
    }
    const rest = source.slice(at, run.end);
    const isMarker =
      /^(?:\*{1,3}|_{1,3}|~{1,2}|\|\|)$/.test(rest) && at === start && canOpen(source, run);
    if (!isMarker) return rest === '' ? at : this.#push({ kind: 'text', start: at, end: run.end });
    for (const spelling of rest.length === 3 ? [rest.slice(1), rest.slice(2)] : [rest]) {
      const marker: Marker = { kind: 'marker', start: at, end: at + spelling.length, spelling };
      const others = this.#openBySpelling.get(spelling) ?? [];
      this.#openBySpelling.set(spelling, others);
      others.push(marker);
      this.#open.push(marker);
      at = this.#push(marker);
    }
    return at;
  }

  /** The latest open marker that a run closes: one spelt as all of it, or a part of a run of three. */
  #openerFor(run: string): Marker | undefined {
    const spellings = run.length === 3 ? [run.slice(1), run.slice(2)] : [run];
    return spellings
      .flatMap((spelling) => this.#openBySpelling.get(spelling)?.at(-1) ?? [])
      .sort((a, b) => b.start - a.start)[0];
  }
}

/** Where a link's target ends: at the bracket that balances its own, or else at the first. */
function targetEnd(source: string, from: number): number {
  let first: number | undefined;
  let depth = 0;
  for (const { 0: part, index } of source
    .slice(from, from + LONGEST_TARGET)
    .matchAll(/\\.|[()\s]/g)) {
    if (part === ')') first ??= from + index;
    if (part === ')' && depth === 0) return from + index;
    if (part.trim() === '' && first !== undefined) break;
    if (part.endsWith('(')) depth++;
    else if (part.endsWith(')')) depth = Math.max(0, depth - 1);
  }
  return first ?? from;
}
