import { partitionPoint, type Range } from '../../core/range.ts';
import { shownPlacesOf, type Alignment } from './alignment.ts';
import { isRepeat } from './mentions.ts';
import { ROLE, type Source, type Table } from './source.ts';
import { placesOf, placesOfWords, readWords, wordAt } from './words.ts';

// Reads findings off the aligner's copies. Source words in no copy are missing, those in two are
// repeated, and those copied after later ones are out of order.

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
function repeatedOrLate(alignment: Alignment, covered: Uint8Array): Difference[] {
  const { source } = alignment;
  const follows = (before: Range, after: Range): boolean =>
    before.end <= after.start && source.textBetween(before.end, after.start) === 0;
  const differences: Required<Difference>[] = [];
  let reach = 0;
  // A copy ends at whatever is left out, such as a link's target, but a passage goes on.
  let last: Required<Difference> | undefined;
  let previous = { start: 0, end: 0 };

  for (const copy of alignment.copies) {
    const { start, end } = copy.source;
    if (!follows(previous, copy.source)) last = undefined;
    const add = (kind: Difference['kind'], places: Range): void => {
      const shown = shownPlacesOf(alignment, copy, places);
      if (last?.kind === kind && follows(last.source, places)) {
        last.source.end = places.end;
        last.shown.end = shown.end;
      } else differences.push((last = { kind, source: places, shown }));
    };
    const repeated = runsOf(copy.source, (place) =>
      SHOWN_ONCE.includes(source.roles[place]) ? covered[place] === 1 : undefined,
    );
    const late = runsOf({ start, end: Math.min(end, reach) }, (place) =>
      source.isText(place) ? !covered[place] : undefined,
    );
    for (const places of repeated) add('duplicate', places);
    for (const places of late) add('out_of_order', places);

    covered.fill(1, start, end);
    if (source.textBetween(start, end) > 0) reach = Math.max(reach, end);
    previous = copy.source;
  }
  return differences;
}

/** Sorts the words that are in no copy into tables' labels, and runs of stray words within a line. */
function addedWords({ source, shown, copies }: Alignment): {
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

/** Where a run of stray words was copied from, if it is a line that repeats the source. */
function originOf({ source, shown, copied }: Alignment, stray: Range): Range | undefined {
  const isLine = shown.opensLine[stray.start] === 1 && shown.opensLine[stray.end] !== 0;
  if (!isLine || stray.end - stray.start < SHORTEST_COPIED_LINE) return undefined;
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
        source.textBetween(origin.start, origin.end) === letters.length &&
        isRepeat(source, shown, copied, { source: origin, words: stray }),
    );
}

/**
 * `gaps` are source words that no copy holds, and `strays` are shown words in no copy. A stray with a
 * gap's letters was moved, and any other may repeat the source.
 */
function gapsAndStrays(alignment: Alignment, gaps: Range[], strays: Range[]): Difference[] {
  const { source, shown, copies } = alignment;
  const unfilled = new Map(
    gaps.map((gap) => [source.words.letters.slice(gap.start, gap.end), gap]),
  );
  const filled = new Set<Range>();
  const misplaced = strays.flatMap((stray): Difference[] => {
    const places = placesOfWords(shown.words, stray);
    const gap = unfilled.get(shown.words.letters.slice(places.start, places.end));
    const before = copies[partitionPoint(copies, ({ words }) => words.start < stray.start) - 1];
    // The same letters in the same place were not moved: they lost a space.
    const from = before?.source.end ?? 0;
    if (gap && from <= gap.start && source.textBetween(from, gap.start) === 0) return [];
    if (gap && !filled.has(gap)) {
      filled.add(gap);
      return [{ kind: 'out_of_order', source: gap, shown: places }];
    }
    const origin = originOf(alignment, stray);
    return origin ? [{ kind: 'duplicate', source: origin, shown: places }] : [];
  });
  const missing = gaps.filter((gap) => !filled.has(gap));
  return [...missing.map((gap) => ({ kind: 'missing' as const, source: gap })), ...misplaced];
}

/** `promised` are offsets of tool activity, which otherwise a bot may leave out. */
export function differencesOf(alignment: Alignment, promised: readonly Range[]): Difference[] {
  const { source } = alignment;
  const covered = new Uint8Array(source.length);
  const copiedWrongly = repeatedOrLate(alignment, covered);
  const { labels, strays } = addedWords(alignment);

  const owed = new Uint8Array(source.length);
  const owe = (flag: number, { start, end }: Range): void => void owed.fill(flag, start, end);
  for (const range of promised) owe(1, placesOf(source.words, range));
  for (const range of source.expected.pieces) owe(0, placesOf(source.words, range));
  owe(0, { start: source.omittedFrom, end: source.length });
  for (const table of source.tables) {
    for (const places of lostHeaderWords(source, table, covered, labels.get(table))) owe(1, places);
  }
  const gaps = runsOf({ start: 0, end: source.length }, (place) => {
    if (covered[place]) return false;
    return source.isText(place) || owed[place] === 1 || undefined;
  });
  return [...gapsAndStrays(alignment, gaps, strays), ...copiedWrongly];
}
