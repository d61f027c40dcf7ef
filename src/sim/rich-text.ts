import type { Range } from '../core/range.ts';
import type { ENTITY_TYPES } from './entity-types.ts';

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
