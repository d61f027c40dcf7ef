import { objectOf, stringOf } from '../../../../core/json.ts';
import type { Format } from '../../../../sim/markup/reading.ts';
import type { Entity, LayoutBlock, RichText } from '../../../../sim/rich-text.ts';
import type {
  RichBlock,
  RichCell,
  RichInline,
  RichListItem,
  RichSpan,
} from '../../rich-message.ts';

// Writes accepted blocks out as one text, which the verdict reads, and a layout of ranges in it,
// which the chat draws. The text has what a client draws itself, such as a list's numbers:
//
//   1. Mix        list > item > paragraph "Mix"
//   a | b         table > row > cell "a", cell "b"

type Details = Omit<LayoutBlock, 'start' | 'end'>;

function formatOf(span: RichSpan): Format {
  switch (span.type) {
    case 'url':
      return span.text === span.url ? { type: 'url' } : { type: 'text_link', url: span.url };
    case 'email_address':
      return span.text === span.email_address
        ? { type: 'email' }
        : { type: 'text_link', url: `mailto:${span.email_address}` };
    case 'text_mention':
    case 'phone_number':
    case 'bank_card_number':
    case 'hashtag':
    case 'cashtag':
    case 'bot_command':
    case 'button':
      return { type: 'mention' };
    case 'mathematical_expression':
      return { type: 'math' };
    case 'anchor':
    case 'reference_link':
      return { type: 'anchor_link' };
    default:
      return { type: span.type };
  }
}

function textOf(span: RichSpan): RichInline {
  if ('text' in span) return span.text;
  if (span.type === 'button') return span.button.text;
  if (span.type === 'custom_emoji') return span.alternative_text;
  return span.type === 'anchor' ? '' : span.expression;
}

/** Its methods add a place to the `format` or the `details` that they are given, so those must be new objects. */
class Writer {
  text = '';
  readonly entities: Entity[] = [];
  #listDepth = 0;

  /** The first goes on from where the text is, and each other starts a line. */
  blocks(blocks: readonly RichBlock[]): LayoutBlock[] {
    const drawn = blocks.filter(({ type }) => type !== 'anchor');
    return drawn.flatMap((block, index) => {
      if (index > 0 && block.type !== 'divider') this.text += this.#listDepth > 0 ? '\n' : '\n\n';
      return this.#block(block);
    });
  }

  #formatted<Result>(format: Format, write: () => Result): Result {
    const entity = Object.assign(format, { offset: this.text.length, length: 0 });
    this.entities.push(entity);
    const result = write();
    entity.length = this.text.length - entity.offset;
    return result;
  }

  #inline(text: RichInline): void {
    if (typeof text === 'string') this.text += text;
    else if (Array.isArray(text)) for (const run of text) this.#inline(run);
    else this.#formatted(formatOf(text), () => this.#inline(textOf(text)));
  }

  #leaf(details: Details, text: RichInline = ''): LayoutBlock {
    const start = this.text.length;
    this.#inline(text);
    return Object.assign(details, { start, end: this.text.length });
  }

  #parent(details: Details, write: () => LayoutBlock[]): LayoutBlock {
    const start = this.text.length;
    const blocks = write();
    return Object.assign(details, { start, end: this.text.length, blocks });
  }

  #apart<Item>(
    items: readonly Item[],
    gap: string,
    write: (item: Item) => LayoutBlock,
  ): LayoutBlock[] {
    return items.map((item, index) => {
      if (index > 0) this.text += gap;
      return write(item);
    });
  }

  #startLine(): void {
    if (this.text !== '' && !this.text.endsWith('\n')) this.text += '\n';
  }

  #captions(...texts: (RichInline | undefined)[]): LayoutBlock[] {
    return texts.filter(Boolean).map((text) => {
      this.#startLine();
      return this.#leaf({ type: 'caption' }, text);
    });
  }

  #block(block: RichBlock): LayoutBlock | LayoutBlock[] {
    switch (block.type) {
      case 'paragraph':
      case 'footer':
      case 'thinking':
        return this.#leaf({ type: block.type }, block.text);
      case 'heading':
        return this.#leaf({ type: 'heading', level: block.size }, block.text);
      case 'pre': {
        const { language, text } = block;
        this.#startLine();
        return this.#formatted({ type: 'pre', ...(language && { language }) }, () =>
          this.#leaf({ type: 'pre' }, text),
        );
      }
      case 'mathematical_expression':
        this.#startLine();
        return this.#leaf({ type: 'formula' }, block);
      case 'anchor':
        return [];
      case 'divider':
        return this.#leaf({ type: 'divider' });
      case 'list':
        return this.#parent({ type: 'list' }, () =>
          this.#apart(block.items, '\n', (item) => this.#item(item)),
        );
      case 'blockquote':
      case 'expandable_blockquote':
        return this.#formatted({ type: block.type }, () =>
          this.#parent({ type: block.type }, () => [
            ...this.blocks(block.blocks),
            ...this.#captions(block.credit),
          ]),
        );
      case 'pullquote':
        return this.#parent({ type: 'pullquote' }, () => [
          this.#leaf({ type: 'paragraph' }, block.text),
          ...this.#captions(block.credit),
        ]);
      case 'details':
        return this.#parent({ type: 'details', ...(block.is_open && { isOpen: true }) }, () => {
          const summary = this.#leaf({ type: 'summary' }, block.summary);
          this.#startLine();
          return [summary, ...this.blocks(block.blocks)];
        });
      case 'table': {
        const caption = this.#captions(block.caption);
        const { is_bordered: isBordered, is_striped: isStriped, is_compact: isCompact } = block;
        this.#startLine();
        const rows = (): LayoutBlock[] =>
          this.#apart(block.cells, '\n', (cells) => this.#row(cells));
        return [
          ...caption,
          this.#parent({ type: 'table', isBordered, isStriped, isCompact }, rows),
        ];
      }
      case 'buttons':
        return this.#parent({ type: 'buttons' }, () =>
          this.#apart(block.buttons, ' ', ({ text }) => this.#leaf({ type: 'paragraph' }, text)),
        );
      case 'collage':
      case 'slideshow':
        return [
          ...this.blocks(block.blocks),
          ...this.#captions(block.caption?.text, block.caption?.credit),
        ];
      default: {
        const url = stringOf(objectOf(objectOf(block)[block.type]).media);
        const media = this.#leaf({ type: 'media', label: block.type.replace('_', ' '), url });
        return [media, ...this.#captions(block.caption?.text, block.caption?.credit)];
      }
    }
  }

  #item({ label, type, has_checkbox, is_checked, blocks }: RichListItem): LayoutBlock {
    const isChecked = has_checkbox && is_checked === true;
    const marks = [type || !has_checkbox ? label : '', has_checkbox && (isChecked ? '☑' : '☐')];
    this.text += `${'  '.repeat(this.#listDepth++)}${marks.filter(Boolean).join(' ')} `;
    const item = this.#parent({ type: 'item', label, isChecked }, () => this.blocks(blocks));
    this.#listDepth--;
    return item;
  }

  #row(cells: readonly RichCell[]): LayoutBlock {
    return this.#parent({ type: 'row' }, () =>
      this.#apart(cells, ' | ', ({ text, is_header: isHeader, align, valign, ...spans }) =>
        this.#leaf(
          {
            type: 'cell',
            ...spans,
            isHeader,
            ...(align !== 'left' && { align }),
            ...(valign !== 'middle' && { valign }),
          },
          text,
        ),
      ),
    );
  }
}

export function layOut(blocks: readonly RichBlock[]): RichText & { blocks: LayoutBlock[] } {
  const writer = new Writer();
  const layout = writer.blocks(blocks);
  const entities = writer.entities.filter(({ length }) => length > 0);
  return { text: writer.text, entities, blocks: layout };
}
