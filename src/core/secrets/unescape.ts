import { partitionPoint, type Range } from '../range.ts';
import { matchesOf } from '../text.ts';

const ENTITIES: Record<string, string> = {
  amp: '&',
  apos: "'",
  colon: ':',
  commat: '@',
  equals: '=',
  gt: '>',
  lowbar: '_',
  lt: '<',
  period: '.',
  quot: '"',
  sol: '/',
};
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Each pattern matches its escape even if that was escaped again, as in JSON inside JSON. */
const ESCAPES = new RegExp(
  [
    // Colours, and characters without width, stand for nothing.
    String.raw`(?:\x1b|\\{1,8}u001b)\[[\d;?]{0,40}[A-Za-z]|[\u200b\u2060]`,
    String.raw`\\{1,8}(?:u(?<hex>00[\da-fA-F]{2})|(?<character>[nrt!-/:-@[-\x60{-~]))`,
    String.raw`&(?:amp;){0,4}(?:#(?<decimal>\d{2,3})|#[xX](?<entityHex>[\da-fA-F]{2})|(?<name>${Object.keys(ENTITIES).join('|')}));`,
  ].join('|'),
  'g',
);
const PERCENT = /%(?:25){0,3}(?<hex>[0-7][\da-fA-F])/g;

function meaningOf({ groups = {} }: RegExpExecArray): string {
  const { character, name, decimal, hex = groups.entityHex } = groups;
  if (character) return CONTROLS[character] ?? character;
  if (name) return ENTITIES[name] ?? '';
  if (hex) return String.fromCharCode(parseInt(hex, 16));
  return decimal ? String.fromCharCode(Number(decimal)) : '';
}

/** The text with its escapes decoded, and a map from offsets in it to offsets in the original. */
function decode(text: string, escapes: RegExp): { plain: string; back: (at: number) => number } {
  const ends: { plain: number; source: number }[] = [];
  let plain = '';
  let read = 0;
  for (const match of matchesOf(escapes, text)) {
    plain += text.slice(read, match.index) + meaningOf(match);
    read = match.index + match[0].length;
    ends.push({ plain: plain.length, source: read });
  }
  function back(at: number): number {
    const before = ends[partitionPoint(ends, (end) => end.plain <= at) - 1];
    return before ? before.source + at - before.plain : at;
  }
  return { plain: read > 0 ? plain + text.slice(read) : text, back };
}

/**
 * Runs `search` on the text as it reads without Markdown, JSON, HTML and URL escapes, and gives
 * what it finds as ranges of the text itself. A range covers whole escapes, so `a\_b` or `a%5Fb`
 * is masked to its last character and the JSON around it stays valid.
 */
export function searchUnescaped<Found extends Range>(
  text: string,
  search: (plain: string) => Found[],
): Found[] {
  const { plain, back } = decode(text, ESCAPES);
  // A password in a URL is whole only while its `%2F` is encoded, so both readings are searched.
  const url = decode(plain, PERCENT);
  const mapped = (found: Found[], map: typeof back): Found[] =>
    found.map((each) => ({ ...each, start: map(each.start), end: map(each.end) }));
  const inUrl = url.plain === plain ? [] : mapped(search(url.plain), url.back);
  return mapped([...search(plain), ...inUrl], back);
}
