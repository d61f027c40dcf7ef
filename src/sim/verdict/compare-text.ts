import { partitionPoint, type Range } from '../../core/range.ts';
import { shorten } from '../../core/text.ts';
import { countOf } from '../../core/units.ts';
import { quoted } from '../quoted.ts';
import { rangeOf, type RichText } from '../rich-text.ts';
import { groupByCause, type Diff } from '../trace/trace.ts';
import { alignChat, type Alignment } from './alignment.ts';
import { alterationsOf, STRAY_BACKSLASHES, type Alteration } from './alterations.ts';
import { differencesOf, type Difference } from './differences.ts';
import { plainText, addCodeBlock, expectLiteral } from './expected.ts';
import { ZONE } from './gap.ts';
import { withLinks } from './links.ts';
import { movedCellsOf } from './moved-cells.ts';
import { pairLetters, type Pairing } from './pairing.ts';
import { layoutAlterationsOf } from './rich-layout.ts';
import { ROLE, Source } from './source.ts';
import { offsetsOf, placesOfWords, wordsBefore } from './words.ts';

// Compares an aligned chat with its source: first the words, then the symbols between them, and last
// the links and the layout.

const MOST_DIFFS = 5;
/** How many characters on either side of a change are looked at, and how many words of them are shown. */
const REACH = 120;
const WORDS_BEFORE = /(?:^[ \t]{2,})?(?:\S+[ \t]+){0,5}\S*$/;
const WORDS_AFTER = /^\S*(?:[ \t]+\S+){0,5}/;
/** A change this close to the last one that got a diff is in that diff. */
const NEAR = 12;

function excerpt(read: (range: Range) => string, change: Range, around: Range): string {
  const before =
    read({ start: around.start, end: change.start })
      .split(/[\n\f]/)
      .at(-1) ?? '';
  const after = read({ start: change.end, end: around.end });
  const text =
    (WORDS_BEFORE.exec(before)?.[0] ?? '') + read(change) + (WORDS_AFTER.exec(after)?.[0] ?? '');
  // The reach may have ended in the middle of a character.
  const whole = text.replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return shorten(whole.replaceAll('\f', '\n').replace(/^\n+/, '').trimEnd(), 4 * REACH);
}

function diffOf({ source, chat, pieces, zones }: Pairing, alteration: Alteration): Diff {
  const around = ({ start, end }: Range, text: string): Range => ({
    start: Math.max(0, start - REACH),
    end: Math.min(text.length, end + REACH),
  });
  // Markup is left out only if it is read from its start.
  const inSource = around(alteration.source, source);
  while (
    inSource.start < alteration.source.start &&
    (zones[inSource.start] ?? 0) & ZONE.piece &&
    !pieces.has(inSource.start)
  ) {
    inSource.start++;
  }
  return {
    source: excerpt((range) => plainText(source, pieces, range), alteration.source, inSource),
    chat: excerpt(
      ({ start, end }) => chat.slice(start, end),
      alteration.chat,
      around(alteration.chat, chat),
    ),
  };
}

/** The first few of some alterations, each with the words around it. They are in the source's order. */
function diffsOf(pairing: Pairing, alterations: readonly Alteration[]): Diff[] {
  const diffs: Diff[] = [];
  let last = -Infinity;
  for (const alteration of alterations.slice(0, 10 * MOST_DIFFS)) {
    const { start } = alteration.source;
    if (diffs.length === MOST_DIFFS) break;
    const isShown = start - last < NEAR && !pairing.source.slice(last, start).includes('\n');
    if (isShown && !alteration.diff) continue;
    const diff = alteration.diff ?? diffOf(pairing, alteration);
    if (diff.chat !== diffs.at(-1)?.chat) diffs.push(diff);
    last = start;
  }
  return diffs;
}

/** One way in which a chat differs from its source, at the first place where it does. */
export interface TextDifference {
  kind: 'missing' | 'altered' | 'duplicate' | 'out_of_order';
  why: string;
  /** Offsets in the source. */
  source: Range;
  /** Offsets in the text of all the messages, each with a line break after it. */
  shown?: Range;
  count?: number;
  diffs?: Diff[];
}

export interface Comparison {
  /** The worst first. */
  differences: TextDifference[];
  /** The Markdown that shows as typed, in order, as offsets in the text of all the messages. */
  rawMarkdown: Range[];
}

const WORST_FIRST: TextDifference['kind'][] = ['missing', 'altered', 'duplicate', 'out_of_order'];
const COMPLAINTS: Record<Difference['kind'], string> = {
  missing: 'The chat lacks',
  duplicate: 'The chat repeats',
  out_of_order: 'The chat has, out of order,',
};

/** The range marks the very letters. The sentence quotes whole words, and counts no link's target. */
function describeWords(alignment: Alignment, difference: Difference): TextDifference {
  const { kind, source: places, shown } = difference;
  const { words, content, roles } = alignment.source;
  const touched = {
    start: wordsBefore(words, places.start + 1) - 1,
    end: wordsBefore(words, places.end),
  };
  const starts = words.starts.slice(touched.start, touched.end);
  const count = starts.filter((place) => roles[place] !== ROLE.syntax).length || starts.length;
  const { start, end } = offsetsOf(words, placesOfWords(words, touched));
  return {
    kind,
    why: `${COMPLAINTS[kind]} ${countOf(count, 'word')} of the reply: ${quoted(content.slice(start, end))}.`,
    source: offsetsOf(words, places),
    ...(shown && { shown: offsetsOf(alignment.shown.words, shown) }),
  };
}

/** A range of the pairing's chat, in the alignment's shown text. */
function inShown({ inChat }: Pairing, { start, end }: Range): Range {
  const offsetOf = (at: number): number => partitionPoint(inChat, (each) => each < at);
  return { start: offsetOf(start), end: offsetOf(end) };
}

/** The whole words that a range touches, so that there is something to mark where text was lost. */
function widened(text: string, { start, end }: Range): Range {
  const head = /\S{0,40}$/.exec(text.slice(Math.max(0, start - 40), start))?.[0] ?? '';
  const tail = /^\S{0,40}/.exec(text.slice(end, end + 40))?.[0] ?? '';
  const own = text.slice(start, end);
  return {
    start: /^\s/.test(own) ? start + own.search(/\S|$/) : start - head.length,
    end: /\s$/.test(own) && own.trim() ? start + own.trimEnd().length : end + tail.length,
  };
}

function describeAlterations(pairing: Pairing, alterations: Alteration[]): TextDifference[] {
  const inOrder = alterations.sort((a, b) => a.source.start - b.source.start);
  return groupByCause(inOrder.map((each) => ({ ...each, why: each.cause }))).map((group) => {
    const [first] = group;
    const places = group.length > 1 ? ` in ${group.length} places` : '';
    return {
      kind: first.kind,
      why: `${first.cause}${places}.`,
      source: widened(pairing.source, first.source),
      shown: inShown(pairing, widened(pairing.chat, first.chat)),
      ...(group.length > 1 && { count: group.length }),
      ...(first.kind === 'altered' && { diffs: diffsOf(pairing, group) }),
    };
  });
}

/** `promised` is the tool activity that has to be shown, in offsets. */
export function compare(alignment: Alignment, promised: readonly Range[] = []): Comparison {
  const ofWords = differencesOf(alignment, promised);
  const pairing = pairLetters(alignment, promised, ofWords);
  const described = ofWords.map((difference) => describeWords(alignment, difference));
  const holes = described.flatMap(({ kind, source }) => (kind === 'missing' ? source.start : []));
  const { alterations, pieces } = alterationsOf(pairing, holes);

  const replaced = new Uint8Array(pairing.source.length + 1);
  for (const { source } of alterations) replaced.fill(1, source.start, source.end);
  const differences = [
    ...described.filter(({ kind, source }) => kind !== 'missing' || !replaced[source.start]),
    ...describeAlterations(pairing, [
      ...withLinks(alignment, pairing, alterations, pieces),
      ...layoutAlterationsOf(alignment, pairing, pieces),
      ...movedCellsOf(alignment, pairing),
    ]),
  ];
  // MarkdownV2 without its parse mode shows markers and backslashes alike, for one cause.
  const isUnparsed = alterations.some(({ cause }) => cause === STRAY_BACKSLASHES);
  const raw = pieces.filter(
    ({ piece, chat }) =>
      piece.isMarkup && (piece.kind !== 'address' || pairing.chat[chat.start] === ']'),
  );
  return {
    differences: differences.sort(
      (a, b) => WORST_FIRST.indexOf(a.kind) - WORST_FIRST.indexOf(b.kind),
    ),
    rawMarkdown: isUnparsed ? [] : raw.map(({ chat }) => inShown(pairing, chat)),
  };
}

/**
 * How the messages differ from a text that is no Markdown. Each of its `optional` ranges may be shown
 * whole or not at all. Of its entities, links must keep their address and code its layout.
 */
export function compareText(
  { text, entities, optional = [] }: RichText & { optional?: Range[] },
  shown: readonly RichText[],
): TextDifference[] {
  const expected = expectLiteral(text);
  for (const entity of entities) {
    const range = rangeOf(entity);
    if (entity.type === 'code') expected.code.push(range);
    else if (entity.type === 'text_link') expected.links.push({ ...range, url: entity.url ?? '' });
    else if (entity.type === 'pre') {
      const lines = Array.from(text.slice(range.start, range.end).matchAll(/.+/g), (line) => ({
        start: range.start + line.index,
        end: range.start + line.index + line[0].length,
      }));
      addCodeBlock(expected, range.start, lines);
    }
  }
  for (const { start, end } of optional) expected.pieces.push({ kind: 'optional', start, end });
  const messages = shown.map((content) => ({ content }));
  return compare(alignChat(new Source(expected), messages)).differences;
}
