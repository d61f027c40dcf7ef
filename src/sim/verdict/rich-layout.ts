import { partitionPoint, type Range } from '../../core/range.ts';
import { shorten } from '../../core/text.ts';
import { barePercentSignsIn, isWrap } from '../markup/intent.ts';
import { skip } from '../markup/scan.ts';
import { blocksIn, endOf } from '../rich-text.ts';
import type { Alignment } from './alignment.ts';
import type { Alteration, ShownPiece } from './alterations.ts';
import { FILLER, ZONE } from './gap.ts';
import { MOVED_CELL } from './moved-cells.ts';
import { rangeInChat, type Pairing } from './pairing.ts';

// What a rich message can get wrong with every character in place: it joins lines, since one line
// break is a space in its Markdown, moves a cell to another column, shows an escape that it
// does not know, or hides a part of a formula as a comment.

const LONGEST_DIFF = 480;

interface Leaf extends Range {
  type: string;
  column?: number;
}

/** The blocks that hold text, in order, as offsets in the pairing's chat. */
function leavesOf({ pages }: Alignment, pairing: Pairing): Leaf[] {
  return pages.flatMap((page) => {
    const blocks = blocksIn(page.content.blocks);
    const hasSpans = blocks.some(({ colspan, rowspan }) => colspan ?? rowspan);
    const rows = hasSpans ? [] : blocks.filter(({ type }) => type === 'row');
    const columns = new Map(
      rows.flatMap(({ blocks: cells = [] }) => cells.map((cell, column) => [cell, column])),
    );
    return blocks
      .filter((block) => !block.blocks)
      .map((block) => ({
        type: block.type,
        column: columns.get(block),
        ...rangeInChat(pairing, page, block),
      }));
  });
}

/** By the offset at which each cell with text starts, below the header of a source's table: its column. */
function columnsOf({ source: { expected } }: Alignment): Map<number, number> {
  const rows = expected.tables.flatMap((table) => table.rows.slice(1));
  return new Map(
    rows.flatMap((cells) =>
      cells.flatMap(({ start, end }, column) => (end > start ? [[start, column] as const] : [])),
    ),
  );
}

function hiddenInFormulas({ pages }: Alignment, { inChat, froms, ats }: Pairing): Alteration[] {
  return pages.flatMap(({ start, content: { text, entities } }) =>
    entities.flatMap((entity): Alteration[] => {
      if (entity.type !== 'math') return [];
      // The backslash of each `\%` was hidden from the comparison.
      const latex = text.slice(entity.offset, endOf(entity)).replaceAll(`${FILLER}%`, '\\%');
      const [sign] = barePercentSignsIn(latex);
      if (sign === undefined) return [];
      const lineStart = latex.lastIndexOf('\n', sign) + 1;
      const lineEnd = sign + latex.slice(sign).search(/\n|$/);
      const [at = 0, end = 0] = [sign, lineEnd].map((each) => inChat[start + entity.offset + each]);
      const from = Math.max(0, froms[partitionPoint(ats, (each) => each < at) - 1] ?? 0);
      return [
        {
          kind: 'altered',
          cause: 'The chat hides a % with no backslash in a formula, and the rest of its line',
          source: { start: from, end: from + 1 },
          chat: { start: at, end },
          diff: {
            source: shorten(latex.slice(lineStart, lineEnd), LONGEST_DIFF),
            chat: shorten(latex.slice(lineStart, sign), LONGEST_DIFF),
          },
        },
      ];
    }),
  );
}

export function layoutAlterationsOf(
  alignment: Alignment,
  pairing: Pairing,
  shown: readonly ShownPiece[],
): Alteration[] {
  const leaves = leavesOf(alignment, pairing);
  if (leaves.length === 0) return [];
  const { source, chat, froms, ats, jumps, zones, pieces } = pairing;
  const columns = columnsOf(alignment);
  const leafAt = (at: number): Leaf | undefined => {
    const leaf = leaves[partitionPoint(leaves, ({ start }) => start <= at) - 1];
    return leaf && at < leaf.end ? leaf : undefined;
  };
  const alterations = shown.flatMap(({ piece, chat: range }): Alteration[] => {
    const typed = source.slice(piece.start, piece.end);
    const isEntity = piece.kind === 'entity' && typed.startsWith('&') && piece.means !== typed;
    const isEscape = typed === '\\' && source[piece.end] === '<';
    if (!(isEntity || isEscape) || range.end === range.start || !leafAt(range.start)) return [];
    const cause = isEntity
      ? 'The chat shows an HTML entity as typed'
      : 'The chat shows the backslash before a <';
    return [
      { kind: 'altered', cause, source: { start: piece.start, end: piece.end }, chat: range },
    ];
  });
  let movedUntil = 0;
  for (let pair = 2; pair < froms.length - 1; pair++) {
    const [after = 0, from = 0, last = 0, at = 0] = [
      froms[pair - 1],
      froms[pair],
      ats[pair - 1],
      ats[pair],
    ];
    if (from - after < 2 || jumps.has(pair)) continue;
    const leaf = leafAt(at);
    if (!leaf) continue;
    let column: number | undefined;
    let lineBreak: number | undefined;
    for (let offset = after + 1; offset <= from; offset++) {
      column = columns.get(offset) ?? column;
      if (source[offset] === '\n' && !((zones[offset] ?? 0) & (ZONE.code | ZONE.piece)))
        lineBreak ??= offset;
    }
    const where = { source: { start: from, end: from + 1 }, chat: { start: at, end: at + 1 } };
    if (
      column !== undefined &&
      leaf.column !== undefined &&
      column !== leaf.column &&
      from > movedUntil
    ) {
      // The rest of the row moves with it.
      movedUntil = skip(/[^\n]*/y, source, from);
      const cell = chat.slice(leaf.start, leaf.end);
      const diff = {
        source: `${cell} (column ${column + 1})`,
        chat: `${cell} (column ${leaf.column + 1})`,
      };
      alterations.push({
        kind: 'altered',
        cause: MOVED_CELL,
        ...where,
        diff,
      });
    }
    if (lineBreak === undefined || last < leaf.start || leaf.type === 'formula') continue;
    const isAfterTag =
      source[lineBreak - 1] === '>' || pieces.get(lineBreak + 1)?.kind === 'divider';
    if (chat.slice(last, at).includes('\n') || isAfterTag || isWrap(source, lineBreak)) continue;
    const range = { start: lineBreak, end: from + 1 };
    alterations.push({
      kind: 'altered',
      cause: 'The chat runs lines together',
      ...where,
      source: range,
    });
  }
  return [...alterations, ...hiddenInFormulas(alignment, pairing)];
}
