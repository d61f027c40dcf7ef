import { countOf } from '../../core/units.ts';
import { quoted } from '../quoted.ts';
import type { Problem } from '../trace/trace.ts';
import type { Difference } from './differences.ts';
import { inChat, type Reading } from './reading.ts';
import { ROLE } from './source.ts';
import { offsetsOf, placesOfWords, wordsBefore } from './words.ts';

const COMPLAINTS: Record<Difference['kind'], string> = {
  missing: 'The chat lacks',
  duplicate: 'The chat repeats',
  out_of_order: 'The chat has, out of order,',
};

/** The range marks the very letters. The sentence quotes whole words, and counts no link's target. */
export function describeDifference(reading: Reading, difference: Difference): Problem {
  const { kind, source: places, shown } = difference;
  const { words, content, roles } = reading.source;
  const touched = {
    start: wordsBefore(words, places.start + 1) - 1,
    end: wordsBefore(words, places.end),
  };
  const starts = words.starts.slice(touched.start, touched.end);
  const count = starts.filter((place) => roles[place] !== ROLE.syntax).length || starts.length;
  const { start, end } = offsetsOf(words, placesOfWords(words, touched));
  return {
    kind,
    ...(shown ? inChat(reading, shown) : { at: reading.settledAt }),
    why: `${COMPLAINTS[kind]} ${countOf(count, 'word')} of the reply: ${quoted(content.slice(start, end))}.`,
    source: offsetsOf(words, places),
  };
}
