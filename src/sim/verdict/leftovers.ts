import { partitionPoint, type Range } from '../../core/range.ts';
import { formatDuration } from '../../core/units.ts';
import { rangesOf } from '../markup/scan.ts';
import { quoted } from '../quoted.ts';
import type { Problem, TraceCall } from '../trace/trace.ts';
import type { TextDifference } from './compare-text.ts';
import { pageAt } from './alignment.ts';
import { inChat, inMessage, type MessagePage, type AlignedReply } from './aligned-reply.ts';
import { placeAt, placesOf, placesOfWords, wordsIn } from './words.ts';

const BUSY_LINE =
  /^[^\p{L}\p{N}\n]{0,8}(?:thinking|working|processing|generating|typing|writing|loading|please wait|one moment)(?:[^\p{L}\p{N}\n]{0,8}|.{0,30}(?:…|\.\.\.)[^\p{L}\p{N}\n]{0,8})$/gimu;
const BUSY_MARK = /(?:…|\.\.\.)[*_]*$|[⏳⌛]/;
const CURSOR = /[▉▊▋▌▍▎▏█▮❚⏳](?=[\s`*_]*$)/;
const WINDOW_MARK = /^[ ([*_]*(?:…|\.\.\.)/m;
/** A message is a stale preview if the next one repeats this much of it. */
const STALE_SHARE = 0.8;

// Finds what a bot showed while it streamed and did not take away: a placeholder, a cursor, live thinking
// or an old preview. Each check looks at one message that is left in the chat.

interface Scene {
  aligned: AlignedReply;
  page: MessagePage;
  text: string;
  /** When the call that wrote the message was made. */
  writtenAt: number;
  showsAnswer: boolean;
  /** By place of the shown text: 1 where it repeats earlier text. */
  doubled: Uint8Array;
  /** The first duplicate in each page. */
  duplicates: Map<MessagePage | undefined, TextDifference>;
  /** The shown words at which the source skips or goes back, each with the text that is missing before it. */
  breaks: Map<number, TextDifference | undefined>;
}

/** `effect` is the difference from the source that the leftover makes. */
type Leftover = { what: string; range?: Range; effect?: TextDifference | undefined } | undefined;

function showsAnswerIn(
  { shown, copied }: AlignedReply,
  page: MessagePage,
  { start, end }: Range,
): boolean {
  const words = wordsIn(shown.words, { start: page.start + start, end: page.start + end });
  return copied.subarray(words.start, words.end).includes(1);
}

function liveThinking({ aligned, page, text, writtenAt, showsAnswer }: Scene): Leftover {
  if (showsAnswer || !page.quotesThinking) return undefined;
  const thoughtUntil = aligned.arrivals.findLast((arrival) => arrival.thinking)?.at ?? -Infinity;
  const [label = ''] = text.split('\n', 1);
  const isLive =
    writtenAt < thoughtUntil || (label.search(BUSY_LINE) === 0 && BUSY_MARK.test(label));
  return isLive ? { what: 'Live thinking' } : undefined;
}

function placeholder({ aligned, page, text, writtenAt, showsAnswer }: Scene): Leftover {
  const isOnlyBusy = !showsAnswer && !page.quotesThinking && BUSY_MARK.test(text);
  if (isOnlyBusy && writtenAt < aligned.sourceEnd && !aligned.source.content.includes(text)) {
    return { what: 'A placeholder' };
  }
  const range = rangesOf(BUSY_LINE, text).find(
    (line) => !(page.quotesThinking && line.start === 0) && !showsAnswerIn(aligned, page, line),
  );
  return range && { what: 'A placeholder', range };
}

function cursor({ aligned, text }: Scene): Leftover {
  const match = CURSOR.exec(text.slice(-20));
  if (!match || aligned.source.content.includes(match[0])) return undefined;
  const start = text.lastIndexOf(match[0]);
  return { what: 'A cursor', range: { start, end: start + 1 } };
}

function tailWindow({ aligned, page, text, breaks }: Scene): Leftover {
  const mark = WINDOW_MARK.exec(text);
  if (!mark || showsAnswerIn(aligned, page, { start: 0, end: mark.index })) return undefined;
  const first = aligned.copied.subarray(0, page.words.end).indexOf(1, page.words.start);
  return breaks.has(first)
    ? { what: 'A window on the newest text', effect: breaks.get(first) }
    : undefined;
}

/** Written before the reply ended, and since replaced by a message that says more. */
function stalePreview(scene: Scene): Leftover {
  const { aligned, page, writtenAt, showsAnswer, doubled, duplicates } = scene;
  if (!showsAnswer || writtenAt >= aligned.sourceEnd) return undefined;
  const next = aligned.pages[partitionPoint(aligned.pages, ({ start }) => start <= page.start)];
  if (!next || next.message.content.text === page.message.content.text) return undefined;
  const own = placesOfWords(aligned.shown.words, page.words);
  const { start, end } = placesOfWords(aligned.shown.words, next.words);
  const repeated = doubled.subarray(start, end).reduce((sum, flag) => sum + flag, 0);
  return repeated >= STALE_SHARE * (own.end - own.start)
    ? { what: 'A stale preview', effect: duplicates.get(next) }
    : undefined;
}

const CHECKS = [liveThinking, placeholder, cursor, tailWindow, stalePreview];

/** What the differences tell of every page. */
function marksOf(
  { source, shown, copies, pages }: AlignedReply,
  differences: readonly TextDifference[],
): Pick<Scene, 'doubled' | 'duplicates' | 'breaks'> {
  const doubled = new Uint8Array(shown.words.letters.length);
  const duplicates: Scene['duplicates'] = new Map();
  /** By the place at which the text goes on. */
  const holes = new Map<number, TextDifference>();
  for (const difference of differences.toReversed()) {
    const { kind, source: lost, shown: range } = difference;
    if (kind === 'missing') holes.set(source.nextText(placeAt(source.words, lost.end)), difference);
    if (kind !== 'duplicate' || !range) continue;
    const { start, end } = placesOf(shown.words, range);
    doubled.fill(1, start, end);
    duplicates.set(pageAt(pages, range.start), difference);
  }
  const breaks = copies
    .filter(
      (copy, index) =>
        source.textBetween(copies[index - 1]?.source.end ?? 0, copy.source.start) !== 0,
    )
    .map((copy) => [copy.words.start, holes.get(source.nextText(copy.source.start))] as const);
  return { doubled, duplicates, breaks: new Map(breaks) };
}

function afterTheEnd({ changes, sourceEnd }: AlignedReply, calls: TraceCall[]): Problem[] {
  const lastWrite = changes.findLastIndex((change) => 'messageId' in change);
  const end = Math.max(changes[lastWrite]?.at ?? Infinity, sourceEnd);
  return changes.slice(lastWrite + 1).flatMap((change) => {
    const call = calls[change.call];
    // A bot cannot help it if a call that it had given up on lands late.
    const at = call?.status === 0 ? call.at : change.at;
    if (!('until' in change) || at < end) return [];
    const what = change.kind === 'draft' ? 'A draft' : 'The typing action';
    const why = `${what} came ${formatDuration(change.at - end)} after the reply had ended, and shows for ${formatDuration(change.until - change.at)}.`;
    return [{ kind: 'leftover' as const, at: change.at, call: change.call, why }];
  });
}

/** The differences and the leftovers. A leftover that makes a difference is told with it, as its cause. */
export function withLeftovers(
  aligned: AlignedReply,
  differences: readonly TextDifference[],
  calls: TraceCall[],
): Problem[] {
  const marks = marksOf(aligned, differences);
  const causes = new Map<TextDifference, string>();
  const leftovers = aligned.pages.flatMap((page): Problem[] => {
    const { text } = page.message.content;
    const writtenAt = calls[page.message.call]?.at ?? 0;
    const showsAnswer = showsAnswerIn(aligned, page, { start: 0, end: text.length });
    const scene = { aligned, page, text, writtenAt, showsAnswer, ...marks };
    const found = CHECKS.reduce<Leftover>((first, check) => first ?? check(scene), undefined);
    if (!found) return [];
    if (found.effect) {
      causes.set(found.effect, ` ${found.what} is left in the chat.`);
      return [];
    }
    const quote = quoted(text.slice(found.range?.start, found.range?.end));
    const why = `${found.what} is left in the chat: ${quote}.`;
    return [{ kind: 'leftover', ...inMessage(page.message, found.range), why }];
  });
  const inText = differences.map((difference): Problem => {
    const { shown, why, ...rest } = difference;
    const where = shown ? inChat(aligned, shown) : { at: aligned.settledAt };
    return { ...rest, why: why + (causes.get(difference) ?? ''), ...where };
  });
  return [...inText, ...leftovers, ...afterTheEnd(aligned, calls)];
}
