import type { Range } from '../../../../core/range.ts';
import { matchAt, rangeOfMatch, rangesOf } from '../../../../sim/markup/scan.ts';
import { BLOCK_TAG, INLINE_TAG, type Element } from './elements.ts';
import type { RichChange } from './findings.ts';

const TAG =
  /<!--[^]{0,2000}?-->|<(\/?)([a-z][a-z\d-]*)((?:[\s/](?:"[^"]{0,4000}"|'[^']{0,4000}'|[^<>"'])*)?)>/gi;
const ATTRIBUTE = /([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
const VOID_TAG = /^(?:br|hr|img|input|tg-map)$/;
/** These vanish as unknown tags do, but nobody means them as text. */
const WRAPPER = /^(?:thead|tbody|tfoot)$/;
/** The elements that a start tag ends, as they need no end tag. */
const ENDED_BY = new Map([
  ['li', /^(?:li|p)$/],
  ['p', /^p$/],
  ['td', /^t[dh]$/],
  ['th', /^t[dh]$/],
  ['tr', /^t[dhr]$/],
]);
/** Far past Telegram's limit, so that such a message is still refused. */
const DEEPEST = 100;

export const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z]{2,31}));/gi;
const NAMED = new Map(
  Object.entries({
    lt: '<',
    gt: '>',
    amp: '&',
    quot: '"',
    apos: "'",
    nbsp: '\xa0',
    hellip: '…',
    mdash: '—',
    ndash: '–',
    lsquo: '‘',
    rsquo: '’',
    ldquo: '“',
    rdquo: '”',
    copy: '©',
    reg: '®',
    trade: '™',
  }),
);

export function decodeEntities(text: string): string {
  return text.replace(ENTITY, (whole, decimal?: string, hex?: string, name?: string) => {
    if (name) return NAMED.get(name) ?? whole;
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    const isCharacter = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return isCharacter ? String.fromCodePoint(code) : whole;
  });
}

/** The attributes of a tag, by name in lower case. */
export function attributesOf(text: string, decode = decodeEntities): Record<string, string> {
  return Object.fromEntries(
    Array.from(text.matchAll(ATTRIBUTE), ([, name = '', ...values]) => [
      name.toLowerCase(),
      decode(values.find(Boolean) ?? ''),
    ]),
  );
}

/** The elements of a message, which its HTML and its Markdown both add to. */
export class Tree {
  readonly root: Element = { name: '', attributes: {}, children: [], range: { start: 0, end: 0 } };
  readonly changes: { kind: RichChange['kind']; range: Range }[] = [];
  readonly #open: Element[] = [];
  #isInScript = false;

  get top(): Element {
    return this.#open.at(-1) ?? this.root;
  }

  get parent(): Element {
    return this.#open.at(-2) ?? this.root;
  }

  note(kind: RichChange['kind'], range: Range): void {
    this.changes.push({ kind, range });
  }

  add(child: Element | string): void {
    if (!this.#isInScript) this.top.children.push(child);
  }

  open(element: Omit<Element, 'children'>): void {
    const own = { ...element, children: [] };
    this.add(own);
    if (this.#open.length < DEEPEST) this.#open.push(own);
  }

  /** Ends the nearest element of that name, and all that are open inside it. */
  close(name: string): Element | undefined {
    const index = this.#open.findLastIndex((element) => element.name === name);
    if (index < 0) return undefined;
    const [closed, ...inner] = this.#open.splice(index);
    this.#noteUnclosed(inner);
    return closed;
  }

  finish(): void {
    this.#noteUnclosed(this.#open.splice(0));
  }

  /** Adds a child outside the styles that are open, which then go on after it. */
  addUnstyled(child: Element): void {
    const isStyle = ({ name, isMarkdown }: Element): boolean =>
      !!isMarkdown && name !== 'a' && INLINE_TAG.test(name);
    const styles = this.#open.splice(this.#open.findLastIndex((element) => !isStyle(element)) + 1);
    this.add(child);
    for (const style of styles) this.open(style);
  }

  /** Reads HTML that stands at `offset` of the message. */
  html(html: string, offset: number): void {
    const within = ({ start, end }: Range): Range => ({ start: offset + start, end: offset + end });
    let isAfterBlock = true;
    for (let at = 0; at < html.length;) {
      const tag = matchAt(TAG, html, at);
      const name = tag?.[2]?.toLowerCase() ?? '';
      const isBlock = !tag || name === 'br' || BLOCK_TAG.test(name) || WRAPPER.test(name);
      this.#text(html.slice(at, tag?.index), offset + at, isAfterBlock, isBlock);
      if (!tag) break;
      if (name) this.#tag(name, tag[1] === '/', tag[3] ?? '', within(rangeOfMatch(tag)));
      isAfterBlock = isBlock;
      at = tag.index + tag[0].length;
    }
  }

  #noteUnclosed(elements: readonly Element[]): void {
    for (const { name, range, isMarkdown } of elements) {
      if (!isMarkdown && !ENDED_BY.has(name)) this.note('unclosed_tag', range);
    }
  }

  #text(text: string, offset: number, isAfterBlock: boolean, isBeforeBlock: boolean): void {
    const note = (kind: RichChange['kind'], { start, end }: Range): void =>
      this.note(kind, { start: offset + start, end: offset + end });
    for (const entity of text.matchAll(ENTITY)) {
      if (decodeEntities(entity[0]) === entity[0]) note('unknown_entity', rangeOfMatch(entity));
    }
    if (this.#open.some(({ name }) => name === 'pre' || name === 'tg-math-block'))
      return this.add(decodeEntities(text));
    for (const space of rangesOf(/\n[ \n]*/g, text)) {
      const isAtEdge =
        (isAfterBlock && space.start <= text.search(/[^ ]/)) ||
        (isBeforeBlock && space.end === text.length);
      if (!isAtEdge) note('line_joined', space);
    }
    this.add(decodeEntities(text.replace(/[ \n]+/g, ' ')));
  }

  #tag(name: string, isEnd: boolean, rest: string, range: Range): void {
    if (name === 'script') {
      if (!isEnd) this.note('script', range);
      this.#isInScript = !isEnd;
    } else if (!BLOCK_TAG.test(name) && !INLINE_TAG.test(name)) {
      if (!WRAPPER.test(name)) this.note('unknown_tag', range);
    } else if (isEnd) {
      if (!this.close(name) && !VOID_TAG.test(name)) this.note('unclosed_tag', range);
    } else {
      while (!this.top.isMarkdown && ENDED_BY.get(name)?.test(this.top.name)) this.#open.pop();
      const element = { name, attributes: attributesOf(rest), range };
      // Only a checkbox shows.
      if (name === 'input' && element.attributes.type !== 'checkbox')
        this.note('unknown_tag', range);
      if (VOID_TAG.test(name) || /(?:^|["'\s])\/$/.test(rest))
        this.add({ ...element, children: [] });
      else this.open(element);
    }
  }
}
