import { partitionPoint, type Range } from '../../core/range.ts';
import { rangeOf } from '../rich-text.ts';
import { canonicalAddress, sameAddress } from './addresses.ts';
import type { Alignment } from './alignment.ts';
import type { Alteration, ShownPiece } from './alterations.ts';
import { plainText, type Link } from './expected.ts';
import { rangeInChat, type Pairing } from './pairing.ts';
import { readWords } from './words.ts';

/** A path or an anchor leads nowhere from a chat, so a bot may leave it out. */
const FOLLOWABLE = /^(?:https?:\/\/|mailto:)./i;
const WRITTEN_ADDRESS = /(?:https?:\/\/|(?<![\w.+-])[\w.+-]{1,64}@)[^\s<>"\]]+/gi;
const MOST_TRAILING_MARKS = 3;
/** Once definitions have made the addresses this much longer than the text, each is owed only once. */
const MOST_REPEATED = 4096;

function linksInChat({ pages }: Alignment, pairing: Pairing): Link[] {
  return pages.flatMap((page) =>
    page.content.entities.flatMap((entity) => {
      const { type, url } = entity;
      if (type !== 'text_link' || url === undefined) return [];
      return [{ url, ...rangeInChat(pairing, page, rangeOf(entity)) }];
    }),
  );
}

/** The addresses that a reader can see or copy, wherever in the chat they stand. */
function writtenAddresses({ pages }: Alignment, { chat }: Pairing): Set<string> {
  const written = (chat.match(WRITTEN_ADDRESS) ?? []).flatMap((run) => {
    const marks = /[^\w/]*$/.exec(run.slice(-MOST_TRAILING_MARKS))?.[0].length ?? 0;
    return Array.from({ length: marks + 1 }, (_, cut) => run.slice(0, run.length - cut));
  });
  const inRawHtml = pages.flatMap(({ rawHtml }) => rawHtml?.addresses ?? []);
  return new Set([...written, ...inRawHtml].map(canonicalAddress));
}

function leadsTo({ url, isBare }: Link, shown: Link, chat: string): boolean {
  const label = chat.slice(shown.start, shown.end);
  // Telegram has no email links, so the reader is owed only the address.
  if (sameAddress(url, shown.url) || (/^[^/]*@/.test(url) && sameAddress(url, label))) return true;
  // Where a bare address ends is a matter of opinion.
  if (isBare) return sameAddress(label, shown.url);
  // A bot may complete a path, or an address that has no scheme.
  const path = canonicalAddress(url).replace(/^[./]+/, '');
  return !FOLLOWABLE.test(url) && canonicalAddress(shown.url).includes(path);
}

/**
 * Adds the links that lead elsewhere or nowhere to `alterations`. If the rest of a wrong address spills
 * into the text after its link, that has the same cause, and is not reported again.
 */
export function withLinks(
  alignment: Alignment,
  pairing: Pairing,
  alterations: readonly Alteration[],
  pieces: readonly ShownPiece[],
): Alteration[] {
  const { links } = alignment.source.expected;
  if (links.length === 0) return [...alterations];
  const { source, chat, shownAt } = pairing;
  const shownLinks = linksInChat(alignment, pairing);
  const linked = new Set(shownLinks.map(({ url }) => canonicalAddress(url)));
  const written = writtenAddresses(alignment, pairing);
  const spelledOut = new Set(
    pieces
      .filter((shown) => !/^\](?!\()/.test(chat.slice(shown.chat.start, shown.chat.end)))
      .map(({ piece }) => piece.start),
  );
  const stuckAt = new Map(alterations.map((each) => [each.source.start, each]));

  const replaced = new Set<Alteration | undefined>();
  const addresses = new Map<string, string>();
  const kept = new Set<string>();
  let addressLength = 0;
  const found = links.flatMap((link): Alteration[] => {
    addressLength += link.url.length;
    const letters = shownAt.subarray(link.start, link.end).filter(Boolean);
    const label: Range = { start: letters[0] ?? 0, end: (letters.at(-1) ?? -1) + 1 };
    const from = partitionPoint(shownLinks, ({ end }) => end <= label.start);
    const over = shownLinks.slice(
      from,
      partitionPoint(shownLinks, ({ start }) => start < label.end),
    );
    const wrong = over.some((shown) => leadsTo(link, shown, chat)) ? undefined : over[0];
    const tail = pairing.pieces.get(link.end);
    const stray = stuckAt.get(link.end) ?? stuckAt.get(tail?.end ?? -1);
    if (!wrong) {
      const address = addresses.get(link.url) ?? canonicalAddress(link.url);
      addresses.set(link.url, address);
      const isKept = over.length > 0 || spelledOut.has(link.end) || written.has(address);
      if (isKept) kept.add(address);
      if (kept.has(address) && addressLength > link.start + MOST_REPEATED) return [];
      if (isKept || link.isBare || stray || !FOLLOWABLE.test(link.url)) return [];
      // A label whose letters are unpaired is missing or need not be shown, and so is its address.
      const isLetterless = readWords(source.slice(link.start, link.end)).letters === '';
      const isOwed = isLetterless && !alignment.source.isTruncated && !linked.has(address);
      if (letters.length === 0 && !isOwed) return [];
    }
    replaced.add(stray);
    const text = plainText(source, pairing.pieces, link).trim();
    const cause = wrong
      ? 'The chat has a link to another address'
      : "The chat lacks a link's address";
    const diff = { source: `${text} (${link.url})`, chat: wrong ? `${text} (${wrong.url})` : text };
    return [
      {
        kind: 'altered',
        cause,
        source: { start: link.start, end: tail?.end ?? link.end },
        chat: label,
        diff,
      },
    ];
  });
  return [...alterations.filter((each) => !replaced.has(each)), ...found];
}
