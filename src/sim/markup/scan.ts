import type { Range } from '../../core/range.ts';
import { matchesOf } from '../../core/text.ts';

export function rangeOfMatch(match: RegExpExecArray): Range {
  return { start: match.index, end: match.index + match[0].length };
}

/** Where a global pattern matches. */
export function rangesOf(pattern: RegExp, text: string): Range[] {
  return matchesOf(pattern, text).map(rangeOfMatch);
}

/** The match of a sticky pattern at `at`, or the first match of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the run of a sticky pattern that starts at `at` ends. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Steps back from `end` over characters of `set`. A pattern that ends in `+$` would be quadratic. */
export function skipBack(set: string, text: string, end: number, floor = 0): number {
  let at = end;
  while (at > floor && set.includes(text.charAt(at - 1))) at--;
  return at;
}

/** Telegram folds the case of ASCII letters only. */
export function lowerAscii(text: string): string {
  return /[A-Z]/.test(text) ? text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : text;
}

/** The first half of a surrogate pair that lacks the other. `\p{Cs}` takes four times as long. */
export function loneSurrogateIn(text: string): Range | undefined {
  const halvesAndPairs = rangesOf(/[\ud800-\udbff][\udc00-\udfff]?|[\udc00-\udfff]/g, text);
  return halvesAndPairs.find(({ start, end }) => end - start === 1);
}

/** The offset of the first code point past `limit` of them, if the text has that many. */
export function offsetPastCodePoints(text: string, limit: number): number | undefined {
  if (text.length <= limit) return undefined;
  let at = 0;
  for (let count = 0; count < limit; count++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at < text.length ? at : undefined;
}

/** The offset of the first character that does not fit in `limit` bytes of UTF-8, if any. */
export function offsetPastBytes(text: string, limit: number): number | undefined {
  if (text.length * 3 <= limit) return undefined;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit));
  return read < text.length ? read : undefined;
}
