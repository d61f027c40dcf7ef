import type { Range } from '../../core/range.ts';
import { matchAt, skip } from '../markup/scan.ts';
import { sameAddress } from './addresses.ts';
import { PART_NUMBER } from './decorations.ts';
import type { Piece } from './expected.ts';

// The aligner pairs up letters. This file checks what lies between two paired letters: the chat's
// characters must be the source's, where each piece of markup is shown as typed, left out or given
// a stand-in, such as a bullet for `-`. A depth-first search looks for one such reading.
//
//   source   Total:** `-5      "**" and "`" are pieces
//   chat     Total: -5         passes
//   chat     Total: 5          gets no further than the minus sign

/** Stands in the chat's text where one message ends and the next begins. */
export const CUT = '\f';
/** Direction marks, zero-width spaces, control characters and the like. */
export const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Variation_Selector}]/gu;

/** Stands for a character that is not to be compared. It takes no room, and keeps the offsets after it. */
export const FILLER = '\u200b';

/** What a character of the source lies in, as flags. */
export const ZONE = { code: 1, heading: 2, piece: 4 } as const;

/** Both sides of the comparison. */
export interface Texts {
  source: string;
  pieces: ReadonlyMap<number, Piece>;
  /** By offset of the source: flags of `ZONE`. */
  zones: Uint8Array;
  /** The messages without invisible characters, and with a `CUT` before and after each. */
  chat: string;
  /** By offset of the chat: 1 where no paired letter stands between it and a `CUT`. */
  besideCut: Uint8Array;
}

export interface Gap {
  source: Range;
  chat: Range;
}

/** How far a reading has come in the source and in the chat. */
export interface Step {
  from: number;
  at: number;
  before?: Step;
  /** The piece that this step found in the chat, as typed or by a stand-in. */
  shown?: Piece;
}

// The search gives up after so many steps for each character, which keeps its time linear, or after
// so many that came no further.
const STEPS_PER_CHARACTER = 12;
const IDLE_STEPS = 2000;

const sticky = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iuy');
const ORNAMENT = String.raw`[\p{ExtPict}•◦‣⁃∙·\u2500-\u25ff☐☒✓✗→➤»]`;
const NOTE = String.raw`[(\[][^\n\f()\[\]]{2,80}[)\]]`;
const ELLIPSIS = String.raw`…|\.\.\.`;

const SPACES = /[^\S\n\f]+|[\n\f]/y;
const ONE_INVISIBLE = new RegExp(INVISIBLE.source, 'uy');
const CURLY: Record<string, string> = { "'": '‘’', '"': '“”' };
const RAW_STYLE = /[*_~`]/y;
const CODE_QUOTE = /['"‘’“”«»]/y;
const IMAGE_LABEL = sticky(String.raw`\p{ExtPict} ?`, 'image: ');
const BULLET = sticky(`${ORNAMENT}+`, String.raw`(?:[-*+>|–—]|#+|={2,}|\[[ x]\])(?=\s)`, '[*_【]');
const NUMBER = /(\d{1,9})(?:[.)]|\u20e3)(?=\s)/y;
const TICKED = /[☑☒✅✓✔]|\[x\]/iy;
/** A tick at the head of the line, read backwards. */
const AFTER_TICK = new RegExp(String.raw`(?<=(?:${TICKED.source})[^\n\f\p{L}]{0,12})`, 'iuy');
const UNTICKED = /[☐⬜□◻]|\[ \]/y;
const SEPARATOR = sticky(`[|*_\`]|${ORNAMENT}`, String.raw`[-–—:;,=/](?=\s|[*_])`);
const BEFORE_ADDRESS = /[(<[]|(?:[-–—:→]|->)(?=\s)/y;
const ADDRESS = /[^\s<>]+/y;
const DRAWN_TOKEN = /[^\n\f]{1,40}/y;
const LINE_HEAD = sticky(`(?![☑☐⬜])(?:${ORNAMENT}+|>) `);
const HEADING_TAIL = sticky(`[:*_=#】]|${ORNAMENT}`);
const MESSAGE_HEAD = sticky(
  String.raw`(?:${PART_NUMBER}[:.]?|${NOTE}|[\p{L}\d]{1,20}(?: \d+)?:) +`,
  `(?:${ELLIPSIS}) *|[*_~\`]+`,
);
const MESSAGE_TAIL = sticky(
  String.raw` ?(?:${ELLIPSIS}|${ORNAMENT}+|[*_~\x60]+|(?<= )(?:${PART_NUMBER}|${NOTE}|[—·|] [^\n\f]{1,80}))(?=[ *_]*[\n\f])`,
);
/** A link may become a footnote, and a citation may keep its brackets. */
const FOOTNOTE = /\[\d{1,4}\]|(?<=\[\d{1,4})\]/y;
const ROW_TAIL = /[|\u2500-\u257f]/y;

const isSpace = (character: string | undefined): boolean =>
  character === undefined || character.trim() === '';
const isBreak = (character: string | undefined): boolean => character === '\n' || character === CUT;

/** The chat's text from the start of its line up to `at`, if that is only indentation and quote marks. */
export function indentBefore(chat: string, at: number): string | undefined {
  let start = at;
  while (/[^\S\n\f]|>/.test(chat.charAt(start - 1))) start--;
  return isBreak(chat[start - 1]) ? chat.slice(start, at).replace(/^.*> ?/, '') : undefined;
}

/** Whether the chat's letter at `at` belongs to a word in capitals. */
export function isInCapitals(chat: string, at: number): boolean {
  return !/\p{Ll}/u.test(chat.slice(at - 1, at + 2));
}

/** Where `text` ends if the chat has it at `at`, perhaps cut in two or spaced otherwise, else -1. */
function endOfText(chat: string, at: number, text: string): number {
  let end = at;
  for (let unit = 0; unit < text.length; unit++) {
    if (isSpace(text[unit])) end = skip(/\s*/y, chat, end);
    else {
      if (unit > 0 && chat[end] === CUT) end++;
      if (chat[end++] !== text[unit]) return -1;
    }
  }
  return end;
}

/** The ends of the address as the chat may write it at `at`, each also with the bracket that closes it. */
function endsOfAddress(chat: string, at: number, url: string): number[] {
  const run = matchAt(ADDRESS, chat, at)?.[0] ?? '';
  const spellings = [0, 1, 2, 3]
    .map((marks) => run.slice(0, Math.max(0, run.length - marks)))
    .filter((text) => sameAddress(text, url));
  return [url, url.replace(/^mailto:/i, ''), ...spellings]
    .map((text) => endOfText(chat, at, text))
    .filter((end) => end > at)
    .flatMap((end) => [skip(/(?: "[^"\n]{0,200}")?\f?[)>\]]/y, chat, end), end]);
}

class Search {
  readonly #texts: Texts;
  readonly #gap: Gap;
  readonly #stack: Step[] = [];
  #step: Step;

  constructor(texts: Texts, gap: Gap) {
    this.#texts = texts;
    this.#gap = gap;
    this.#step = { from: gap.source.start, at: gap.chat.start };
  }

  /** The last step of a whole reading, or else the one that came furthest. */
  run(): Step {
    const { source, chat } = this.#gap;
    const length = source.end - source.start + chat.end - chat.start;
    let furthest = this.#step;
    this.#stack.push(furthest);
    const seen = new Set<number>();
    let left = IDLE_STEPS + STEPS_PER_CHARACTER * length;
    for (let step, idle = 0; left > 0 && idle < IDLE_STEPS && (step = this.#stack.pop()); left--) {
      if (step.from === source.end && step.at === chat.end) return step;
      const key = (step.from - source.start) * (length + 1) + step.at - chat.start;
      if (seen.has(key)) continue;
      seen.add(key);
      if ((step.from - furthest.from || step.at - furthest.at) > 0) [furthest, idle] = [step, 0];
      else idle++;
      this.#step = step;
      this.#offerSteps();
    }
    return furthest;
  }

  /** The likeliest comes last, so that the stack gives it first. */
  #offerSteps(): void {
    const { from, at, shown } = this.#step;
    const hasMore = from < this.#gap.source.end;
    const piece = hasMore ? this.#texts.pieces.get(from) : undefined;
    const isSpaceFirst = piece !== undefined || this.#texts.chat[at] === CUT;
    // Nothing may come between a line's indentation and its code.
    if (shown?.kind !== 'indent') this.#addition(piece);
    if (!isSpaceFirst) this.#shownSpace(piece);
    if (piece) this.#piece(piece);
    else if (hasMore) this.#character();
    if (isSpaceFirst) this.#shownSpace(piece);
  }

  #go(from: number, at: number, shown?: Piece): void {
    const { source, chat } = this.#gap;
    if (at < this.#step.at || at > chat.end || from > source.end) return;
    if (from === this.#step.from && at === this.#step.at) return;
    this.#stack.push({ from, at, before: this.#step, shown });
  }

  /** Passes over what the pattern matches in the chat. */
  #allow(pattern: RegExp, shown?: Piece): void {
    const { from, at } = this.#step;
    this.#go(from, skip(pattern, this.#texts.chat, at), shown);
  }

  #character(): void {
    const { source, chat, zones, besideCut } = this.#texts;
    const { from, at } = this.#step;
    const zone = zones[from] ?? 0;
    const typed = source.charAt(from);
    const shown = chat.charAt(at);
    if (typed === shown && !isSpace(typed)) return this.#go(from + 1, at + 1);
    if (!isSpace(typed)) {
      const isSame =
        (zone & ZONE.heading && typed.toUpperCase() === shown && isInCapitals(chat, at)) ||
        (!(zone & ZONE.code) && CURLY[typed]?.includes(shown));
      return isSame ? this.#go(from + 1, at + 1) : this.#go(skip(ONE_INVISIBLE, source, from), at);
    }
    const end = typed === '\n' ? from + 1 : this.#endOfSpaces(from);
    // Spaces in code are counted. A tab has no certain width.
    const isCounted = zone & ZONE.code && !besideCut[at] && /^ +$/.test(source.slice(from, end));
    if (isCounted) {
      if (chat.slice(at, at + end - from).trim() === '') this.#go(end, at + end - from);
    } else if (source.startsWith('\n\n', from) && !(zone & ZONE.code)) {
      if (isBreak(shown) || isBreak(chat[at - 1])) this.#go(end, at);
    } else if (isSpace(shown) || isSpace(chat[at - 1]) || typed === '\ufeff') this.#go(end, at);
  }

  #endOfSpaces(from: number): number {
    const { source, pieces } = this.#texts;
    const limit = Math.min(this.#gap.source.end, skip(/[^\S\n]*/y, source, from));
    let end = from + 1;
    while (end < limit && !pieces.has(end)) end++;
    return end;
  }

  #piece(piece: Piece): void {
    const { source, chat } = this.#texts;
    const { at } = this.#step;
    if (piece.kind === 'indent') {
      if (source.slice(piece.start, piece.end).includes('>')) this.#allow(/>/y);
      if (/\s/.test(chat.charAt(at)) || indentBefore(chat, at) === undefined) return;
      return this.#go(piece.end, at, piece);
    }
    this.#standIn(piece);
    if (piece.kind === 'marker' && piece.isChecked) {
      // Without its tick, a task that is done reads like one that is open.
      if (matchAt(AFTER_TICK, chat, at)) this.#go(piece.end, at);
    } else if (piece.kind !== 'entity') this.#go(piece.end, at);
    else if (piece.means.replace(INVISIBLE, '').trim() === '')
      this.#go(piece.end, skip(/\s?/y, chat, at));
    else this.#go(piece.end, endOfText(chat, at, piece.means));
    if (chat[at] === source[piece.start] || piece.kind === 'optional') {
      const typed = source.slice(piece.start, piece.end).replace(INVISIBLE, '');
      this.#go(piece.end, endOfText(chat, at, typed), piece);
    }
  }

  #standIn(piece: Piece): void {
    const { source, chat } = this.#texts;
    const { from, at } = this.#step;
    switch (piece.kind) {
      case 'style':
        this.#allow(RAW_STYLE, piece);
        if (source[piece.end - 1] === '`' || source[from] === '`') this.#allow(CODE_QUOTE);
        if (source[from] === '!') this.#allow(IMAGE_LABEL);
        break;
      case 'marker': {
        const { numbers, isChecked } = piece;
        const wrongBox = isChecked === undefined ? undefined : isChecked ? UNTICKED : TICKED;
        if (!wrongBox || !matchAt(wrongBox, chat, at)) this.#allow(BULLET);
        const number = matchAt(NUMBER, chat, at)?.[1];
        if (number && (numbers?.includes(Number(number)) ?? true)) this.#allow(NUMBER);
        break;
      }
      case 'address': {
        this.#allow(FOOTNOTE);
        const start = skip(/\s*/y, chat, skip(BEFORE_ADDRESS, chat, at));
        for (const end of endsOfAddress(chat, start, piece.url)) this.#go(piece.end, end, piece);
        break;
      }
      case 'divider':
        this.#allow(SEPARATOR);
        if (isBreak(chat[at - 1])) this.#allow(NUMBER);
        for (const label of piece.labels.map((each) => each.replace(INVISIBLE, ''))) {
          this.#go(from, endOfText(chat, at, label));
          this.#go(from, endOfText(chat, at, label.toUpperCase()));
        }
        break;
      case 'token':
        for (let end = skip(DRAWN_TOKEN, chat, at); end > at; end--) this.#go(piece.end, end);
        break;
      default:
    }
  }

  #shownSpace(piece: Piece | undefined): void {
    const { source, chat, besideCut } = this.#texts;
    const { from, at } = this.#step;
    if (!isSpace(chat[at])) return;
    const isPadded =
      piece !== undefined && !['style', 'optional', 'entity', 'token'].includes(piece.kind);
    const isAtCut =
      besideCut[at] && (isBreak(chat[at - 1]) || isBreak(chat[skip(/ */y, chat, at)]));
    if (isPadded || isAtCut || isSpace(source[from]) || isSpace(source[from - 1])) {
      this.#allow(SPACES);
    }
  }

  /** What a bot may add of its own: a line, or an ornament at either end of one. */
  #addition(piece: Piece | undefined): void {
    const { source, chat, zones, besideCut } = this.#texts;
    const { from, at } = this.#step;
    const opensSourceLine = from === 0 || source[from - 1] === '\n';
    const endsSourceLine = from === source.length || /[\r\n]/.test(source.charAt(from));
    const isBetweenLines =
      piece?.kind === 'indent'
        ? !((zones[from - 1] ?? 0) & ZONE.code)
        : opensSourceLine || endsSourceLine || piece?.kind === 'lines' || piece?.kind === 'divider';
    const opensLine = isBreak(chat[at - 1]);
    if (opensLine && (isBetweenLines || besideCut[at])) this.#allow(/[^\n\f]*[\n\f]/y);
    if (besideCut[at]) {
      this.#allow(MESSAGE_TAIL);
      if (chat[at - 1] === CUT) this.#allow(MESSAGE_HEAD);
      if (opensLine && piece?.kind !== 'marker') this.#allow(LINE_HEAD);
    }
    if (!isBetweenLines || piece?.kind === 'indent') return;
    if (opensLine && piece?.kind !== 'marker' && !endsSourceLine) this.#allow(LINE_HEAD);
    if (endsSourceLine)
      this.#allow((zones[from - 1] ?? 0) & ZONE.heading ? HEADING_TAIL : ROW_TAIL);
  }
}

/** Gives the last step of a reading of the gap if it has one, and otherwise the step that came furthest. */
export function readGap(texts: Texts, gap: Gap): { step: Step; isWhole: boolean } {
  const step = new Search(texts, gap).run();
  return { step, isWhole: step.from === gap.source.end && step.at === gap.chat.end };
}
