import type { Range } from '../../core/range.ts';
import { rangesOf } from '../markup/scan.ts';
import type { Copy } from './align.ts';
import type { Alignment } from './alignment.ts';
import type { Difference } from './differences.ts';
import { piecesByStart, type Piece } from './expected.ts';
import { CUT, INVISIBLE, isInCapitals, ZONE, type Texts } from './gap.ts';
import { hiddenBreaksIn } from './shown.ts';
import { ROLE } from './source.ts';
import { placesOf, placesOfWords, wordAt } from './words.ts';

/**
 * Each letter that the reader is owed, paired with the letter of the chat that shows it. The pairs
 * are in the chat's order, and the first and the last stand just outside both texts.
 */
export interface Pairing extends Texts {
  /** By pair: the offsets in `source` and in `chat`. */
  froms: number[];
  ats: number[];
  /** By offset of the source: that of the letter in `chat` that it is paired with, or 0. */
  shownAt: Int32Array;
  /** The pairs that do not go on from the one before, since words are lost, repeated or moved there. */
  jumps: Set<number>;
  /** By offset of the alignment's shown text: the offset in `chat`. */
  inChat: Int32Array;
}

function chatOf({ shown: { text }, pages }: Alignment): Pick<Pairing, 'chat' | 'inChat'> {
  const inChat = new Int32Array(text.length + 1);
  let chat = CUT;
  let done = 0;
  const copyTo = (end: number): void => {
    for (let offset = done; offset < end; offset++) inChat[offset] = chat.length + offset - done;
    chat += text.slice(done, end);
    done = Math.max(done, end);
  };
  for (const { start, end, content } of pages) {
    const hidden = rangesOf(INVISIBLE, text.slice(start, end)).map((range) => ({
      at: start + range.start,
      length: range.end - range.start,
      shown: '',
    }));
    const breaks = hiddenBreaksIn(content).map((at) => ({
      at: start + at,
      length: 0,
      shown: '\n',
    }));
    const edits = [...breaks, ...hidden, { at: end - 1, length: 1, shown: CUT }];
    for (const { at, length, shown } of edits.sort((a, b) => a.at - b.at)) {
      copyTo(at);
      inChat.fill(chat.length, at, at + length);
      chat += shown;
      done = Math.max(done, at + length);
    }
  }
  inChat[text.length] = chat.length;
  return { chat, inChat };
}

/** Where a range of a message's own text lies in the pairing's chat. */
export function rangeInChat({ inChat }: Pairing, page: Range, { start, end }: Range): Range {
  return { start: inChat[page.start + start] ?? 0, end: inChat[page.start + end] ?? 0 };
}

/** Calls `visit` with each place of the source that a copy shows, and the place that shows it. */
function eachLetterOf(
  { source, shown: { words } }: Alignment,
  copy: Copy,
  visit: (place: number, shownPlace: number) => void,
): void {
  const shown = placesOfWords(words, copy.words);
  let place = copy.source.start;
  if (shown.end - shown.start === copy.source.end - place) {
    for (let at = shown.start; at < shown.end; at++) visit(place++, at);
    return;
  }
  // Some word runs on past hidden markup, as "links" does in `[link](x)s`.
  for (let word = copy.words.start, at = shown.start; word < copy.words.end; word++) {
    const letters = wordAt(words, word);
    let hidden = source.match(letters, place) - place - letters.length;
    for (let unit = 0; unit < letters.length; unit++) {
      while (
        hidden > 0 &&
        source.roles[place] !== source.roles[place - 1] &&
        !source.isText(place) &&
        unit > 0
      ) {
        hidden -= source.pieceEnd(place) - place;
        place = source.pieceEnd(place);
      }
      visit(place++, at++);
    }
  }
}

/** The headers that became labels, and the tool activity that was not promised. Neither is compared. */
function freePieces({ source, copies, shown }: Alignment, promised: readonly Range[]): Piece[] {
  const { tables, tools } = source.expected;
  const promisedEnds = new Map(promised.map(({ start, end }) => [start, end]));
  const activity = tools.map(({ start, end }) => ({
    start: promisedEnds.get(start) ?? start,
    end,
  }));

  /** By place: the line of the chat that first shows it, from 1. */
  const lines = new Int32Array(tables.length > 0 ? source.length : 0);
  if (tables.length > 0) {
    let line = 0;
    let word = 0;
    for (const copy of copies) {
      for (let place = copy.source.start; word < copy.words.end; word++) {
        line += shown.opensLine[word] ?? 0;
        if (word < copy.words.start) continue;
        const end = Math.min(place + wordAt(shown.words, word).length, copy.source.end);
        for (; place < end; place++) lines[place] ||= line;
      }
    }
  }
  const labelled = tables.filter(({ header }) => {
    const { start, end } = placesOf(source.words, header);
    const own = lines
      .subarray(start, end)
      .filter((_, at) => source.roles[start + at] === ROLE.header);
    return own.length === 0 || own.some((line) => line === 0 || line !== own[0]);
  });
  return [...activity, ...labelled.map(({ header }) => header)].map((range) => ({
    kind: 'lines',
    ...range,
  }));
}

/** `promised` is the tool activity that has to be shown. */
export function pairLetters(
  alignment: Alignment,
  promised: readonly Range[],
  differences: readonly Difference[],
): Pairing {
  const { source, shown, copies } = alignment;
  const { content, expected, words } = source;
  const { chat, inChat } = chatOf(alignment);
  const pieces = [...expected.pieces, ...freePieces(alignment, promised)];
  const zones = new Uint8Array(content.length);
  const mark = (ranges: readonly Range[], zone: number): void => {
    for (const { start, end } of ranges) {
      for (let at = start; at < end; at++) zones[at] = (zones[at] ?? 0) | zone;
    }
  };
  mark(expected.code, ZONE.code);
  mark([...expected.headings, ...expected.tables.map(({ header }) => header)], ZONE.heading);
  mark(pieces, ZONE.piece);

  /** By place: how many owed letters lie before it. */
  const ranks = new Int32Array(source.length + 1);
  for (let place = 0; place < source.length; place++) {
    const isOwed =
      place < source.omittedFrom && !((zones[words.offsets[place] ?? 0] ?? 0) & ZONE.piece);
    ranks[place + 1] = (ranks[place] ?? 0) + Number(isOwed);
  }
  const misplaced = differences
    .flatMap((difference) => difference.shown?.start ?? [])
    .sort((a, b) => b - a);

  const pairing = { froms: [-1], ats: [-1], jumps: new Set<number>() };
  const shownAt = new Int32Array(content.length);
  const visited = new Uint8Array(source.length);
  let rank = 0;
  let hasJumped = false;
  const add = (from: number, at: number): void => {
    if (hasJumped) pairing.jumps.add(pairing.froms.length);
    pairing.froms.push(from);
    pairing.ats.push(at);
    hasJumped = false;
  };
  for (const copy of copies) {
    eachLetterOf(alignment, copy, (place, shownPlace) => {
      if (ranks[place] === ranks[place + 1]) return;
      hasJumped ||= ranks[place] !== rank || visited[place] === 1;
      if (visited[place]) return;
      visited[place] = 1;
      for (; (misplaced.at(-1) ?? Infinity) <= shownPlace; misplaced.pop()) hasJumped = true;
      rank = ranks[place + 1] ?? 0;
      const from = words.offsets[place] ?? 0;
      const at = inChat[shown.words.offsets[shownPlace] ?? 0] ?? 0;
      // A letter in another case stays unpaired, so that the check of its gap finds it.
      const isCapital = (zones[from] ?? 0) & ZONE.heading && isInCapitals(chat, at);
      if (content[from] !== chat[at] && !isCapital) return;
      add(from, at);
      shownAt[from] = at;
    });
  }
  hasJumped ||=
    rank !== ranks[source.length] ||
    misplaced.length > 0 ||
    source.isTruncated ||
    !!expected.isUnfinished;
  add(content.length, chat.length);

  const besideCut = new Uint8Array(chat.length + 1);
  for (let pair = 1, cut = 0; cut >= 0 && pair < pairing.ats.length; pair++) {
    const end = pairing.ats[pair] ?? 0;
    if (cut > end) continue;
    besideCut.fill(1, (pairing.ats[pair - 1] ?? 0) + 1, end + 1);
    cut = chat.indexOf(CUT, end);
  }
  return {
    source: content,
    pieces: piecesByStart(pieces),
    zones,
    chat,
    besideCut,
    inChat,
    shownAt,
    ...pairing,
  };
}
