import MarkdownIt from 'markdown-it';
import { partitionPoint, type Range } from '../../core/range.ts';

/**
 * A text reduced to what formatting leaves alone: its letters, digits and emoji, in upper case,
 * which unlike lower case makes one of ß and SS, and of σ and ς.
 * Positions in `letters` are called places, to tell them from offsets in the text.
 */
export interface Words {
  letters: string;
  /** By place: the offset in the text. */
  offsets: number[];
  /** By word: its first place, and after the last word the length of `letters`. */
  starts: number[];
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{ExtPict}\p{RI}`;
const TOKEN = new RegExp(
  [
    // Most words, without a look at Unicode's tables.
    String.raw`[a-zA-Z\d]+(?=[ -/:-@\n])`,
    // An HTML entity, however often it was escaped.
    String.raw`&(?:amp;)*(#?\w{1,32});`,
    String.raw`[^\p{C}\p{M}\p{P}\p{S}\p{Z}${UNSPACED}]+`,
    `[${UNSPACED}]`,
  ].join('|'),
  'gu',
);
const NOT_A_LETTER = /&#\w+;|[^\p{L}\p{N}\p{ExtPict}]/gu;

/** Reads HTML entities and Markdown's backslash escapes. */
export const unescapeAll: (text: string) => string = new MarkdownIt().utils.unescapeAll;

export function readWords(text: string): Words {
  const parts: string[] = [];
  const offsets: number[] = [];
  const starts: number[] = [];
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text));) {
    const { 0: token, 1: entity, index } = match;
    const typed = entity ? unescapeAll(`&${entity};`).replace(NOT_A_LETTER, '') : token;
    if (typed === '') continue;
    const word = typed.toUpperCase();
    starts.push(offsets.length);
    parts.push(word);
    if (word.length === typed.length) {
      for (let unit = 0; unit < word.length; unit++) offsets.push(index + unit);
    } else {
      for (let unit = 0; unit < typed.length; unit++) {
        for (const _ of typed.charAt(unit).toUpperCase()) offsets.push(index + unit);
      }
    }
  }
  starts.push(offsets.length);
  return { letters: parts.join(''), offsets, starts };
}

/** The same words, with those that span one of the offsets split there. */
export function splitAt(words: Words, offsets: readonly number[]): Words {
  const splits = offsets.map((offset) => placeAt(words, offset));
  if (splits.length === 0) return words;
  return { ...words, starts: [...new Set([...words.starts, ...splits])].sort((a, b) => a - b) };
}

export function wordCount({ starts }: Words): number {
  return starts.length - 1;
}

/** The places of the words from `start` up to `end`. */
export function placesOfWords({ starts }: Words, { start, end }: Range): Range {
  return { start: starts[start] ?? 0, end: starts[end] ?? 0 };
}

export function wordAt({ letters, starts }: Words, word: number): string {
  return letters.slice(starts[word], starts[word + 1]);
}

/** How many letters lie before an offset in the text. */
export function placeAt({ offsets }: Words, offset: number): number {
  return partitionPoint(offsets, (each) => each < offset);
}

export function placesOf(words: Words, { start, end }: Range): Range {
  return { start: placeAt(words, start), end: placeAt(words, end) };
}

/** Where some places lie in the text. */
export function offsetsOf({ offsets }: Words, { start, end }: Range): Range {
  return { start: offsets[start] ?? 0, end: (offsets[end - 1] ?? 0) + 1 };
}

/** The words that begin in a range of the text. */
export function wordsIn(words: Words, range: Range): Range {
  const { start, end } = placesOf(words, range);
  return { start: wordsBefore(words, start), end: wordsBefore(words, end) };
}

/** How many words begin before a place. */
export function wordsBefore({ starts }: Words, place: number): number {
  return partitionPoint(starts, (each) => each < place);
}
