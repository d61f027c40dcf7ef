import type { Range } from '../../../core/range.ts';
import type { Format, Opening } from '../../../sim/markup/reading.ts';
import { matchAt, skip, skipBack } from '../../../sim/markup/scan.ts';
import { quoted } from '../../../sim/quoted.ts';
import { unescapeAll } from '../../../sim/verdict/words.ts';
import { textAt } from '../../debugger/edits.ts';
import { decodeReferences, referenceAt, TAG_TYPES } from '../mock/markup/html.ts';
import { attributesOf } from '../mock/rich/html.ts';
import {
  beginsElement,
  BLOCKS,
  isCode,
  isWebTag,
  LOST_STYLES,
  tagsIn,
  type Tag,
} from './html-tags.ts';
import { linkTo, Meaning } from './meaning.ts';

const MENTIONED_BEFORE = /\b(?:an?|the|use[sd]?|using|no|or) $/i;
const MENTIONED_AFTER = /^ (?:tags?|elements?|is|for)\b/;
/** HTML lets these go without an end tag. */
const NEEDS_NO_END = /^(?:li|t[dhr])$/;

const SCRIPT_SOURCES = '0123456789+-−=()';
const SCRIPTS: Record<string, string> = { sup: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾', sub: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' };

const TEXT_TOKEN = /<(?:\/?[a-z][^<>]{0,200}>)?|&#?\w+[;=]?|[^<&]+|&/gi;

/** Tags that pair up are markup, except in code. The web's get stand-ins, and the rest are text. */
export function meaningOfHtml(source: string): Meaning {
  return new HtmlWriter(source).write(tagsIn(source));
}

function attributeOf({ attributes }: Tag, name: string): string | undefined {
  return attributesOf(attributes, (value) => decodeReferences(withParametersEscaped(value)))[name];
}

/** Telegram needs no semicolon after a reference, so it finds one in the address `?a=1&lt=2`. */
function withParametersEscaped(markup: string): string {
  return markup.replace(/&(?=(?:lt|gt|amp|quot)=)/g, '&amp;');
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

class HtmlWriter {
  readonly #source: string;
  readonly #meaning: Meaning;
  /** What to do at the end of each element that was taken for markup, and is still open. */
  readonly #open = new Map<Tag, (end: Range) => void>();
  /** For each open list, the next item's number; none for bullets. */
  readonly #lists: (number | undefined)[] = [];
  #at = 0;
  #openLinks = 0;
  /** What the text's last line holds so far, and the line breaks before it if it is empty. */
  #line: 'nothing' | 'bullet' | 'text' = 'nothing';
  #breaks = Infinity;

  constructor(source: string) {
    this.#source = source;
    this.#meaning = new Meaning(source);
  }

  write(tags: Tag[]): Meaning {
    const { length } = this.#source;
    for (const tag of tags) {
      if (tag.start < this.#at) continue;
      // The spaces before a block only lay the source out.
      const isBlock = BLOCKS.some(([names]) => names.test(tag.name));
      const start = isBlock ? skipBack(' \t', this.#source, tag.start, this.#at) : tag.start;
      this.#text(start);
      this.#at = tag.end;
      if (tag.isEnd ? this.#endTag(tag) : this.#startTag(tag)) continue;
      this.#at = start;
      this.#text(tag.end);
    }
    this.#text(length);
    for (const close of [...this.#open.values()].reverse()) close({ start: length, end: length });
    return this.#meaning;
  }

  #add(markup: string, text: string, range: Range): void {
    this.#meaning.write(markup, text, range);
    const kept = text.trimEnd();
    const breaks = text.slice(kept.length).split('\n').length - 1;
    this.#breaks = kept === '' ? this.#breaks + breaks : breaks;
    if (breaks > 0) this.#line = 'nothing';
    else if (kept !== '') this.#line = 'text';
  }

  #addText(text: string, range: Range): void {
    this.#add(escapeHtml(text), text, range);
  }

  #text(end: number): void {
    const start = this.#at;
    for (const match of this.#source.slice(start, end).matchAll(TEXT_TOKEN)) {
      const [token] = match;
      const range = { start: start + match.index, end: start + match.index + token.length };
      if (token.startsWith('<') || withParametersEscaped(token) !== token) {
        const escaped = escapeHtml(token.charAt(0)) + token.slice(1);
        const why = `Telegram takes ${quoted(token)} for markup, so it vanishes. As text, write ${quoted(escaped)}.`;
        this.#meaning.literals.push({ kind: 'markers_eaten', why, range });
        this.#add(escaped, decodeReferences(escaped), range);
      } else if (/^&[a-z]\w*;$/i.test(token) && !referenceAt(token, 0)) {
        // Telegram knows four of HTML's names, so the others are written as their characters.
        this.#addText(unescapeAll(token), range);
      } else {
        this.#add(token, decodeReferences(token), range);
      }
    }
    this.#at = end;
  }

  #endTag(tag: Tag): boolean {
    const start = tag.partner;
    const close = start && this.#open.get(start);
    if (start && close) {
      this.#open.delete(start);
      close(tag);
      return true;
    }
    // What is left of an element whose start went into the message before.
    const isLeftOver =
      !start && TAG_TYPES.has(tag.name) && /[^ ]/.test(this.#source.charAt(tag.start - 1));
    if (isLeftOver)
      this.#notKept(
        tag,
        `The repair leaves out this ${textAt(this.#source, tag)}, which closes nothing.`,
      );
    return isLeftOver;
  }

  #startTag(tag: Tag): boolean {
    const isTelegrams =
      TAG_TYPES.has(tag.name) &&
      (tag.name !== 'span' || attributeOf(tag, 'class') === 'tg-spoiler');
    if (!isTelegrams) return isWebTag(tag.name) && this.#isMeantForTheWeb(tag) && this.#webTag(tag);
    if (!tag.partner && !beginsElement(this.#source, tag)) return false;

    const href = tag.name === 'a' ? attributeOf(tag, 'href') : undefined;
    const link = href && this.#openLinks === 0 ? linkTo(href) : undefined;
    if (href && !link) {
      const { length } = this.#meaning.text;
      this.#open.set(tag, (end) => {
        if (this.#meaning.text.slice(length) !== href) this.#addText(` (${href})`, end);
      });
    } else if (tag.name === 'code' && this.#openLinks > 0) {
      // Telegram drops a link whose label holds code.
      this.#open.set(tag, () => {});
    } else {
      this.#element(
        tag,
        withParametersEscaped(textAt(this.#source, tag)),
        tag.name,
        isCode(tag.name) ? { type: tag.name === 'pre' ? 'pre' : 'code' } : link,
      );
    }
    return true;
  }

  #element(
    tag: Tag,
    markup: string,
    name: string,
    format?: Format,
    after?: (end: Range) => void,
  ): void {
    const opening: Opening = this.#meaning.opening(tag.start, tag.end);
    const links = format?.url ? 1 : 0;
    this.#openLinks += links;
    this.#add(markup, '', tag);
    this.#open.set(tag, (end) => {
      this.#openLinks -= links;
      // An element with no end tag is closed when the markup is mended.
      if (tag.partner) this.#add(`</${name}>`, '', end);
      if (format) this.#meaning.format(format, opening, end);
      after?.(end);
    });
  }

  /** Whether a tag of the web's is used, rather than spoken of. */
  #isMeantForTheWeb(tag: Tag): boolean {
    const before = this.#source.slice(Math.max(0, tag.start - 10), tag.start);
    const after = this.#source.slice(tag.end, tag.end + 10);
    const isMentioned = MENTIONED_BEFORE.test(before) && /^[ .,;:]|^$/.test(after);
    if (isMentioned || (/(?:^|\s)$/.test(before) && MENTIONED_AFTER.test(after))) return false;
    if (tag.partner || /^[bh]r$/.test(tag.name)) return true;
    const startsLine = /(?:^|[\n>]) *$/.test(before);
    if (NEEDS_NO_END.test(tag.name)) return startsLine || this.#lists.length > 0;
    return /^(?:p|[ou]l|h[1-6])$/.test(tag.name) && startsLine && /^[^ .,]/.test(after);
  }

  #webTag(tag: Tag): boolean {
    const { name } = tag;
    if (name === 'sup' || name === 'sub') return this.#script(tag);
    // Letters or Roman numerals would be lost, so the tag stays to say so.
    if (name === 'ol' && (attributeOf(tag, 'type') ?? '1') !== '1') return false;
    const [, before = 0, after = 0] = BLOCKS.find(([names]) => names.test(name)) ?? [];
    const endBlock = (end: Range): void => this.#breakLine(after, end);
    this.#breakLine(before, tag);
    this.#open.set(tag, endBlock);

    if (name === 'br') {
      if (!matchAt(/\r?\n/y, this.#source, tag.end)) this.#addText('\n', tag);
    } else if (/^h\d/.test(name)) {
      this.#element(tag, '<b>', 'b', undefined, endBlock);
    } else if (name === 'kbd' || name === 'tt') {
      if (this.#openLinks === 0) this.#element(tag, '<code>', 'code');
    } else if (name === 'ol' || name === 'ul') {
      this.#lists.push(name === 'ol' ? (numberIn(tag, 'start') ?? 1) : undefined);
      this.#open.set(tag, (end) => {
        this.#lists.pop();
        endBlock(end);
      });
    } else if (name === 'li') {
      const number = numberIn(tag, 'value') ?? this.#lists.at(-1);
      if (number !== undefined && this.#lists.length > 0) this.#lists.splice(-1, 1, number + 1);
      const indent = '  '.repeat(Math.min(8, Math.max(0, this.#lists.length - 1)));
      this.#addText(`${indent}${number === undefined ? '•' : `${number}.`} `, tag);
      this.#line = 'bullet';
    } else if (name === 'td' || name === 'th') {
      if (this.#line !== 'nothing') this.#addText(' | ', tag);
      this.#line = 'text';
      const skipLayout = (): void => void (this.#at = skip(/\s*/y, this.#source, this.#at));
      skipLayout();
      this.#open.set(tag, skipLayout);
    } else if (LOST_STYLES.test(name)) {
      this.#notKept(
        tag,
        `Telegram cannot draw this <${name}>. The repair keeps its text, but not its look.`,
      );
    }
    return true;
  }

  /** Digits and signs have raised and lowered forms. Anything else keeps its tags, as text. */
  #script({ name, start, end, partner }: Tag): boolean {
    if (!partner || partner.start - end > 20) return false;
    const raised = Array.from(this.#source.slice(end, partner.start), (character) =>
      SCRIPTS[name]?.charAt(SCRIPT_SOURCES.indexOf(character)),
    );
    if (raised.includes('')) return false;
    this.#addText(raised.join(''), { start, end: partner.end });
    this.#at = partner.end;
    return true;
  }

  /** Ends the line. White space beside a block only lays the source out, unless it has a blank line. */
  #breakLine(count: number, range: Range): void {
    const source = this.#source;
    if (count === 0) return;
    this.#at = skip(/\s*/y, source, range.end);
    const isLast = skip(/(?:<\/\w+>\s*){0,8}/y, source, this.#at) === source.length;
    if (isLast || this.#line === 'bullet') return;
    const hasBlankLine = /\n\r?\n/.test(source.slice(range.end, this.#at));
    this.#addText('\n'.repeat(Math.max(0, (hasBlankLine ? 2 : count) - this.#breaks)), range);
  }

  #notKept(range: Range, why: string): void {
    this.#meaning.notes.push({ kind: 'not_kept', why, range });
  }
}

function numberIn(tag: Tag, attribute: string): number | undefined {
  const value = attributeOf(tag, attribute) ?? '';
  return /^-?\d{1,9}$/.test(value) ? Number(value) : undefined;
}
