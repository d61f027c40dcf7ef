import { partitionPoint, shift, type Range } from '../../core/range.ts';
import type { RichText } from '../rich-text.ts';
import { align, type Copy } from './align.ts';
import { addressesIn } from './decorations.ts';
import { blankOut } from './expected.ts';
import { withoutMentions } from './mentions.ts';
import { htmlIn, rawHtmlIn, type RawHtml } from './raw-html.ts';
import { hiddenBreaksIn, readShown, type Shown } from './shown.ts';
import type { Source } from './source.ts';
import { readWords, splitAt, wordsIn } from './words.ts';
import { WrappedCells } from './wrapped-cells.ts';

/** A message to be compared. Ranges are offsets in its text. */
export interface ShownMessage {
  content: RichText;
  /** What is certainly not the reply, in order. */
  foreign?: Range[];
  /** What may be the reply, or may be the bot's own. */
  doubtful?: Range[];
}

/** A message, and where it lies in the text of all its reply's messages together. */
export interface Page extends Range {
  content: RichText;
  /** By their numbers. */
  words: Range;
  rawHtml: RawHtml | undefined;
}

/** Which words of a chat copy which words of its source. */
export interface Alignment {
  source: Source;
  shown: Shown;
  pages: Page[];
  copies: Copy[];
  /** By shown word: 1 where it is part of a copy. */
  copied: Uint8Array;
}

/** Each page keeps all the fields of its message. */
export function alignChat<Message extends ShownMessage>(
  source: Source,
  messages: readonly Message[],
): Omit<Alignment, 'pages'> & { pages: (Page & Message)[] } {
  const ownHtml = htmlIn(source.content);
  const wrapped = new WrappedCells(source.expected);
  let text = '';
  const excuses: Range[] = [];
  const breaks: number[] = [];
  const spans = messages.map((message) => {
    const { content, foreign = [], doubtful = [] } = message;
    const start = text.length;
    const rawHtml = rawHtmlIn(content, ownHtml);
    for (const range of doubtful) excuses.push(shift(range, start));
    for (const offset of hiddenBreaksIn(content)) breaks.push(start + offset);
    const own = blankOut(rawHtml?.text ?? content.text, foreign);
    text += `${wrapped.unwrap(own)}\n`;
    return { ...message, rawHtml, start, end: text.length };
  });
  const addresses = source.linkTargets.size > 0 ? addressesIn(text) : [];
  const targets = addresses.filter(({ letters }) => source.linkTargets.has(letters));
  const shown = readShown(text, splitAt(readWords(text), breaks), [...excuses, ...targets]);
  const pages = spans.map((span) => ({ ...span, words: wordsIn(shown.words, span) }));

  const found = align(source, shown, { start: 0, end: source.length });
  const sent = new Map<string, number>();
  for (const { content } of pages) sent.set(content.text, (sent.get(content.text) ?? 0) + 1);
  const isResent = (word: number): boolean => {
    const page = pages[partitionPoint(pages, ({ words }) => words.end <= word)];
    return page !== undefined && sent.get(page.content.text) !== 1;
  };
  const copies = withoutMentions(source, shown, found, isResent);
  const copied = new Uint8Array(shown.excused.length);
  for (const { words } of copies) copied.fill(1, words.start, words.end);
  return { source, shown, pages, copies, copied };
}

/** The page that holds an offset of the shown text. */
export function pageAt<Each extends Page>(
  pages: readonly Each[],
  offset: number,
): Each | undefined {
  return pages[partitionPoint(pages, (page) => page.start <= offset) - 1];
}

/** The places of the shown text at which a copy shows these places of the source. */
export function shownPlacesOf({ shown }: Alignment, copy: Copy, { start, end }: Range): Range {
  const first = shown.words.starts[copy.words.start] ?? 0;
  const last = shown.words.starts[copy.words.end] ?? 0;
  const by = first - copy.source.start;
  return { start: Math.min(start + by, last - 1), end: Math.min(end + by, last) };
}
