// oxlint-disable no-control-regex -- TDLib takes NUL for white space, and for the end of a tag.
import type { Range } from '../../../../core/range.ts';
import { Reading, type Format, type Opening } from '../../../../sim/markup/reading.ts';
import { matchAt, lowerAscii, skip, loneSurrogateIn } from '../../../../sim/markup/scan.ts';
import type { EntityType } from '../../../../sim/rich-text.ts';
import { addLink, emojiFormat, timeFormat } from './links.ts';
import { atByte, MarkupFault, type MarkupFaultKind } from './refusal.ts';

const NAMED = new Map([
  ['lt', '<'],
  ['gt', '>'],
  ['amp', '&'],
  ['quot', '"'],
]);

const REFERENCE = /&(?:#(x[\da-fA-F]+|\d+)|([a-zA-Z]+));?/y;
const EVERY_REFERENCE = new RegExp(REFERENCE, 'g');
const MAX_NUMBER_LENGTH = 7;

/** The character reference at `at`, if it is one that Telegram knows. */
export function referenceAt(source: string, at: number): { text: string; end: number } | undefined {
  const [whole = '', number, name = ''] = matchAt(REFERENCE, source, at) ?? [];
  const text = number === undefined ? NAMED.get(name) : numberedCharacter(number);
  return text === undefined ? undefined : { text, end: at + whole.length };
}

export function decodeReferences(value: string): string {
  return value.replace(EVERY_REFERENCE, (whole) => referenceAt(whole, 0)?.text ?? whole);
}

function numberedCharacter(number: string): string | undefined {
  // The leading zero turns `x41` into a hexadecimal literal.
  const code = Number(`0${number}`);
  const isKnown = number.length <= MAX_NUMBER_LENGTH && code > 0 && code < 0x10ffff;
  return isKnown ? String.fromCodePoint(code) : undefined;
}

export const TAG_TYPES = new Map<string, EntityType>([
  ['b', 'bold'],
  ['strong', 'bold'],
  ['i', 'italic'],
  ['em', 'italic'],
  ['u', 'underline'],
  ['ins', 'underline'],
  ['s', 'strikethrough'],
  ['strike', 'strikethrough'],
  ['del', 'strikethrough'],
  ['tg-spoiler', 'spoiler'],
  ['span', 'spoiler'],
  ['a', 'text_link'],
  ['code', 'code'],
  ['pre', 'pre'],
  ['blockquote', 'blockquote'],
  ['tg-emoji', 'custom_emoji'],
  ['tg-time', 'date_time'],
]);

interface StartTag {
  name: string;
  type: EntityType;
  attributes: Attribute[];
  end: number;
}

interface Attribute {
  name: string;
  value?: string;
}

const SPACE = /[ \t\r\n\v]*/y;
const TAG_NAME = /[^ \t\r\n\v\0>]*/y;
const ATTRIBUTE_NAME = /[^ \t\r\n\v\0=>/"']*/y;
const QUOTED_VALUE = /"[^"\0]*"?|'[^'\0]*'?/y;
const BARE_VALUE = /[a-zA-Z\d.-]*/y;
const AFTER_BARE_VALUE = /^[ \t\r\n\v\0>]?$/;

/** Reads the tag whose `<` is at `start`. */
class TagReader {
  readonly #source: string;
  readonly #start: number;
  readonly #open: readonly Range[];
  #at: number;

  constructor(source: string, start: number, open: readonly Range[]) {
    this.#open = open;
    this.#source = source;
    this.#start = start;
    this.#at = start + 1;
  }

  startTag(): StartTag {
    const name = lowerAscii(this.#take(TAG_NAME));
    this.#expectMore('Unclosed start tag');
    const type = TAG_TYPES.get(name);
    if (!type) throw this.#fault('unsupported_tag', `Unsupported start tag "${name}"`);

    const attributes: Attribute[] = [];
    while (this.#nextAfterSpace() !== '>') attributes.push(this.#attribute(name));
    const tag = { name, type, attributes, end: this.#at + 1 };
    if (name === 'span' && attributeOf(tag, 'class', 'tg-') !== 'spoiler') {
      throw this.#fault('plain_span', 'Tag "span" must have class "tg-spoiler"');
    }
    return tag;
  }

  endTag(): { name: string; end: number } {
    const name = lowerAscii(this.#take(TAG_NAME)).slice(1);
    if (this.#nextAfterSpace() !== '>') throw this.#fault('malformed_tag', 'Unclosed end tag');
    return { name, end: this.#at + 1 };
  }

  #attribute(tag: string): Attribute {
    const name = this.#take(ATTRIBUTE_NAME);
    if (!name) throw this.#fault('malformed_tag', `Empty attribute name in the tag "${tag}"`);
    const hasValue = this.#nextAfterSpace() === '=';
    if (hasValue) this.#at = skip(SPACE, this.#source, this.#at + 1);
    this.#expectMore(`Unclosed start tag "${tag}"`);
    if (!hasValue) return { name };

    const value = this.#quotedValue() ?? this.#bareValue();
    this.#expectMore('Unclosed start tag');
    return { name, value };
  }

  #quotedValue(): string | undefined {
    // A missing closing quote means that the input ends here, which the caller refuses.
    const quoted = this.#take(QUOTED_VALUE);
    return quoted ? decodeReferences(quoted.slice(1, -1)) : undefined;
  }

  #bareValue(): string {
    const start = this.#at;
    const value = this.#take(BARE_VALUE);
    if (AFTER_BARE_VALUE.test(this.#source.charAt(this.#at))) return value.toLowerCase();
    const words = `Unexpected end of name token ${atByte(this.#source, start)}`;
    const end = skip(TAG_NAME, this.#source, start);
    throw new MarkupFault('unquoted_value', words, { start, end });
  }

  #take(pattern: RegExp): string {
    const start = this.#at;
    this.#at = skip(pattern, this.#source, start);
    return this.#source.slice(start, this.#at);
  }

  #nextAfterSpace(): string {
    this.#at = skip(SPACE, this.#source, this.#at);
    return this.#source.charAt(this.#at);
  }

  #expectMore(words: string): void {
    if (!this.#source.charCodeAt(this.#at)) throw this.#fault('malformed_tag', words);
  }

  #fault(kind: MarkupFaultKind, words: string): MarkupFault {
    const end = this.#source[this.#at] === '>' ? this.#at + 1 : this.#at;
    const range = { start: this.#start, end };
    return new MarkupFault(
      kind,
      `${words} ${atByte(this.#source, this.#start)}`,
      range,
      this.#open,
    );
  }
}

/** The last value of an attribute that starts with `prefix`, less the prefix; else empty. */
function attributeOf(tag: StartTag, name: string, prefix = ''): string {
  const found = tag.attributes.findLast((it) => it.name === name && it.value?.startsWith(prefix));
  return found?.value?.slice(prefix.length) ?? '';
}

type Element = StartTag & Opening;

const PLAIN = /[^<&]*/y;

export function readHtml(source: string): Reading {
  return new HtmlParser(source).read();
}

class HtmlParser {
  readonly #reading: Reading;
  readonly #open: Element[] = [];
  #surrogate: Range | undefined;

  constructor(source: string) {
    this.#reading = new Reading(source);
  }

  read(): Reading {
    const { source } = this.#reading;
    for (let at = 0; at < source.length;) {
      if (source[at] === '&') at = this.#reference(at);
      else if (source[at] !== '<') at = this.#plain(at);
      else at = source[at + 1] === '/' ? this.#endTag(at) : this.#startTag(at);
    }
    this.#checkEnd();
    // A language counts only where it joined a `code` to its `pre`.
    for (const { entity } of this.#reading.spans) {
      if (entity.type === 'code') delete entity.language;
    }
    return this.#reading;
  }

  #plain(start: number): number {
    const end = skip(PLAIN, this.#reading.source, start + 1);
    this.#reading.copy(start, end);
    return end;
  }

  #reference(start: number): number {
    const reference = referenceAt(this.#reading.source, start);
    if (!reference) return this.#plain(start);
    const { text, end } = reference;
    if (loneSurrogateIn(text)) this.#surrogate ??= { start, end };
    this.#reading.put(text, start, end);
    return end;
  }

  #startTag(start: number): number {
    const { name, type, attributes, end } = new TagReader(
      this.#reading.source,
      start,
      this.#open,
    ).startTag();
    this.#open.push({ name, type, attributes, start, end, offset: this.#reading.text.length });
    return end;
  }

  #endTag(start: number): number {
    const { source, text } = this.#reading;
    const element = this.#open.at(-1);
    if (!element) {
      const words = `Unexpected end tag ${atByte(source, start)}`;
      const end = skip(/<\/[\w-]*>?/y, source, start);
      throw new MarkupFault('unexpected_end_tag', words, { start, end });
    }
    const { name, end } = new TagReader(source, start, this.#open).endTag();
    if (name && name !== element.name) {
      const words = `Unmatched end tag ${atByte(source, start)}, expected "</${element.name}>", found "</${name}>"`;
      throw new MarkupFault('unmatched_end_tag', words, { start, end }, this.#open);
    }
    if (text.length > element.offset) this.#close(element, { start, end });
    this.#open.pop();
    return end;
  }

  #close(element: Element, close: Range): void {
    if (element.type === 'text_link') {
      addLink(this.#reading, attributeOf(element, 'href') || undefined, element, close);
      return;
    }
    const format = formatOf(element, close);
    if (format && !this.#joinCodeBlock(format, element, close)) {
      this.#reading.format(format, element, close);
    }
  }

  /** A `pre` and a `code` with a language, either way round over the same text, are one entity. */
  #joinCodeBlock(outer: Format, open: Opening, close: Range): boolean {
    const { spans, text } = this.#reading;
    const last = spans.at(-1);
    if (last?.entity.offset !== open.offset || last.entity.length !== text.length - open.offset) {
      return false;
    }
    const [pre, code] = outer.type === 'pre' ? [outer, last.entity] : [last.entity, outer];
    if (pre.type !== 'pre' || pre.language || code.type !== 'code' || !code.language) return false;
    spans.pop();
    this.#reading.format(
      { type: 'pre', language: code.language },
      { ...open, end: last.open.end },
      { ...close, start: last.close.start },
    );
    return true;
  }

  #checkEnd(): void {
    const element = this.#open.at(-1);
    if (element) {
      const words = `Can't find end tag corresponding to start tag "${element.name}"`;
      throw new MarkupFault('unclosed_element', words, element, this.#open);
    }
    if (this.#surrogate) {
      const words =
        'Text contains invalid Unicode characters after decoding HTML entities, check for unmatched surrogate code units';
      throw new MarkupFault('surrogate_reference', words, this.#surrogate);
    }
  }
}

function formatOf(element: Element, close: Range): Format | undefined {
  const refuse = (words: string): never => {
    throw new MarkupFault('bad_attribute', words, { start: element.start, end: close.end }, [
      element,
    ]);
  };
  switch (element.type) {
    case 'code':
      return { type: 'code', language: attributeOf(element, 'class', 'language-') };
    case 'blockquote': {
      const isExpandable = element.attributes.some(({ name }) => name === 'expandable');
      return { type: isExpandable ? 'expandable_blockquote' : 'blockquote' };
    }
    case 'custom_emoji':
      return (
        emojiFormat(attributeOf(element, 'emoji-id')) ??
        refuse('Invalid custom emoji identifier specified')
      );
    case 'date_time': {
      const time = leadingInt32(attributeOf(element, 'unix'));
      const format =
        timeFormat(time, attributeOf(element, 'format')) ?? refuse('Invalid date format used');
      return time > 0 ? format : undefined;
    }
    default:
      return { type: element.type };
  }
}

/** The number that a value starts with, wrapped to 32 bits as TDLib wraps it. */
function leadingInt32(value: string): number {
  return Number(BigInt.asIntN(32, BigInt(/^-?\d+/.exec(value)?.[0] ?? 0)));
}
