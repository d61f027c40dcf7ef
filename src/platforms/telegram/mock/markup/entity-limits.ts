import { utf8Length } from '../../../../core/text.ts';
import type { Entity } from '../../../../sim/rich-text.ts';
import { isStyle, splitStyles, inTelegramOrder } from './nesting.ts';

export const MAX_ENTITIES = 100;

/**
 * A guess. Messages made of links are reported to fail at about this much HTML, and the real cap,
 * on the total size of the entities, is unpublished.
 */
export const MAX_LINK_BYTES = 9500;

/**
 * The entities that TDLib passes on to the server, and the rest. Links, code and quotes count towards
 * the limit first, then styles. Custom emoji do not count. Nor do those that Telegram finds by itself,
 * which is a guess: TDLib does not count them, but the server's source is closed.
 */
export function rationEntities(entities: readonly Entity[]): { kept: Entity[]; lost: Entity[] } {
  const sorted = inTelegramOrder(entities);
  const free = sorted.filter(({ type }) => type === 'custom_emoji');
  const queue = [
    ...sorted.filter((entity) => !isStyle(entity) && entity.type !== 'custom_emoji'),
    ...inTelegramOrder(splitStyles(sorted, [])),
  ];
  return { kept: [...free, ...queue.slice(0, MAX_ENTITIES)], lost: queue.slice(MAX_ENTITIES) };
}

/** The first link that takes the links, written as HTML, past `MAX_LINK_BYTES`. */
export function linkPastBudget(entities: readonly Entity[]): Entity | undefined {
  let bytes = 0;
  return entities.find(({ url, length }) => {
    if (url) bytes += utf8Length(`<a href="${url}"></a>`) + length;
    return bytes > MAX_LINK_BYTES;
  });
}
