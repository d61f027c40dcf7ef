import type { Range } from '../../core/range.ts';
import type { RichText } from '../rich-text.ts';
import { marksIn, truncationNoteIn, type QuoteFinder } from './decorations.ts';
import { blankOut } from './source-markup.ts';
import { readWords, wordCount, wordsIn, type Words } from './words.ts';

/** Text as a reader sees it, ready to be compared with the source. */
export interface Shown {
  words: Words;
  /** By word: 1 where it is the first of its line. */
  opensLine: Uint8Array;
  /** By word: 1 where a bot may have added it, such as a list number. */
  excused: Uint8Array;
}

export function readShown(text: string, excuses: readonly Range[] = []): Shown {
  const words = readWords(text);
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
  return { words, opensLine, excused };
}

/** A message's text with spaces in place of what is certainly not the reply. */
export function replyTextOf(message: RichText, quotes: QuoteFinder, isTruncated: boolean): string {
  const note = isTruncated ? truncationNoteIn(message.text) : undefined;
  const additions = [quotes.labelledIn(message), note].filter((range) => range !== undefined);
  return blankOut(message.text, additions);
}
