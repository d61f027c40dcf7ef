/** With the slash that is all of an empty path. */
const ORIGIN = /^([a-z]+:\/\/[^/?#]*)(?:\/(?=[?#]|$))?/i;
/** Escapes make one character at most nine. */
const MOST_GROWTH = 9;

/** One spelling for all that lead to the same place. */
export function canonicalAddress(url: string): string {
  return url
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
      try {
        return decodeURIComponent(escapes);
      } catch {
        return escapes;
      }
    })
    .replace(ORIGIN, (_, origin: string) => origin.toLowerCase())
    .replace(/^mailto:/i, '');
}

export function sameAddress(a: string, b: string): boolean {
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  if (longer > MOST_GROWTH * shorter + 'mailto:'.length) return false;
  return a === b || canonicalAddress(a) === canonicalAddress(b);
}
