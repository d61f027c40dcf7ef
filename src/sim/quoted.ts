const HALF = 30;

/** Text in quotation marks, on one line. If it is long, whole words of its middle are left out. */
export function quoted(text: string): string {
  const isLong = text.length > 2 * HALF;
  // Text without spaces has to be cut somewhere, though not through a surrogate pair.
  const head = text.slice(0, HALF + 1).replace(/(?<=\S)\s+\S*$/, '');
  const tail = text.slice(-HALF - 1).replace(/^\S*\s+(?=\S)/, '');
  const line = (isLong ? `${head} … ${tail}` : text).replace(/\p{Cs}/gu, '').replace(/\s+/g, ' ');
  return `“${line.trim()}”`;
}
