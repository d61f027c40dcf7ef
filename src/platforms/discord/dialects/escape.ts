import { CHAT_TOKEN } from '../../../core/format/literals.ts';

/** Keeps two markers apart without showing. */
export const SEPARATOR = '\u200b';

/** What ends a URL for its author, though Discord would take it in. */
const URL_END = '>`，。、；：！？」』）';
const MEANT_URL = `https?://[^\\s<${URL_END}]+`;
const IN_QUOTES = `(?<=")https?://[^\\s<"${URL_END}]+`;
/** A URL as its author meant it. */
export const BARE_URL = new RegExp(`${IN_QUOTES}|${MEANT_URL}`, 'g');
/** Discord leaves these out where they end a word. */
const TRAILING = String.raw`.,:;"')\]`;
/**
 * Discord takes a URL as it stands, backslashes included, up to the next space. The first group is
 * one that it would run on from, unless it is put in angle brackets. The second is any other.
 */
const URL =
  String.raw`(${IN_QUOTES}(?="[${TRAILING}]*[^\s<${TRAILING}])|${MEANT_URL}(?=[${URL_END}]))|` +
  String.raw`(https?://[^\s<>]+[^\s<>${TRAILING}])`;

const ANYWHERE = [
  /\\(?![A-Za-z\d\s])/, // would escape what follows
  /`/,
  /~(?=~|$)|(?<=~|^)~/, // at a run's edge it could meet a marker
  /\|(?=\||$)|(?<=\|)\|/,
  /<(?=[a-z]+:\/)/, // would make a link, and vanish
];

/** Characters that are mostly harmless, but must all be escaped near markup that they could pair with. */
export const STARS = 1;
export const UNDERSCORES = 2;
export const BRACKETS = 4;

const ESCAPERS = Array.from({ length: 8 }, (_, strict) => {
  const patterns = [
    ...ANYWHERE,
    strict & STARS ? /\*/ : /(?<! )\*|\*(?! )/,
    strict & UNDERSCORES ? /_/ : /(?<![A-Za-z\d])_|_(?![A-Za-z\d])/,
    strict & BRACKETS ? /[[\]]/ : /\](?=\()/,
  ];
  return new RegExp(
    `${URL}|(${CHAT_TOKEN.source})|${patterns.map(({ source }) => source).join('|')}`,
    'g',
  );
});

/** Text without any of these is never escaped. */
export const NEEDS_CARE = /[\\`~|<>*_[\]]|:\/\//;

/** Escapes only what Discord would style, and leaves its tokens whole. `strict` is a sum of the flags above. */
export function escapeText(text: string, strict: number): string {
  const pattern = NEEDS_CARE.test(text) && ESCAPERS[strict];
  if (!pattern) return text;
  // A `<` ends a URL, which would take the backslash before it.
  const lessThan = text.includes('://') ? `<${SEPARATOR}` : '\\<';
  return text.replace(pattern, (found, overrun?: string, url?: string, token?: string) => {
    if (url || token) return found;
    if (overrun) return `<${overrun}>`;
    return found === '<' ? lessThan : `\\${found}`;
  });
}

/** Escapes what would make a line a heading, subtext, a list item or a quote. */
export function escapeLineStart(line: string): string {
  const first = line.charAt(0);
  if (first >= 'A' && first <= 'z') return line;
  if (first === '*' && line.charAt(1) > ' ' && line.charAt(1) <= '~') return line;
  return line.replace(/^(\s*)(?:(?=(?:#{1,3}|-#|[-*]|>|>>>)(?:\s|$))|(\d+)(?=\.\s))/, '$1$2\\');
}

export function inlineCode(code: string): string {
  if (!code.includes('`')) return `\`${code}\``;
  const apart = code.replace(/`(?=`)/g, `\`${SEPARATOR}`);
  return `\`\`${apart.replace(/^`/, ' `').replace(/`$/, '` ')}\`\``;
}

/** Three backticks end a block wherever they stand, and a longer fence does not help. */
export function fencedText(code: string): string {
  return code.includes('```') ? code.replace(/``(?=`)/g, `\`\`${SEPARATOR}`) : code;
}

/** Percent-encodes what would end a masked link early, or a style around it. */
export function linkTarget(href: string): string {
  const isBalanced = /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(href);
  return href.replace(isBalanced ? /[\s<>\\*`]|~(?=~)/g : /[\s<>\\*`()]|~(?=~)/g, (character) =>
    character > '~'
      ? encodeURIComponent(character)
      : `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}
