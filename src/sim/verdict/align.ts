import { partitionPoint, type Range } from '../../core/range.ts';
import type { Shown } from './shown.ts';
import type { Source } from './source.ts';
import { wordAt, wordCount } from './words.ts';

// The idea: explain the chat's words as stretches copied from the source, with added words between
// them, and find the cheapest explanation by a beam search. Reading on in the source costs nothing,
// a jump costs more the further it goes, and each added word has a price. So an intact reply takes
// one pass, and a source that repeats itself is read in step and never mistaken for a duplicate.
//
// The invariant: after each word of the chat, every path in the beam explains all the words so far,
// and of the paths that stand at the same place in the source only the cheapest is kept. The beam
// holds at most BEAM_SIZE paths, which keeps the time linear.
//
//   source   Round once, when the tax is applied.
//   chat     Bot: Round once, the tax the tax is applied.
//   result   added "Bot", copy "Round once", copy "the tax", copy "the tax is applied"
//
// differences.ts reads the findings off the copies: none holds "when", so it is missing, and two
// hold "the tax", so it is a duplicate. A "place" counts the letters before it; see words.ts.

/** Shown words that copy a stretch of the source. */
export interface Copy {
  /** In places. */
  source: Range;
  /** By their numbers. */
  words: Range;
}

const COST = {
  /** Passing over what need not be shown, or a word that a bot may add. */
  allowance: 0.01,
  partOfWord: 0.3,
  /** Moving elsewhere within what need not be shown. */
  shift: 0.5,
  /** Any other move, plus so much for each doubling of its distance. Dearer than one more added word. */
  jump: 1.2,
  jumpDoubling: 0.4,
  /** Added words, and once more for each line's run of them: a note is likelier than scattered words. */
  addedWord: 1,
  addedRun: 1.5,
  /** Each of a line's first words, where they end the source and added words follow. */
  beforeFooter: 1.1,
} as const;
const LETTERS_PER_WORD = 5;
/** Explanations that cost this much more than the best are dropped. Above the longest jump. */
const BEAM_COST = 10;
const BEAM_SIZE = 12;
const MOST_HOPS = 6;
/** How many of a footer's first words may happen to be the source's last. */
const FOOTER_WORDS = 3;
/** A line that follows the source for this many letters is no note. */
const SURE_LETTERS = 48;
/** A word this long may be a piece of a longer one, and is most unlikely to be added. */
const PIECE_LETTERS = 100;

interface Trail extends Copy {
  before: Trail | undefined;
}

/** One explanation of the words so far. */
interface Path {
  cost: number;
  /** The place that it reads next, and the furthest that it has been. */
  at: number;
  reach: number;
  /** Where the copy that it is reading began, in the source and among the words; -1 between copies. */
  fromPlace: number;
  fromWord: number;
  inAddedRun: boolean;
  trail: Trail | undefined;
}

function trailOf({ fromPlace, fromWord, at, trail }: Path, word: number): Trail | undefined {
  if (fromPlace < 0) return trail;
  const source = { start: fromPlace, end: at };
  return { source, words: { start: fromWord, end: word }, before: trail };
}

/** Two such paths have the same future, so only the cheaper is worth keeping. */
function isRival(path: Path, other: Path | undefined): boolean {
  return other?.at === path.at && other.inAddedRun === path.inAddedRun;
}

function jumpCost(source: Source, from: number, to: number): number {
  const distance = to < from ? from - to : source.textBetween(from, to);
  if (distance === 0) return COST.shift;
  return COST.jump + COST.jumpDoubling * Math.log2(1 + distance / LETTERS_PER_WORD);
}

class Search {
  readonly #source: Source;
  readonly #shown: Shown;
  #next: Path[] = [];
  #word = 0;
  /** The first word of its line. */
  #lineStart = 0;
  #letters = '';

  constructor(source: Source, shown: Shown) {
    this.#source = source;
    this.#shown = shown;
  }

  /** The paths that also explain `word`, cheapest first. */
  step(paths: readonly Path[], word: number): Path[] {
    this.#next = [];
    this.#word = word;
    this.#letters = wordAt(this.#shown.words, word);
    const opensLine = this.#shown.opensLine[word] === 1;
    if (opensLine) this.#lineStart = word;
    const isExcused = this.#shown.excused[word] === 1;

    const [best] = paths;
    const isSure = opensLine && best !== undefined && this.#goesOnFrom(best.at);

    for (const path of paths) {
      const isClose = path.cost < (best?.cost ?? 0) + COST.addedWord;
      if (isSure && !isClose) break;
      const readsOn = this.#readOn(path);
      // A note can begin with the very word that the source has next.
      if (readsOn && !isExcused && !(path === best && opensLine && !isSure)) continue;
      const isAllowed = isExcused || !!this.#source.tableLabelled(this.#letters, path.at);
      this.#add(path, isAllowed, opensLine);
      if (isClose && !readsOn && !isAllowed) this.#jump(path);
    }
    return this.#cheapest();
  }

  #cheapest(): Path[] {
    if (this.#next.length === 1) return this.#next;
    const [best] = this.#next.sort((a, b) => a.cost - b.cost || a.at - b.at);
    const most = (best?.cost ?? 0) + BEAM_COST;
    return this.#next.filter((path, rank) => rank < BEAM_SIZE && path.cost <= most);
  }

  #goesOnFrom(place: number): boolean {
    const { letters, starts } = this.#shown.words;
    const from = starts[this.#word] ?? 0;
    const ahead = letters.slice(from, from + SURE_LETTERS);
    return ahead.length === SURE_LETTERS && this.#source.words.letters.startsWith(ahead, place);
  }

  /** Tries the word where the path stands, past what need not be shown, and back where it left off. */
  #readOn(path: Path): boolean {
    const found = this.#readFrom(path, path.at, 0);
    return (path.reach > path.at && this.#readFrom(path, path.reach, COST.allowance)) || found;
  }

  #readFrom(path: Path, start: number, cost: number): boolean {
    const source = this.#source;
    const text = source.nextText(start);
    let found = this.#copy(path, start, cost);
    for (let place = start, hops = 1; place < text; hops++) {
      place = hops < MOST_HOPS ? source.pieceEnd(place) : text;
      found = this.#copy(path, place, cost + hops * COST.allowance) || found;
    }
    return found;
  }

  /** Tries the nearest places, either way, that have the word or the phrase that it opens. */
  #jump(path: Path): void {
    const byWord = this.#source.placesOfWord(this.#letters);
    if (byWord.length === 0) return this.#jumpIntoWord(path);
    const { letters, starts } = this.#shown.words;
    const byPhrase =
      byWord.length > 2 ? this.#source.placesOfPhrase(letters, starts[this.#word] ?? 0) : [];
    for (const places of [byWord, byPhrase]) {
      const after = partitionPoint(places, (each) => each < path.at);
      const nearest = places.length <= 2 ? places : places.slice(Math.max(0, after - 2), after + 1);
      for (const place of nearest) this.#copy(path, place, jumpCost(this.#source, path.at, place));
    }
  }

  /** A word that fills whole messages is cut where the source has no word's start. */
  #jumpIntoWord(path: Path): void {
    if (this.#letters.length < PIECE_LETTERS) return;
    const { letters } = this.#source.words;
    const nearest = [
      letters.lastIndexOf(this.#letters, path.at),
      letters.indexOf(this.#letters, path.at),
    ];
    for (const place of nearest) {
      if (place >= 0) this.#copy(path, place, jumpCost(this.#source, path.at, place));
    }
  }

  /** Whether the word stands whole at `place`. A part of a word is followed up too. */
  #copy(path: Path, place: number, cost: number): boolean {
    const at = this.#source.match(this.#letters, place);
    if (at < 0) return false;
    const isWhole = this.#source.isWordEdge(at);
    const goesOn = place === path.at && path.fromPlace >= 0;
    this.#offer({
      cost: path.cost + cost + (isWhole ? 0 : COST.partOfWord),
      at,
      reach: Math.max(at, path.reach),
      fromPlace: goesOn ? path.fromPlace : place,
      fromWord: goesOn ? path.fromWord : this.#word,
      inAddedRun: false,
      trail: goesOn ? path.trail : trailOf(path, this.#word),
    });
    return isWhole;
  }

  #add(path: Path, isAllowed: boolean, opensLine: boolean): void {
    const wasInRun = path.inAddedRun && !opensLine;
    const own = this.#letters.length < PIECE_LETTERS ? COST.addedWord : BEAM_COST;
    const cost = isAllowed ? COST.allowance : own + (wasInRun ? 0 : this.#runCost(path));
    this.#offer({
      cost: path.cost + cost,
      at: path.at,
      reach: path.reach,
      fromPlace: -1,
      fromWord: -1,
      inAddedRun: wasInRun || !isAllowed,
      trail: trailOf(path, this.#word),
    });
  }

  /** A footer that starts with the source's last word is no cheaper for being read as a part of it. */
  #runCost({ at }: Path): number {
    const before = this.#word - this.#lineStart;
    const mayBeFooter = before <= FOOTER_WORDS && this.#source.nextText(at) === this.#source.length;
    return COST.addedRun + (mayBeFooter ? before * COST.beforeFooter : 0);
  }

  #offer(path: Path): void {
    const next = this.#next;
    let rank = 0;
    while (rank < next.length && !isRival(path, next[rank])) rank++;
    if (path.cost < (next[rank]?.cost ?? Infinity)) next[rank] = path;
  }
}

/** The copies, in the order shown, for words that should show the source's places `expected`. */
export function align(source: Source, shown: Shown, expected: Range): Copy[] {
  const search = new Search(source, shown);
  const count = wordCount(shown.words);
  const { start: at, end } = expected;
  let paths: Path[] = [
    { cost: 0, at, reach: at, fromPlace: -1, fromWord: -1, inAddedRun: false, trail: undefined },
  ];
  for (let word = 0; word < count; word++) paths = search.step(paths, word);

  const total = ({ cost, reach }: Path): number =>
    cost + (source.textBetween(reach, end) > 0 ? jumpCost(source, reach, end) : 0);
  const best = paths.reduce((cheapest, path) => (total(path) < total(cheapest) ? path : cheapest));
  const copies: Copy[] = [];
  for (let trail = trailOf(best, count); trail; trail = trail.before) {
    copies.push({ source: trail.source, words: trail.words });
  }
  return copies.reverse();
}
