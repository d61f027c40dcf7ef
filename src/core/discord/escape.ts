/** Keeps two markers apart without showing. */
export const SEPARATOR = '\u200b';

/** Discord takes a URL as it stands, backslashes included, up to the next space. */
const URL = /https?:\/\/[^\s<]+[^\s<.,:;"')\]]/.source;

const ANYWHERE = [
  /\\(?![A-Za-z\d\s])/, // would escape what follows
  /`/,
  /~(?=~|$)|(?<=~|^)~/, // at a run's edge it could meet a marker
  /\|(?=\||$)|(?<=\|)\|/,
  /<(?=[@#][!&]?\d|a?:\w+:\d|t:-?\d|\/[\w -]+:\d|[a-z]+:\/)/, // mentions, emoji, times, links
];
/** A star between spaces and an underscore inside a word open nothing. */
const IN_PLAIN_TEXT = [/(?<! )\*|\*(?! )/, /(?<![A-Za-z\d])_|_(?![A-Za-z\d])/, /\](?=\()/];
const AMONG_MARKUP = [/[*_[\]]/];

function escaper(patterns: RegExp[]): (text: string) => string {
  const pattern = new RegExp(`(${URL})|${patterns.map(({ source }) => source).join('|')}`, 'g');
  return (text) =>
    /[\\`~|<*_[\]]/.test(text)
      ? text.replace(pattern, (found, url?: string) => url ?? `\\${found}`)
      : text;
}

/** Escapes only what Discord would style. */
export const escapeText = escaper([...ANYWHERE, ...IN_PLAIN_TEXT]);
/** For text near markers, code or links whose own characters it could pair up with. */
export const escapeStrictly = escaper([...ANYWHERE, ...AMONG_MARKUP]);

/** Escapes what would make a line a heading, subtext, a list item or a quote. */
export function escapeLineStart(line: string): string {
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
