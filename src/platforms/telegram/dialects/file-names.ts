import { DOMAIN_EXTENSIONS } from '../../../core/format/addresses.ts';

/** Telegram would turn a file name that ends so into a link. */
const EXTENSION = new RegExp(
  `\\.(?:${DOMAIN_EXTENSIONS.join('|')})(?::\\d+)*(?![\\w@-]|[./][\\w])`,
  'gi',
);
const NAME_CHARACTER = /[\w./~@:\\\u00c0-\u024f\u0400-\u04ff-]/;
/** In other scripts too. They count only next to the extension, since CJK has no spaces to go by. */
const LETTER = /[\p{L}\p{M}]/u;
/** A URL or an email address, which are meant to be links. */
const ADDRESS = /:\/\/|^www\.|\w@/i;

/** Splits text so that every second part is such a file name, with its path. */
export function splitAtFileNames(text: string): string[] | undefined {
  EXTENSION.lastIndex = 0;
  let match = EXTENSION.exec(text);
  if (!match) return undefined;
  const parts: string[] = [];
  let taken = 0;
  let scanned = 0;
  let isInAddress = false;
  for (; match; match = EXTENSION.exec(text)) {
    let start = match.index;
    const inName = NAME_CHARACTER.test(text.charAt(start - 1)) ? NAME_CHARACTER : LETTER;
    while (start > scanned && inName.test(text.charAt(start - 1))) start--;
    const gap = text.slice(scanned, match.index);
    const space = gap.lastIndexOf(' ');
    isInAddress = (isInAddress && space < 0) || ADDRESS.test(gap.slice(space + 1));
    scanned = match.index + match[0].length;
    if (isInAddress || !/[^./~:\\]$/.test(text.slice(start, match.index))) continue;
    parts.push(text.slice(taken, start), text.slice(start, scanned));
    taken = scanned;
  }
  return [...parts, text.slice(taken)];
}
