import { partitionPoint, type Range } from '../../../core/range.ts';
import {
  blocksIn,
  endOf,
  type Entity,
  type EntityType,
  type RichText,
} from '../../../sim/rich-text.ts';

/** A stretch of the text: plain, or an entity around its children. */
export interface TextNode extends Range {
  entity?: Entity;
  children: TextNode[];
}

const BLOCKS: ReadonlySet<EntityType> = new Set([
  'pre',
  'blockquote',
  'expandable_blockquote',
  'heading',
  'subtext',
  'list_item',
  'embed',
]);

/** Nests the entities, and fills the stretches between them with plain nodes. */
export function entityTree(
  { text, entities }: RichText,
  whole: Range = { start: 0, end: text.length },
): TextNode[] {
  const blockEnds = new Set(
    entities.filter(({ type }) => BLOCKS.has(type)).map(({ offset, length }) => offset + length),
  );
  let next = 0;

  function plain(from: number, end: number): TextNode[] {
    // A block ends its own line, so drawing the newline after it would add an empty one.
    const isDrawn = blockEnds.has(from) && text[from] === '\n' && text[from - 1] !== '\n';
    const start = isDrawn ? from + 1 : from;
    return start < end ? [{ start, end, children: [] }] : [];
  }

  function nodesIn(range: Range): TextNode[] {
    const nodes: TextNode[] = [];
    let position = range.start;
    for (
      let entity = entities[next];
      entity && entity.offset < range.end;
      entity = entities[next]
    ) {
      next += 1;
      const start = Math.max(entity.offset, position);
      const end = Math.min(entity.offset + entity.length, range.end);
      if (end < start) continue;
      nodes.push(...plain(position, start), {
        start,
        end,
        entity,
        children: nodesIn({ start, end }),
      });
      position = end;
    }
    return [...nodes, ...plain(position, range.end)];
  }

  return nodesIn(whole);
}

/** The same for one block of a rich message, whose layout draws the quotes. */
export function blockTree({ text, entities }: RichText, block: Range): TextNode[] {
  const firstFrom = (at: number): number => partitionPoint(entities, ({ offset }) => offset < at);
  const own = entities.slice(firstFrom(block.start), firstFrom(block.end));
  return entityTree(
    { text, entities: own.filter(({ type }) => !type.endsWith('blockquote')) },
    block,
  );
}

/** A message's text with spaces for what the page does not hold as text: formulas, and the marks of its layout. */
export function textOnPage({ text, entities, blocks }: RichText): string {
  if (!blocks) return text;
  const units = Array.from({ length: text.length }, () => ' ');
  for (const { start, end } of blocksIn(blocks).filter((block) => !block.blocks)) {
    for (let at = start; at < Math.min(end, text.length); at++) units[at] = text.charAt(at);
  }
  for (const entity of entities)
    if (entity.type === 'math') units.fill(' ', entity.offset, endOf(entity));
  return units.join('');
}
