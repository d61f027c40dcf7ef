import { groupBy } from '../../core/group.ts';
import type { Range } from '../../core/range.ts';
import { isMeantAsFormula, standsApart } from '../markup/intent.ts';
import { matchAt, rangeOfMatch } from '../markup/scan.ts';
import { blocksIn, endOf, rangeOf, sliceOf, type EntityType, type RichText } from '../rich-text.ts';
import { sameAddress } from './addresses.ts';
import { alignChat } from './alignment.ts';
import { compare, type TextDifference } from './compare-text.ts';
import { piecesByStart, plainText, type Expected, type Piece } from './expected.ts';
import { FILLER } from './gap.ts';
import { readMarkdown } from './markdown.ts';
import { Source } from './source.ts';
import { readWords } from './words.ts';

// A rich message draws what other messages can only show as typed: formulas, footnotes, images.
// Their markup may be left out only where the chat does draw that very thing, and the author meant
// it. So `$x$` may lose its dollars to a formula, while `$HOME/$USER` may not.
//
// Footnotes move to the end and may get other numbers, so each is compared by itself, and is then
// taken out of both sides.

const FORMULA =
  /(\$\$|\\\[)([^]{1,4000}?)(\$\$|\\\]|$)|(\\\()([^]{1,2000}?)(\\\)|$)|(\$)(?![\s$])([^$]{1,2000})(?<!\s)(\$)/g;
const NOTE =
  /^[ >]*(\[\^([^\s[\]]{1,100})\]:)[ \t]*(.*(?:\r?\n(?![ >]*(?:\[\^|[#|]|[-*+] |```)).*\S.*|(?:\r?\n)+(?: {2}|\t).*\S.*)*)/gm;
const NOTE_MARK = /\[\^([^\s[\]]{1,100})\]/g;
const IMAGE = /!\[([^[\]]{0,999})\]\(<?([^\s<>)]+)/g;
const STYLE_MARKERS: [EntityType, RegExp][] = [
  ['marked', /==(?=\S)[^=\n]{1,999}(?<=\S)==/g],
  ['spoiler', /\|\|(?=\S)[^|\n]{1,999}(?<=\S)\|\|/g],
];

interface Drawn extends Range {
  message: number;
  text: string;
}

/** A formula without what its place in a quote, a list or a table adds to it, and with `%` for `\%`. */
function keyOf(latex: string): string {
  return latex.replace(/[\s>]|\\(?=\|)|\\+(?=%)/g, '');
}

class RichReader {
  readonly #expected: Expected;
  readonly #messages: readonly RichText[];
  readonly #isCode: Uint8Array;
  /** By offset of the source: 1 where the markup that was found before gives way to `#pieces`. */
  readonly #isClaimed: Uint8Array;
  readonly #pieces: Piece[] = [];
  /** By message: what the comparison is not to see, and what stands in its place. */
  readonly #hidden: (Range & { filler: string })[][];

  constructor(expected: Expected, messages: readonly RichText[]) {
    this.#expected = expected;
    this.#messages = messages;
    this.#hidden = messages.map(() => []);
    this.#isClaimed = new Uint8Array(expected.text.length + 1);
    this.#isCode = new Uint8Array(expected.text.length + 1);
    for (const { start, end } of expected.code) this.#isCode.fill(1, start, end);
  }

  read(): RichText[] {
    const expected = this.#expected;
    this.#footnotes();
    this.#formulas();
    this.#percentSigns();
    this.#styles();
    this.#images();
    const isFree = ({ start }: Range): boolean => !this.#isClaimed[start];
    expected.pieces = [...expected.pieces.filter(isFree), ...this.#pieces];
    expected.links = expected.links.filter(isFree);
    expected.code = expected.code.filter(isFree);
    expected.definitions = expected.definitions.filter(({ end }) => !this.#isClaimed[end - 1]);
    return this.#messages.map((message, index) => {
      const units = message.text.split('');
      for (const { start, end, filler } of this.#hidden[index] ?? [])
        units.fill(filler, start, end);
      return { ...message, text: units.join('') };
    });
  }

  #drawn(type: EntityType): Drawn[] {
    return this.#messages.flatMap(({ text, entities }, message) =>
      entities
        .filter((entity) => entity.type === type)
        .map((entity) => ({
          ...rangeOf(entity),
          message,
          text: text.slice(entity.offset, endOf(entity)),
        })),
    );
  }

  #matches(pattern: RegExp): RegExpExecArray[] {
    return [...this.#expected.text.matchAll(pattern)].filter(
      ({ index }) => !this.#isCode[index] && !this.#isClaimed[index],
    );
  }

  #claim({ start, end }: Range, ...pieces: Piece[]): void {
    this.#isClaimed.fill(1, start, end);
    this.#pieces.push(...pieces);
  }

  #hide({ message, start, end }: Omit<Drawn, 'text'>, filler = FILLER): void {
    this.#hidden[message]?.push({ start, end, filler });
  }

  #formulas(): void {
    const { text } = this.#expected;
    const drawn = new Set(this.#drawn('math').map((formula) => keyOf(formula.text)));
    const known = piecesByStart(this.#expected.pieces);
    for (let at = 0, match; drawn.size > 0 && (match = matchAt(FORMULA, text, at));) {
      const [opener = '', latex = '', closer = ''] = match
        .slice(1)
        .filter((part) => part !== undefined);
      const { start, end } = rangeOfMatch(match);
      const isMeant = opener !== '$' || isMeantAsFormula(text, { start, end });
      at = start + opener.length;
      if (this.#isCode[start] || this.#isClaimed[start] || !isMeant || !drawn.has(keyOf(latex)))
        continue;
      const from = at + latex.search(/[^\s>]|$/);
      const to = at + latex.replace(/\n[ >]*$/, '').trimEnd().length;
      const kind = opener === '$' || opener === '\\(' ? 'optional' : 'lines';
      this.#claim({ start, end }, { kind, start, end: from }, { kind, start: to, end });
      for (at = from; at < to; at++) {
        const piece = known.get(at);
        if (piece?.kind === 'marker' || text.startsWith('\\|', at)) this.#isClaimed[at] = 0;
      }
      at = closer === '' ? text.length : end;
    }
  }

  /** A formula shows `\%` as the sign, so the backslash is no part of the text on either side. */
  #percentSigns(): void {
    const escapesIn = (latex: string): number[] =>
      [...latex.matchAll(/\\[^]/g)].flatMap(({ 0: pair, index }) => (pair === '\\%' ? index : []));
    const formulas = this.#drawn('math').filter(({ text }) => text.includes('%'));
    if (formulas.length === 0) return;
    for (const { message, start, text } of formulas) {
      for (const at of escapesIn(text))
        this.#hide({ message, start: start + at, end: start + at + 1 });
    }
    const { text, code } = this.#expected;
    const isFenced = new Uint8Array(text.length);
    for (const { start, end } of code) {
      if (/[`~] *math\s*$/.test(text.slice(Math.max(0, start - 20), start)))
        isFenced.fill(1, start, end);
    }
    for (const start of escapesIn(text)) {
      if (this.#isClaimed[start] || isFenced[start])
        this.#pieces.push({ kind: 'optional', start, end: start + 1 });
    }
  }

  #styles(): void {
    const { text, pieces } = this.#expected;
    for (const [type, pattern] of STYLE_MARKERS) {
      if (this.#drawn(type).length === 0) continue;
      for (const { start, end } of this.#matches(pattern).map(rangeOfMatch)) {
        if (!standsApart(text, { start, end })) continue;
        this.#pieces.push(
          { kind: 'optional', start, end: start + 2 },
          { kind: 'optional', start: end - 2, end },
        );
      }
    }
    // An exponent that is raised needs no `^`.
    const raised = new Set(this.#drawn('superscript').map((each) => each.text));
    for (const { start, end, ...piece } of pieces) {
      if (piece.kind !== 'entity' || piece.means !== '^') continue;
      if (raised.has(matchAt(/[^<]{0,99}/y, text, end)?.[0] ?? ''))
        this.#claim({ start, end }, { kind: 'style', start, end });
    }
  }

  /** An image that is shown needs neither its description nor its address. */
  #images(): void {
    const urls = this.#messages.flatMap(({ blocks }) =>
      blocksIn(blocks).flatMap(({ url }) => url || []),
    );
    if (urls.length === 0) return;
    const shown = new Set<number>();
    for (const { 1: label = '', 2: url = '', index } of this.#matches(IMAGE)) {
      if (!urls.some((each) => sameAddress(each, url))) continue;
      const range = { start: index + 2, end: index + 2 + label.length };
      this.#claim(range, { kind: 'optional', ...range });
      shown.add(range.start);
    }
    this.#expected.links = this.#expected.links.filter(({ start }) => !shown.has(start));
  }

  #footnotes(): void {
    const raised = groupBy(this.#drawn('superscript'), (mark) => mark.text);
    const notes = groupBy(this.#drawn('reference'), (note) => readWords(note.text).letters);
    if (raised.size + notes.size === 0) return;
    for (const link of this.#drawn('anchor_link'))
      if (/^↩\ufe0f?$/.test(link.text)) this.#hide(link, ' ');

    /** By label in the source: the number that the chat gives that note. */
    const numbers = new Map<string, string>();
    const heads = new Set<number>();
    for (const match of this.#matches(NOTE)) {
      const [whole, head = '', label = '', body = ''] = match;
      const start = match.index + whole.indexOf(head);
      const range = { start, end: match.index + whole.length };
      heads.add(start);
      const number = this.#takeNote(body.replace(/\n[ \t]+/g, '\n'), notes);
      if (number !== undefined) {
        numbers.set(label, number || label);
        this.#claim(range, { kind: 'lines', ...range });
      } else {
        // The note's words are compared where they stand, and so is whatever is wrong with them.
        const own = { start, end: start + head.length };
        this.#claim(own, { kind: 'marker', ...own });
        this.#expected.definitions = this.#expected.definitions.filter(
          ({ end }) => end <= start || end > range.end,
        );
      }
    }

    const marks = this.#matches(NOTE_MARK).filter(({ index }) => !heads.has(index));
    for (const [label, own] of groupBy(marks, ([, name = '']) => name)) {
      const number = numbers.get(label) ?? label;
      const shown = raised.get(number) ?? [];
      const isRenumbered = number !== label && shown.length >= own.length;
      if (!isRenumbered && !raised.has(label)) continue;
      if (isRenumbered) for (const mark of shown.slice(0, own.length)) this.#hide(mark);
      for (const { index: start } of own) {
        const end = start + label.length + 3;
        const brackets = [
          { start, end: start + 2 },
          { start: end - 1, end },
        ];
        const parts = isRenumbered ? [{ start, end }] : brackets;
        this.#claim(
          { start, end },
          ...parts.map((part) => ({ kind: 'optional' as const, ...part })),
        );
      }
    }
  }

  /** Hides the chat's note that shows this one rightly, if there is one, and gives its number. */
  #takeNote(markdown: string, notes: Map<string, Drawn[]>): string | undefined {
    const expected = readMarkdown(markdown);
    const plain = plainText(markdown, piecesByStart(expected.pieces), {
      start: 0,
      end: markdown.length,
    });
    const candidates = notes.get(readWords(plain).letters);
    const note = candidates?.[0];
    const message = note && this.#messages[note.message];
    if (!note || !message) return undefined;
    const own = sliceOf(message, note);
    own.entities = own.entities.filter(({ type }) => type !== 'reference');
    if (differencesFrom(markdown, { ...own, blocks: [] }).length > 0) return undefined;
    candidates?.shift();
    const [head = '', number = ''] =
      /(\S{1,100})[.:)] $/.exec(message.text.slice(Math.max(0, note.start - 102), note.start)) ??
      [];
    this.#hide({ ...note, start: note.start - head.length }, ' ');
    return number;
  }
}

/** Adds to `expected` the markup that rich messages draw, and gives the messages as they are to be compared. */
export function withRichBlocks(
  expected: Expected,
  messages: readonly RichText[],
): readonly RichText[] {
  return messages.some(({ blocks }) => blocks)
    ? new RichReader(expected, messages).read()
    : messages;
}

/** How one rich message differs from the Markdown that it should show. */
export function differencesFrom(markdown: string, message: RichText): TextDifference[] {
  const expected = readMarkdown(markdown);
  const shown = withRichBlocks(expected, [message]).map((content) => ({ content }));
  return compare(alignChat(new Source(expected), shown)).differences;
}
