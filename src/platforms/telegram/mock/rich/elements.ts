import { stringOf, type JsonObject } from '../../../../core/json.ts';
import type { Range } from '../../../../core/range.ts';

// Turns the elements of rich HTML, or of Markdown, into blocks as a bot would have sent them.

export interface Element {
  name: string;
  attributes: JsonObject;
  children: Child[];
  /** Of its start tag, or of the Markdown that made it. */
  range: Range;
  isMarkdown?: boolean;
}

type Child = Element | string;

const STYLES = new Map(
  Object.entries({
    bold: 'b strong',
    italic: 'i em',
    underline: 'u ins',
    strikethrough: 's strike del',
    code: 'code',
    marked: 'mark',
    subscript: 'sub',
    superscript: 'sup',
    spoiler: 'tg-spoiler',
  }).flatMap(([type, tags]) => tags.split(' ').map((tag) => [tag, type] as const)),
);
export const INLINE_TAG = new RegExp(
  `^(?:${[...STYLES.keys()].join('|')}|br|a|input|tg-(?:reference|emoji|time|math|button))$`,
);
export const BLOCK_TAG =
  /^(?:h[1-6r]|p|pre|footer|[uo]l|li|blockquote|aside|cite|details|summary|table|caption|t[rhd]|img|video|audio|figure|figcaption|tg-(?:math-block|thinking|document|map|collage|slideshow|button-row))$/;
const MEDIA = new Map(
  Object.entries({ img: 'photo', video: 'video', audio: 'audio', 'tg-document': 'document' }),
);
/** Telegram goes by the file that it fetches. The mock has only the address. */
const MEDIA_BY_ENDING: [RegExp, string][] = [
  [/\.gif$/i, 'animation'],
  [/\.ogg$/i, 'voice_note'],
  [/\.(?:mp4|mov)$/i, 'video'],
  [/\.(?:mp3|m4a)$/i, 'audio'],
  [/\.(?:zip|pdf)$/i, 'document'],
];

function named(children: readonly Child[], names: RegExp): Element[] {
  return children.filter(
    (child): child is Element => typeof child !== 'string' && names.test(child.name),
  );
}

function without(children: readonly Child[], names: RegExp): Child[] {
  return children.filter((child) => typeof child === 'string' || !names.test(child.name));
}

function plainText(children: readonly Child[]): string {
  return children
    .map((child) =>
      typeof child === 'string' ? child : child.name === 'br' ? '\n' : plainText(child.children),
    )
    .join('');
}

function descendants({ children }: Element): Element[] {
  return named(children, /^/).flatMap((child) => [child, ...descendants(child)]);
}

function isCustomEmoji({ name, attributes }: Element): boolean {
  return name === 'img' && /^tg:\/\/(?:emoji|time)\?/.test(stringOf(attributes.src));
}

export class Converter {
  /** Where each block and span came from. */
  readonly ranges = new Map<unknown, Range>();
  /** By name: whether it is a `tg-reference`, and not a mere anchor. */
  readonly #targets = new Map<unknown, boolean>();
  /** Media met where only text can be. That they follow their block is a guess. */
  readonly #hoisted: Element[] = [];

  constructor(root: Element) {
    for (const { name, attributes } of descendants(root)) {
      if (name === 'a' || name === 'tg-reference') this.#targets.set(attributes.name, name !== 'a');
    }
  }

  /** Text between blocks becomes a paragraph. */
  blocks(children: readonly Child[]): JsonObject[] {
    const blocks: JsonObject[] = [];
    let loose: Child[] = [];
    const add = (made: JsonObject[]): void => {
      blocks.push(...made, ...this.#hoisted.splice(0).flatMap((media) => this.#block(media)));
    };
    const endParagraph = (): void => {
      const text = this.#text(loose);
      const [first] = named(loose, /^/);
      const isAnchor =
        text.length === 1 &&
        first?.name === 'a' &&
        plainText(loose).trim() === '' &&
        'name' in first.attributes;
      if (isAnchor) add([{ type: 'anchor', name: first.attributes.name }]);
      else add(text.length > 0 ? [this.#placed({ type: 'paragraph', text }, first)] : []);
      loose = [];
    };
    for (const child of children) {
      if (typeof child === 'string' || !BLOCK_TAG.test(child.name) || isCustomEmoji(child))
        loose.push(child);
      else {
        endParagraph();
        add(this.#block(child));
      }
    }
    endParagraph();
    return blocks;
  }

  #placed<Node>(node: Node, element: Element | undefined): Node {
    if (element && !this.ranges.has(node)) this.ranges.set(node, element.range);
    return node;
  }

  /** Without the spaces at either end, or around a line break. */
  #text(children: readonly Child[]): unknown[] {
    const runs: unknown[] = [];
    for (const run of this.#runs(children)) {
      const last = runs.at(-1);
      if (typeof run === 'string' && typeof last === 'string') runs[runs.length - 1] = last + run;
      else runs.push(run);
    }
    return runs
      .map((run, index) => {
        if (typeof run !== 'string') return run;
        const text = run.replace(/ ?\n ?/g, '\n');
        const start = index === 0 ? text.replace(/^[ \n]+/, '') : text;
        return index === runs.length - 1 ? start.replace(/(?<![ \n])[ \n]+$/, '') : start;
      })
      .filter((run) => run !== '');
  }

  #runs(children: readonly Child[]): unknown[] {
    return children.flatMap((child) =>
      typeof child === 'string' ? child : this.#placed(this.#span(child), child),
    );
  }

  #span(element: Element): unknown {
    const { name, attributes, children } = element;
    if (name === 'br') return '\n';
    if (name === 'tg-math')
      return { type: 'mathematical_expression', expression: plainText(children) };
    if (name === 'tg-emoji') {
      return {
        type: 'custom_emoji',
        custom_emoji_id: attributes['emoji-id'],
        alternative_text: plainText(children),
      };
    }
    if (isCustomEmoji(element)) {
      const given = new URLSearchParams(stringOf(attributes.src).split('?')[1]);
      const own = {
        'emoji-id': given.get('id'),
        unix: given.get('unix'),
        format: given.get('format'),
      };
      const tag = given.has('id') ? 'tg-emoji' : 'tg-time';
      return this.#span({
        ...element,
        name: tag,
        attributes: own,
        children: [stringOf(attributes.alt)],
      });
    }
    if (MEDIA.has(name)) {
      this.#hoisted.push(element);
      return [];
    }
    const text = this.#runs(children);
    if (STYLES.has(name)) return { type: STYLES.get(name), text };
    if (name === 'a') return this.#link(attributes, text);
    if (name === 'tg-reference')
      return { type: 'reference', text, name: stringOf(attributes.name) };
    if (name === 'tg-button') return { type: 'button', button: { text } };
    if (name === 'tg-time') {
      return {
        type: 'date_time',
        text,
        unix_time: Number(attributes.unix),
        date_time_format: attributes.format,
      };
    }
    return BLOCK_TAG.test(name) ? [...text, '\n'] : text;
  }

  #link({ href, name }: JsonObject, text: unknown[]): unknown {
    if (typeof href !== 'string')
      return typeof name === 'string' ? [{ type: 'anchor', name }, ...text] : text;
    const [, scheme = '', rest = ''] = /^(#|mailto:|tel:|tg:\/\/user\?id=)(.*)/is.exec(href) ?? [];
    if (scheme === '#' && this.#targets.get(rest))
      return { type: 'reference_link', text, reference_name: rest };
    if (scheme === '#' && (rest === '' || this.#targets.has(rest)))
      return { type: 'anchor_link', text, anchor_name: rest };
    if (/^mailto/i.test(scheme)) return { type: 'email_address', text, email_address: rest };
    if (/^tel/i.test(scheme)) return { type: 'phone_number', text, phone_number: rest };
    return /^tg/i.test(scheme)
      ? { type: 'text_mention', text, user: { id: Number(rest) } }
      : { type: 'url', text, url: href };
  }

  #textIn(children: readonly Child[], names: RegExp): unknown[] {
    return this.#text(named(children, names).flatMap((child) => child.children));
  }

  #block(element: Element): JsonObject[] {
    return [this.#blockOf(element)].flat().map((block) => this.#placed(block, element));
  }

  #blockOf(element: Element): JsonObject | JsonObject[] {
    const { name, attributes, children, isMarkdown } = element;
    const has = (attribute: string): boolean => attribute in attributes;
    const credit = (): unknown[] => this.#textIn(children, /^cite$/);
    // A stream passes through `#` and an open fence. That Markdown's empty blocks are not refused is a guess.
    if (isMarkdown && /^(?:h\d|pre)$/.test(name) && plainText(children) === '')
      return { type: 'paragraph', text: '' };
    if (/^h\d$/.test(name))
      return { type: 'heading', size: Number(name[1]), text: this.#text(children) };
    if (MEDIA.has(name)) {
      const media = stringOf(attributes.src);
      const type =
        MEDIA_BY_ENDING.find(([ending]) => ending.test(media))?.[1] ?? MEDIA.get(name) ?? '';
      return {
        type,
        [type]: { type, media },
        ...(has('caption') && { caption: { text: attributes.caption } }),
      };
    }
    switch (name) {
      case 'hr':
        return { type: 'divider' };
      case 'footer':
      case 'tg-thinking':
        return { type: name.replace('tg-', ''), text: this.#text(children) };
      case 'pre': {
        const language = /^language-(.+)/.exec(
          stringOf(named(children, /^code$/)[0]?.attributes.class),
        )?.[1];
        return { type: 'pre', text: plainText(children), language };
      }
      case 'tg-math-block':
        return { type: 'mathematical_expression', expression: plainText(children).trim() };
      case 'ul':
      case 'ol':
        return [
          ...this.blocks(without(children, /^li$/)),
          { type: 'list', items: this.#items(element) },
        ];
      case 'blockquote': {
        const blocks = this.blocks(without(children, /^cite$/));
        return {
          type: has('expandable') ? 'expandable_blockquote' : name,
          blocks,
          credit: credit(),
        };
      }
      case 'aside':
        return {
          type: 'pullquote',
          text: this.#text(without(children, /^cite$/)),
          credit: credit(),
        };
      case 'details': {
        const summary = this.#textIn(children, /^summary$/);
        return {
          type: name,
          summary,
          blocks: this.#body(element, /^summary$/),
          is_open: has('open'),
        };
      }
      case 'table': {
        const cells = named(children, /^tr$/).map((row) =>
          this.#placed(
            named(row.children, /^t[dh]$/).map((cell) => this.#cell(cell)),
            row,
          ),
        );
        const flags = ['bordered', 'striped', 'compact'].map((flag) => [`is_${flag}`, has(flag)]);
        const table = {
          type: name,
          cells,
          caption: this.#textIn(children, /^caption$/),
          ...Object.fromEntries(flags),
        };
        const stray = this.blocks(without(children, /^(?:tr|caption)$/));
        return cells.length === 0 && stray.length > 0 ? stray : [...stray, table];
      }
      case 'tg-map':
        return {
          type: 'map',
          location: { latitude: Number(attributes.lat), longitude: Number(attributes.long) },
        };
      case 'tg-button-row':
        return {
          type: 'buttons',
          buttons: named(children, /^tg-button$/).map((button) => ({
            text: this.#text(button.children),
          })),
          align: attributes.align,
        };
      case 'figure':
      case 'tg-collage':
      case 'tg-slideshow': {
        const blocks = this.blocks(without(children, /^figcaption$/));
        const own = named(children, /^figcaption$/).flatMap((child) => child.children);
        const caption = own.length > 0 && {
          caption: {
            text: this.#text(without(own, /^cite$/)),
            credit: this.#textIn(own, /^cite$/),
          },
        };
        if (name !== 'figure') return { type: name.slice(3), blocks, ...caption };
        return blocks.map((block, index) => (index === 0 ? { ...block, ...caption } : block));
      }
      default:
        return this.blocks(children);
    }
  }

  #body({ children, isMarkdown }: Element, others: RegExp): JsonObject[] {
    const blocks = this.blocks(without(children, others));
    return blocks.length === 0 && isMarkdown ? [{ type: 'paragraph', text: '' }] : blocks;
  }

  #items({ name, attributes, children }: Element): JsonObject[] {
    const items = named(children, /^li$/);
    const step = 'reversed' in attributes ? -1 : 1;
    let value = Number(attributes.start ?? (step < 0 ? items.length : 1)) - step;
    return items.map((item) => {
      value = Number(item.attributes.value ?? value + step);
      const box = named(item.children, /^input$/)[0]?.attributes;
      const own = {
        blocks: this.#body(item, /^input$/),
        has_checkbox: box?.type === 'checkbox',
        is_checked: box && 'checked' in box,
        ...(name === 'ol' && { value, type: item.attributes.type ?? attributes.type ?? '1' }),
      };
      return this.#placed(own, item);
    });
  }

  #cell({ name, attributes, children }: Element): JsonObject {
    const { align, valign, colspan, rowspan } = attributes;
    const text = this.#text(children);
    return {
      text,
      is_header: name === 'th',
      align,
      valign,
      colspan: Number(colspan ?? 1),
      rowspan: Number(rowspan ?? 1),
    };
  }
}
