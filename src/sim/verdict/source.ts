import { partitionPoint, type Range } from '../../core/range.ts';
import { rangesOf } from '../markup/scan.ts';
import { addressesIn } from './decorations.ts';
import { blankOut, type Expected, type ExpectedTable } from './expected.ts';
import { placeAt, placesOf, readWords, wordAt, wordCount, wordsIn, type Words } from './words.ts';

/** What a letter of the source is part of. Only `text` has to be shown where it stands. */
export const ROLE = { text: 0, syntax: 1, header: 2, call: 3, result: 4, omitted: 5 } as const;

/** A bot that shows an email link's target shows the address alone. */
const EMAIL_SCHEME = /(?<=\]\()mailto:/gi;

/** Whether a word starts at a place, and whether a space comes before it. */
const EDGE = { none: 0, word: 1, spacedWord: 2 } as const;
/** Letters enough to tell most places in a text apart. */
const PHRASE_LETTERS = 16;

export interface Table extends Range {
  /** The header's words, by their number in the source. */
  header: Range;
  headerWords: Set<string>;
  labels: string[];
}

function edgesOf(content: string, { letters, offsets, starts }: Words): Uint8Array {
  const edges = new Uint8Array(letters.length + 1);
  for (const place of starts) {
    const from = offsets[place - 1] ?? 0;
    const to = offsets[place] ?? content.length;
    const isSpaced = content[to - 1] === ' ' || /\s/.test(content.slice(from, to));
    edges[place] = isSpaced ? EDGE.spacedWord : EDGE.word;
  }
  return edges;
}

function addTo(index: Map<string, number[]>, key: string, place: number): void {
  const places = index.get(key);
  if (places) places.push(place);
  else index.set(key, [place]);
}

/** A reply's last content, as the words that a reader is owed. Ranges are in places. */
export class Source {
  readonly content: string;
  readonly words: Words;
  readonly length: number;
  readonly roles: Uint8Array;
  /** Where the chat says that the reply was cut short. */
  readonly omittedFrom: number;
  readonly isTruncated: boolean;
  readonly expected: Expected;
  /** The letters of each target that is defined apart from its link. */
  readonly linkTargets: Set<string>;
  readonly tables: Table[];
  readonly #edges: Uint8Array;
  /** By place: where its piece ends, the next place that is text, and how much text is left. */
  readonly #pieceEnds: Int32Array;
  readonly #nextText: Int32Array;
  readonly #textLeft: Int32Array;
  #byWord: Map<string, number[]> | undefined;
  #byPhrase: Map<string, number[]> | undefined;

  constructor(expected: Expected, omittedOffset = expected.text.length) {
    const { text: content, pieces, definitions, tools, tables } = expected;
    this.expected = expected;
    const schemes = rangesOf(EMAIL_SCHEME, content);
    const words = readWords(blankOut(blankOut(content, definitions), schemes));
    this.content = content;
    this.words = words;
    this.length = words.letters.length;
    this.#edges = edgesOf(content, words);
    const defined = definitions.map(({ start, end }) => content.slice(start, end)).join('\n');
    this.linkTargets = new Set(addressesIn(defined).map(({ letters }) => letters));
    this.tables = tables.map((table) => this.#readTable(table));

    this.roles = new Uint8Array(this.length);
    this.#pieceEnds = new Int32Array(this.length);
    for (const { header } of tables) this.#assign(header, ROLE.header);
    for (const range of pieces) this.#assign(range, ROLE.syntax);
    for (const range of tools) this.#assign(range, ROLE[range.kind]);
    this.isTruncated = omittedOffset < content.length;
    this.omittedFrom = placeAt(words, omittedOffset);
    this.roles.fill(ROLE.omitted, this.omittedFrom);

    this.#nextText = new Int32Array(this.length + 1).fill(this.length);
    this.#textLeft = new Int32Array(this.length + 1);
    this.#lookAhead();
  }

  isText(place: number): boolean {
    return this.roles[place] === ROLE.text;
  }

  isWordEdge(place: number): boolean {
    return this.#edges[place] !== EDGE.none;
  }

  /** A piece, such as a link's target or a tag, is shown or left out regardless of the next. */
  pieceEnd(place: number): number {
    return this.#pieceEnds[place] ?? this.length;
  }

  nextText(place: number): number {
    return this.#nextText[place] ?? this.length;
  }

  textBetween(start: number, end: number): number {
    return (this.#textLeft[start] ?? 0) - (this.#textLeft[end] ?? 0);
  }

  /**
   * Where `word` ends if it is read from `place`, else -1. It may be a part of a word, or several
   * that only markup parts, but it never spans a space.
   */
  match(word: string, place: number, from = 0): number {
    const { letters } = this.words;
    for (let unit = from, at = place; unit < word.length; unit++, at++) {
      if (unit > 0 && this.#edges[at] !== EDGE.none) {
        if (this.#edges[at] === EDGE.spacedWord) return -1;
        const entersSyntax = this.roles[at] === ROLE.syntax && this.pieceEnd(at - 1) === at;
        const end = entersSyntax ? this.match(word, this.pieceEnd(at), unit) : -1;
        if (end >= 0) return end;
      }
      if (letters.charCodeAt(at) !== word.charCodeAt(unit)) return -1;
    }
    return place + word.length - from;
  }

  /** The places, in order, at which a word stands. */
  placesOfWord(word: string): readonly number[] {
    this.#byWord ??= this.#index((number) => wordAt(this.words, number));
    return this.#byWord.get(word) ?? [];
  }

  /** The places, in order, at which the source goes on as `letters` does from `from`. */
  placesOfPhrase(letters: string, from: number): readonly number[] {
    const phrase = (text: string, start = 0): string => text.slice(start, start + PHRASE_LETTERS);
    this.#byPhrase ??= this.#index((number) =>
      phrase(this.words.letters, this.words.starts[number]),
    );
    return this.#byPhrase.get(phrase(letters, from)) ?? [];
  }

  /** The table around `place` that has `word` in its header. */
  tableLabelled(word: string, place: number): Table | undefined {
    if (this.tables.length === 0) return undefined;
    return [place, this.nextText(place)]
      .map((at) => this.tables[partitionPoint(this.tables, (table) => table.start < at) - 1])
      .find((table) => table && place <= table.end && table.headerWords.has(word));
  }

  #index(keyOf: (word: number) => string): Map<string, number[]> {
    const index = new Map<string, number[]>();
    for (let word = 0; word < wordCount(this.words); word++) {
      addTo(index, keyOf(word), this.words.starts[word] ?? 0);
    }
    return index;
  }

  #readTable(table: ExpectedTable): Table {
    const header = wordsIn(this.words, table.header);
    const headerWords = new Set<string>();
    for (let word = header.start; word < header.end; word++)
      headerWords.add(wordAt(this.words, word));
    return { ...placesOf(this.words, table), header, headerWords, labels: table.labels };
  }

  #assign(range: Range, role: number): void {
    const { start, end } = placesOf(this.words, range);
    this.roles.fill(role, start, end);
    this.#pieceEnds.fill(end, start, end);
  }

  #lookAhead(): void {
    for (let place = this.length - 1; place >= 0; place--) {
      const next = place + 1;
      const isText = this.isText(place);
      const goesOn = this.roles[next] === this.roles[place] && this.pieceEnd(place) !== next;
      this.#pieceEnds[place] = goesOn ? this.pieceEnd(next) : next;
      this.#nextText[place] = isText ? place : this.nextText(next);
      this.#textLeft[place] = (this.#textLeft[next] ?? 0) + Number(isText);
    }
  }
}
