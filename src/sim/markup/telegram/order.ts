import type { Entity, EntityType } from '../../rich-text.ts';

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

function depth({ type, language }: Entity): number {
  const row = OUTSIDE_IN.findIndex((types) => types.includes(type));
  return language ? row - 0.5 : row;
}

export function inTelegramOrder(entities: readonly Entity[]): Entity[] {
  return entities.toSorted(
    (a, b) => a.offset - b.offset || b.length - a.length || depth(a) - depth(b),
  );
}
