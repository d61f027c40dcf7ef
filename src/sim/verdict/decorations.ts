import type { Range } from '../../core/range.ts';
import { rangeOfMatch, rangesOf } from '../markup/scan.ts';
import { rangeOf, type EntityType, type RichText } from '../rich-text.ts';
import { readWords, wordAt, wordCount } from './words.ts';

// What bots put in a message besides the reply. Ranges are offsets in the message's text.

const TRUNCATION_NOTE = /\(response truncated — ([\d,]+) characters? omitted\)/;
const THINKING_LABEL =
  /^[^\p{L}\p{N}]*(?:thinking|thoughts?|reasoning|reasoned)\b|^[^\p{L}\p{N}]*[💭🧠]/iu;
/** How a bot numbers its messages, such as `2/3` or `Part 2 of 3`. */
export const PART_NUMBER = /(?:part |page )?\d{1,5} ?(?:\/|of) ?\d{1,5}/.source;
const MARKS = new RegExp(
  [
    String.raw`[([]${PART_NUMBER}[)\]]|^${PART_NUMBER}$`,
    // A link's definition, shown as typed. A footnote's sentence is none.
    String.raw`^[ >]*\[[^\]\n]+\]: *(?:(?:<[^<>\n]*>|\S+)(?: +["'(].*| *))?$`,
    // What stands for the rest of a folded tool result.
    String.raw`^… \+?[\d,]+ (?:more )?lines?$`,
    // The language of a fence that was reopened in raw Markdown.
    '^ *(?:```|~~~)\\S+$',
    // A list number, or an emoji for a bullet or a check box. Last, since it can match nothing.
    String.raw`^[ \t>•◦▪*+-]*(?:\d{1,9}[.)] +)*(?:\p{ExtPict}\ufe0f?(?= +\S))?`,
  ].join('|'),
  'gimu',
);
const SET_APART: readonly EntityType[] = [
  'blockquote',
  'expandable_blockquote',
  'spoiler',
  'italic',
];
const RAW_QUOTE = /^>.*(?:\n>.*)*/gm;
/** The share of a passage's pairs of words that the thinking must have for it to be a quote of it. */
const QUOTED_SHARE = 0.6;

export function truncationNoteIn(text: string): (Range & { omitted: number }) | undefined {
  const match = TRUNCATION_NOTE.exec(text);
  if (!match) return undefined;
  return { ...rangeOfMatch(match), omitted: Number(match[1]?.replaceAll(',', '')) };
}

/** A last line in brackets, which is how a bot says that the reply broke off. */
export function closingNoteIn(text: string): Range[] {
  const start = text.trimEnd().lastIndexOf('\n') + 1;
  return /^[([].*[)\]]\s*$/.test(text.slice(start)) ? [{ start, end: text.length }] : [];
}

export function marksIn(text: string): Range[] {
  return rangesOf(MARKS, text).filter(({ start, end }) => end > start);
}

/** Runs without a space that could be a link's target. */
export function addressesIn(text: string): (Range & { letters: string })[] {
  return [...text.matchAll(/\S+/g)]
    .filter(([run]) => /[/.]\S/.test(run))
    .map((match) => ({ ...rangeOfMatch(match), letters: readWords(match[0]).letters }));
}

/** Whole lines that are quoted, hidden or slanted. */
function passagesIn({ text, entities }: RichText): Range[] {
  const styled = entities
    .filter(({ type }) => SET_APART.includes(type))
    .map(rangeOf)
    .filter(({ start }) => (text[start - 1] ?? '\n') === '\n')
    .filter(({ end }) => (text[end] ?? '\n') === '\n' || text[end - 1] === '\n');
  return [...styled, ...rangesOf(RAW_QUOTE, text)];
}

function wordPairs(text: string): string[] {
  const words = readWords(text);
  const pair = (_: unknown, word: number): string => wordAt(words, word) + wordAt(words, word + 1);
  return Array.from({ length: wordCount(words) - 1 }, pair);
}

/** Finds the model's thinking, and the user's prompt, where a message quotes them. */
export class QuoteFinder {
  readonly #hasThinking: boolean;
  /** Discord runs such an answer's quote together with one before it. */
  readonly #opensWithQuote: boolean;
  readonly #pairs: Set<string>;
  /** Lines of the answer that would pass for a label. */
  readonly #lookalikes: Set<string>;

  constructor({ thinking, prompt, content }: Record<'thinking' | 'prompt' | 'content', string>) {
    this.#hasThinking = thinking !== '';
    this.#opensWithQuote = /^\s*[>⎿]/.test(content);
    this.#pairs = new Set(wordPairs(`${thinking}\n${prompt}`));
    const lines = this.#hasThinking ? content.split('\n') : [];
    this.#lookalikes = new Set(
      lines.filter((line) => THINKING_LABEL.test(line)).map((line) => readWords(line).letters),
    );
  }

  /** A quote that heads the message under a label such as `Thought for 3 s`. It is certainly not the answer. */
  labelledIn(message: RichText): Range | undefined {
    if (!this.#hasThinking || this.#opensWithQuote) return undefined;
    const [label = ''] = message.text.split('\n', 1);
    if (!THINKING_LABEL.test(label) || this.#lookalikes.has(readWords(label).letters))
      return undefined;
    const quote = passagesIn(message)
      .filter(({ start }) => start <= label.length + 1)
      .reduce((end, passage) => Math.max(end, passage.end), 0);
    return quote > label.length ? { start: 0, end: quote } : undefined;
  }

  /** Passages that may be such quotes, or may be the answer saying the same. */
  likelyIn(message: RichText): Range[] {
    if (this.#pairs.size === 0 && !this.#hasThinking) return [];
    const { text } = message;
    const [head = ''] = text.split('\n\n', 1);
    // In plain text, or next to a quote of the answer's, only its lines tell where the thinking ends.
    const hasLabel = this.#hasThinking && THINKING_LABEL.test(head);
    const lines = hasLabel ? rangesOf(/.+/g, head) : [];
    const quoted = [...lines.slice(1), ...passagesIn(message)].filter(({ start, end }) => {
      const pairs = wordPairs(text.slice(start, end));
      return pairs.filter((pair) => this.#pairs.has(pair)).length > QUOTED_SHARE * pairs.length;
    });
    return [...lines.slice(0, 1), ...quoted];
  }
}
