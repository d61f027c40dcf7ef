import { countWhile } from '../../core/count-while.ts';
import type { Range } from '../../core/range.ts';
import type { Reading } from './reading.ts';
import { ROLE } from './source.ts';
import { offsetsOf, placesOfWords, wordAt, wordCount } from './words.ts';

/** Where in the source an allowance found the shown word: in a table's header, or in a link's target. */
function allowanceFor(
  { source, shown, copies, copied }: Reading,
  word: number,
): number | undefined {
  const copy = copies[countWhile(copies, ({ words }) => words.start <= word) - 1];
  if (copy && copied[word]) {
    const { start } = copy.source;
    return copy.words.start === word && source.roles[start] === ROLE.syntax ? start : undefined;
  }
  const letters = wordAt(shown.words, word);
  const table = source.tableLabelled(letters, copy?.source.end ?? 0);
  if (!table) return undefined;
  const { start, end } = placesOfWords(source.words, table.header);
  const header = source.words.letters.slice(start, end);
  return header.includes(letters + letters) ? undefined : start + header.indexOf(letters);
}

/**
 * Doubled words that pass for a label or a link's target. A bot sets those off with punctuation,
 * so a word that follows itself after a bare space is neither. In places.
 */
export function stuttersOf(reading: Reading): { source: Range; shown: Range }[] {
  const { words, text, excused } = reading.shown;
  const stutters: { source: Range; shown: Range }[] = [];
  for (let word = 1, before = wordAt(words, 0); word < wordCount(words); word++) {
    const letters = wordAt(words, word);
    const repeats = letters === before && !excused[word - 1];
    before = letters;
    if (!repeats) continue;
    const shown = placesOfWords(words, { start: word, end: word + 1 });
    const gap = offsetsOf(words, { start: shown.start - 1, end: shown.start + 1 });
    if (text.slice(gap.start + 1, gap.end - 1) !== ' ') continue;
    const start = allowanceFor(reading, word);
    if (start !== undefined)
      stutters.push({ source: { start, end: start + letters.length }, shown });
  }
  return stutters;
}
