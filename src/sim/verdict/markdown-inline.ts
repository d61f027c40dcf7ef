import { shift, type Range } from '../../core/range.ts';
import { matchAt, rangeOfMatch, skip } from '../markup/scan.ts';
import type { Expected, Piece } from './expected.ts';
import { unescapeAll } from './words.ts';

// Tells markup from text within a paragraph or a cell. It leans one way on purpose: what either
// CommonMark or a careful bot could take for markup may be left out, unless a programmer plainly
// meant it as typed, as in `2*3*4` or `pkg/__init__.py`.

/** What a paragraph needs to know of the rest of its document. */
export interface InlineContext {
  /** The targets of link definitions, by `labelKey`. */
  targets: ReadonlyMap<string, string>;
  /** The names of the HTML tags that are closed somewhere. */
  closedTags: ReadonlySet<string>;
  /** The stream broke off in this paragraph, so a marker may lack its other half. */
  isUnfinished?: boolean;
}

const TOKEN = new RegExp(
  [
    /(?<math>\$\$[^$`]{1,2000}\$\$|\$(?=[^$\n]{0,200}?(?:\\[a-z]{2}|[_^]\{))(?![\s*])(?:[^$`*\n\]]|\*(?!\*)|\](?!\()){1,300}(?<![\s\\*])\$(?!\w))/,
    /(?<escape>\\(?:[!-/:-@[-`{-~]|(?=\r?\n)))/,
    /(?<ticks>`+)/,
    /(?<run>\*+|_+|~+)/,
    /(?<url>https?:\/\/(?:[^\s<>`*[\]\\|&\u3000-\u303f\uff00-\uffef]|&(?!#?\w+;))*(?<![_~.,:;!?"')]))/,
    /(?<autolink><(?:[a-z][a-z\d+.-]{1,31}:(?!:)[^\s<>]*|[^\s<>@\\]{1,64}@[^\s<>]+)>)/,
    /(?<token><(?:t|a?:\w{2,32}|\/[^<>:\n]{1,98}):-?\d+(?::\w)?>|<(?:@[!&]?|#)\d+>)/,
    /(?<tag><\/?(?<name>[a-z][a-z\d]*)(?:\s[^<>]{0,500})?\/?>|<!--[^<>]*-->)/,
    /(?<entity>&#?\w{1,32};)/,
    /(?<opener>!?\[)|(?<closer>\])|(?<pipe>\|)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

const TARGET =
  /\(\s*(?:<(?<angled>(?:[^<>\n\\]|\\.)*)>|(?!<)(?<target>(?:[^\s()\\]|\\.|\((?:[^\s()]|\([^\s()]*\))*\))*))(?:\s+(?:"(?:[^"\\]|\\.)*"|'[^']*'|\([^()]*\)))?\s*\)/y;
const CUT_TARGET = /(?:\([^\n]{0,2000}|\[[^\]\n]{0,999})?$/y;
const CUT_TAG = /<(?=https?[^\s<>]*$)|<\/?[a-z]{0,10}(?= ?\/?$)/i;
const REFERENCE = /\[((?:[^[\]\\]|\\.){0,999})\]/y;
const LONGEST_LABEL = 999;
const IN_WINDOWS_PATH = /(?<=\b[A-Z]:(?=\\[^\\])[^\s`*]{0,200})\\[_.$#(]/y;

const STYLE_TAGS = /^(?:a|abbr|b|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|su[bp]|u)$/;
const BLOCK_TAGS =
  /^(?:blockquote|center|d[dlt]|details|div|h[1-6]|li|[ou]l|p|pre|summary|t[dhr]|table|tbody|thead)$/;
const VOID_TAGS = /^(?:br|hr|img)$/i;
/** Without its tag, `10<sup>6</sup>` is another number. */
const EXPONENT = /(?<=\d)<sup>[-\d]/y;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'y');

// Each of these matches at the start of a run of `*`, `_` or `~`.
const NEVER_OPENS = anyOf(
  /(?<=[A-Za-z\d)\]])(?:\*(?!\*)[\w([-]|~(?!~))/, // width*height, 5~10
  /(?<=[A-Za-z\d)\]])\*\*(?:-?\d+(?![\d*])|[a-z]\b(?!\*))/, // x**2, a**b
  /\*(?:\.[\w{]|[/),])|\*\*\/\*/, // *.log, */5, COUNT(*), **/*.ts
  /(?<=\/)\*+[\s/.]|(?<=\w\.)\*(?!\*)/, // src/**/x, a.*b
  /~[\d$€£]/, // ~40
  /\*_[a-z]+\.\w/, // *_test.go
  /(?<=[A-Za-z\d])_|(?<=\w[./\\])_/, // snake_case, self._cache, pkg/__init__.py
  /__(?:init|main|name|all|file|dict|class|str|repr|len|call|enter|exit|eq|hash|iter|next|[gs]etitem|[gs]etattr|slots|future|pycache|proto|dirname|version|[A-Z]{2,30})__/,
  /__\w{1,60}__(?:\(|\.\w)/, // __anything__(), __anything__.py
);
const NEVER_CLOSES = anyOf(
  /(?<=\d)\*+\d/,
  /(?<=\/)\*+\/(?!\*\*\w)/,
  /(?<=\()\*\)/,
  /(?<=[\s*][("'[])\*+\w/,
  /_+[A-Za-z\d]/,
);

const PLAINLY_BOLD = /(?<![\w*])\*{2,3}(?:\p{L}|[\d`[])/uy;

/** A run of `*`, `_` or `~`. `left` counts its characters that have no partner yet. */
interface Run extends Range {
  left: number;
  /** A pair of another kind opened before it and closed after it, so CommonMark leaves it unpaired. */
  isCrossed?: boolean;
  /** It pairs up only by CommonMark's reading. */
  mayPair?: boolean;
}

/** CommonMark reads a number that is no character's as the replacement character. */
function meaningOf(entity: string): string {
  return unescapeAll(entity).replace(/^&#(?:\d{1,7}|x[\da-f]{1,6});$/i, '\ufffd');
}

export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase().toUpperCase();
}

/** Where the runs of backticks of each length start, last first. */
function tickRunsIn(text: string): Map<number, number[]> {
  const runs = new Map<number, number[]>();
  for (const { 0: ticks, index } of [...text.matchAll(/`+/g)].reverse()) {
    const starts = runs.get(ticks.length) ?? [];
    starts.push(index);
    runs.set(ticks.length, starts);
  }
  return runs;
}

class InlineReader {
  readonly #expected: Expected;
  readonly #context: InlineContext;
  readonly #text: string;
  readonly #offset: number;
  readonly #runs: Run[] = [];
  readonly #openers: Record<string, Run[]> = {};
  readonly #brackets: Range[] = [];
  /** Where the last link starts that is no image. */
  #lastLink = -1;
  #tickRuns: Map<number, number[]> | undefined;

  constructor(expected: Expected, text: string, offset: number, context: InlineContext) {
    this.#expected = expected;
    this.#text = text;
    this.#offset = offset;
    this.#context = context;
  }

  read(): void {
    for (let at = 0, match; (match = matchAt(TOKEN, this.#text, at));) {
      at = this.#token(match) ?? match.index + match[0].length;
    }
    for (const { start, end, left, mayPair } of this.#runs) {
      const isMarkup = left === 0 && matchAt(PLAINLY_BOLD, this.#text, start) !== null;
      if (left < end - start || mayPair) this.#add({ kind: 'style', start, end, isMarkup });
      else this.#addIfUnfinished({ start, end });
    }
    for (const bracket of this.#brackets) this.#addIfUnfinished(bracket);
    const cut = this.#context.isUnfinished && CUT_TAG.exec(this.#text);
    if (cut) this.#addIfUnfinished(rangeOfMatch(cut));
  }

  #add(piece: Piece): void {
    piece.start += this.#offset;
    piece.end += this.#offset;
    this.#expected.pieces.push(piece);
  }

  #addIfUnfinished(range: Range): void {
    if (this.#context.isUnfinished) this.#add({ kind: 'style', ...range });
  }

  #addLink(label: Range, url: string, isBare: boolean): void {
    const { links } = this.#expected;
    const range = shift(label, this.#offset);
    // A label can lead to one address only, such as a badge's, and not also to its image.
    while ((links.at(-1)?.start ?? -1) >= range.start) links.pop();
    links.push({ url, isBare, ...range });
  }

  /** Gives the offset at which to read on, if that is not the token's end. */
  #token(match: RegExpExecArray): number | undefined {
    const { escape, ticks, run, url, autolink, token, tag, name, entity, opener, closer, pipe } =
      match.groups ?? {};
    const range = rangeOfMatch(match);
    const { start, end } = range;
    if (ticks) return this.#codeSpan(range);
    if (closer) return this.#closeLink(start);
    if (tag) return this.#tag(range, name);
    if (run) this.#run(range);
    else if (opener) this.#brackets.push(range);
    else if (url) this.#bareAddress(range, url);
    else if (token) this.#add({ kind: 'token', start, end });
    else if (entity) this.#add({ kind: 'entity', start, end, means: meaningOf(entity) });
    else if (escape && !matchAt(IN_WINDOWS_PATH, this.#text, start)) {
      this.#add({ kind: 'optional', start, end: start + 1 });
    } else if (autolink) {
      this.#add({ kind: 'optional', start, end: skip(/<(?:mailto:)?/iy, this.#text, start) });
      this.#add({ kind: 'optional', start: end - 1, end });
      this.#addLink(range, autolink.slice(1, -1), true);
    } else if (pipe && this.#context.isUnfinished) {
      this.#add({ kind: 'divider', start, end, labels: [] });
    }
    return undefined;
  }

  #bareAddress(range: Range, url: string): void {
    this.#addLink(range, url, true);
    // Percent-encoding its first letter is the only way to defuse a mention inside an address.
    for (const mention of url.matchAll(/(?<=@)(?:here|everyone)\w*/g)) {
      const means = `%${mention[0].charCodeAt(0).toString(16)}${mention[0].slice(1)}`;
      this.#add({ kind: 'entity', ...shift(rangeOfMatch(mention), range.start), means });
    }
  }

  #codeSpan(opener: Range): number {
    const length = opener.end - opener.start;
    const starts = (this.#tickRuns ??= tickRunsIn(this.#text)).get(length) ?? [];
    while ((starts.at(-1) ?? Infinity) < opener.end) starts.pop();
    const closer = starts.at(-1);
    if (closer === undefined) {
      this.#addIfUnfinished(opener);
      return opener.end;
    }
    const code = this.#text.slice(opener.end, closer);
    const start = closer - code.trimStart().length;
    const end = start + code.trim().length;
    this.#add({ kind: 'style', start: opener.start, end: start, isMarkup: true });
    this.#add({ kind: 'style', start: end, end: closer + length, isMarkup: true });
    this.#expected.code.push(shift({ start, end }, this.#offset));
    return closer + length;
  }

  #run({ start, end }: Range): void {
    const text = this.#text;
    const run: Run = { start, end, left: end - start };
    const openers = (this.#openers[text.charAt(start)] ??= []);
    const canClose = /\S/.test(text.charAt(start - 1)) && !matchAt(NEVER_CLOSES, text, start);
    for (let opener; canClose && run.left > 0 && (opener = openers.at(-1));) {
      const paired = Math.min(opener.left, run.left);
      opener.left -= paired;
      run.left -= paired;
      if (opener.left === 0) openers.pop();
      const outer = openers.at(-1);
      if (outer && opener.isCrossed) outer.mayPair = true;
      this.#cross(opener);
    }
    const canOpen = /\S/.test(text.charAt(end)) && !matchAt(NEVER_OPENS, text, start);
    if (canOpen && run.left > 0) openers.push(run);
    this.#runs.push(run);
  }

  #cross(opener: Run): void {
    for (const others of Object.values(this.#openers)) {
      const last = others.at(-1);
      if (last && last.start > opener.start) last.isCrossed = true;
    }
  }

  #tag({ start, end }: Range, name: string | undefined): number {
    const isClosed = name !== undefined && this.#context.closedTags.has(name);
    if (isClosed && matchAt(EXPONENT, this.#text, start)) {
      this.#add({ kind: 'entity', start, end, means: '^' });
    } else if (name === undefined || (isClosed && STYLE_TAGS.test(name))) {
      this.#add({ kind: 'style', start, end });
    } else if (VOID_TAGS.test(name) || (isClosed && BLOCK_TAGS.test(name))) {
      this.#add({ kind: 'divider', start, end, labels: [] });
    } else return start + 1;
    return end;
  }

  /** The address of the link whose label ends at `at`, and where its markup ends. */
  #targetAt(opener: Range, at: number): { url: string; end: number } | undefined {
    const text = this.#text;
    const inline = matchAt(TARGET, text, at + 1);
    if (inline) {
      const url = unescapeAll(inline.groups?.angled ?? inline.groups?.target ?? '');
      // handlers[name](event)
      const isCall = /^\w\[$/.test(text.slice(opener.start - 1, opener.end)) && /^\w*$/.test(url);
      return isCall ? undefined : { url, end: at + 1 + inline[0].length };
    }
    const { targets } = this.#context;
    const holdsLink = opener.start < this.#lastLink && text[opener.start] === '[';
    if (targets.size === 0 || holdsLink) return undefined;
    const label = at - opener.end > LONGEST_LABEL ? '' : text.slice(opener.end, at);
    const own = targets.get(labelKey(label));
    const [reference = '', name = ''] = matchAt(REFERENCE, text, at + 1) ?? [];
    // `[1][2]` is two citations.
    const isCitation = own !== undefined && /^\d+$/.test(label) && name !== '';
    const named = name === '' ? own : targets.get(labelKey(name));
    if (named !== undefined && !isCitation) return { url: named, end: at + 1 + reference.length };
    return own === undefined ? undefined : { url: own, end: at + 1 };
  }

  #closeLink(at: number): number | undefined {
    const opener = this.#brackets.pop();
    if (!opener) return undefined;
    const target = this.#targetAt(opener, at);
    const cutEnd = this.#context.isUnfinished ? skip(CUT_TARGET, this.#text, at + 1) : at;
    if (!target && cutEnd !== this.#text.length) return undefined;
    const { url, end } = target ?? { url: '', end: cutEnd };
    const isMarkup = this.#text.startsWith('](http', at) && url !== '';
    this.#add({ kind: 'style', ...opener });
    this.#add({ kind: 'address', start: at, end, url, isMarkup });
    if (target) this.#addLink({ start: opener.end, end: at }, url, false);
    if (this.#text[opener.start] === '[') this.#lastLink = opener.start;
    return end;
  }
}

/** Adds the markup of `text`, which stands for the source from `offset` on. */
export function readInline(
  expected: Expected,
  text: string,
  offset: number,
  context: InlineContext,
): void {
  new InlineReader(expected, text, offset, context).read();
}
