import type { MarkdownIt, StateInline, Token } from 'markdown-it';
import { builtInInlineRule } from './rule-helpers.ts';
import { ALWAYS_A_CLOSER, CHAT_TOKEN, LITERAL } from './literals.ts';
import { NEVER_A_LINK, NEVER_A_MARKER, NEVER_AN_OPENER } from './literals.ts';

/**
 * Besides markdown-it's own, these rules give tokens of five types: `literal`, text in which nothing
 * is markup; `address`, the same from inside angle brackets; `br`; `note_mark`; and `unclosed`, an opening marker
 * that later text might close. The last one's `info` is the kind of marker, unless the rest of the
 * text is shown as its inside. Where a token's length in the source does not follow from its
 * content, `map` holds its range.
 */
type InlineRule = (state: StateInline, silent: boolean) => boolean;

/** Where plain text ends, or has something `OMITTED`. Far fewer stops than markdown-it's own rule has. */
const MARKUP =
  /[\n\\`*~[\]<&$^\u206f]|_(?:(?<![A-Za-z\d]_)|(?![A-Za-z\d]))|!(?=\[)|h(?=ttps?:\/\/)|[A-Z](?=:\\)|%(?=\w{1,30}%\\)/g;
/** Only URLs and email addresses count: CommonMark would also link `Vec<std::string>`. */
const AUTOLINK =
  /<(?:mailto:)?((?:https?|ftp):\/\/[!-;=?-~]+|[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4})>/y;
const UNFINISHED_AUTOLINK = /<(|h|ht|htt|https?(?::\/?|:\/\/[!-;=?-~]*)?)$/y;
/** A `<br>`, unless the sentence is about the tag, as in `add a <br>` or `the <br> element`. */
const LINE_BREAK =
  /(?<!\b(?:an?|the|use|using) (?=<br ?\/?>(?!\w)))<br ?\/?>(?![,.;)](?!\w)| (?:tag|element))[ \t]*/iy;
/** A number that cites a source. It keeps its brackets, or `[1][2]` would read as 2, or as 12. */
const CITATION =
  /\[\d{1,3}\](?!\(|\[\D)|(?<=[^\s([*_~])\[\d{1,3}\](?=\(<?\w+:)|\[\d{1,3}\](?=\([^\s)]{1,300}\)\[)/y;
/** `[^a-z]` is a class of characters. */
const NOTE_MARK = /\[\^(?!(?:\w-\w)+\])[\w-]{1,40}\](?!\()/y;
const CLOSED_BRACKETS = /\[[^[\]`\\$<]{0,200}\](?!\()/y;
const UNFINISHED_LINK =
  /(?<![A-Za-z\d\])])(!?\[)([^[\]\n]*)(?:\](?:\(\S*(?: +"[^"]*"?)?|\[[^\]]*)?)?$/y;
/** Further than this from the end, a backtick or a bracket that is still open shows as typed. */
export const LONGEST_UNFINISHED = 2500;

const builtInBackticks = builtInInlineRule('backticks');
const builtInLink = builtInInlineRule('link');

/** Where plain text ends, from `from` on. Each match is one character long. */
export function nextMarkup(text: string, from: number): number {
  MARKUP.lastIndex = from;
  return MARKUP.test(text) ? MARKUP.lastIndex - 1 : text.length;
}

function holdsAt(pattern: RegExp, state: StateInline, at = state.pos): boolean {
  pattern.lastIndex = at;
  return pattern.test(state.src);
}

function matchAt(pattern: RegExp, state: StateInline): RegExpExecArray | null {
  pattern.lastIndex = state.pos;
  return pattern.exec(state.src);
}

/** Whether what starts here may still be arriving. */
function isGrowing({ env, level, pos, posMax, src }: StateInline): boolean {
  const isNearEnd = posMax === src.length && posMax - pos <= LONGEST_UNFINISHED;
  return env.growing === true && level === 0 && isNearEnd;
}

function take(state: StateInline, type: string, end: number, content: string): Token {
  const token = state.push(type, '', 0);
  token.content = content;
  token.map = [state.pos, end];
  state.pos = end;
  return token;
}

const text: InlineRule = (state, silent) => {
  const end = Math.min(nextMarkup(state.src, state.pos), state.posMax);
  if (end === state.pos) return false;
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
};

/** Takes what a pattern matches here as one token. Its content is the first group, if there is one. */
function takeMatch(state: StateInline, silent: boolean, pattern: RegExp, type: string): boolean {
  const match = matchAt(pattern, state);
  if (!match) return false;
  const { 0: whole, 1: inside } = match;
  if (state.pos + whole.length > state.posMax) return false;
  if (silent) state.pos += whole.length;
  else take(state, type, state.pos + whole.length, inside ?? whole);
  return true;
}

const literal: InlineRule = (state, silent) =>
  !'\n`['.includes(state.src.charAt(state.pos)) && takeMatch(state, silent, LITERAL, 'literal');

const angleBrackets: InlineRule = (state, silent) => {
  if (state.src[state.pos] !== '<') return false;
  return (
    (isGrowing(state) && takeMatch(state, silent, UNFINISHED_AUTOLINK, 'address')) ||
    takeMatch(state, silent, AUTOLINK, 'address') ||
    takeMatch(state, silent, LINE_BREAK, 'br') ||
    takeMatch(state, silent, CHAT_TOKEN, 'literal')
  );
};

const backticks: InlineRule = (state, silent) => {
  const { pos: start, pending } = state;
  if (!builtInBackticks(state, silent)) return false;
  if (silent) return true;
  const token = state.tokens.at(-1);
  if (token && state.pending === '') {
    token.map = [start, state.pos];
    return true;
  }
  const afterMarker = state.pos;
  const marker = state.src.slice(start, afterMarker);
  state.pending = pending;
  state.pos = start;
  if (isGrowing(state)) {
    const code = withoutTrailing(state.src.slice(afterMarker), '` ').replaceAll('\n', ' ');
    take(state, 'unclosed', start, '');
    take(state, 'code_inline', state.posMax, code).markup = marker;
  } else {
    take(state, 'unclosed', afterMarker, marker).info = marker;
  }
  return true;
};

export function withoutTrailing(source: string, characters: string): string {
  let end = source.length;
  while (end > 0 && characters.includes(source.charAt(end - 1))) end--;
  return source.slice(0, end);
}

/** Shows the label of a link that is still arriving, and holds back the rest. */
function unfinishedLink(state: StateInline): boolean {
  if (!isGrowing(state)) return false;
  const [, opener, label] = matchAt(UNFINISHED_LINK, state) ?? [];
  if (opener === undefined || label === undefined) return false;
  const end = state.posMax;
  take(state, 'unclosed', state.pos + opener.length, '');
  state.posMax = state.pos + label.length;
  state.md.inline.tokenize(state);
  state.posMax = end;
  take(state, 'literal', end, '');
  return true;
}

/** Reads the link that starts at `start` with markdown-it's rule, and places its tokens. */
function takeLink(state: StateInline, silent: boolean, start: number, citation?: string): boolean {
  const { pos, posMax, src, tokens } = state;
  const first = tokens.length + (state.pending ? 1 : 0);
  const citationEnd = start + (citation?.length ?? 0);
  // The next citation is not this one's label.
  if (citation && src[citationEnd] === '[') state.posMax = citationEnd;
  const isLink = builtInLink(state, silent);
  state.posMax = posMax;
  const [open, label, close] = [tokens[first], tokens[first + 1], tokens.at(-1)];
  if (!isLink || silent || !open || !label || !close) return isLink;
  open.map = [start, citation ? start : pos + 1];
  close.map = [state.pos, state.pos];
  if (src.startsWith('>)', state.pos - 2)) open.markup = '<';
  if (citation) label.content = citation;
  return true;
}

/** An image is a link with a `!` before it. */
const link: InlineRule = (state, silent) => {
  const start = state.pos;
  const isImage = state.src.startsWith('![', start);
  if (!isImage && state.src[start] !== '[') return false;
  if (state.env.footnotes && !silent && takeMatch(state, silent, NOTE_MARK, 'note_mark'))
    return true;
  const citation = matchAt(CITATION, state)?.[0];
  if (!citation && holdsAt(NEVER_A_LINK, state)) return false;
  if (isImage) state.pos++;
  // Without a `]` ahead, markdown-it would search to the end, and again from each `[` on the way.
  if (start < Number(state.env.lastBracket) && takeLink(state, silent, start, citation))
    return true;
  state.pos = start;
  if (silent) return false;
  if (unfinishedLink(state)) return true;
  if (isImage || holdsAt(CLOSED_BRACKETS, state)) return false;
  take(state, 'unclosed', start + 1, '[').info = '[';
  return true;
};

function markUnclosed({ delimiters, tokens }: StateInline): void {
  for (const { open, end, length, token: index } of delimiters) {
    const token = tokens[index];
    if (!token || !open || end >= 0) continue;
    token.type = 'unclosed';
    // Which closers a run of `*` or `_` pairs with depends on its length modulo 3.
    token.info = length ? token.content.repeat(length % 3 || 3) : token.content;
  }
}

export function inlineRules(md: MarkdownIt): void {
  const { ruler, ruler2 } = md.inline;
  ruler.disable(['linkify', 'image', 'html_inline']);
  ruler.at('text', text);
  ruler.after('text', 'literal', literal);
  ruler.at('backticks', backticks);
  ruler.at('link', link);
  ruler.at('autolink', angleBrackets);
  ruler2.at('fragments_join', markUnclosed);

  md.inline.State = class extends md.inline.State {
    override scanDelims(
      start: number,
      canSplitWord: boolean,
    ): ReturnType<StateInline['scanDelims']> {
      const run = super.scanDelims(start, canSplitWord);
      if (holdsAt(NEVER_A_MARKER, this, start))
        return { ...run, can_open: false, can_close: false };
      if (run.can_open && holdsAt(NEVER_AN_OPENER, this, start)) run.can_open = false;
      if (!run.can_close && holdsAt(ALWAYS_A_CLOSER, this, start)) run.can_close = true;
      return run;
    }
  };
}
