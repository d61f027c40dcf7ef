import { partitionPoint } from '../../../../core/range.ts';
import {
  endOf,
  firstComers,
  firstOverlap,
  type Entity,
  type EntityType,
} from '../../../../sim/rich-text.ts';

/** Of entities over the same text, the earlier row is the outer one. */
const OUTSIDE_IN: EntityType[][] = [
  ['blockquote', 'expandable_blockquote'],
  ['pre'],
  ['code'],
  ['date_time'],
  ['text_link', 'text_mention'],
  ['url', 'email', 'mention'],
  ['bold'],
  ['italic'],
  ['underline'],
  ['strikethrough'],
  ['spoiler'],
  ['custom_emoji'],
];

const DEPTHS = new Map(OUTSIDE_IN.flatMap((types, row) => types.map((type) => [type, row])));

/** A code block with a language goes outside one without. */
function depth({ type, language }: Entity): number {
  const row = DEPTHS.get(type) ?? 0;
  return language ? row - 0.5 : row;
}

export function inTelegramOrder(entities: readonly Entity[]): Entity[] {
  return entities.toSorted(
    (a, b) => a.offset - b.offset || b.length - a.length || depth(a) - depth(b),
  );
}

const STYLES: EntityType[] = ['bold', 'italic', 'underline', 'strikethrough', 'spoiler'];
const QUOTES: EntityType[] = ['blockquote', 'expandable_blockquote'];
const UNSTYLED: EntityType[] = ['code', 'pre', 'date_time'];

export const isStyle = ({ type }: Entity): boolean => STYLES.includes(type);
export const isQuote = ({ type }: Entity): boolean => QUOTES.includes(type);
export const isUnstyled = ({ type }: Entity): boolean => UNSTYLED.includes(type);

/**
 * Telegram's silent repair. There are three layers: quotes; inside them links, code and the like;
 * inside those, styles. Within either of the first two layers, the entity that starts first wins.
 * Those that `found` adds yield to all the others.
 */
export function repairNesting(entities: readonly Entity[], found: Entity[] = []): Entity[] {
  const sorted = inTelegramOrder(entities.filter(({ length }) => length > 0));
  const quotes = firstComers(sorted.filter(isQuote));
  const staysInQuote = (entity: Entity): boolean =>
    contains(firstOverlap(quotes, entity) ?? entity, entity);
  const given = firstComers(sorted.filter((it) => !isQuote(it) && !isStyle(it)));
  const kept = given.filter(staysInQuote);
  const added = found.filter((it) => staysInQuote(it) && !firstOverlap(kept, it));
  const containers = [...quotes, ...kept, ...added];
  return inTelegramOrder([...containers, ...splitStyles(sorted, containers)]);
}

/**
 * The styles among the sorted entities: merged where they touch, then cut at the edges of every
 * container and wherever another style begins, and left out of code.
 */
export function splitStyles(sorted: readonly Entity[], containers: readonly Entity[]): Entity[] {
  const runs = mergedRuns(sorted.filter(isStyle));
  const cuts = runs.map(({ offset }) => offset);
  for (const container of containers) cuts.push(container.offset, endOf(container));
  cuts.sort((a, b) => a - b);
  const code = inTelegramOrder(containers.filter(isUnstyled));

  const pieces: Entity[] = [];
  for (const run of runs) {
    for (let offset = run.offset; offset < endOf(run);) {
      const nextCut = cuts[partitionPoint(cuts, (cut) => cut <= offset)] ?? Infinity;
      const piece = { type: run.type, offset, length: Math.min(nextCut, endOf(run)) - offset };
      if (!firstOverlap(code, piece)) pieces.push(piece);
      offset = endOf(piece);
    }
  }
  return pieces;
}

function mergedRuns(styles: readonly Entity[]): Entity[] {
  const runs: Entity[] = [];
  const latest = new Map<EntityType, Entity>();
  for (const { type, offset, length } of styles) {
    const last = latest.get(type);
    if (last && offset <= endOf(last)) {
      last.length = Math.max(last.length, offset + length - last.offset);
    } else {
      const run = { type, offset, length };
      runs.push(run);
      latest.set(type, run);
    }
  }
  return runs;
}

export function contains(outer: Entity, inner: Entity): boolean {
  return outer.offset <= inner.offset && endOf(inner) <= endOf(outer);
}
