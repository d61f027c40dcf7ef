import { countWhile } from '../../core/count-while.ts';
import { countOf } from '../../core/units.ts';
import type { Problem } from '../trace/trace.ts';
import type { Difference } from './differences.ts';
import { inChat, type Reading } from './reading.ts';
import { excerpt } from './wording.ts';
import { offsetsOf } from './words.ts';

const COMPLAINTS: Record<Difference['kind'], string> = {
  missing: 'The chat lacks',
  duplicate: 'The chat repeats',
  out_of_order: 'The chat has, out of order,',
};

export function describeDifference(reading: Reading, difference: Difference): Problem {
  const { kind, source: places, shown } = difference;
  const { words, content } = reading.source;
  const source = offsetsOf(words, places);
  const wordsUpTo = (place: number): number => countWhile(words.starts, (each) => each <= place);
  const count = wordsUpTo(places.end - 1) - wordsUpTo(places.start) + 1;
  const quoted = excerpt(content.slice(source.start, source.end));
  return {
    kind,
    ...(shown ? inChat(reading, shown) : { at: reading.settledAt }),
    why: `${COMPLAINTS[kind]} ${countOf(count, 'word')} of the reply: ${quoted}.`,
    source,
  };
}
