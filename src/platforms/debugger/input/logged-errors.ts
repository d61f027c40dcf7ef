import type { Platform } from '../../../core/platform.ts';
import { partitionPoint, type Range } from '../../../core/range.ts';
import { rangeOfMatch, rangesOf } from '../../../sim/markup/scan.ts';
import { PLATFORMS } from '../../index.ts';
import { MOCKS } from '../../mocks.ts';
import type { ErrorWords, KnownError } from '../row.ts';

/** One of a platform's errors, and every place at which a log has it. */
export interface LoggedError extends ErrorWords {
  platform: Platform;
  /** For an error about the text, the kind of the fault that gives it. */
  kind: string;
  why: string;
  /** Whether the cause cannot be shown without the request. */
  needsText: boolean;
  /** Whether it begins its line, as when a person has pasted it beside the text. */
  standsAlone: boolean;
  ranges: [Range, ...Range[]];
}

const UNKNOWN =
  'The debugger does not know this error, and cannot tell whether the text is its cause.';
const NEEDS_TEXT = /^(?:markup|too_long|too_many_bytes|entities_too_long|embed_too_long)$/;

const STATUS = /\b(?:Bad Request|Forbidden|Conflict): /i;

/** Each distinct error once, in the log's order. `isQuoted` tells the places that are in a sent text. */
export function loggedErrors(given: string, isQuoted: (range: Range) => boolean): LoggedError[] {
  // A copy from a web page has no-break spaces.
  const log = given.replaceAll('\xa0', ' ');
  const lineEnds = rangesOf(/\n/g, log);
  const lineOf = ({ ranges }: LoggedError): number =>
    partitionPoint(lineEnds, ({ end }) => end <= ranges[0].start);
  const find = (platform: Platform, [kind, pattern, why]: KnownError): LoggedError[] =>
    Array.from(log.matchAll(pattern), (match) => ({
      platform,
      kind,
      ...MOCKS[platform].debugger.readError(kind, unescaped(wordsOf(match))),
      why,
      needsText: NEEDS_TEXT.test(kind),
      standsAlone: /^\n?$/.test(log.charAt(match.index - 1)),
      ranges: [rangeOfMatch(match)] as [Range],
    })).filter(({ ranges }) => !isQuoted(ranges[0]));

  const known = PLATFORMS.flatMap((platform) =>
    MOCKS[platform].debugger.errors.flatMap(([kind, pattern, why]) =>
      find(platform, [kind, new RegExp(`(?:${STATUS.source})?(?:${pattern.source})`, 'gi'), why]),
    ),
  );
  const knownLines = new Set(known.map(lineOf));
  const heads = [
    ...new Set(known.map((it) => it.needsText && MOCKS[it.platform].debugger.errorHead)),
  ];
  const others = PLATFORMS.flatMap((platform) =>
    find(platform, ['other', MOCKS[platform].debugger.otherError, UNKNOWN]),
  )
    .filter((error) => !knownLines.has(lineOf(error)))
    .filter(({ words }) => !heads.some((head) => head && words.startsWith(head)));

  const distinct = new Map<string, LoggedError>();
  for (const error of [...known, ...others].sort((a, b) => a.ranges[0].start - b.ranges[0].start)) {
    // Waits differ from one refusal to the next, but the flood is the same.
    const key = `${error.platform} ${error.kind === 'flood' ? error.kind : error.words.replace(STATUS, '').toLowerCase()}`;
    const first = distinct.get(key);
    // Two patterns may find the same words.
    const [range] = error.ranges;
    if (!first) distinct.set(key, error);
    else if (range.start >= (first.ranges.at(-1)?.end ?? 0)) first.ranges.push(range);
  }
  return [...distinct.values()];
}

/** A client may spread a 429 over many lines, of which the first names it. */
function wordsOf({ 0: whole, groups }: RegExpExecArray): string {
  return groups?.words ?? whole.replace(/\n[^]*/, '');
}

/** An error without the quoting that a log has added. */
export function unescaped(logged: string): string {
  return logged.replaceAll('\\', '').replaceAll('’', "'").replaceAll('\xa0', ' ').trim();
}
