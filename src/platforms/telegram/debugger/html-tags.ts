import type { Range } from '../../../core/range.ts';
import { matchAt, rangeOfMatch, skip } from '../../../sim/markup/scan.ts';
import { isWordCharacter } from '../../debugger/markers.ts';

// Tells the tags that an author meant from text that only looks like one, such as `Vec<T>`.

export interface Tag extends Range {
  name: string;
  attributes: string;
  isEnd: boolean;
  isInCode?: boolean;
  partner?: Tag;
}

const TAG = /<(\/?)([a-z][a-z\d-]*)(\s(?:"[^"]{0,4096}"|'[^']{0,4096}'|[^<>"'])*|\/)?>/gi;
/** An attribute has a value, or is one of few. The words of `a<b and c>d` are none. */
const ATTRIBUTES =
  /^(?:\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"']+)|expandable|open))*\s*\/?$/i;
/** All that stands between the two tags of "use <b> and </b>". */
const BETWEEN_MENTIONS = /^(?:,? (?:and|or|with) |, | ?(?:\.{3}|…) ?)$/;

/** The web's blocks, and the line breaks before and after each. */
export const BLOCKS: [RegExp, before: number, after: number][] = [
  [/^p$/, 2, 2],
  [/^(?:h[1-6]|div|[ou]l|li|table|thead|tbody|tr|details|summary|center|hr)$/, 1, 1],
  [/^(?:html|body)$/, 0, 0],
];
/** The web's styles, which Telegram cannot draw. */
export const LOST_STYLES = /^(?:small|mark|font|span)$/;
const OTHER_WEB_TAGS = /^(?:br|t[dh]|kbd|tt|su[bp])$/;

export function nameAt(source: string, { start }: Range): string {
  return matchAt(/<\/?([\w-]*)/y, source, start)?.[1]?.toLowerCase() ?? '';
}

export function isCode(name: string): boolean {
  return name === 'code' || name === 'pre';
}

export function isWebTag(name: string): boolean {
  return (
    BLOCKS.some(([names]) => names.test(name)) ||
    LOST_STYLES.test(name) ||
    OTHER_WEB_TAGS.test(name)
  );
}

/** Whether a start tag without an end begins something, as `<b>Cut off` does and `Box<U>` does not. */
export function beginsElement(source: string, { start, end }: Range): boolean {
  const tag = source.slice(start, end);
  if (/=|expandable/.test(tag)) return true;
  if (/[A-Z\s]|^<a>/.test(tag)) return false;
  // A cut may fall just after the tag, in a text that uses it elsewhere too.
  const isLast = skip(/\s*/y, source, end) === source.length;
  if (isLast && source.includes(`</${tag.slice(1)}`)) return true;
  const next = source.charAt(end);
  if (isWordCharacter(source.charAt(start - 1))) return isWordCharacter(next);
  return /^<(?:pre|code|blockquote)>/.test(tag) && /[\r\n]/.test(next)
    ? /^$|[\n>]/.test(source.charAt(start - 1))
    : /[^\s.,;:?)]/.test(next);
}

/** Why a tag that Telegram knows has no end. In doubt both causes are named, and a cut comes first. */
export function whyUnclosed(source: string, tag: Range): string {
  const cause = `This <${nameAt(source, tag)}> is never closed. A text that was cut to length, or is still arriving, often ends like that.`;
  return beginsElement(source, tag)
    ? cause
    : `${cause} If it is meant as text, write its < as “&lt;”.`;
}

/** Whether a tag is the parameter of a type, as in `Box<U>`. */
export function isTypeParameter(source: string, { start, end }: Range): boolean {
  return /^<[A-Z]>$/.test(source.slice(start, end)) && isWordCharacter(source.charAt(start - 1));
}

/** The tags that are not quoted in code, each with its partner if it has one. */
export function tagsIn(source: string): Tag[] {
  const tags = Array.from(source.matchAll(TAG), (match): Tag => {
    const [, slash, name = '', attributes = ''] = match;
    return { ...rangeOfMatch(match), name: name.toLowerCase(), attributes, isEnd: slash === '/' };
  }).filter(({ attributes }) => ATTRIBUTES.test(attributes));
  markCode(source, tags);
  const outsideCode = tags.filter(({ isInCode }) => !isInCode);
  pair(source, outsideCode);
  return outsideCode;
}

function pair(source: string, tags: Tag[]): void {
  const open = new Map<string, Tag[]>();
  for (const tag of tags) {
    const starts = open.get(tag.name) ?? [];
    open.set(tag.name, starts);
    delete tag.partner;
    if (!tag.isEnd) starts.push(tag);
    const start = tag.isEnd ? starts.pop() : undefined;
    if (!start || BETWEEN_MENTIONS.test(source.slice(start.end, tag.start))) continue;
    start.partner = tag;
    tag.partner = start;
  }
}

/** Marks the tags that code quotes: in `<pre><code><b></code></pre>`, the `<b>` alone. */
function markCode(source: string, tags: Tag[]): void {
  pair(
    source,
    tags.filter(({ name }) => isCode(name)),
  );
  /** The open code: the tag that ends it or, if it has none, the names of those that may. */
  let code: { end?: Tag | undefined; names: string[]; around?: Tag | undefined } | undefined;
  /** The `<pre>` of a `<pre><code>`, or the other way round, until its inner tag is reached. */
  let wrapper: Tag | undefined;
  for (const [index, tag] of tags.entries()) {
    if (code) {
      const ends = code.end ? tag === code.end : tag.isEnd && code.names.includes(tag.name);
      if (ends) code = undefined;
      // The tags of `<b><code>a</b></code>` are crossed, not quoted.
      else
        tag.isInCode = !(
          tag.isEnd &&
          tag.name === code.around?.name &&
          tag.end === code.end?.start
        );
    } else if (
      isCode(tag.name) &&
      !tag.isEnd &&
      (wrapper || tag.partner || beginsElement(source, tag))
    ) {
      const next = tags[index + 1];
      const wraps =
        !wrapper &&
        next?.name === (tag.name === 'pre' ? 'code' : tag.attributes && 'pre') &&
        !next.isEnd &&
        source.slice(tag.end, next.start).trim() === '';
      const previous = tags[index - 1];
      const around = previous?.end === tag.start && !previous.isEnd ? previous : undefined;
      if (!wraps) code = { end: tag.partner, names: [tag.name, wrapper?.name ?? ''], around };
      wrapper = wraps ? tag : undefined;
    }
  }
}
