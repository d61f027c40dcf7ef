import MarkdownIt, { type StateBlock, type StateInline } from 'markdown-it';
import { matchAt, skip } from '../../../../sim/markup/scan.ts';
import { decodeEntities, ENTITY } from './html.ts';

// Where Telegram's Markdown departs from GitHub's, as rules for markdown-it.

const TEXT = /[^\n!#$%&*+\-:<=>@[\\\]^_`{}~|]+/y;
const ENTITY_HERE = new RegExp(ENTITY.source, 'iy');
/** A later `\$` closes a formula too. That none reaches into code is a guess. */
const FORMULA_STOP = /`|(?<!\s)\$/g;
const WHOLE_FORMULA =
  /\$\$([^`]{1,4000}?)\$\$|<tg-math(?:-block)?>([^]{1,4000}?)<\/tg-math(?:-block)?>/y;
const NOTE_MARK = /\[\^([^\s[\]]{1,100})\]/y;
const NOTE_HEAD = /^\[\^([^\s[\]]{1,100})\]: */;
const LONGEST_FORMULA_LINES = 200;
const PAIRED = new Map([
  ['=', 'mark'],
  ['|', 'tg-spoiler'],
]);

/** The labels of the footnotes that a message defines. */
export type Definitions = { notes: Set<string> };

function text(state: StateInline, isSilent: boolean): boolean {
  const end = Math.min(state.posMax, skip(TEXT, state.src, state.pos));
  if (end === state.pos) return false;
  if (!isSilent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

/** Adds a token for the next `markup.length` characters. */
function take(
  state: StateInline,
  isSilent: boolean,
  type: string,
  markup: string,
  content: string,
): boolean {
  if (state.pos + markup.length > state.posMax) return false;
  if (!isSilent) Object.assign(state.push(type, '', 0), { markup, content });
  state.pos += markup.length;
  return true;
}

/** By paragraph: the last search for a formula's end, so that many dollars take one pass. */
const stops = new WeakMap<StateInline, { from: number; at: number }>();

function formulaEnd(state: StateInline): number | undefined {
  const { src, pos } = state;
  if (!/[^\s$`]/.test(src.charAt(pos + 1))) return undefined;
  const from = pos + 2;
  let stop = stops.get(state);
  if (!stop || from < stop.from || from > stop.at) {
    stop = { from, at: matchAt(FORMULA_STOP, src, from)?.index ?? Infinity };
    stops.set(state, stop);
  }
  return src[stop.at] === '$' ? stop.at + 1 : undefined;
}

function departure(state: StateInline, isSilent: boolean): boolean {
  const { src, pos } = state;
  if (src.startsWith('\\<', pos)) return take(state, isSilent, 'backslash', '\\', '\\');
  const entity = matchAt(ENTITY_HERE, src, pos)?.[0];
  if (entity) return take(state, isSilent, 'entity', entity, decodeEntities(entity));
  const [mark, label = ''] = matchAt(NOTE_MARK, src, pos) ?? [];
  if (mark && (state.env as Definitions).notes.has(label))
    return take(state, isSilent, 'note_mark', mark, label);
  const [whole, latex, html = ''] = matchAt(WHOLE_FORMULA, src, pos) ?? [];
  if (whole)
    return take(
      state,
      isSilent,
      whole.startsWith('<tg-math-') ? 'math_block' : 'math',
      whole,
      latex ?? decodeEntities(html),
    );
  const end = src[pos] === '$' ? formulaEnd(state) : undefined;
  return (
    end !== undefined &&
    take(state, isSilent, 'math', src.slice(pos, end), src.slice(pos + 1, end - 1))
  );
}

/** `==`, `||` and `__`, which all act inside words. */
function doubledMarker(state: StateInline, isSilent: boolean): boolean {
  const marker = state.src.charAt(state.pos);
  if (isSilent || !'=|_'.includes(marker) || state.src[state.pos + 1] !== marker) return false;
  const { length, can_open: open, can_close: close } = state.scanDelims(state.pos, true);
  const width = marker === '_' ? 1 : 2;
  if (length % width > 0) state.pending += marker;
  for (let left = length; left >= width; left -= width) {
    state.push('text', '', 0).content = marker.repeat(width);
    const token = state.tokens.length - 1;
    state.delimiters.push({
      marker: marker.charCodeAt(0),
      length: width === 1 ? length : 0,
      token,
      end: -1,
      open,
      close,
    });
  }
  state.pos += length;
  return true;
}

function pairMarkers(state: StateInline): void {
  for (const delimiters of [
    state.delimiters,
    ...state.tokens_meta.map((meta) => meta?.delimiters ?? []),
  ]) {
    for (const { marker, token, end } of delimiters) {
      const tag = PAIRED.get(String.fromCharCode(marker));
      const [opener, closer] = [state.tokens[token], state.tokens[delimiters[end]?.token ?? -1]];
      if (!tag || !opener || !closer) continue;
      const style = { tag, markup: opener.content, content: '' };
      Object.assign(opener, style, { type: 'style_open', nesting: 1 });
      Object.assign(closer, style, { type: 'style_close', nesting: -1 });
    }
  }
}

function lineAt(state: StateBlock, line: number): string {
  return state.src
    .slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line])
    .trimEnd();
}

/** A block rule for the lines from `first` up to the `end` that `read` gives. */
function blockRule(
  type: string,
  read: (
    state: StateBlock,
    first: number,
    limit: number,
  ) => { end: number; content: string; info?: string } | undefined,
) {
  return (state: StateBlock, first: number, limit: number, isSilent: boolean): boolean => {
    const block = (state.sCount[first] ?? 0) - state.blkIndent < 4 && read(state, first, limit);
    if (!block || isSilent) return Boolean(block);
    const { end, ...fields } = block;
    Object.assign(state.push(type, '', 0), fields, { map: [first, end] });
    if (type === 'note') (state.env as Definitions).notes.add(block.info ?? '');
    state.line = end;
    return true;
  };
}

/** No space is needed after the hashes. */
const tightHeading = blockRule('tight_heading', (state, first) => {
  const [, info, content] = /^(#{1,6})([^#\s].*)/.exec(lineAt(state, first)) ?? [];
  return content === undefined ? undefined : { end: first + 1, content, info };
});

const formulaBlock = blockRule('math_block', (state, first, limit) => {
  const head = lineAt(state, first);
  if (!head.startsWith('$$')) return undefined;
  if (head.length > 4 && head.endsWith('$$')) return { end: first + 1, content: head.slice(2, -2) };
  if (head.includes('$$', 2)) return undefined;
  const lines = [head];
  for (let line = first + 1; line < Math.min(limit, first + LONGEST_FORMULA_LINES); line++) {
    lines.push(lineAt(state, line));
    if (lines.at(-1)?.endsWith('$$'))
      return { end: line + 1, content: lines.join('\n').slice(2, -2) };
  }
  return undefined;
});

/** A footnote goes on over the lines that follow it closely, or are indented under it. */
const note = blockRule('note', (state, first, limit) => {
  const [head, info] = NOTE_HEAD.exec(lineAt(state, first)) ?? [];
  if (head === undefined) return undefined;
  const lines = [lineAt(state, first).slice(head.length)];
  for (let line = first + 1; line < limit; line++) {
    const own = lineAt(state, line);
    const isIndented = (state.sCount[line] ?? 0) >= state.blkIndent + 2;
    if (
      own !== '' &&
      !isIndented &&
      (lines.at(-1) === '' || /^(?:\[\^|[#>|]|[-*+] |```)/.test(own))
    )
      break;
    lines.push(own);
  }
  return { end: first + lines.length, content: lines.join('\n').trim(), info };
});

export function createParser(): InstanceType<typeof MarkdownIt> {
  const parser = new MarkdownIt({ html: true }).disable(['entity', 'text_join']);
  parser.validateLink = (): boolean => true;
  const { parseLinkDestination } = parser.helpers;
  // No entity is decoded in a link's target.
  parser.helpers.parseLinkDestination = (source, start, limit) => {
    const result = parseLinkDestination(source, start, limit);
    const typed = source.slice(start, result.pos).replace(/^<(.*)>$/s, '$1');
    return { ...result, str: typed.replace(/\\([!-/:-@[-`{-~])/g, '$1') };
  };
  parser.inline.ruler.at('text', text);
  parser.inline.ruler.before('escape', 'departure', departure);
  parser.inline.ruler.before('emphasis', 'doubled_marker', doubledMarker);
  parser.inline.ruler2.before('emphasis', 'pair_markers', pairMarkers);
  const interrupts = { alt: ['paragraph', 'reference', 'blockquote'] };
  parser.block.ruler.before('heading', 'tight_heading', tightHeading, interrupts);
  parser.block.ruler.before('table', 'formula', formulaBlock, interrupts);
  parser.block.ruler.before('reference', 'note', note, interrupts);
  return parser;
}
