import { partitionPoint, type Range } from '../../core/range.ts';
import { shorten } from '../../core/text.ts';
import { matchAt, skip } from '../markup/scan.ts';
import { quoted } from '../quoted.ts';
import type { Diff } from '../trace/trace.ts';
import { plainText, type Piece } from './expected.ts';
import { indentBefore, INVISIBLE, readGap, ZONE, type Gap, type Step } from './gap.ts';
import type { Pairing } from './pairing.ts';
import { readWords } from './words.ts';

// Goes through the gaps between paired letters, and puts into words what is wrong with each one for
// which gap.ts finds no reading.

/** A place at which the chat says something else than the source. Ranges are offsets in a `Pairing`'s texts. */
export interface Alteration extends Gap {
  kind: 'altered' | 'duplicate' | 'missing';
  /** A sentence without its full stop. Alterations with the same cause make one finding. */
  cause: string;
  /** Where the difference is not in the text itself. */
  diff?: Diff;
}

/** A piece of markup, and the offset at which the chat has it. */
export interface ShownPiece {
  piece: Piece;
  chat: Range;
}

/**
 * A gap that has no reading is tried again with so many pairs on either side, since the aligner may
 * have paired a word with its twin, as in `Plan: Plan A`.
 */
const WIDER_PAIRS = 40;
/** Past so many alterations the verdict is settled, and gaps are not tried again. */
const MOST_RETRIES = 500;
/** Lost text of at most this length was replaced, if other words stand in its place. */
const LONGEST_REPLACED = 80;
const WIDEST_TAB = 8;
const LONGEST_QUOTE = 200;

export const STRAY_BACKSLASHES = 'The chat has stray backslashes';

const WORD_START = /[\p{L}\p{N}]{0,40}/uy;
const WORD_END = /[\p{L}\p{N}]*$/u;
const LETTER = /[\p{L}\p{N}\p{ExtPict}]/u;

function gapBefore({ froms, ats }: Pairing, pair: number, first = pair - 1): Gap {
  const between = (offsets: number[]): Range => {
    const end = offsets[pair] ?? 0;
    return { start: Math.min((offsets[first] ?? 0) + 1, end), end };
  };
  return { source: between(froms), chat: between(ats) };
}

/** Markup that a chat shows nothing for, as a rule. */
const UNSEEN: readonly Piece['kind'][] = ['style', 'optional', 'address', 'marker'];

/** Whether the chat has the gap before `pair` as typed, less its markup. Nearly all are so, and need no search. */
function isPlain({ source, chat, zones, pieces, froms, ats }: Pairing, pair: number): boolean {
  const end = froms[pair] ?? 0;
  let from = (froms[pair - 1] ?? 0) + 1;
  let at = (ats[pair - 1] ?? 0) + 1;
  while (from < end) {
    const isSame = source[from] === chat[at];
    if ((zones[from] ?? 0) & ZONE.piece) {
      const piece = pieces.get(from);
      if (isSame || !piece || !UNSEEN.includes(piece.kind)) return false;
      from = piece.end;
    } else if (isSame) {
      from++;
      at++;
    } else return false;
  }
  return from === end && at === ats[pair];
}

/** The characters of `text` that `other` has fewer of, each named once. */
function surplusOf(text: string, other: string): string {
  const counts = new Map<string, number>();
  for (const each of text) counts.set(each, (counts.get(each) ?? 0) + 1);
  for (const each of other) counts.set(each, (counts.get(each) ?? 0) - 1);
  return [...counts].flatMap(([each, count]) => (count > 0 && each.trim() ? each : [])).join('');
}

/** The rest of the line on both sides, from where a reading got stuck to where they agree again. */
function stuckAt(
  pairing: Pairing,
  gap: Gap,
  { from, at }: Step,
): Gap & { owed: string; shown: string } {
  const restOfLine = (text: string, start: number, end: number): Range => ({
    start,
    end: Math.min(end, skip(/[^\n\f]{0,200}/y, text, start)),
  });
  const source = restOfLine(pairing.source, from, gap.source.end);
  source.end = Math.max(source.end, Math.min(pairing.pieces.get(from)?.end ?? 0, gap.source.end));
  const chat = restOfLine(pairing.chat, at, gap.chat.end);
  const owed =
    plainText(pairing.source, pairing.pieces, source).replace(INVISIBLE, '').split('\n')[0] ?? '';
  return { source, chat, owed, shown: pairing.chat.slice(chat.start, chat.end) };
}

/** Whether the words at `range` say again what stands just before or after them. */
function isStutter(chat: string, { start, end }: Range): boolean {
  const lettersOf = (from: number, to: number): string =>
    readWords(chat.slice(Math.max(0, from), to)).letters;
  // A doubled label is followed by its link's address.
  const address = chat.slice(start, end).indexOf(' (http');
  const own = lettersOf(start, address > 0 ? start + address : end);
  const isWhole =
    !LETTER.test(chat.charAt(start - 1)) ||
    !LETTER.test(chat.charAt(start)) ||
    /^\P{ASCII}/u.test(own);
  return (
    own !== '' &&
    isWhole &&
    (lettersOf(start - LONGEST_QUOTE, start).endsWith(own) ||
      lettersOf(end, end + LONGEST_QUOTE).startsWith(own))
  );
}

function lineAround(text: string, at: number): string {
  const before = /[^\n\f]*$/.exec(text.slice(Math.max(0, at - LONGEST_QUOTE), at))?.[0] ?? '';
  return shorten(before + (/[^\r\n\f]*/.exec(text.slice(at, at + 2 * LONGEST_QUOTE))?.[0] ?? ''));
}

function describe(pairing: Pairing, gap: Gap, step: Step): Alteration {
  const { owed, shown, ...where } = stuckAt(pairing, gap, step);
  const altered = (cause: string): Alteration => ({ kind: 'altered', cause, ...where });
  const [lost, added] = [surplusOf(owed, shown), surplusOf(shown, owed)];
  const piece = pairing.pieces.get(step.from);

  if (added.includes('\\')) return altered(STRAY_BACKSLASHES);
  if (/&(?:amp|lt|gt|quot|#\w+);/.test(pairing.chat.charAt(step.at - 1) + shown)) {
    return altered('The chat shows HTML entities, which were escaped twice');
  }
  if (!lost && /^\s*\d+[.)]\s+$/.test(shown)) return altered('The chat renumbers a list');
  if (piece?.kind === 'marker' && piece.isChecked && !/[☐⬜□◻[]/.test(shown)) {
    // The usual diff leaves markers out, and here the marker is what differs.
    const diff = {
      source: lineAround(pairing.source, step.from),
      chat: lineAround(pairing.chat, step.at),
    };
    return { ...altered('The chat lacks the tick of a check box'), diff };
  }
  if (piece?.kind === 'indent' && !added) return altered('The chat runs lines of code together');
  if (LETTER.test(lost) && surplusOf(owed.toUpperCase(), shown.toUpperCase()) === '') {
    return altered('The chat has letters in another case');
  }
  if (LETTER.test(added) && !LETTER.test(owed)) {
    const words = quoted(shown.replace(/^[^\p{L}\p{N}\p{ExtPict}]+|(?<=\S)[\s.,;:]+$/gu, ''));
    if (!isStutter(pairing.chat, where.chat))
      return altered(`The chat puts ${words} into the text`);
    return { kind: 'duplicate', cause: `The chat repeats ${words}`, ...where };
  }
  if (lost && added) return altered(`The chat has ${quoted(added)} in place of ${quoted(lost)}`);
  if (lost)
    return {
      ...altered(`The chat lacks ${quoted(lost)}`),
      kind: pairing.chat.trim() ? 'altered' : 'missing',
    };
  return altered(
    added ? `The chat adds ${quoted(added)}` : 'The chat spaces or orders symbols differently',
  );
}

/** Lost letters that are a part of a word, or that other words replace, change the text and leave no hole. */
function replacementIn(pairing: Pairing, gap: Gap): Alteration | undefined {
  const { source, chat } = pairing;
  if (gap.source.end <= gap.source.start) return undefined;
  const { step, isWhole } = readGap(pairing, gap);
  const { owed, shown, ...where } = stuckAt(pairing, gap, step);
  const rest = plainText(source, pairing.pieces, { start: where.source.end, end: gap.source.end });
  const isSameLine = (where.source.end === gap.source.end) === (where.chat.end === gap.chat.end);
  if (isWhole || !isSameLine || owed.length > LONGEST_REPLACED || LETTER.test(rest))
    return undefined;
  const isInWord = [step.from, gap.source.end].some((edge) =>
    /[\p{Lu}\p{Ll}\p{N}]{2}/u.test(source.slice(edge - 1, edge + 1)),
  );
  const isCutShort = pairing.besideCut[gap.chat.start] === 1;
  // An address that is left without its label replaces nothing.
  const isReplaced = LETTER.test(shown) && !/^\W*https?:/.test(shown);
  if (!isReplaced && (!isInWord || isCutShort)) return undefined;

  const opensWord = LETTER.test(owed.charAt(0) + shown.charAt(0));
  const head = opensWord
    ? WORD_END.exec(source.slice(Math.max(0, step.from - 40), step.from))?.[0]
    : '';
  const endsWord = LETTER.test(owed.slice(-1) + shown.slice(-1));
  const tail = endsWord ? matchAt(WORD_START, chat, where.chat.end)?.[0] : '';
  const whole = (part: string): string =>
    quoted(`${head}${part}${tail}`.replace(/[\s,.:;]{1,9}$/, ''));
  return {
    kind: 'altered',
    cause: `The chat has ${whole(shown)} in place of ${whole(owed)}`,
    ...where,
  };
}

/**
 * A block may be indented further as a whole, but each line must keep its depth. A tab counts as
 * anything from one space to eight.
 */
function lostIndentation({ chat }: Pairing, pieces: readonly ShownPiece[]): Alteration[] {
  const widths = (indent: string): Range => {
    const tabs = indent.split('\t').length - 1;
    return { start: indent.length, end: indent.length + tabs * (WIDEST_TAB - 1) };
  };
  const shifts = new Map<number, Range>();
  return pieces.flatMap(({ piece, chat: { end } }): Alteration[] => {
    if (piece.kind !== 'indent') return [];
    const indent = indentBefore(chat, end) ?? '';
    const [owed, shown] = [widths(piece.indent), widths(indent)];
    const known = shifts.get(piece.block) ?? { start: 0, end: Infinity };
    const shift = {
      start: Math.max(known.start, shown.start - owed.end),
      end: Math.min(known.end, shown.end - owed.start),
    };
    if (shift.start <= shift.end) {
      shifts.set(piece.block, shift);
      return [];
    }
    return [
      {
        kind: 'altered',
        cause: 'The chat changes the indentation of code',
        source: { start: piece.end, end: piece.end + 1 },
        chat: { start: end, end: end + 1 },
      },
    ];
  });
}

/** Checks every gap. `holes` are the offsets of the source at which missing words start, in order. */
export function alterationsOf(
  pairing: Pairing,
  holes: readonly number[],
): { alterations: Alteration[]; pieces: ShownPiece[] } {
  const { froms, jumps } = pairing;
  const alterations: Alteration[] = [];
  const pieces = new Map<Piece, ShownPiece>();
  const keep = (last: Step): void => {
    for (let step: Step | undefined = last; step; step = step.before) {
      const { shown: piece, before, at: end } = step;
      if (piece) pieces.set(piece, { piece, chat: { start: before?.at ?? end, end } });
    }
  };
  for (let pair = 1, runStart = 0; pair < froms.length; pair++) {
    if (jumps.has(pair)) {
      runStart = pair;
      const gap = gapBefore(pairing, pair);
      const hole = holes[partitionPoint(holes, (start) => start < gap.source.start)] ?? Infinity;
      const isShort = gap.source.end - gap.source.start < 10 * LONGEST_REPLACED;
      const replacement =
        hole < gap.source.end && isShort ? replacementIn(pairing, gap) : undefined;
      if (replacement) {
        const { start, end } = replacement.source;
        alterations.push({ ...replacement, source: { start: Math.min(start, hole), end } });
      }
      continue;
    }
    if (isPlain(pairing, pair)) continue;
    const gap = gapBefore(pairing, pair);
    const { step, isWhole } = readGap(pairing, gap);
    if (isWhole) {
      keep(step);
      continue;
    }
    let last = pair;
    while (last < Math.min(pair + WIDER_PAIRS, froms.length - 1) && !jumps.has(last + 1)) last++;
    const wider = gapBefore(pairing, last, Math.max(runStart, pair - WIDER_PAIRS));
    const retry = alterations.length < MOST_RETRIES ? readGap(pairing, wider) : undefined;
    if (retry?.isWhole) {
      keep(retry.step);
      runStart = pair = last;
    } else alterations.push(describe(pairing, gap, step));
  }
  const shown = [...pieces.values()].sort((a, b) => a.piece.start - b.piece.start);
  return { alterations: [...alterations, ...lostIndentation(pairing, shown)], pieces: shown };
}
