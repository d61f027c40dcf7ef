import type { Range } from '../../core/range.ts';
import type { EntityType, RichText } from '../rich-text.ts';
import { marksIn, truncationNoteIn, type QuoteFinder } from './decorations.ts';
import { wordCount, wordsIn, type Words } from './words.ts';

/** Text as a reader sees it, ready to be compared with the source. */
export interface Shown {
  text: string;
  words: Words;
  /** By word: 1 where it is the first of its line. */
  opensLine: Uint8Array;
  /** By word: 1 where a bot may have added it, such as a list number. */
  excused: Uint8Array;
}

const BLOCKS: readonly EntityType[] = ['pre', 'blockquote', 'expandable_blockquote'];

/** Where a client starts a new line although the text has no space: at the edges of its blocks. */
export function hiddenBreaksIn({ text, entities }: RichText): number[] {
  return entities
    .filter(({ type }) => BLOCKS.includes(type))
    .flatMap(({ offset, length }) => [offset, offset + length])
    .filter((edge) => edge > 0 && /^\S\S/.test(text.slice(edge - 1, edge + 1)));
}

/** `excuses` are offsets of what a bot may have added, besides the marks that any bot uses. */
export function readShown(text: string, words: Words, excuses: readonly Range[] = []): Shown {
  const opensLine = new Uint8Array(wordCount(words));
  const excused = new Uint8Array(wordCount(words));
  for (let word = 0, lineEnd = -1; word < opensLine.length; word++) {
    const offset = words.offsets[words.starts[word] ?? 0] ?? 0;
    if (offset <= lineEnd) continue;
    opensLine[word] = 1;
    lineEnd = text.indexOf('\n', offset);
    if (lineEnd < 0) break;
  }
  for (const range of [...marksIn(text), ...excuses]) {
    const { start, end } = wordsIn(words, range);
    excused.fill(1, start, end);
  }
  return { text, words, opensLine, excused };
}

/** The parts of a message that are certainly not the reply. */
export function foreignPartsOf(
  message: RichText,
  quotes: QuoteFinder,
  isTruncated: boolean,
): Range[] {
  const note = isTruncated ? truncationNoteIn(message.text) : undefined;
  // The reply ends at the note, so a footer after it cannot stand in for the reply's last words.
  const rest = note && { start: note.start, end: message.text.length };
  return [quotes.labelledIn(message), rest].filter((range) => range !== undefined);
}
