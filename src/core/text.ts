/** At most `length` units, ellipsis included. The default suits input that an error message quotes. */
export function shorten(text: string, length = 80): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;
}

/**
 * A copy that stands alone. In V8 a slice keeps its whole parent alive, so a kept slice of each of
 * a reply's snapshots would keep them all, and memory would grow with the square of the reply.
 */
export function detach(slice: string): string {
  return ` ${slice}`.slice(1);
}

/** As `matchAll`, which is slow to start since it copies the pattern. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
  }
  return matches;
}

/** The core has no `TextEncoder`. Each half of a surrogate pair counts as two bytes. */
export function utf8Length(text: string): number {
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit >= 0x80) bytes += unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 1 : 2;
  }
  return bytes;
}

/** Breaks a text at spaces into lines of at most `width` units. A longer word has a line to itself. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(String.raw`\S.{0,${width - 1}}(?=\s|$)|\S+`, 'g')) ?? [];
}
