import type { Range } from '../../../core/range.ts';
import type { Entity, EntityType, RichText } from '../../../sim/rich-text.ts';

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
export function entityTree({ text, entities }: RichText): TextNode[] {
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

  return nodesIn({ start: 0, end: text.length });
}
