import type { Range } from '../../core/range.ts';
import { rangeOfMatch } from '../markup/scan.ts';
import { codeIn, type RichText } from '../rich-text.ts';
import { blankOut } from './expected.ts';
import { FILLER } from './gap.ts';
import { readWords, unescapeAll } from './words.ts';

// HTML that was sent without a parse mode shows its tags. That is one fault, so the rest of the
// verdict reads such a message as if its HTML had been parsed.

const TAG =
  /<\/?(?:a|b|blockquote|br|code|del|em|h[1-6]|i|ins|li|[ou]l|p|pre|s|span|strike|strong|tg-[a-z]+|u)(?: (?:expandable|[a-z-]+=[^<>]{1,2000}))?>/g;
const ENTITY = /&(?:amp|lt|gt|quot|apos|#x?[\da-f]{1,6});/g;
const TAG_OR_ENTITY = new RegExp(`${TAG.source}|${ENTITY.source}`, 'g');

export interface RawHtml {
  /** The first tag or entity. */
  range: Range;
  /** The message's text with its HTML read, at the same offsets. */
  text: string;
  /** Those of its links. */
  addresses: string[];
}

/** A tag is known by its letters, since a bot may have read the escapes and line breaks in it. */
function keyOf(html: string): string {
  return html.includes('=') ? readWords(html).letters : html;
}

/** The tags and entities that a source has itself, which prove nothing when the chat shows them. */
export function htmlIn(source: string): Set<string> {
  const escaped = unescapeAll(source).match(TAG) ?? [];
  return new Set([...(source.match(TAG_OR_ENTITY) ?? []), ...escaped].map(keyOf));
}

export function rawHtmlIn(
  message: RichText & { payload?: string },
  own: ReadonlySet<string>,
): RawHtml | undefined {
  const { text, payload } = message;
  if (!/[<&]/.test(text)) return undefined;
  // In a message that was parsed, an entity was escaped twice, which alters the text.
  const isParsed = payload !== text;
  const prose = blankOut(text, codeIn(message));
  const first = [...prose.matchAll(isParsed ? TAG : TAG_OR_ENTITY)].find(
    ([found]) => !own.has(keyOf(found)),
  );
  if (!first) return undefined;
  return {
    range: rangeOfMatch(first),
    text: text.replace(TAG_OR_ENTITY, (found, at: number) => {
      // Code shows what it holds, whatever went wrong in the prose around it.
      if (prose[at] !== text[at]) return found;
      const shown = found.startsWith('&') ? unescapeAll(found) : '';
      return shown.padEnd(found.length, FILLER);
    }),
    addresses: Array.from(text.matchAll(/<a href="([^"]*)"/g), ([, url = '']) => unescapeAll(url)),
  };
}
