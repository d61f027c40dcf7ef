import { partitionPoint, type Range } from '../core/range.ts';

/** Telegram's names, in the Bot API's spelling, then what only Discord has. */
export const ENTITY_TYPES = [
  'bold',
  'italic',
  'underline',
  'strikethrough',
  'spoiler',
  'code',
  'pre',
  'text_link',
  'text_mention',
  'blockquote',
  'expandable_blockquote',
  'custom_emoji',
  'date_time',
  // Found by the platform in plain text.
  'url',
  'email',
  'mention',
  // Discord only. Each covers one line, whose own marker is not in the text.
  'heading',
  'subtext',
  'list_item',
  // Discord only: a card under the message's own text.
  'embed',
] as const;

export type EntityType = (typeof ENTITY_TYPES)[number];

/** Offsets are UTF-16 units. Entities nest, and an outer one comes before those inside it. */
export interface Entity {
  type: EntityType;
  offset: number;
  length: number;
  url?: string;
  language?: string;
  user?: { id: number };
  custom_emoji_id?: string;
  unix_time?: number;
  date_time_format?: string;
  /** A heading's level, or a list item's depth, from 1. */
  level?: number;
  /** The number that a client draws before an item of an ordered list. */
  ordinal?: number;
  /** The colour of an embed's edge, as 0xRRGGBB. */
  color?: number;
}

/** What a reader sees of a message. */
export interface RichText {
  text: string;
  entities: Entity[];
}

export function endOf(entity: Entity): number {
  return entity.offset + entity.length;
}

export function rangeOf(entity: Entity): Range {
  return { start: entity.offset, end: endOf(entity) };
}

/** Drops each of the sorted entities that begins before an earlier one has ended. */
export function firstComers(sorted: readonly Entity[]): Entity[] {
  let taken = 0;
  return sorted.filter((entity) => {
    if (entity.offset < taken) return false;
    taken = endOf(entity);
    return true;
  });
}

/** Of entities that are sorted and apart, the first that shares text with `entity`. */
export function firstOverlap(apart: readonly Entity[], entity: Entity): Entity | undefined {
  const next = apart[partitionPoint(apart, (other) => endOf(other) <= entity.offset)];
  return next && next.offset < endOf(entity) ? next : undefined;
}
