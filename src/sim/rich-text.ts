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
  // Only in Telegram's rich messages. `math` covers LaTeX, and `reference` a footnote's text.
  'marked',
  'subscript',
  'superscript',
  'math',
  'reference',
  'anchor_link',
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

export const BLOCK_TYPES = [
  // These hold text.
  'paragraph',
  'heading',
  'pre',
  'formula',
  'footer',
  'thinking',
  'summary',
  'caption',
  'cell',
  // These hold nothing.
  'divider',
  'media',
  // These hold other blocks.
  'list',
  'item',
  'blockquote',
  'expandable_blockquote',
  'pullquote',
  'details',
  'table',
  'row',
  'buttons',
] as const;

/** A part of a rich message. What the text has between blocks, such as `1. `, only stands for the layout. */
export interface LayoutBlock extends Range {
  type: (typeof BLOCK_TYPES)[number];
  blocks?: LayoutBlock[];
  /** Of a heading, from 1. */
  level?: number;
  /** An item's bullet or number, or the kind of a piece of media. */
  label?: string;
  url?: string;
  /** Present if an item has a checkbox. */
  isChecked?: boolean;
  isOpen?: boolean;
  isBordered?: boolean;
  isStriped?: boolean;
  isCompact?: boolean;
  isHeader?: boolean;
  align?: 'center' | 'right';
  valign?: 'top' | 'bottom';
  colspan?: number;
  rowspan?: number;
}

/** What a reader sees of a message. */
export interface RichText {
  text: string;
  entities: Entity[];
  /** Present in a rich message, whose text is laid out in blocks. */
  blocks?: LayoutBlock[];
  isRtl?: boolean;
}

export function endOf(entity: Entity): number {
  return entity.offset + entity.length;
}

export function rangeOf(entity: Entity): Range {
  return { start: entity.offset, end: endOf(entity) };
}

/** Where a message has code, inline or in a block. */
export function codeIn({ entities }: RichText): Range[] {
  return entities.filter(({ type }) => type === 'pre' || type === 'code').map(rangeOf);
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

/** Every block of a layout, each before those inside it. */
export function blocksIn(blocks: readonly LayoutBlock[] = []): LayoutBlock[] {
  return blocks.flatMap((block) => [block, ...blocksIn(block.blocks)]);
}

/** A part of a message, with the entities that lie wholly in it. */
export function sliceOf({ text, entities }: RichText, { start, end }: Range): RichText {
  const own = entities.filter((entity) => entity.offset >= start && endOf(entity) <= end);
  return {
    text: text.slice(start, end),
    entities: own.map((entity) => ({ ...entity, offset: entity.offset - start })),
  };
}

/** Said wherever a rich message is shown or judged. */
export const RICH_IS_MODELLED =
  'What the mock does with rich messages is modelled on published observations, and is not checked against the real service.';
