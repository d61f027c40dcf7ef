import { isObject, numberOf, objectOf, stringOf, type JsonObject } from '../../../../core/json.ts';
import { shorten } from '../../../../core/text.ts';
import type { RichBlock, RichCaption, RichCell, RichListItem } from '../../rich-message.ts';
import { RICH_LIMITS } from './findings.ts';
import { TextReader } from './text.ts';
import type { Walk } from './walk.ts';

// Checks blocks against Telegram's limits, and spells them as Telegram returns them. Markdown and
// HTML come here too, once they are parsed.

/** Far past Telegram's limit, so that a row which is cut here is still refused. */
const MOST_CELLS = 1000;
/** The mock fetches nothing. It takes any public address for a file that is there. */
const NOT_PUBLIC =
  /^(?:[^.]*|(?:127|10|0|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+|.*\.(?:local|localhost|internal|test|invalid|example)|(?:.*\.)?example\.(?:com|org|net))$/;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** The number of a list's item, such as `27.`, `aa.` or `XXVII.`. */
function labelOf(type: string, value: number): string {
  if (type === '1' || value < 1 || value > 3999) return `${value}.`;
  let label = '';
  let left = value;
  if (type.toLowerCase() === 'a') {
    for (; left > 0; left = Math.floor((left - 1) / 26))
      label = String.fromCharCode(97 + ((left - 1) % 26)) + label;
  }
  for (const [letters, worth] of ROMAN) for (; left >= worth; left -= worth) label += letters;
  return `${/[AI]/.test(type) ? label.toUpperCase() : label}.`;
}

function flagsOf<Name extends string>(
  given: JsonObject,
  ...names: Name[]
): { [Key in Name]?: true } {
  const flags: { [Key in Name]?: true } = {};
  for (const name of names) if (given[name] === true) flags[name] = true;
  return flags;
}

function oneOf<Value>(given: unknown, ...values: Value[]): Value | undefined {
  return values.find((value) => value === given);
}

export class BlockReader {
  readonly #walk: Walk;
  readonly #inline: TextReader;

  constructor(walk: Walk) {
    this.#walk = walk;
    this.#inline = new TextReader(walk);
  }

  blocksOf(parent: JsonObject): RichBlock[] {
    return this.#walk
      .each(parent, 'blocks', (block) => {
        this.#walk.count('blocks', 1, 'too_many_blocks');
        return this.#walk.deeper(() => this.#block(block));
      })
      .flat();
  }

  #required<Block extends RichBlock>(block: Block, hasContent: boolean): Block {
    if (!hasContent) this.#walk.refuse('empty_block');
    return block;
  }

  #block(block: JsonObject): RichBlock | [] {
    const type = stringOf(block.type);
    switch (type) {
      case 'thinking':
        if (!this.#walk.options.isDraft) this.#walk.refuse('thinking_in_message');
        return { type, text: this.#inline.text(block) };
      case 'paragraph':
        return { type, text: this.#inline.text(block) };
      case 'footer':
      case 'heading':
      case 'pre': {
        const text = this.#inline.text(block, 'text', type === 'pre');
        if (text === '') this.#walk.refuse('empty_block');
        if (type === 'footer') return { type, text };
        if (type === 'pre')
          return { type, text, ...(!!block.language && { language: stringOf(block.language) }) };
        const size = oneOf(block.size, 1, 2, 3, 4, 5, 6);
        return size
          ? { type, text, size }
          : this.#walk.malformed('InputRichBlock', 'Field "size" must be from 1 to 6');
      }
      case 'divider':
        return { type };
      case 'anchor':
        return { type, name: stringOf(block.name) };
      case 'mathematical_expression':
        return { type, expression: this.#inline.expression(block) };
      case 'list':
        return { type, items: this.#items(block) };
      // Before Bot API 10.5 an expandable quote held `text`, which is now refused.
      case 'expandable_blockquote':
      case 'blockquote':
        return {
          type,
          blocks: this.blocksOf(block),
          ...this.#inline.optionalText(block, 'credit'),
        };
      case 'pullquote':
        return {
          type,
          text: this.#inline.text(block),
          ...this.#inline.optionalText(block, 'credit'),
        };
      case 'details': {
        const summary = this.#inline.text(block, 'summary');
        return this.#required(
          { type, summary, blocks: this.blocksOf(block), ...flagsOf(block, 'is_open') },
          hasItems(block.blocks),
        );
      }
      case 'table': {
        const caption = this.#inline.optionalText(block, 'caption');
        const cells = this.#walk.list('cells', block.cells, (row) => this.#row(row));
        const flags = flagsOf(block, 'is_bordered', 'is_striped', 'is_compact');
        return this.#required({ type, cells, ...flags, ...caption }, cells.some(hasItems));
      }
      case 'collage':
      case 'slideshow':
        return { type, blocks: this.blocksOf(block), ...this.#caption(block) };
      case 'buttons':
        return {
          ...block,
          type,
          buttons: this.#walk.each(block, 'buttons', (it) => this.#inline.button(it)),
        };
      case 'map':
        return { ...block, type, ...this.#caption(block) };
      case 'photo':
      case 'video':
      case 'animation':
      case 'audio':
      case 'voice_note':
      case 'document':
        this.#file(stringOf(objectOf(block[type]).media));
        return { ...block, type, ...this.#caption(block) };
      default:
        return this.#walk.malformed('InputRichBlock', `type "${shorten(type)}" is unsupported`);
    }
  }

  #items(list: JsonObject): RichListItem[] {
    const items = this.#walk.each(list, 'items', (item, index): RichListItem => {
      // In markup an item and its text count as one block. That in blocks they are two is a guess.
      if (!this.#walk.options.markup || !hasItems(item.blocks))
        this.#walk.count('blocks', 1, 'too_many_blocks');
      if (!hasItems(item.blocks)) this.#walk.refuse('empty_block');
      const type = oneOf(item.type, '1' as const, 'a', 'A', 'i', 'I');
      const value = Math.trunc(numberOf(item.value) ?? index + 1);
      return {
        label: type ? labelOf(type, value) : '•',
        blocks: this.blocksOf(item),
        ...flagsOf(item, 'has_checkbox', 'is_checked'),
        ...(type && { type, value }),
      };
    });
    if (items.length === 0) this.#walk.refuse('empty_list');
    if (new Set(items.map(({ type }) => !type)).size > 1) this.#walk.refuse('mixed_list');
    return items;
  }

  #row(row: unknown): RichCell[] {
    this.#walk.count('blocks', 1, 'too_many_blocks');
    if (!Array.isArray(row))
      return this.#walk.malformed('InputRichBlock', 'a row must be of type Array');
    const cells = row
      .slice(0, MOST_CELLS)
      .map(objectOf)
      .map((cell, index): RichCell => {
        const [colspan = 1, rowspan = 1] = [numberOf(cell.colspan), numberOf(cell.rowspan)];
        return {
          ...this.#walk.at(index, cell, () => this.#inline.optionalText(cell, 'text')),
          ...flagsOf(cell, 'is_header'),
          ...(colspan >= 2 && { colspan: Math.trunc(colspan) }),
          ...(rowspan >= 2 && { rowspan: Math.trunc(rowspan) }),
          align:
            oneOf(cell.align, 'left' as const, 'center', 'right') ??
            (cell.is_header ? 'center' : 'left'),
          valign: oneOf(cell.valign, 'top' as const, 'bottom') ?? 'middle',
        };
      });
    const width = cells.reduce((sum, { colspan = 1 }) => sum + colspan, 0);
    if (width > RICH_LIMITS.columns) this.#walk.refuse('too_many_columns');
    return cells;
  }

  #caption(block: JsonObject): { caption?: RichCaption } {
    const given = block.caption;
    if (!isObject(given)) return {};
    const read = (): RichCaption => ({
      text: this.#inline.text(given),
      ...this.#inline.optionalText(given, 'credit'),
    });
    return { caption: this.#walk.at('caption', given, read) };
  }

  #file(source: string): void {
    this.#walk.count('media', 1, 'too_many_media');
    const isUploaded = this.#walk.options.markup
      ? /^tg:\/\/\w+\?id=/
      : /^(?:attach:\/\/.+|[\w-]+)$/;
    if (isUploaded.test(source)) return;
    if (!/^https?:\/\//i.test(source) || !URL.canParse(source)) this.#walk.refuse('bad_image');
    else if (NOT_PUBLIC.test(new URL(source).hostname)) this.#walk.refuse('image_not_found');
    else this.#walk.note('image');
  }
}

function hasItems(list: unknown): boolean {
  return Array.isArray(list) && list.length > 0;
}
