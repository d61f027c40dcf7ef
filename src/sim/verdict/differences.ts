import type { Range } from '../../core/range.ts';
import { shownPlacesOf, type Reading } from './reading.ts';
import { ROLE, type Source, type Table } from './source.ts';
import { stuttersOf } from './stutters.ts';
import { placesOfWords, readWords, wordAt } from './words.ts';

/** Words that the chat does not hold once and in order. In places of the source and of the shown text. */
export interface Difference {
  kind: 'missing' | 'duplicate' | 'out_of_order';
  source: Range;
  shown?: Range;
}

/** The words of a table's header that the chat shows away from their place. */
interface Labels {
  words: Set<string>;
  /** Some stand among the rows, so the table was turned into labelled rows or its header repeated. */
  amongRows: boolean;
}

/** A line of its own that is shorter may be a note that the source happens to hold too. */
const SHORTEST_COPIED_LINE = 3;
/** How many of a word's places are tried as the origin of a stray phrase. */
const MOST_ORIGINS = 64;
const SHOWN_ONCE: readonly (number | undefined)[] = [ROLE.text, ROLE.call, ROLE.result];

/** The runs of places in `range` that `is` holds of. Places for which it is undefined do not end a run. */
function runsOf(range: Range, is: (place: number) => boolean | undefined): Range[] {
  const runs: Range[] = [];
  let run: Range | undefined;
  for (let place = range.start; place < range.end; place++) {
    const holds = is(place);
    if (holds === false) run = undefined;
    else if (holds && run) run.end = place + 1;
    else if (holds) runs.push((run = { start: place, end: place + 1 }));
  }
  return runs;
}

/** Walks the copies in the order shown, marking in `covered` what they show. */
function repeatedOrLate(reading: Reading, covered: Uint8Array): Difference[] {
  const { source } = reading;
  let reach = 0;
  return reading.copies.flatMap((copy) => {
    const behind = { start: copy.source.start, end: Math.min(copy.source.end, reach) };
    const as = (kind: Difference['kind']) => (range: Range) => ({
      kind,
      source: range,
      shown: shownPlacesOf(reading, copy, range),
    });
    const repeated = runsOf(copy.source, (place) =>
      SHOWN_ONCE.includes(source.roles[place]) ? covered[place] === 1 : undefined,
    );
    const late = runsOf(behind, (place) => (source.isText(place) ? !covered[place] : undefined));
    covered.fill(1, copy.source.start, copy.source.end);
    if (source.textBetween(copy.source.start, copy.source.end) > 0) {
      reach = Math.max(reach, copy.source.end);
    }
    return [...repeated.map(as('duplicate')), ...late.map(as('out_of_order'))];
  });
}

/** Sorts the words that are in no copy into tables' labels, and runs of stray words within a line. */
function addedWords({ source, shown, copies }: Reading): {
  labels: Map<Table, Labels>;
  strays: Range[];
} {
  const labels = new Map<Table, Labels>();
  const strays: Range[] = [];
  for (let gap = 0; gap <= copies.length; gap++) {
    const before = copies[gap - 1];
    const end = copies[gap]?.words.start ?? shown.excused.length;
    for (let word = before?.words.end ?? 0; word < end; word++) {
      const letters = wordAt(shown.words, word);
      const place = before?.source.end ?? 0;
      const table = source.tableLabelled(letters, place);
      const run = strays.at(-1);
      if (table) {
        const words = labels.get(table)?.words ?? new Set<string>();
        const amongRows = place > placesOfWords(source.words, table.header).end;
        labels.set(table, { words: words.add(letters), amongRows });
      } else if (shown.excused[word]) continue;
      else if (run?.end === word && !shown.opensLine[word]) run.end++;
      else strays.push({ start: word, end: word + 1 });
    }
  }
  return { labels, strays };
}

/** A header may be repeated or turned into labels, but its words have to be somewhere. */
function lostHeaderWords(
  source: Source,
  table: Table,
  covered: Uint8Array,
  labels: Labels | undefined,
): Range[] {
  const needed = table.labels.map((label) => readWords(label).letters).join(' ');
  const seen = new Set(labels?.words);
  const unseen: { letters: string; places: Range }[] = [];
  for (let word = table.header.start; word < table.header.end; word++) {
    const places = placesOfWords(source.words, { start: word, end: word + 1 });
    const letters = wordAt(source.words, word);
    if (labels && covered[places.start]) seen.add(letters);
    if (!covered[places.start] && source.roles[places.start] === ROLE.header) {
      unseen.push({ letters, places });
    }
  }
  return unseen
    .filter(({ letters }) => !seen.has(letters) && (!labels?.amongRows || needed.includes(letters)))
    .map(({ places }) => places);
}

/** Where a stray run was copied from, if it sits where no note would: inside a line, or as a long line. */
function originOf({ source, shown, copied }: Reading, stray: Range): Range | undefined {
  const opens = shown.opensLine[stray.start] === 1;
  const closes = shown.opensLine[stray.end] !== 0;
  const isInside = !opens && !closes && copied[stray.start - 1] && copied[stray.end];
  const isLine = opens && closes && stray.end - stray.start >= SHORTEST_COPIED_LINE;
  if (!isInside && !isLine) return undefined;
  const { start, end } = placesOfWords(shown.words, stray);
  const letters = shown.words.letters.slice(start, end);
  return source
    .placesOfWord(wordAt(shown.words, stray.start))
    .slice(0, MOST_ORIGINS)
    .map((place) => ({ start: place, end: place + letters.length }))
    .find(
      (origin) =>
        source.words.letters.startsWith(letters, origin.start) &&
        source.isWordEdge(origin.end) &&
        source.textBetween(origin.start, origin.end) === letters.length,
    );
}

/** Gaps whose words stand elsewhere were moved. Strays that fill no gap may be doubles. */
function gapsAndStrays(reading: Reading, gaps: Range[], strays: Range[]): Difference[] {
  const { source, shown } = reading;
  const unfilled = new Map(
    gaps.map((gap) => [source.words.letters.slice(gap.start, gap.end), gap]),
  );
  const filled = new Set<Range>();
  const misplaced = strays.flatMap((stray): Difference[] => {
    const places = placesOfWords(shown.words, stray);
    const gap = unfilled.get(shown.words.letters.slice(places.start, places.end));
    if (gap && !filled.has(gap)) {
      filled.add(gap);
      return [{ kind: 'out_of_order', source: gap, shown: places }];
    }
    const origin = originOf(reading, stray);
    return origin ? [{ kind: 'duplicate', source: origin, shown: places }] : [];
  });
  const missing = gaps.filter((gap) => !filled.has(gap));
  return [...missing.map((gap) => ({ kind: 'missing' as const, source: gap })), ...misplaced];
}

export function differencesOf(reading: Reading): Difference[] {
  const { source } = reading;
  const covered = new Uint8Array(source.length);
  const copiedWrongly = repeatedOrLate(reading, covered);
  const { labels, strays } = addedWords(reading);

  const lost = new Uint8Array(source.length);
  for (const table of source.tables) {
    for (const { start, end } of lostHeaderWords(source, table, covered, labels.get(table))) {
      lost.fill(1, start, end);
    }
  }
  const gaps = runsOf({ start: 0, end: source.length }, (place) => {
    if (covered[place]) return false;
    return source.isText(place) || lost[place] === 1 || undefined;
  });
  const stutters = stuttersOf(reading).map((found) => ({ kind: 'duplicate' as const, ...found }));
  return [...gapsAndStrays(reading, gaps, strays), ...copiedWrongly, ...stutters];
}
